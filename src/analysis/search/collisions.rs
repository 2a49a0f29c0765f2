//! Known objects, thrown at each other or set side by side.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;

use crate::analysis::limits::Resources;
use crate::analysis::objects::orbit::Orbit;
use crate::analysis::objects::shape::{self, Setting, Shape};
use crate::analysis::objects::symmetry::{self, Turn};
use crate::analysis::objects::trajectory::Course;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::Rule;

const LONGEST_SIDE: u64 = 40;
const LONGEST_PERIOD: u64 = 256;
/// How many placings are tried for one in which two objects meet.
const TRIES: usize = 32;

/// The objects to collide.
pub struct Ingredients {
    objects: Vec<Orbit>,
    /// Which of them move.
    ships: Vec<usize>,
    turns: Vec<Turn>,
    recolourings: Vec<Vec<u8>>,
    /// The distance at which two cells can affect a third.
    gap: i32,
}

/// An object in one phase, orientation and colouring.
struct Pose {
    shape: Shape,
    course: Course,
}

pub fn below(random: &mut Pcg64, limit: usize) -> usize {
    ((u128::from(random.next_u64()) * limit as u128) >> 64) as usize
}

impl Ingredients {
    /// Whether a pattern of the library is worth colliding when none is named. Large ones only slow a search.
    pub fn is_usual(pattern: &Pattern) -> bool {
        pattern.about.period.is_some_and(|period| period <= 30) && pattern.population() <= 24
    }

    /// Keeps the patterns that are small, and periodic under `rule`.
    pub fn new(rule: Rule, patterns: &[Pattern], resources: Resources) -> Result<Self> {
        let trace = |pattern: &Pattern| {
            let bounds = pattern.bounds().filter(|bounds| bounds.width().max(bounds.height()) <= LONGEST_SIDE)?;
            let cells = shape::cells_from(pattern, bounds.min, resources).ok()?;
            let fits = cells.iter().all(|cell| usize::from(cell.state) < rule.states());
            Orbit::trace(fits.then_some(&cells)?, Setting::even(rule), LONGEST_PERIOD, resources).ok()?
        };
        let objects: Vec<_> = patterns.iter().filter_map(trace).collect();
        if objects.is_empty() {
            return Err(Error::invalid(format!(
                "there is nothing to collide: name still lifes, oscillators or spaceships of {rule}, \
                 at most {LONGEST_SIDE} cells across and of period {LONGEST_PERIOD} or less"
            )));
        }
        Ok(Self {
            ships: (0..objects.len()).filter(|&index| objects[index].moves()).collect(),
            objects,
            turns: symmetry::turns(rule),
            recolourings: symmetry::recolourings(rule),
            gap: symmetry::gap(rule),
        })
    }

    /// Two objects that do not overlap. If there are ships, one of the two is a ship half the time.
    pub(super) fn collision(&self, random: &mut Pcg64) -> Shape {
        let target = below(random, self.objects.len());
        let mut missile = below(random, self.objects.len());
        if !self.ships.is_empty() && below(random, 2) == 0 {
            missile = self.ships[below(random, self.ships.len())];
        }
        let target = self.pose(target, random);
        let missile = self.pose(missile, random);

        let mut place = (0, 0);
        for _ in 0..TRIES {
            place = self.beside(&target.shape, &missile.shape, random);
            let course = missile.course.placed(Point::new(place.0.into(), place.1.into()), Point::default());
            if course.meets(&target.course, self.gap.into()).is_some() {
                break;
            }
        }
        let mut cells = target.shape.cells;
        cells.extend(missile.shape.cells.iter().map(|cell| cell.moved(place.0, place.1)));
        Shape::new(cells)
    }

    fn pose(&self, object: usize, random: &mut Pcg64) -> Pose {
        let orbit = &self.objects[object];
        let phases: Vec<_> = orbit.even_phases().collect();
        let phase = Shape::new(phases[below(random, phases.len())].to_vec());
        let turn = self.turns[below(random, self.turns.len())];
        let shape = phase.transformed(turn, &self.recolourings[below(random, self.recolourings.len())]);
        let (dx, dy) = turn.apply(orbit.dx, orbit.dy);
        let speed = [dx, dy].map(|distance| f64::from(distance) / orbit.period() as f64);
        Pose { course: Course::new(shape.width, shape.height, speed), shape }
    }

    /// A corner for `missile` that puts it just off one side of `target`.
    fn beside(&self, target: &Shape, missile: &Shape, random: &mut Pcg64) -> (i32, i32) {
        let margin = self.gap + 2;
        let mut between = |low: i32, high: i32| low + below(random, (high - low + 1) as usize) as i32;
        let x = between(-missile.width - margin, target.width + margin);
        let y = between(-missile.height - margin, target.height + margin);
        let space = between(0, margin);
        match between(0, 3) {
            0 => (-missile.width - space, y),
            1 => (target.width + space, y),
            2 => (x, -missile.height - space),
            _ => (x, target.height + space),
        }
    }
}

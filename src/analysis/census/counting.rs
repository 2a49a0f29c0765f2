//! The objects on a board, counted by kind.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::encounters::{Forecast, forecast};
use super::growth::Growth;
use super::inventory::{Extent, Inventory, Placed};
use super::settling::{self, Ending, Fate, Plan, STRIDE};
use crate::analysis::limits::{self, Attempt, Effort, Resources, Stop};
use crate::analysis::objects::field_guide::{FieldGuide, Part};
use crate::analysis::objects::kind::Kind;
use crate::analysis::objects::shape::Setting;
use crate::error::Error;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

/// The most steps of a tile that a pattern is given to settle in: a few seconds.
const EFFORT: u64 = 1 << 27;
const LAST_GENERATION: u64 = 1_000_000;
/// The most steps of a tile for listing what is on one board.
const SURVEY_EFFORT: u64 = 1 << 26;
/// For how long a board that has not settled is watched, to tell its objects from its turmoil.
const SURVEY_WINDOW: u64 = 64;
/// For how long its ships are watched. Any longer, and their trails would join what they pass.
const SHIP_WINDOW: u64 = 4;

/// The objects of one kind.
#[derive(Clone, Debug)]
pub struct Line {
    pub kind: Arc<Kind>,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The objects stay as they are for ever.
    Settled,
    Grows(Growth),
    Unsettled,
    /// It was not run to the end, for want of memory or of room on the plane.
    Stopped(Stop),
}

#[derive(Clone, Debug)]
pub struct Census {
    /// The generations that it ran: for a pattern that settled, the fewest after which it has these objects.
    pub generation: u64,
    pub verdict: Verdict,
    /// The commonest first.
    pub lines: Vec<Line>,
    /// The cells that are in no object.
    pub other_cells: u128,
}

/// One object on a board.
#[derive(Clone, Debug)]
pub struct Object {
    pub kind: Arc<Kind>,
    pub cells: Vec<Point>,
    /// The room that it takes. It may reach past a joined edge.
    pub area: Rect,
    /// In cells a generation, across and down.
    pub speed: [f64; 2],
}

impl Object {
    fn of(part: &Part, placed: &Placed, board: &Pattern) -> Self {
        let orbit = &placed.cluster.orbit;
        // An oscillator that has its cluster to itself is given the room of all its phases.
        let is_whole = part.cells.len() == orbit.phases[0].len() && !orbit.moves();
        let phases = if is_whole { &orbit.phases[..] } else { std::slice::from_ref(&part.cells) };
        let points = phases.iter().flatten().map(|cell| Some(Rect::sized(cell.from(placed.corner), 1, 1)));
        Self {
            kind: part.kind.clone(),
            cells: part.cells.iter().filter_map(|cell| board.world.locate(cell.from(placed.corner))).collect(),
            area: Rect::around(points).unwrap_or(Rect::sized(placed.corner, 1, 1)),
            speed: placed.cluster.course.speed,
        }
    }
}

impl Census {
    /// Runs a pattern until it settles, or the effort is spent.
    pub fn take(pattern: &Pattern, resources: Resources) -> Self {
        let plan =
            Plan { last_generation: LAST_GENERATION, growth_from: 6000, look_from: 1000, is_hopeless: &|_, _| false };
        let mut guide = FieldGuide::new(Setting::of(pattern));
        let Ending { mut generation, board, fate } =
            settling::settle(pattern, &plan, &mut guide, &mut Effort::new(resources, EFFORT));
        let mut standing = || survey(&board, &mut guide, resources).map_or(Vec::new(), |(placed, _)| placed);
        let (verdict, placed) = match fate {
            Fate::Settled(inventory) => {
                generation = first_settled(pattern, &inventory, generation, resources).unwrap_or(generation);
                (Verdict::Settled, inventory.placed)
            }
            Fate::Grows(growth) => (Verdict::Grows(growth), standing()),
            Fate::Hopeless | Fate::Stopped(Stop::Effort) => (Verdict::Unsettled, standing()),
            Fate::Stopped(stop) => (Verdict::Stopped(stop), Vec::new()),
        };
        let counted = Self::count(&board, &placed, verdict, &mut guide, resources);
        Self { generation, ..counted.unwrap_or_else(|stop| Self::stopped(&board, stop)) }
    }

    /// What is on a board now, without running it on, and where.
    pub fn survey(board: &Pattern, resources: Resources) -> (Self, Vec<Object>) {
        let mut guide = FieldGuide::new(Setting::of(board));
        let mut attempt = || {
            limits::check_lattice(board.rule)?;
            let (placed, verdict) = survey(board, &mut guide, resources)?;
            let mut objects = Vec::new();
            for one in &placed {
                objects.extend(guide.parts(&one.cluster, resources)?.iter().map(|part| Object::of(part, one, board)));
            }
            Ok((Self::count(board, &placed, verdict, &mut guide, resources)?, objects))
        };
        attempt().unwrap_or_else(|stop| (Self::stopped(board, stop), Vec::new()))
    }

    fn stopped(board: &Pattern, stop: Stop) -> Self {
        Self { generation: 0, verdict: Verdict::Stopped(stop), lines: Vec::new(), other_cells: board.population() }
    }

    fn count(
        board: &Pattern,
        placed: &[Placed],
        verdict: Verdict,
        guide: &mut FieldGuide,
        resources: Resources,
    ) -> Attempt<Self> {
        let mut lines = FxHashMap::<&str, Line>::default();
        let mut other_cells = board.population();
        for one in placed {
            for part in guide.parts(&one.cluster, resources)? {
                lines.entry(&part.kind.apgcode).or_insert_with(|| Line { kind: part.kind.clone(), count: 0 }).count +=
                    1;
                other_cells -= part.cells.len() as u128;
            }
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.kind.apgcode.cmp(&b.kind.apgcode)));
        Ok(Self { generation: 0, verdict, lines, other_cells })
    }

    /// The limit that stopped it, if one did.
    pub fn obstacle(&self, resources: Resources) -> Option<Error> {
        if let Verdict::Stopped(stop) = self.verdict { stop.obstacle(resources) } else { None }
    }

    pub fn objects(&self) -> u64 {
        self.lines.iter().map(|line| line.count).sum()
    }
}

/// The clusters that repeat by themselves on a board that may not have settled, and whether it has.
fn survey(board: &Pattern, guide: &mut FieldGuide, resources: Resources) -> Attempt<(Vec<Placed>, Verdict)> {
    let effort = &mut Effort::new(resources, SURVEY_EFFORT);
    // A large oscillator needs a long look, which only a small board can be given.
    let longest = if board.population() < 2000 { 512 } else { SURVEY_WINDOW };
    for window in [SHIP_WINDOW, SURVEY_WINDOW, 512].into_iter().take_while(|&window| window <= longest) {
        let inventory = Inventory::take(board, window, Extent::UpToFirstLoose, guide, effort)?;
        if inventory.loose.is_empty() && forecast(board, &inventory.placed, window, effort)? == Forecast::Clear {
            return Ok((inventory.placed, Verdict::Settled));
        }
    }

    let mut ships = Inventory::take(board, SHIP_WINDOW, Extent::Everything, guide, effort)?.placed;
    ships.retain(|placed| placed.cluster.orbit.moves());
    let cells = ships.iter().flat_map(|ship| ship.cells_at(0, board.world));
    let erased: Vec<_> = cells.filter_map(|(point, _)| Some((point?, 0))).collect();
    let rest = board.with_cells(board.cells.edited(&erased, resources.memory / 2)?);
    let mut placed = Inventory::take(&rest, SURVEY_WINDOW, Extent::Everything, guide, effort)?.placed;
    placed.append(&mut ships);
    Ok((placed, Verdict::Unsettled))
}

/// The first generation at which the board is the clusters that were seen at `seen`, run backwards.
fn first_settled(start: &Pattern, inventory: &Inventory, seen: u64, resources: Resources) -> Attempt<u64> {
    let is_settled = |board: &Pattern, generation: u64| inventory.matches(board, generation as i64 - seen as i64);
    if !inventory.loose.is_empty() {
        return Ok(seen);
    }
    let mut board = start.clone();
    let mut generation = 0;
    for stride in [STRIDE, 1] {
        let mut universe = resources.universe(&board, generation)?;
        while generation < seen && !is_settled(&board, generation) {
            let later = resources.advance(&mut universe, stride)?;
            if stride > 1 && is_settled(&later, generation + stride) {
                break;
            }
            board = later;
            generation += stride;
        }
    }
    Ok(generation)
}

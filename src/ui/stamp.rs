//! Cells lifted off a board, to be turned and put down elsewhere.

use crate::error::{Error, Result};
use crate::format::Format;
use crate::geometry::{Point, Rect, World};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text;

const MOST_CELLS: u64 = 200_000;

#[derive(Clone, Debug)]
pub struct Stamp {
    pub name: String,
    pub rule: Rule,
    /// Counted from the cell that the cursor holds it by.
    pub(super) cells: Vec<(Point, u8)>,
}

impl Stamp {
    /// The cells of a pattern that lie in `area`, held by `grip`.
    pub fn lift(pattern: &Pattern, area: Rect, grip: Point, memory: usize) -> Result<Self> {
        let mut cells = Vec::new();
        pattern.cells.tiles(memory)?.try_for_each_run(|run| {
            let Some(part) = Rect::sized(run.start, run.length, 1).intersection(area) else { return Ok(()) };
            if cells.len() as u64 + part.width() > MOST_CELLS {
                return Err(Error::limit(format!(
                    "The editor handles up to {} cells at a time",
                    text::grouped(MOST_CELLS)
                )));
            }
            let (dx, dy) = part.min.relative_to(grip);
            cells.extend((0..part.width()).map(|x| (Point::clamped(dx + i128::from(x), dy), run.state)));
            Ok(())
        })?;
        Ok(Self { name: pattern.name().to_owned(), rule: pattern.rule, cells })
    }

    pub fn of(pattern: &Pattern, memory: usize) -> Result<Self> {
        let bounds = pattern.bounds().ok_or_else(|| Error::invalid("That pattern has no cells"))?;
        Self::lift(pattern, bounds, bounds.centre(), memory)
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    /// A quarter turn clockwise.
    pub fn rotate(&mut self) {
        self.cells.iter_mut().for_each(|(point, _)| *point = Point::new(-point.y, point.x));
    }

    pub fn flip(&mut self) {
        self.cells.iter_mut().for_each(|(point, _)| point.x = -point.x);
    }

    /// Turns each species into the next, which keeps who preys on whom.
    pub fn recolour(&mut self) {
        if self.rule.is_rgb() {
            self.cells.iter_mut().for_each(|(_, state)| *state = *state % 3 + 1);
        }
    }

    /// Where its cells would go, and as what. One without species takes `species`.
    pub fn placed(&self, at: Point, board: &Pattern, species: u8) -> impl Iterator<Item = (Point, u8)> {
        let (rule, world) = (board.rule, board.world);
        self.cells.iter().filter_map(move |&(offset, state)| {
            let state = rule.adopt(self.rule, state) * if rule.is_rgb() && !self.rule.is_rgb() { species } else { 1 };
            world.locate(at.offset(offset.x, offset.y)).filter(|_| state != 0).map(|point| (point, state))
        })
    }

    pub fn to_rle(&self) -> Result<String> {
        let mut bytes = Vec::new();
        Pattern::from_cells(self.rule, World::Plane, self.cells.iter().copied())?.write(Format::Rle, &mut bytes)?;
        // The first line is a position, which means nothing on another board.
        Ok(text::decode(&bytes).split_inclusive('\n').skip(1).collect())
    }
}

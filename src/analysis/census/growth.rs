//! Guns and puffers.
//!
//! A population that gains the same amount again and again suggests a period. What decides it is the engine: the cells
//! that are left when all that repeats by itself is taken away. A gun's come back in place, and a puffer's further on.

use std::fmt;

use super::inventory::{Extent, Inventory, Loose};
use crate::analysis::limits::{Attempt, Effort};
use crate::analysis::objects::field_guide::FieldGuide;
use crate::pattern::Pattern;

/// A symmetrical engine's population repeats two, three or four times in its period.
const HIDDEN_LAPS: u64 = 12;
/// How many times the engine must come back.
const RETURNS: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Grower {
    Gun,
    /// A rake is a puffer too.
    Puffer,
}

impl Grower {
    pub fn word(self) -> &'static str {
        match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Growth {
    pub kind: Grower,
    pub period: u64,
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, period {}", self.kind.word(), self.period)
    }
}

/// The fewest samples over which the later half of `populations` always gains, and gains as it did the time before.
pub fn steady_lag(populations: &[u128]) -> Option<usize> {
    let late = &populations[populations.len() / 2..];
    (1..=late.len() / 3).find(|&lag| {
        (2 * lag..late.len()).all(|at| late[at] > late[at - lag] && late[at] + late[at - 2 * lag] == 2 * late[at - lag])
    })
}

impl Growth {
    /// The growth of a board whose population gains steadily every `cycle` generations.
    pub fn of(board: &Pattern, cycle: u64, guide: &mut FieldGuide, effort: &mut Effort) -> Attempt<Option<Self>> {
        let engine = Inventory::take(board, 1, Extent::Everything, guide, effort)?.loose;
        if engine.is_empty() {
            return Ok(None);
        }
        let longest = HIDDEN_LAPS * cycle;
        let mut universe = effort.resources.universe(board, 0)?;
        let mut later = board.clone();
        let least = if board.rule.alternates() { 2 } else { 1 };
        for period in (least..=longest).step_by(least as usize).filter(|&period| longest.is_multiple_of(period)) {
            let generations = period - universe.generation();
            later = effort.advance(&mut universe, &later, generations)?;
            if let Some(kind) = returns(&engine, &later, guide, effort)?
                && keeps_returning(&engine, &later, Self { kind, period }, guide, effort)?
            {
                return Ok(Some(Self { kind, period }));
            }
        }
        Ok(None)
    }
}

fn returns(engine: &[Loose], later: &Pattern, guide: &mut FieldGuide, effort: &mut Effort) -> Attempt<Option<Grower>> {
    let is_in_place = |part: &Loose| {
        let state = |point| later.world.locate(point).map(|point| later.state_at(point));
        part.cells.iter().all(|cell| state(cell.from(part.corner)) == Some(cell.state))
    };
    if engine.iter().all(is_in_place) {
        return Ok(Some(Grower::Gun));
    }
    let loose = Inventory::take(later, 1, Extent::Everything, guide, effort)?.loose;
    let shapes: rustc_hash::FxHashSet<_> = loose.iter().map(|part| &part.cells).collect();
    Ok(engine.iter().all(|part| shapes.contains(&part.cells)).then_some(Grower::Puffer))
}

fn keeps_returning(
    engine: &[Loose],
    board: &Pattern,
    growth: Growth,
    guide: &mut FieldGuide,
    effort: &mut Effort,
) -> Attempt<bool> {
    let mut universe = effort.resources.universe(board, 0)?;
    let mut later = board.clone();
    for _ in 1..RETURNS {
        later = effort.advance(&mut universe, &later, growth.period)?;
        if returns(engine, &later, guide, effort)? != Some(growth.kind) {
            return Ok(false);
        }
    }
    Ok(true)
}

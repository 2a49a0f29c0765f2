//! Running a pattern until nothing new can happen.
//!
//! A population that repeats only suggests when to look. A board has settled when each of its clusters repeats by
//! itself and no two will ever meet, or, in a finite world, when the whole of it comes back.

use super::encounters::{Forecast, forecast};
use super::growth::{self, Growth};
use super::inventory::{Extent, Inventory, has_edges};
use crate::analysis::limits::{self, Attempt, Effort, Stop};
use crate::analysis::objects::field_guide::FieldGuide;
use crate::engine::Universe;
use crate::pattern::Pattern;

/// The generations between looks at the population. The commonest periods divide it.
pub const STRIDE: u64 = 48;
/// The most strides in which a population is seen to repeat.
const LONGEST_LAG: usize = 64;
/// The most strides between two copies of the board.
const LONGEST_SKIM: u64 = 8;
/// For how long a board is watched, at each try. The last is the longest period that an object can have.
pub const WINDOWS: [u64; 5] = [1, 8, 64, 512, 4096];

pub struct Plan<'a> {
    pub last_generation: u64,
    /// From this generation on, a board that grows steadily is not run any further.
    pub growth_from: u64,
    /// From this generation on, a board is looked at now and then though its population does not repeat.
    pub look_from: u64,
    /// Says of a board at a generation that it is not worth going on with.
    pub is_hopeless: &'a dyn Fn(&Pattern, u64) -> bool,
}

pub enum Fate {
    /// In a finite world there may be loose cells, which repeat only as part of that world.
    Settled(Inventory),
    Grows(Growth),
    Hopeless,
    Stopped(Stop),
}

pub struct Ending {
    pub generation: u64,
    pub board: Pattern,
    pub fate: Fate,
}

pub fn settle(start: &Pattern, plan: &Plan, guide: &mut FieldGuide, effort: &mut Effort) -> Ending {
    let mut run = Run {
        guide,
        effort,
        board: start.clone(),
        generation: 0,
        populations: Vec::with_capacity(64),
        failures: 0,
        next_look: 0,
        milestone: None,
    };
    let fate = run.finish(plan).unwrap_or_else(Fate::Stopped);
    Ending { generation: run.generation, board: run.board, fate }
}

struct Run<'a, 'b> {
    guide: &'a mut FieldGuide,
    effort: &'a mut Effort<'b>,
    board: Pattern,
    generation: u64,
    /// One for each stride.
    populations: Vec<u128>,
    /// The looks that have failed since the population began to repeat. Each makes the next longer, and later.
    failures: usize,
    next_look: u64,
    /// In a finite world, an earlier board and its generation, to know the whole by if it comes back.
    milestone: Option<(Pattern, u64)>,
}

impl Run<'_, '_> {
    fn finish(&mut self, plan: &Plan) -> Attempt<Fate> {
        limits::check_lattice(self.board.rule)?;
        let mut universe = self.effort.resources.universe(&self.board, 0)?;
        self.populations.push(self.board.population());
        loop {
            if (plan.is_hopeless)(&self.board, self.generation) {
                return Ok(Fate::Hopeless);
            }
            if self.board.population() == 0 {
                return Ok(Fate::Settled(Inventory::default()));
            }
            if let Some(fate) = self.judge(plan)? {
                return Ok(fate);
            }
            if self.generation >= plan.last_generation {
                return Err(Stop::Effort);
            }
            if self.board.species().is_some() || has_edges(&self.board) {
                self.take_stride(&mut universe, plan)?;
            } else {
                self.skim(&mut universe)?;
            }
        }
    }

    fn take_stride(&mut self, universe: &mut Universe, plan: &Plan) -> Attempt<()> {
        // Most small soups of several species show in their first few generations that they are hopeless.
        let is_early = self.generation == 0;
        for &generations in if is_early { &[8, 8, 16, 16][..] } else { &[STRIDE] } {
            self.board = self.effort.advance(universe, &self.board, generations)?;
            self.generation += generations;
            if is_early && (plan.is_hopeless)(&self.board, self.generation) {
                break;
            }
        }
        self.populations.push(self.board.population());
        Ok(())
    }

    /// Takes strides until there is a reason to look at the board. To count its cells costs less than to copy them.
    fn skim(&mut self, universe: &mut Universe) -> Attempt<()> {
        loop {
            self.effort.resources.run(universe, STRIDE)?;
            self.populations.push(universe.population());
            let strides = universe.generation() / STRIDE;
            if strides.is_power_of_two() || strides.is_multiple_of(LONGEST_SKIM) || repeats(&self.populations) {
                break;
            }
        }
        let before = std::mem::replace(&mut self.board, universe.pattern());
        let generations = universe.generation() - self.generation;
        self.generation += generations;
        self.effort.pay_for(&before, &self.board, generations)
    }

    fn judge(&mut self, plan: &Plan) -> Attempt<Option<Fate>> {
        if !repeats(&self.populations) {
            self.failures = 0;
            self.next_look = 0;
        } else if self.generation >= self.next_look {
            self.next_look = self.generation + (STRIDE << self.failures.min(16));
            if let Some(inventory) = self.look(WINDOWS[self.failures.min(WINDOWS.len() - 1)])? {
                return Ok(Some(Fate::Settled(inventory)));
            }
            self.failures += 1;
        }
        if let Some(period) = self.recurrence()? {
            return self.best_inventory(period).map(|inventory| Some(Fate::Settled(inventory)));
        }

        let strides = self.generation / STRIDE;
        if !strides.is_power_of_two() {
            return Ok(None);
        }
        if has_edges(&self.board) {
            self.milestone = Some((self.board.clone(), self.generation));
        }
        if let Some(lag) = growth::steady_lag(&self.populations) {
            if self.generation < plan.growth_from {
                return Ok(None);
            }
            return Ok(Growth::of(&self.board, lag as u64 * STRIDE, self.guide, self.effort)?.map(Fate::Grows));
        }
        // Objects of many periods have a population that repeats too seldom to be seen.
        if self.generation >= plan.look_from {
            return Ok(self.look(self.generation / 16)?.map(Fate::Settled));
        }
        Ok(None)
    }

    /// The clusters, if a window no longer than `longest` shows that the board has settled.
    fn look(&mut self, longest: u64) -> Attempt<Option<Inventory>> {
        for window in WINDOWS.into_iter().take_while(|&window| window <= longest) {
            let inventory = Inventory::take(&self.board, window, Extent::UpToFirstLoose, self.guide, self.effort)?;
            if !inventory.loose.is_empty() {
                continue;
            }
            match forecast(&self.board, &inventory.placed, window, self.effort)? {
                Forecast::Clear => return Ok(Some(inventory)),
                Forecast::Crowded => {}
                // The ship may be part of an oscillator.
                Forecast::Meeting(generations) if generations < longest => {}
                Forecast::Meeting(generations) => {
                    self.next_look = self.next_look.max(self.generation.saturating_add(generations));
                    break;
                }
                Forecast::Roaming => break,
            }
        }
        Ok(None)
    }

    /// The generations since the milestone, if the board is the same again.
    fn recurrence(&self) -> Attempt<Option<u64>> {
        let Some((earlier, then)) = &self.milestone else { return Ok(None) };
        let resources = self.effort.resources;
        let is_same = earlier.tally == self.board.tally && resources.tiles(earlier)? == resources.tiles(&self.board)?;
        Ok(is_same.then_some(self.generation - then))
    }

    /// For a board that repeats as a whole: the inventory with the fewest loose cells.
    fn best_inventory(&mut self, period: u64) -> Attempt<Inventory> {
        let mut best = Inventory::take(&self.board, WINDOWS[0], Extent::Everything, self.guide, self.effort)?;
        for pair in WINDOWS.windows(2).take_while(|pair| pair[0] < period) {
            let is_crowded = forecast(&self.board, &best.placed, pair[0], self.effort)? == Forecast::Crowded;
            if best.loose.is_empty() && !is_crowded {
                break;
            }
            let wider = Inventory::take(&self.board, pair[1], Extent::Everything, self.guide, self.effort)?;
            if wider.loose.is_empty() || wider.loose_cells() < best.loose_cells() {
                best = wider;
            }
        }
        Ok(best)
    }
}

/// Whether the last few populations are those of some strides before.
fn repeats(populations: &[u128]) -> bool {
    let count = populations.len();
    let longest = LONGEST_LAG.min((count - 1) / 2);
    (1..=longest).any(|lag| (count - lag - 1..count).rev().all(|at| populations[at] == populations[at - lag]))
}

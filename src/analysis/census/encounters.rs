//! Whether clusters that each repeat by themselves will leave each other alone for ever.

use super::inventory::{Placed, has_edges};
use crate::analysis::limits::{Attempt, Effort};
use crate::analysis::objects::symmetry;
use crate::analysis::objects::trajectory::Course;
use crate::geometry::World;
use crate::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forecast {
    Clear,
    /// Some stand close, and were not watched for a whole period.
    Crowded,
    /// A ship comes near something in this many generations.
    Meeting(u64),
    /// There are ships in a world with edges, where only running the board can tell.
    Roaming,
}

/// The clusters that have one speed.
struct Fleet {
    around: Course,
    /// Each one's course and period.
    members: Vec<(Course, u64)>,
}

/// The clusters are known to stay apart for `window` generations.
pub fn forecast(board: &Pattern, placed: &[Placed], window: u64, effort: &mut Effort) -> Attempt<Forecast> {
    let fleets = fleets(placed);
    if has_edges(board) {
        return Ok(within_edges(board, &fleets, window));
    }
    let gap = f64::from(symmetry::gap(board.rule));
    let mut soonest = None;
    for (index, fleet) in fleets.iter().enumerate() {
        for other in &fleets[..index] {
            for (course, _) in fleet.members.iter().filter(|(course, _)| course.meets(&other.around, gap).is_some()) {
                effort.spend(other.members.len() as u64 / 2)?;
                let meetings = other.members.iter().filter_map(|(other, _)| course.meets(other, gap));
                soonest = meetings.chain(soonest).min();
            }
        }
    }
    if let Some(generations) = soonest {
        return Ok(Forecast::Meeting(generations));
    }
    for fleet in fleets.iter().filter(|fleet| !fleet.was_watched(window)) {
        for (index, (course, period)) in fleet.members.iter().enumerate() {
            if !fleet.moves() && *period <= window + 1 {
                continue;
            }
            effort.spend(fleet.members.len() as u64 / 2)?;
            let mut others = fleet.members.iter().enumerate().filter(|(other, _)| *other != index);
            if others.any(|(_, (other, _))| course.meets(other, gap).is_some()) {
                return Ok(Forecast::Crowded);
            }
        }
    }
    Ok(Forecast::Clear)
}

fn within_edges(board: &Pattern, fleets: &[Fleet], window: u64) -> Forecast {
    let is_plain_torus = matches!(board.world, World::Torus { .. }) && board.boundary.is_none();
    match fleets {
        [] => Forecast::Clear,
        // On a plain torus, ships that fly in formation never meet anything.
        [fleet] if !fleet.moves() || is_plain_torus => {
            if fleet.was_watched(window) {
                Forecast::Clear
            } else {
                Forecast::Crowded
            }
        }
        _ => Forecast::Roaming,
    }
}

fn fleets(placed: &[Placed]) -> Vec<Fleet> {
    let mut fleets: Vec<Fleet> = Vec::new();
    for one in placed {
        let course = one.cluster.course.placed(one.corner, placed[0].corner);
        let member = (course, one.cluster.orbit.period());
        match fleets.iter_mut().find(|fleet| fleet.around.speed == course.speed) {
            Some(fleet) => {
                fleet.around = fleet.around.around(course);
                fleet.members.push(member);
            }
            None => fleets.push(Fleet { around: course, members: vec![member] }),
        }
    }
    fleets
}

impl Fleet {
    fn moves(&self) -> bool {
        self.around.speed != [0.0; 2]
    }

    /// Whether the window showed every way in which its members can stand to each other.
    fn was_watched(&self, window: u64) -> bool {
        let mut periods = self.members.iter().map(|&(_, period)| period);
        if self.moves() {
            (1..=window + 1).any(|common| periods.clone().all(|period| common % period == 0))
        } else {
            periods.all(|period| period <= window + 1)
        }
    }
}

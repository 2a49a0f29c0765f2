//! What is on a board at one generation: the clusters that repeat by themselves, and the loose cells that do not.

use std::sync::Arc;

use super::grouping::Groups;
use crate::analysis::disjoint_sets::Sets;
use crate::analysis::limits::{Attempt, Effort, Resources};
use crate::analysis::objects::field_guide::{Cluster, FieldGuide};
use crate::analysis::objects::shape::{self, Cell, Shape};
use crate::geometry::{Point, Rect, World};
use crate::pattern::Pattern;

/// However short the window, a cluster is given this long to repeat.
const PATIENCE: u64 = 16;
/// Loose groups within this many cells of each other are also tried together, unless there are more than so many.
const SPARK_REACH: i64 = 24;
const MOST_SPARKS: usize = 64;

/// Whether a board has anything that its cells would not meet on the empty plane.
pub fn has_edges(board: &Pattern) -> bool {
    board.world != World::Plane || board.boundary.is_some()
}

pub struct Placed {
    pub corner: Point,
    pub cluster: Arc<Cluster>,
}

impl Placed {
    /// Its cells after some generations, or before them. One that lies outside the world has no position.
    pub fn cells_at(&self, generation: i64, world: World) -> impl Iterator<Item = (Option<Point>, u8)> {
        let (phase, dx, dy) = self.cluster.orbit.at(generation);
        let corner = self.corner.offset(dx, dy);
        phase.iter().map(move |cell| (world.locate(cell.from(corner)), cell.state))
    }

    /// Whether `board`, some generations on, has its cells where they would be had it been alone.
    pub fn is_on(&self, board: &Pattern, generation: i64) -> bool {
        self.cells_at(generation, board.world).all(|(at, state)| at.is_some_and(|at| board.state_at(at) == state))
    }
}

/// A group of cells that was not seen to repeat.
pub struct Loose {
    pub corner: Point,
    pub cells: Vec<Cell>,
}

impl Loose {
    fn area(&self) -> Rect {
        let cells = self.cells.iter().map(|cell| Rect::sized(cell.from(self.corner), 1, 1));
        cells.fold(Rect::sized(self.corner, 1, 1), Rect::union)
    }
}

#[derive(Default)]
pub struct Inventory {
    pub placed: Vec<Placed>,
    pub loose: Vec<Loose>,
}

/// How much of a board to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Everything,
    /// It may stop as soon as some cells are sure to be loose.
    UpToFirstLoose,
}

impl Inventory {
    /// Cells are taken together if they come near each other within `window` generations.
    pub fn take(
        board: &Pattern,
        window: u64,
        extent: Extent,
        guide: &mut FieldGuide,
        effort: &mut Effort,
    ) -> Attempt<Self> {
        let groups = Groups::of(board, window, effort)?;
        let longest = window.max(PATIENCE);
        let mut inventory = Self { placed: Vec::with_capacity(groups.list.len()), loose: Vec::new() };
        // The first, short look is kept cheap.
        let mut may_be_sparks = window > 1;
        for group in &groups.list {
            let cells = groups.cells(group);
            let cluster = if group.is_flat { guide.cluster(cells, longest, effort.resources)? } else { None };
            if let Some(cluster) = cluster {
                inventory.placed.push(Placed { corner: group.corner, cluster });
                continue;
            }
            inventory.loose.push(Loose { corner: group.corner, cells: cells.to_vec() });
            may_be_sparks &= group.is_flat && inventory.loose.len() <= MOST_SPARKS;
            if extent == Extent::UpToFirstLoose && !may_be_sparks {
                return Ok(inventory);
            }
            effort.spend(longest * (100 + cells.len() as u64 / 8))?;
        }
        if may_be_sparks {
            inventory.reunite_sparks(longest, guide, effort.resources)?;
        }
        if has_edges(board) {
            inventory.check_in_world(board, window, effort.resources)?;
        }
        Ok(inventory)
    }

    /// A spark that a ship has left behind never comes near it again, yet neither repeats without the other.
    fn reunite_sparks(&mut self, longest: u64, guide: &mut FieldGuide, resources: Resources) -> Attempt<()> {
        let areas: Vec<_> = self.loose.iter().map(Loose::area).collect();
        let mut sets = Sets::new(areas.len());
        for (one, area) in areas.iter().enumerate() {
            for other in (0..one).filter(|&other| area.grown(SPARK_REACH).intersection(areas[other]).is_some()) {
                sets.join(one, other);
            }
        }
        let (owners, count) = sets.numbered();
        let mut families: Vec<Vec<Loose>> = (0..count).map(|_| Vec::new()).collect();
        for (loose, owner) in self.loose.drain(..).zip(owners) {
            families[owner as usize].push(loose);
        }
        for family in families {
            let origin = family[0].corner;
            let mut cells = Vec::new();
            for loose in &family {
                let (dx, dy) = loose.corner.relative_to(origin);
                cells.extend(loose.cells.iter().map(|cell| cell.moved(dx as i32, dy as i32)));
            }
            let (left, top) = shape::corner(&cells);
            let cells = Shape::new(cells).cells;
            let cluster = if family.len() > 1 { guide.cluster(&cells, longest, resources)? } else { None };
            match cluster {
                Some(cluster) => self.placed.push(Placed { corner: origin.offset(left, top), cluster }),
                None => self.loose.extend(family),
            }
        }
        Ok(())
    }

    /// Clusters are traced on the plane. This finds those that a wall makes do something else.
    fn check_in_world(&mut self, board: &Pattern, window: u64, resources: Resources) -> Attempt<()> {
        let longest = self.placed.iter().map(|placed| placed.cluster.orbit.period()).max().unwrap_or(0);
        let mut universe = resources.universe(board, 0)?;
        for generation in 1..=longest.min(window + 1) {
            let later = resources.advance(&mut universe, 1)?;
            let strays = self.placed.extract_if(.., |placed| {
                generation <= placed.cluster.orbit.period() && !placed.is_on(&later, generation as i64)
            });
            for stray in strays {
                self.loose.push(Loose { corner: stray.corner, cells: stray.cluster.orbit.phases[0].clone() });
            }
        }
        Ok(())
    }

    pub fn loose_cells(&self) -> u128 {
        self.loose.iter().map(|loose| loose.cells.len() as u128).sum()
    }

    /// Whether the clusters, moved on or back by some generations, are exactly `board`.
    pub fn matches(&self, board: &Pattern, generation: i64) -> bool {
        let population: usize = self.placed.iter().map(|placed| placed.cluster.orbit.at(generation).0.len()).sum();
        population as u128 == board.population() && self.placed.iter().all(|placed| placed.is_on(board, generation))
    }
}

//! Counts over a tree. Children come before their parents in a store, so each is one pass through it.

use super::store::{EMPTY, LEAF_LEVEL, NodeId, Tree};
use crate::cells::tally::Tally;
use crate::cells::tile::{self, TILE_SIDE};
use crate::geometry::{Point, Rect};

/// How far a square's cells are from its left, top, right and bottom edges.
type Gaps = [u64; 4];

impl Tree {
    /// A value for the root. `of_branch` is given a branch's level, and the value of each child that is not blank.
    fn fold<T: Copy>(&self, of_leaf: impl Fn(NodeId) -> T, of_branch: impl Fn(u32, [Option<T>; 4]) -> T) -> T {
        let branches = self.store.branches().take(self.root.id as usize + 1);
        let mut values = Vec::with_capacity(branches.len());
        for (level, children) in branches {
            let value_of = |child| if level == LEAF_LEVEL + 1 { of_leaf(child) } else { values[child as usize] };
            let value = of_branch(level, children.map(|child| (child != EMPTY).then(|| value_of(child))));
            values.push(value);
        }
        values[self.root.id as usize]
    }

    fn sum(&self, of_leaf: impl Fn(NodeId) -> u128) -> u128 {
        self.fold(of_leaf, |_, parts| parts.into_iter().flatten().fold(0, u128::saturating_add))
    }

    /// How many tiles it unfolds to.
    pub fn tile_count(&self) -> u128 {
        self.sum(|_| 1)
    }

    pub fn tally(&self) -> Tally {
        if self.root.id == EMPTY {
            return Tally::default();
        }
        let leaves: Vec<_> = self.store.tiles().chunks_exact(self.store.planes()).map(Leaf::new).collect();
        let population = self.sum(|leaf| leaves[leaf as usize].population.into());
        let count_of = |species: usize| self.sum(|leaf| leaves[leaf as usize].species[species].into());
        let species = if self.store.planes() == 2 { [0, 1, 2].map(count_of) } else { [0; 3] };

        let [left, top, right, bottom] = self.fold(|leaf| leaves[leaf as usize].gaps.map(u64::from), least_gaps);
        let half = 1i128 << (self.root.level - 1);
        let centre = tile::corner(Point::default());
        let bounds = Rect {
            min: centre.offset(i128::from(left) - half, i128::from(top) - half),
            max: centre.offset(half - 1 - i128::from(right), half - 1 - i128::from(bottom)),
        };
        Tally { population, species, bounds: Some(bounds) }
    }
}

/// A tile's tally, in little space.
struct Leaf {
    population: u16,
    species: [u16; 3],
    gaps: [u8; 4],
}

impl Leaf {
    fn new(tile: &[tile::Plane]) -> Self {
        let tally = Tally::of_tile(tile);
        let last = TILE_SIDE as i64 - 1;
        let gaps = tally.bounds.map_or([0; 4], |Rect { min, max }| [min.x, min.y, last - max.x, last - max.y]);
        Self {
            population: tally.population as u16,
            species: tally.species.map(|count| count as u16),
            gaps: gaps.map(|gap| gap as u8),
        }
    }
}

/// A store may hold squares too large for these sums, but never under a root.
fn least_gaps(level: u32, children: [Option<Gaps>; 4]) -> Gaps {
    let half = 1u64.unbounded_shl(level.saturating_sub(1));
    let mut least = [u64::MAX; 4];
    for (quadrant, gaps) in children.into_iter().enumerate() {
        let Some(gaps) = gaps else { continue };
        let is_east = quadrant % 2 == 1;
        let is_south = quadrant / 2 == 1;
        for (side, is_far) in [is_east, is_south, !is_east, !is_south].into_iter().enumerate() {
            least[side] = least[side].min(gaps[side].saturating_add(if is_far { half } else { 0 }));
        }
    }
    least
}

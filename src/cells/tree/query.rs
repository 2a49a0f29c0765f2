//! Questions about a tree, answered without unfolding it.

use super::store::{EMPTY, LEAF_LEVEL, NodeId, Root, Store, Tree, quadrant_of};
use crate::cells::builder::TileBuilder;
use crate::cells::tally::Tally;
use crate::cells::tile;
use crate::cells::tiles::Tiles;
use crate::error::{Error, Result};
use crate::geometry::{Lattice, Point, Rect};

/// A node in its place: `square` counts squares of the node's own size.
#[derive(Clone, Copy)]
struct Placed {
    id: NodeId,
    level: u32,
    square: Point,
}

/// The children of each branch from the root down, and the quadrant taken there.
type Path = Vec<([NodeId; 4], usize)>;

impl Store {
    /// The quadrants of `id` that are not blank, given the square of its north-west one.
    fn quadrants(&self, id: NodeId, level: u32, first: Point) -> impl Iterator<Item = Placed> {
        let place = move |(quadrant, id): (i64, NodeId)| Placed {
            id,
            level: level - 1,
            square: Point::new(first.x + quadrant % 2, first.y + quadrant / 2),
        };
        (0..).zip(self.children(id)).map(place).filter(|node| node.id != EMPTY)
    }

    fn of_root(&self, root: Root) -> impl Iterator<Item = Placed> {
        self.quadrants(root.id, root.level, Point::new(-1, -1))
    }

    fn below(&self, node: Placed) -> impl Iterator<Item = Placed> {
        self.quadrants(node.id, node.level, Point::new(node.square.x * 2, node.square.y * 2))
    }

    /// Fails unless every cell under a trimmed root is on the plane.
    pub fn check_on_plane(&self, root: Root) -> Result<()> {
        // A root of level 64 is a little larger than the plane, so the squares along its rim must be looked at.
        let inside = Rect::PLANE.grown(-1);
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending: Vec<_> = if root.level == 64 { self.of_root(root).collect() } else { Vec::new() };
        while let Some(node) = pending.pop() {
            let cells = Lattice { shift: node.level }.cells_of(node.square);
            let Point { x, y } = node.square;
            let on_rim = |low, high| !inside.encloses(Rect { min: Point::new(low, 0), max: Point::new(high, 0) });
            let rim = (on_rim(cells.min.x, cells.max.x).then_some(x), on_rim(cells.min.y, cells.max.y).then_some(y));
            if rim == (None, None) || !seen.insert((node.id, node.level, rim)) {
                continue;
            }
            if node.level > LEAF_LEVEL {
                pending.extend(self.below(node));
            } else if let Some(bounds) = Tally::of_tile(self.tile(node.id)).bounds {
                let corner = tile::corner(node.square);
                for cell in [bounds.min, bounds.max] {
                    Point::on_plane(
                        i128::from(corner.x) + i128::from(cell.x),
                        i128::from(corner.y) + i128::from(cell.y),
                    )?;
                }
            }
        }
        if root.level > 64 { Err(Error::edge_of_plane()) } else { Ok(()) }
    }
}

impl Tree {
    /// The way down to a tile, and the tile; `None` outside the root.
    pub(super) fn path_to(&self, key: Point) -> Option<(Path, NodeId)> {
        let depth = self.root.level - LEAF_LEVEL;
        let from_corner = Point::new(key.x + (1 << (depth - 1)), key.y + (1 << (depth - 1)));
        if (from_corner.x | from_corner.y) >> depth != 0 {
            return None;
        }
        let mut id = self.root.id;
        let path = (0..depth).rev().map(|bit| {
            let step = (self.store.children(id), quadrant_of(Point::new(from_corner.x >> bit, from_corner.y >> bit)));
            id = step.0[step.1];
            step
        });
        Some((path.collect(), id))
    }

    pub fn state_at(&self, point: Point) -> u8 {
        let (key, x, y) = tile::locate(point.offset(0, 0));
        self.path_to(key).map_or(0, |(_, leaf)| tile::state_at(self.store.tile(leaf), x, y))
    }

    pub fn to_tiles(&self, memory: usize) -> Result<Tiles> {
        TileBuilder::new(self.store.planes(), memory).check_room(self.tile_count())?;
        let mut pending: Vec<_> = self.store.of_root(self.root).collect();
        let leaves = std::iter::from_fn(|| {
            loop {
                match pending.pop()? {
                    node if node.level == LEAF_LEVEL => return Some((node.square, self.store.tile(node.id))),
                    node => pending.extend(self.store.below(node)),
                }
            }
        });
        Ok(Tiles::collect(self.store.planes(), leaves))
    }
}

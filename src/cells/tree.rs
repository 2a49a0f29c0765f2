//! Shared cells: a quadtree in which equal squares are stored once.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tile::{self, EMPTY_PLANE, Plane, TILE_LATTICE};
use super::tiles::Tiles;
use crate::geometry::Point;

/// A node of level n is a square of 2^n cells a side. At [`LEAF_LEVEL`] an id names a tile, and above it a branch.
pub type NodeId = u32;

/// The blank square of every level.
pub const EMPTY: NodeId = 0;
pub const LEAF_LEVEL: u32 = TILE_LATTICE.shift;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Branch {
    /// North-west, north-east, south-west, south-east.
    children: [NodeId; 4],
    level: u32,
}

impl Branch {
    fn hash(self) -> u64 {
        let [a, b, c, d] = self.children.map(u64::from);
        FxBuildHasher.hash_one((a | b << 32, c | d << 32, self.level))
    }
}

/// An arena of nodes that hands out one id for each distinct square.
#[derive(Clone, Debug)]
pub struct Store {
    planes: usize,
    leaves: Vec<Plane>,
    /// Each leaf's id with its hash, so that growing the table reads no leaf.
    leaf_index: HashTable<(NodeId, u32)>,
    branches: Vec<Branch>,
    branch_index: HashTable<NodeId>,
}

/// A square whose centre is the corner that all lattices share. Its level is above [`LEAF_LEVEL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub id: NodeId,
    pub level: u32,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub store: Store,
    /// At most of level 64, and with every cell on the plane.
    pub root: Root,
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Store {
    pub fn new(planes: usize) -> Self {
        let (leaves, branches) = (vec![EMPTY_PLANE; planes], vec![Branch::default()]);
        Self { planes, leaves, leaf_index: HashTable::new(), branches, branch_index: HashTable::new() }
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn branch_count(&self) -> usize {
        self.branches.len()
    }

    pub fn memory(&self) -> usize {
        let indices = self.leaf_index.allocation_size() + self.branch_index.allocation_size();
        size_of_val(&self.leaves[..]) + size_of_val(&self.branches[..]) + indices
    }

    /// Every leaf, in order of id.
    pub fn tiles(&self) -> &[Plane] {
        &self.leaves
    }

    #[inline]
    pub fn tile(&self, leaf: NodeId) -> &[Plane] {
        &self.leaves[leaf as usize * self.planes..][..self.planes]
    }

    #[inline]
    pub fn children(&self, branch: NodeId) -> [NodeId; 4] {
        self.branches[branch as usize].children
    }

    pub fn leaf(&mut self, tile: &[Plane]) -> NodeId {
        if tile::is_blank(tile) {
            return EMPTY;
        }
        let hash = FxBuildHasher.hash_one(tile.as_flattened()) as u32;
        if let Some(&(id, _)) = self.leaf_index.find(widen(hash), |&(id, known)| known == hash && self.tile(id) == tile)
        {
            return id;
        }
        let id = (self.leaves.len() / self.planes) as NodeId;
        self.leaves.extend_from_slice(tile);
        self.leaf_index.insert_unique(widen(hash), (id, hash), |&(_, hash)| widen(hash));
        id
    }

    #[inline]
    pub fn branch(&mut self, level: u32, children: [NodeId; 4]) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let branch = Branch { children, level };
        let hash = branch.hash();
        if let Some(&id) = self.branch_index.find(hash, |&id| self.branches[id as usize] == branch) {
            return id;
        }
        let id = self.branches.len() as NodeId;
        self.branches.push(branch);
        self.branch_index.insert_unique(hash, id, |&id| self.branches[id as usize].hash());
        id
    }

    /// The same cells with a blank border, one level up.
    pub fn padded(&mut self, root: Root) -> Root {
        let children = self.children(root.id);
        let quadrants = std::array::from_fn(|quadrant| {
            let mut inner = [EMPTY; 4];
            inner[3 - quadrant] = children[quadrant];
            self.branch(root.level, inner)
        });
        Root { id: self.branch(root.level + 1, quadrants), level: root.level + 1 }
    }

    /// The smallest root that holds the same cells.
    pub fn trimmed(&mut self, mut root: Root) -> Root {
        while root.level > LEAF_LEVEL + 1 {
            let grandchildren = self.children(root.id).map(|child| self.children(child));
            let centre: [NodeId; 4] = std::array::from_fn(|quadrant| grandchildren[quadrant][3 - quadrant]);
            let filled = |ids: &[NodeId]| ids.iter().filter(|&&id| id != EMPTY).count();
            if filled(grandchildren.as_flattened()) > filled(&centre) {
                break;
            }
            root = Root { id: self.branch(root.level - 1, centre), level: root.level - 1 };
        }
        root
    }

    /// A tree of only the nodes under `root`.
    pub fn extract(&self, root: Root) -> Tree {
        self.copy(root, self.planes, &|from, to| to.copy_from_slice(from))
    }

    fn copy(&self, root: Root, planes: usize, convert: Convert) -> Tree {
        let mut copier = Copier { from: self, to: Store::new(planes), copies: FxHashMap::default(), convert };
        let id = copier.copy(root.id, root.level);
        Tree { store: copier.to, root: Root { id, ..root } }
    }
}

/// Writes a tile's replacement into a blank tile.
type Convert<'a> = &'a dyn Fn(&[Plane], &mut [Plane]);

struct Copier<'a> {
    from: &'a Store,
    to: Store,
    copies: FxHashMap<(NodeId, u32), NodeId>,
    convert: Convert<'a>,
}

impl Copier<'_> {
    fn copy(&mut self, id: NodeId, level: u32) -> NodeId {
        if id == EMPTY {
            return EMPTY;
        }
        if let Some(&copy) = self.copies.get(&(id, level)) {
            return copy;
        }
        let copy = if level == LEAF_LEVEL {
            let tile = &mut [EMPTY_PLANE; 8][..self.to.planes];
            (self.convert)(self.from.tile(id), tile);
            self.to.leaf(tile)
        } else {
            let children = self.from.children(id).map(|child| self.copy(child, level - 1));
            self.to.branch(level, children)
        };
        self.copies.insert((id, level), copy);
        copy
    }
}

/// Which child of its parent a square is.
pub(super) fn quadrant_of(square: Point) -> usize {
    (square.y & 1) as usize * 2 + (square.x & 1) as usize
}

impl Tree {
    pub fn from_tiles(tiles: &Tiles) -> Self {
        let mut store = Store::new(tiles.planes());
        let mut squares: Vec<_> = tiles.iter().map(|(key, tile)| (key, store.leaf(tile))).collect();
        let mut level = LEAF_LEVEL;
        while squares.iter().any(|(square, _)| ![square.x, square.y].iter().all(|side| (-1..=0).contains(side))) {
            let mut parents: FxHashMap<Point, [NodeId; 4]> = FxHashMap::default();
            for (square, id) in squares {
                parents.entry(Point::new(square.x >> 1, square.y >> 1)).or_default()[quadrant_of(square)] = id;
            }
            level += 1;
            squares = parents.into_iter().map(|(square, children)| (square, store.branch(level, children))).collect();
        }
        let mut children = [EMPTY; 4];
        squares.into_iter().for_each(|(square, id)| children[3 - quadrant_of(square)] = id);
        let root = Root { id: store.branch(level + 1, children), level: level + 1 };
        Self { store, root }
    }

    pub fn map_leaves(&self, planes: usize, convert: Convert) -> Self {
        self.store.copy(self.root, planes, convert)
    }

    pub fn edited(&self, changes: &[(Point, u8)]) -> Self {
        let mut tree = self.clone();
        let mut changes: Vec<_> = changes.iter().map(|&(point, state)| (tile::locate(point), state)).collect();
        changes.sort_by_key(|((key, ..), _)| (key.y, key.x));
        for in_one_tile in changes.chunk_by(|a, b| a.0.0 == b.0.0) {
            let key = in_one_tile[0].0.0;
            while tree.path_to(key).is_none() {
                tree.root = tree.store.padded(tree.root);
            }
            let (path, leaf) = tree.path_to(key).expect("the root has grown to hold the tile");
            let mut tile = tree.store.tile(leaf).to_vec();
            in_one_tile.iter().for_each(|&((_, x, y), state)| tile::set_state(&mut tile, x, y, state));
            tree.root.id = tree.store.leaf(&tile);
            for (level, (mut children, quadrant)) in (LEAF_LEVEL + 1..).zip(path.into_iter().rev()) {
                children[quadrant] = tree.root.id;
                tree.root.id = tree.store.branch(level, children);
            }
        }
        tree.store.extract(tree.root)
    }
}

//! HashLife's recursion: the centre of a node some generations on, remembered for next time.

use crate::cells::{EMPTY, EMPTY_PLANE, LEAF_LEVEL, NodeId, Plane, Store};
use crate::engine::Interrupt;
use crate::engine::kernel::Kernel;

/// Why a jump was abandoned. What it had worked out stays remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Interrupted,
    Full,
}

const UNKNOWN: NodeId = NodeId::MAX;
/// How many new results come between looks at the clock and the memory.
const POLL_EVERY: u32 = 64;

/// What is known of one branch's future.
#[derive(Clone, Copy)]
struct Memo {
    /// Its centre after the longest jump that its size allows.
    longest: NodeId,
    /// Its centre after a shorter jump, of 2^`shorter_power` generations.
    shorter: NodeId,
    shorter_power: u32,
}

pub struct Futures {
    pub store: Store,
    kernel: Box<dyn Kernel>,
    memos: Vec<Memo>,
    tile: Vec<Plane>,
    memory: usize,
    until_poll: u32,
}

impl Futures {
    pub fn new(store: Store, kernel: Box<dyn Kernel>, memory: usize) -> Self {
        let tile = vec![EMPTY_PLANE; store.planes()];
        Self { store, kernel, memos: Vec::new(), tile, memory, until_poll: POLL_EVERY }
    }

    /// Starts afresh on another store.
    pub fn forget(&mut self, store: Store) {
        (self.store, self.memos) = (store, Vec::new());
    }

    pub fn memory(&self) -> usize {
        self.store.memory() + size_of_val(&self.memos[..])
    }

    /// The centre of a branch after 2^`power` generations, or after 2^(`level` − 2) if that is less.
    #[inline]
    pub fn of(&mut self, id: NodeId, level: u32, power: u32, interrupt: &Interrupt) -> Result<NodeId, Halt> {
        if id == EMPTY {
            return Ok(EMPTY);
        }
        match self.memos.get(id as usize) {
            Some(memo) if power >= level - 2 && memo.longest != UNKNOWN => Ok(memo.longest),
            Some(memo) if memo.shorter_power == power => Ok(memo.shorter),
            _ => self.work_out(id, level, power.min(level - 2), interrupt),
        }
    }

    fn work_out(&mut self, id: NodeId, level: u32, power: u32, interrupt: &Interrupt) -> Result<NodeId, Halt> {
        self.poll(interrupt)?;
        let longest = power == level - 2;
        let children = self.store.children(id);
        let result = if level == LEAF_LEVEL + 1 {
            self.step_leaves(children, 1 << power)
        } else {
            // Nine overlapping squares of half the size, each taken half the way or, for a shorter jump, not at all.
            let [nw, ne, sw, se] = children.map(|child| self.store.children(child));
            let squares = [
                nw,
                [nw[1], ne[0], nw[3], ne[2]],
                ne,
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                sw,
                [sw[1], se[0], sw[3], se[2]],
                se,
            ];
            let mut midway = [children[0], EMPTY, children[1], EMPTY, EMPTY, EMPTY, children[2], EMPTY, children[3]];
            if longest {
                // All look-ups come before any recursion, so that their cache misses overlap.
                for n in [1, 3, 4, 5, 7] {
                    midway[n] = self.store.branch(level - 1, squares[n]);
                }
                for square in &mut midway {
                    *square = self.of(*square, level - 1, power, interrupt)?;
                }
            } else {
                midway = squares.map(|square| self.centre(square, level - 1));
            }
            let mut quadrants = [0, 1, 3, 4]
                .map(|n| self.store.branch(level - 1, [midway[n], midway[n + 1], midway[n + 3], midway[n + 4]]));
            for quadrant in &mut quadrants {
                *quadrant = self.of(*quadrant, level - 1, power, interrupt)?;
            }
            self.store.branch(level - 1, quadrants)
        };

        if self.memos.len() <= id as usize {
            let blank = Memo { longest: UNKNOWN, shorter: UNKNOWN, shorter_power: u32::MAX };
            self.memos.resize(self.store.branch_count() + 256, blank);
        }
        let memo = &mut self.memos[id as usize];
        if longest {
            memo.longest = result;
        } else {
            (memo.shorter, memo.shorter_power) = (result, power);
        }
        Ok(result)
    }

    /// The middle of a square of `level`, as it is now.
    fn centre(&mut self, children: [NodeId; 4], level: u32) -> NodeId {
        if level == LEAF_LEVEL + 1 {
            return self.step_leaves(children, 0);
        }
        let inner = std::array::from_fn(|quadrant| self.store.children(children[quadrant])[3 - quadrant]);
        self.store.branch(level - 1, inner)
    }

    fn step_leaves(&mut self, leaves: [NodeId; 4], generations: u32) -> NodeId {
        if leaves == [EMPTY; 4] {
            return EMPTY;
        }
        self.kernel.step_four(self.store.tiles(), leaves, generations, &mut self.tile);
        self.store.leaf(&self.tile)
    }

    fn poll(&mut self, interrupt: &Interrupt) -> Result<(), Halt> {
        self.until_poll -= 1;
        if self.until_poll > 0 {
            return Ok(());
        }
        self.until_poll = POLL_EVERY;
        if self.memory() > self.memory {
            Err(Halt::Full)
        } else if interrupt.is_due() {
            Err(Halt::Interrupted)
        } else {
            Ok(())
        }
    }
}

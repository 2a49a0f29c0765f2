//! HashLife's recursion: the centre of a node some generations on, remembered for next time.

use crate::cells::{EMPTY, EMPTY_PLANE, LEAF_LEVEL, Memo, NodeId, Plane, Store};
use crate::engine::Interrupt;
use crate::engine::kernel::Kernel;

/// Why a jump was abandoned. What it had worked out stays remembered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Interrupted,
    Full,
}

/// How many new results come between looks at the clock and the memory.
const POLL_EVERY: u32 = 64;

pub struct Futures {
    pub store: Store,
    kernel: Box<dyn Kernel>,
    tile: Vec<Plane>,
    memory: usize,
    until_poll: u32,
}

impl Futures {
    pub fn new(store: Store, kernel: Box<dyn Kernel>, memory: usize) -> Self {
        let tile = vec![EMPTY_PLANE; store.planes()];
        Self { store, kernel, tile, memory, until_poll: POLL_EVERY }
    }

    /// The centre of a branch after 2^`power` generations, or after 2^(`level` − 2) if that is less.
    #[inline]
    pub fn of(&mut self, id: NodeId, level: u32, power: u32, interrupt: &Interrupt) -> Result<NodeId, Halt> {
        if id == EMPTY {
            return Ok(EMPTY);
        }
        match *self.store.memo(id) {
            Memo { longest, knows_longest: true, .. } if power >= level - 2 => Ok(longest),
            Memo { shorter, shorter_power, .. } if shorter_power == Some(power as u8) => Ok(shorter),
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
            let below = |quadrant: usize| self.store.children(children[quadrant]);
            let [nw, ne, sw, se] = [below(0), below(1), below(2), below(3)];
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
            let mut midway;
            if longest {
                let [n, w, middle, e, s] =
                    self.store.branches(level - 1, [squares[1], squares[3], squares[4], squares[5], squares[7]]);
                midway = [children[0], n, children[1], w, middle, e, children[2], s, children[3]];
                for square in &mut midway {
                    *square = self.of(*square, level - 1, power, interrupt)?;
                }
            } else {
                midway = squares.map(|square| self.centre(square, level - 1));
            }
            let four = |n: usize| [midway[n], midway[n + 1], midway[n + 3], midway[n + 4]];
            let mut quadrants = self.store.branches(level - 1, [four(0), four(1), four(3), four(4)]);
            for quadrant in &mut quadrants {
                *quadrant = self.of(*quadrant, level - 1, power, interrupt)?;
            }
            self.store.branch(level - 1, quadrants)
        };

        let memo = self.store.memo(id);
        if longest {
            (memo.longest, memo.knows_longest) = (result, true);
        } else {
            (memo.shorter, memo.shorter_power) = (result, Some(power as u8));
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
        if self.store.memory() > self.memory {
            Err(Halt::Full)
        } else if interrupt.is_due() {
            Err(Halt::Interrupted)
        } else {
            Ok(())
        }
    }
}

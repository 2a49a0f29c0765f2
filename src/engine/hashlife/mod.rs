//! HashLife for the plane, for every rule family: how far to jump, and when to collect garbage.

mod future;

use std::time::{Duration, Instant};

use self::future::{Futures, Halt};
use super::kernel::{Kernel, WINDOW_GENERATIONS};
use super::{Engine, Interrupt};
use crate::cells::{Cells, Root, Tree};
use crate::error::{Error, Result};

/// Node ids have 32 bits, and cannot run out within this much memory.
const MOST_MEMORY: u64 = 64 << 30;

pub struct HashLife {
    futures: Futures,
    root: Root,
    memory: usize,
    /// Jumps are at most 2^`power` generations. It rises with each one, so that there is progress to show early on.
    power: u32,
    /// The time that has gone into the jump in hand, over all its interruptions.
    invested: Duration,
    /// Whether the store has been emptied of all but the pattern since the last jump.
    collected: bool,
}

impl HashLife {
    pub fn new(tree: Tree, kernel: Box<dyn Kernel>, memory: usize) -> Self {
        // The rest is for tables as they double, and for the copy that a collection makes.
        let working_memory = (memory as u64).min(MOST_MEMORY) as usize / 4 * 3;
        Self {
            futures: Futures::new(tree.store, kernel, working_memory),
            root: tree.root,
            memory,
            power: WINDOW_GENERATIONS.ilog2(),
            invested: Duration::ZERO,
            collected: true,
        }
    }

    /// The length of the next jump, when there are `generations` to go.
    ///
    /// The odd generations come first: a short jump walks the whole tree, which is smallest at the start.
    pub fn next_jump(&self, generations: u64) -> u64 {
        1 << self.power.min(generations.trailing_zeros())
    }

    pub fn tile_count(&self) -> u128 {
        self.futures.store.tile_count(self.root)
    }

    fn jump(&mut self, power: u32, interrupt: &Interrupt) -> std::result::Result<Root, Halt> {
        // Twice padded, the pattern cannot reach beyond the centre that comes back.
        let mut root = self.root;
        while root.level < (self.root.level + 2).max(power + 3) {
            root = self.futures.store.padded(root);
        }
        let id = self.futures.of(root.id, root.level, power, interrupt)?;
        Ok(self.futures.store.trimmed(Root { id, level: root.level - 1 }))
    }

    fn collect_garbage(&mut self) {
        let tree = self.futures.store.extract(self.root);
        (self.futures.store, self.root, self.collected) = (tree.store, tree.root, true);
    }
}

impl Engine for HashLife {
    fn stride(&mut self, generations: u64, interrupt: &Interrupt) -> Result<u64> {
        loop {
            let power = self.next_jump(generations).ilog2();
            let start = Instant::now();
            let outcome = self.jump(power, interrupt);
            self.invested += start.elapsed();
            match outcome {
                Ok(root) => {
                    self.futures.store.check_on_plane(root)?;
                    let took = std::mem::take(&mut self.invested);
                    match interrupt.stride_time {
                        Some(wanted) if took > wanted => {}
                        // A jump that needed a collection first is long enough.
                        _ if power == self.power && !self.collected => self.power += 1,
                        _ => {}
                    }
                    (self.root, self.collected) = (root, false);
                    return Ok(1 << power);
                }
                Err(Halt::Interrupted) => {
                    if interrupt.stride_time.is_some_and(|wanted| self.invested > 8 * wanted) && power > 4 {
                        (self.power, self.invested) = (power - 1, Duration::ZERO);
                    }
                    return Ok(0);
                }
                Err(Halt::Full) => {
                    let alone_too_much = self.collected;
                    self.collect_garbage();
                    if alone_too_much {
                        self.power = power.checked_sub(1).ok_or_else(|| Error::out_of_memory(self.memory))?;
                    }
                }
            }
        }
    }

    fn snapshot(&self) -> Cells {
        self.futures.store.extract(self.root).into()
    }
}

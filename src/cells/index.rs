//! A hash table of node ids, for a tree that is far larger than the processor's caches.
//!
//! A general table costs a cache miss for its control bytes and another for the id. Here the id lies beside its
//! hash, and a caller can start several look-ups before it needs the first.

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    hash: u32,
    /// 0 in an empty slot.
    id: u32,
}

/// Open addressing by the top bits of the hash, so that growing is one pass in order.
#[derive(Clone, Debug)]
pub struct Index {
    slots: Vec<Slot>,
    count: usize,
}

impl Index {
    pub fn new() -> Self {
        Self { slots: vec![Slot::default(); 16], count: 0 }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// The id that a look-up would try first, or 0.
    #[inline]
    pub fn guess(&self, hash: u32) -> u32 {
        let slot = self.slots[self.home(hash)];
        slot.id * u32::from(slot.hash == hash)
    }

    /// The id that `is_it`; or else `fresh`, which is added.
    #[inline(always)]
    pub fn find_or_add(&mut self, hash: u32, fresh: u32, is_it: impl Fn(u32) -> bool) -> u32 {
        let mut at = self.home(hash);
        while let slot @ Slot { id: 1.., .. } = self.slots[at] {
            if slot.hash == hash && is_it(slot.id) {
                return slot.id;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = Slot { hash, id: fresh };
        self.count += 1;
        if 2 * self.count > self.slots.len() {
            self.grow();
        }
        fresh
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Slot::default(); 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.id != 0) {
            let mut at = self.home(slot.hash);
            while self.slots[at].id != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = slot;
        }
    }
}

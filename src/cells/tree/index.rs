//! A hash table of node ids, which leaves the nodes themselves to its owner.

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

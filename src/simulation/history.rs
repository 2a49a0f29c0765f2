//! Checkpoints to replay from: close together near the present, and ever sparser away from it.

use std::collections::BTreeMap;

use crate::pattern::Pattern;

const MOST_CHECKPOINTS: usize = 64;

struct Checkpoint {
    pattern: Pattern,
    /// The start, or an edit: it cannot be worked out from what came before.
    pinned: bool,
}

/// Never empty, and its first checkpoint is pinned.
pub struct History {
    checkpoints: BTreeMap<u64, Checkpoint>,
    budget: usize,
}

impl History {
    pub fn new(start: &Pattern, budget: usize) -> Self {
        Self { checkpoints: [(0, Checkpoint { pattern: start.clone(), pinned: true })].into(), budget }
    }

    pub fn earliest(&self) -> u64 {
        self.checkpoints.keys().next().copied().unwrap_or(0)
    }

    fn last(&self, generation: u64, wanted: impl Fn(&Checkpoint) -> bool) -> (u64, &Pattern) {
        let found =
            self.checkpoints.range(..=generation.max(self.earliest())).rfind(|(_, checkpoint)| wanted(checkpoint));
        found
            .map(|(&generation, checkpoint)| (generation, &checkpoint.pattern))
            .expect("the first checkpoint is pinned")
    }

    /// The last checkpoint that is not after `generation`, or else the first.
    pub fn before(&self, generation: u64) -> (u64, &Pattern) {
        self.last(generation, |_| true)
    }

    /// The start or edit that `generation` follows from.
    pub fn origin(&self, generation: u64) -> (u64, &Pattern) {
        self.last(generation, |checkpoint| checkpoint.pinned)
    }

    pub fn next_edit(&self, generation: u64) -> Option<u64> {
        self.checkpoints
            .range(generation..)
            .find(|(at, checkpoint)| **at > generation && checkpoint.pinned)
            .map(|(at, _)| *at)
    }

    pub fn forget_after(&mut self, generation: u64) {
        self.checkpoints.retain(|&at, _| at <= generation);
    }

    /// Records an edit, which replaces the future.
    pub fn pin(&mut self, generation: u64, pattern: &Pattern) {
        self.forget_after(generation);
        self.checkpoints.insert(generation, Checkpoint { pattern: pattern.clone(), pinned: true });
        self.thin(generation);
    }

    pub fn record(&mut self, generation: u64, pattern: &Pattern) {
        if pattern.cells.memory() <= self.budget / 3 {
            self.checkpoints
                .entry(generation)
                .or_insert_with(|| Checkpoint { pattern: pattern.clone(), pinned: false });
            self.thin(generation);
        }
    }

    /// The first checkpoint is not counted: it is the pattern itself.
    fn memory(&self) -> usize {
        self.checkpoints.values().skip(1).map(|checkpoint| checkpoint.pattern.cells.memory()).sum()
    }

    fn thin(&mut self, present: u64) {
        let loose = |history: &Self| history.checkpoints.values().filter(|checkpoint| !checkpoint.pinned).count();
        while loose(self) > MOST_CHECKPOINTS || self.memory() > self.budget {
            // Drop the one that leaves the smallest gap for its distance from the present.
            let all: Vec<_> = self.checkpoints.iter().collect();
            let gap = |index: usize| all.get(index + 1).unwrap_or(&all[index]).0 - all[index - 1].0;
            let worth = |&index: &usize| gap(index) as f64 / (all[index].0.abs_diff(present) as f64 + 0.5);
            let spare =
                (1..all.len()).filter(|&index| !all[index].1.pinned).min_by(|a, b| worth(a).total_cmp(&worth(b)));
            // With only edits left, the past is given up from its start.
            let dropped = *all[spare.unwrap_or(0)].0;
            if spare.is_none() && *all[1].0 > present {
                return;
            }
            self.checkpoints.remove(&dropped);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::built_in;

    #[test]
    fn checkpoints_stay_within_budget_and_crowd_near_the_present() {
        let pattern = built_in("Block");
        let mut history = History::new(&pattern, 30 * pattern.cells.memory());
        (1..=20_000).for_each(|generation| history.record(generation, &pattern));
        assert_eq!(history.checkpoints.len(), 31);
        for back in [1, 10, 100, 1000] {
            assert!(20_000 - history.before(20_000 - back).0 <= 3 * back, "{back} back");
        }
    }
}

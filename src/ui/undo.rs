//! Undo and redo, as whole boards under a memory budget.

use std::collections::VecDeque;

use crate::pattern::Pattern;
use crate::simulation::Frame;

const MOST_STEPS: usize = 500;

/// A board and its generation.
pub type Moment = (u64, Pattern);

pub struct Undo {
    past: VecDeque<Moment>,
    future: Vec<Moment>,
    budget: usize,
}

fn moment(frame: &Frame) -> Moment {
    (frame.generation, frame.pattern.clone())
}

impl Undo {
    pub fn new(budget: usize) -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), budget }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.budget);
    }

    /// Keeps a board that is about to be changed. The last one is kept whatever its size.
    pub fn remember(&mut self, frame: &Frame) {
        self.future.clear();
        self.past.push_back(moment(frame));
        let memory = |past: &VecDeque<Moment>| past.iter().map(|moment| moment.1.cells.memory()).sum::<usize>();
        while self.past.len() > MOST_STEPS || self.past.len() > 1 && memory(&self.past) > self.budget {
            self.past.pop_front();
        }
    }

    pub fn undo(&mut self, present: &Frame) -> Option<Moment> {
        self.past.pop_back().inspect(|_| self.future.push(moment(present)))
    }

    pub fn redo(&mut self, present: &Frame) -> Option<Moment> {
        self.future.pop().inspect(|_| self.past.push_back(moment(present)))
    }
}

//! A thread that answers studies, one at a time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};

use parking_lot::{Mutex, MutexGuard};

use super::protocol::Allowance;
use super::study::{Answer, Study, Ticket};
use super::throttle::Throttle;
use crate::error::Result;

#[derive(Default)]
struct Queue(Mutex<VecDeque<Study>>);

impl Queue {
    /// Without those that have been called off, so that a held key cannot make it grow.
    fn wanted(&self) -> MutexGuard<'_, VecDeque<Study>> {
        let mut studies = self.0.lock();
        studies.retain(|study| !study.ticket.is_cancelled());
        studies
    }

    fn next(&self) -> Option<Study> {
        self.wanted().pop_front()
    }
}

/// The thread ends once this is dropped and its studies are done or called off.
pub struct Student {
    queue: Arc<Queue>,
    bell: SyncSender<()>,
}

impl Student {
    pub fn spawn(allowance: Allowance, report: impl Fn(Ticket, Answer) + Send + 'static) -> Result<Self> {
        let queue = Arc::new(Queue::default());
        let (bell, rings) = mpsc::sync_channel(1);
        let studies = queue.clone();
        std::thread::Builder::new().name("study".to_owned()).spawn(move || {
            let mut throttle = Throttle::new(allowance.cpu);
            throttle.yield_to_other_threads();
            for () in rings {
                while let Some((answer, study)) =
                    throttle.run(|| studies.next().map(|study| (study.answer(allowance.options), study)))
                {
                    report(study.ticket, answer);
                }
            }
        })?;
        Ok(Self { queue, bell })
    }

    pub fn ask(&self, study: Study) {
        self.queue.wanted().push_back(study);
        // If the bell is full, it has been rung already.
        self.bell.try_send(()).ok();
    }
}

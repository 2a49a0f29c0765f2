//! The thread that a simulation runs on, so that no step or load ever delays a key.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::Thread;
use std::time::Instant;

use parking_lot::Mutex;

use super::protocol::{Allowance, Command, Snapshot};
use super::runner::Simulation;
use super::throttle::Throttle;
use crate::error::{Error, Result};

/// Tells a host that there is something to collect.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// Commands that wait, each with its serial number.
#[derive(Default)]
struct Queue(Vec<(u64, Command)>);

impl Queue {
    /// Drops what the new command makes moot, so that a held key cannot make the queue grow.
    fn push(&mut self, serial: u64, command: Command) {
        match command {
            Command::Load(_) => self.0.clear(),
            Command::Revise(..) => drop(self.0.pop_if(|(_, last)| matches!(last, Command::Revise(..)))),
            Command::Control(_) => {}
        }
        self.0.push((serial, command));
    }
}

struct Shared {
    queue: Mutex<Queue>,
    /// Only the latest is kept: one that the screen had no time for is skipped.
    snapshot: Mutex<Option<Snapshot>>,
    /// Set while a command waits, to cut the slice in hand short.
    attention: AtomicBool,
    /// Set by either side when it has gone.
    ended: AtomicBool,
    wake: Waker,
}

/// The thread ends soon after this is dropped.
pub struct Worker {
    shared: Arc<Shared>,
    thread: Thread,
}

/// Reports the end of the thread, by a panic too.
struct ExitGuard(Arc<Shared>);

impl Drop for ExitGuard {
    fn drop(&mut self) {
        self.0.ended.store(true, Ordering::Release);
        (self.0.wake)();
    }
}

impl Worker {
    pub fn spawn(allowance: Allowance, wake: Waker) -> Result<Self> {
        let shared = Arc::new(Shared {
            queue: Mutex::default(),
            snapshot: Mutex::default(),
            attention: false.into(),
            ended: false.into(),
            wake,
        });
        let guard = ExitGuard(shared.clone());
        let handle = std::thread::Builder::new().name("simulation".to_owned()).spawn(move || run(allowance, &guard))?;
        Ok(Self { shared, thread: handle.thread().clone() })
    }

    pub fn send(&self, serial: u64, command: Command) {
        self.shared.queue.lock().push(serial, command);
        self.call_attention();
    }

    fn call_attention(&self) {
        self.shared.attention.store(true, Ordering::Release);
        self.thread.unpark();
    }

    pub fn take_snapshot(&self) -> Result<Option<Snapshot>> {
        if self.shared.ended.load(Ordering::Acquire) {
            return Err(Error::invalid("the simulation stopped on a fault of its own; please report it"));
        }
        Ok(self.shared.snapshot.lock().take())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.shared.ended.store(true, Ordering::Release);
        self.call_attention();
    }
}

fn run(allowance: Allowance, ExitGuard(shared): &ExitGuard) {
    let mut throttle = Throttle::new(allowance.cpu);
    throttle.yield_to_other_threads();
    let mut simulation = Simulation::new(allowance, Instant::now());
    loop {
        shared.attention.store(false, Ordering::SeqCst);
        if shared.ended.load(Ordering::SeqCst) {
            return;
        }
        let next_work = throttle.run(|| take_turn(&mut simulation, shared));
        match next_work {
            _ if shared.attention.load(Ordering::Acquire) => {}
            Some(at) => std::thread::park_timeout(at.saturating_duration_since(Instant::now())),
            None => std::thread::park(),
        }
    }
}

/// Obeys what waits, works for a slice, and says when there will be more to do.
fn take_turn(simulation: &mut Simulation, shared: &Shared) -> Option<Instant> {
    let Queue(commands) = std::mem::take(&mut *shared.queue.lock());
    let is_new_board = matches!(commands.first(), Some((_, Command::Load(_))));
    for (serial, command) in commands {
        simulation.obey(serial, command, Instant::now());
    }
    // A new board is shown before it is run, since its first step may be slow.
    let now = Instant::now();
    let shows_first = is_new_board && !simulation.has_goal();
    let next_work = if shows_first { Some(now) } else { simulation.work(now, &shared.attention) };
    if let Some(snapshot) = simulation.take_snapshot() {
        *shared.snapshot.lock() = Some(snapshot);
        (shared.wake)();
    }
    next_work
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::{Control, Edits};

    #[test]
    fn edits_that_wait_are_merged_into_the_last() {
        let mut queue = Queue::default();
        queue.push(1, Command::Control(Control::Step(1)));
        (2..1000).for_each(|serial| queue.push(serial, Command::Revise(Edits::default(), 1)));
        assert_eq!(Vec::from_iter(queue.0.iter().map(|(serial, _)| *serial)), [1, 999]);
    }
}

//! The thread that a simulation runs on, so that no step or load ever delays a key.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Allowance, Command, Frame, Simulation, Throttle};
use crate::error::{Error, Result};

/// Tells a host that there is something to collect.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

struct Shared {
    /// Only the latest frame is kept: one that the screen had no time for is skipped.
    frame: Mutex<Option<Frame>>,
    /// Set while a command waits, to cut the slice in hand short.
    attention: AtomicBool,
    ended: AtomicBool,
    wake: Waker,
}

/// The thread ends soon after this is dropped.
pub struct Worker {
    commands: Sender<(u64, Command)>,
    shared: Arc<Shared>,
}

/// Reports the end of the thread, by a panic too.
struct Farewell(Arc<Shared>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.ended.store(true, Ordering::Release);
        (self.0.wake)();
    }
}

impl Worker {
    pub fn spawn(allowance: Allowance, wake: Waker) -> Result<Self> {
        let (commands, inbox) = mpsc::channel();
        let shared = Arc::new(Shared { frame: Mutex::default(), attention: false.into(), ended: false.into(), wake });
        let farewell = Farewell(shared.clone());
        std::thread::Builder::new().name("simulation".to_owned()).spawn(move || run(allowance, &inbox, &farewell.0))?;
        Ok(Self { commands, shared })
    }

    pub fn send(&self, serial: u64, command: Command) {
        self.shared.attention.store(true, Ordering::Relaxed);
        // If the thread is gone, `take_frame` says so.
        self.commands.send((serial, command)).ok();
    }

    pub fn take_frame(&self) -> Result<Option<Frame>> {
        if self.shared.ended.load(Ordering::Acquire) {
            return Err(Error::invalid("the simulation stopped on a fault of its own; please report it"));
        }
        Ok(self.shared.frame.lock().unwrap_or_else(PoisonError::into_inner).take())
    }
}

fn run(allowance: Allowance, inbox: &Receiver<(u64, Command)>, shared: &Shared) {
    let mut throttle = Throttle::new(allowance.cpu);
    throttle.yield_to_other_threads();
    let mut simulation = Simulation::new(allowance, Instant::now());
    let mut next_work: Option<Instant> = None;
    loop {
        let wait = next_work.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let first = match inbox.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        throttle.run(|| {
            shared.attention.store(false, Ordering::Relaxed);
            let commands: Vec<_> = first.into_iter().chain(inbox.try_iter()).collect();
            let last_load = commands.iter().rposition(|(_, command)| matches!(command, Command::Load(_)));
            for (serial, command) in commands.into_iter().skip(last_load.unwrap_or(0)) {
                simulation.obey(serial, command, Instant::now());
            }
            // A new board is shown before it is run, since its first step may be slow.
            let now = Instant::now();
            next_work = if last_load.is_some() { Some(now) } else { simulation.work(now, &shared.attention) };
            if let Some(frame) = simulation.take_frame() {
                *shared.frame.lock().unwrap_or_else(PoisonError::into_inner) = Some(frame);
                (shared.wake)();
            }
        });
    }
}

//! Who is here, and in a broadcast what they are watching.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::host::mailbox::Mailbox;
use crate::ui::{App, Scene};

#[derive(Default)]
struct State {
    guests: BTreeMap<u64, Mailbox>,
    admitted: u64,
    closed: bool,
    presenter: Option<Mailbox>,
    scene: Option<Arc<Scene>>,
}

#[derive(Clone)]
pub struct Room {
    capacity: usize,
    /// The condition is signalled when a guest leaves.
    shared: Arc<(Mutex<State>, Condvar)>,
}

/// A guest's place, given up when it is dropped.
pub struct Seat {
    room: Room,
    number: u64,
}

impl Room {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, shared: Arc::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A seat, or the words to refuse with.
    pub fn admit(&self, guest: Mailbox) -> Result<Seat, String> {
        let mut state = self.state();
        if state.closed {
            return Err("Sorry, the demo has just ended.".to_owned());
        }
        if state.guests.len() >= self.capacity {
            return Err(format!("Sorry, the room is full ({} guests). Please try again in a minute.", self.capacity));
        }
        state.admitted += 1;
        let number = state.admitted;
        state.guests.insert(number, guest);
        state.presenter.iter().for_each(Mailbox::wake);
        Ok(Seat { room: self.clone(), number })
    }

    pub fn set_presenter(&self, presenter: Mailbox) {
        self.state().presenter = Some(presenter);
    }

    /// Tells the presenter's App how many are watching, and shows them whatever has changed in it.
    pub fn present(&self, app: &mut App) {
        let mut state = self.state();
        app.set_audience(state.guests.len());
        if app.is_dirty() {
            state.scene = Some(Arc::new(app.scene()));
            state.guests.values().for_each(Mailbox::wake);
        }
    }

    pub fn scene(&self) -> Option<Arc<Scene>> {
        self.state().scene.clone()
    }

    /// Asks everyone to leave, and waits a while for them to.
    pub fn close(&self, farewell: &str, patience: Duration) {
        let mut state = self.state();
        state.closed = true;
        state.guests.values().for_each(|guest| guest.end(farewell));
        drop(self.shared.1.wait_timeout_while(state, patience, |state| !state.guests.is_empty()));
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut state = self.room.state();
        state.guests.remove(&self.number);
        state.presenter.iter().for_each(Mailbox::wake);
        self.room.shared.1.notify_all();
    }
}

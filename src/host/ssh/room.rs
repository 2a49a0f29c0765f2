//! Who is here, and in a broadcast what they are watching.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::host::mailbox::Mailbox;
use crate::show::Scene;
use crate::simulation::Snapshot;
use crate::ui::Guest;

/// What the presenter has sent so far.
#[derive(Clone)]
pub struct Broadcast {
    pub scene: Arc<Scene>,
    /// How many scenes there have been.
    pub number: u64,
    /// How many times everyone has been called back.
    pub recalls: u64,
}

struct Occupant {
    guest: Guest,
    mailbox: Mailbox,
}

#[derive(Default)]
struct Seats {
    occupants: BTreeMap<u64, Occupant>,
    admitted: u64,
    closed: bool,
    presenter: Option<Mailbox>,
}

#[derive(Default)]
struct Shared {
    seats: Mutex<Seats>,
    /// Signalled when a guest leaves.
    vacated: Condvar,
    /// It has a lock of its own, since every viewer reads it while the presenter is still waking the rest.
    broadcast: Mutex<Option<Broadcast>>,
}

#[derive(Clone)]
pub struct Room {
    capacity: usize,
    shared: Arc<Shared>,
}

/// A guest's place, given up when it is dropped.
pub struct Seat {
    room: Room,
    pub number: u64,
}

impl Room {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, shared: Arc::default() }
    }

    fn seats(&self) -> MutexGuard<'_, Seats> {
        self.shared.seats.lock()
    }

    /// A seat, or the words to refuse with.
    pub fn admit(&self, name: &str, mailbox: Mailbox) -> Result<Seat, String> {
        let mut seats = self.seats();
        if seats.closed {
            return Err("Sorry, the show has just ended.".to_owned());
        }
        if seats.occupants.len() >= self.capacity {
            return Err(format!("Sorry, the room is full ({} guests). Please try again in a minute.", self.capacity));
        }
        seats.admitted += 1;
        let number = seats.admitted;
        let guest = Guest { seat: number, name: name.to_owned(), board: None };
        seats.occupants.insert(number, Occupant { guest, mailbox });
        seats.presenter.iter().for_each(Mailbox::wake);
        Ok(Seat { room: self.clone(), number })
    }

    pub fn set_presenter(&self, presenter: Mailbox) {
        self.seats().presenter = Some(presenter);
    }

    pub fn count(&self) -> usize {
        self.seats().occupants.len()
    }

    pub fn guests(&self) -> Vec<Guest> {
        self.seats().occupants.values().map(|occupant| occupant.guest.clone()).collect()
    }

    pub fn set_board(&self, seat: u64, board: Option<Snapshot>) {
        if let Some(occupant) = self.seats().occupants.get_mut(&seat) {
            occupant.guest.board = board;
        }
    }

    pub fn broadcast(&self) -> Option<Broadcast> {
        self.shared.broadcast.lock().clone()
    }

    pub fn show(&self, scene: Scene) {
        let (number, recalls) = self.broadcast().map_or((0, 0), |last| (last.number, last.recalls));
        *self.shared.broadcast.lock() = Some(Broadcast { scene: scene.into(), number: number + 1, recalls });
        self.wake_everyone();
    }

    pub fn recall(&self) {
        if let Some(broadcast) = self.shared.broadcast.lock().as_mut() {
            broadcast.recalls += 1;
        }
        self.wake_everyone();
    }

    fn wake_everyone(&self) {
        self.seats().occupants.values().for_each(|occupant| occupant.mailbox.wake());
    }

    /// Asks everyone to leave, and waits a while for them to.
    pub fn close(&self, last_words: &str, patience: Duration) {
        let mut seats = self.seats();
        seats.closed = true;
        seats.occupants.values().for_each(|occupant| occupant.mailbox.end(last_words));
        self.shared.vacated.wait_while_for(&mut seats, |seats| !seats.occupants.is_empty(), patience);
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut seats = self.room.seats();
        seats.occupants.remove(&self.number);
        seats.presenter.iter().for_each(Mailbox::wake);
        self.room.shared.vacated.notify_all();
    }
}

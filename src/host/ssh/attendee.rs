//! Connects a guest's App to the room.

use super::room::{Broadcast, Room};
use crate::error::Result;
use crate::host::driver::Driver;
use crate::ui::Event;

pub struct Attendee<'a> {
    room: &'a Room,
    seat: u64,
    /// What the App has been told.
    seen: Option<Broadcast>,
    /// The serial number and the generation of the guest's own board, as the room has it.
    shown_board: Option<(u64, u64)>,
}

impl<'a> Attendee<'a> {
    pub fn new(room: &'a Room, seat: u64) -> Self {
        Self { room, seat, seen: None, shown_board: None }
    }

    pub fn observe(&mut self, driver: &mut Driver) -> Result<()> {
        let Some(now) = self.room.broadcast() else { return Ok(()) };
        let before = self.seen.replace(now.clone());
        if before.as_ref().is_none_or(|before| before.number != now.number) {
            driver.handle(Event::Scene(now.scene))?;
        }
        if before.is_some_and(|before| before.recalls != now.recalls) {
            driver.handle(Event::Recalled)?;
        }
        let board = driver.app.own_board();
        let version = board.map(|board| (board.serial, board.generation));
        if std::mem::replace(&mut self.shown_board, version) != version {
            self.room.set_board(self.seat, board.cloned());
        }
        Ok(())
    }
}

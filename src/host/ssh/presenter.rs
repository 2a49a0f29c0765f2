//! Connects the presenter's App to the room.

use super::room::Room;
use super::server::Server;
use crate::error::Result;
use crate::host::driver::Driver;
use crate::host::mailbox::Mailbox;
use crate::ui::{Effect, Event, RoomStatus};

pub struct Presenter {
    room: Room,
    status: RoomStatus,
    is_introduced: bool,
    /// What the server said as it started, which the presenter's screen has since covered.
    warnings: Vec<String>,
}

impl Presenter {
    /// `mailbox` is woken when someone comes or goes.
    pub fn new(server: &Server, invitation: String, mailbox: Mailbox) -> Self {
        let room = server.venue.room.clone();
        room.set_presenter(mailbox);
        let status = RoomStatus { guests: 0, invitation, fingerprint: server.fingerprint.clone() };
        Self { room, status, is_introduced: false, warnings: server.warnings.clone() }
    }

    pub fn observe(&mut self, driver: &mut Driver) -> Result<()> {
        let guests = self.room.count();
        if !self.is_introduced || guests != self.status.guests {
            self.is_introduced = true;
            self.status.guests = guests;
            driver.handle(Event::Room(self.status.clone()))?;
        }
        if !self.warnings.is_empty() {
            driver.handle(Event::Warning(std::mem::take(&mut self.warnings).join("; ")))?;
        }
        for request in driver.take_requests(|request| matches!(request, Effect::ListGuests | Effect::RecallGuests)) {
            match request {
                Effect::ListGuests => driver.handle(Event::Guests(self.room.guests()))?,
                _ => self.room.recall(),
            }
        }
        if let Some(scene) = driver.app.take_new_scene() {
            self.room.show(scene);
        }
        Ok(())
    }
}

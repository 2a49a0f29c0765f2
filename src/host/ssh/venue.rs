//! What every connection shares.

use std::path::Path;
use std::sync::LazyLock;

use super::authorized::GuestList;
use super::room::Room;
use crate::config::{Bytes, Config};
use crate::error::Result;
use crate::host::gallery::Gallery;
use crate::rule::NAMED_RULES;
use crate::ui::{Role, Setup};

pub struct Venue {
    /// How a guest's App starts.
    pub setup: Setup,
    pub room: Room,
    pub gallery: Gallery,
    /// Who may join; `None` for anyone.
    pub invited: Option<GuestList>,
}

impl Venue {
    pub fn new(setup: &Setup, broadcast: bool, authorized_keys: Option<&Path>) -> Result<Self> {
        // The list is made once for all, so it must not depend on what is left of some guest's ration.
        LazyLock::force(&NAMED_RULES);
        Ok(Self {
            setup: for_guests(setup, broadcast),
            room: Room::new(setup.config.serve.guests.0 as usize),
            gallery: Gallery::default(),
            invited: authorized_keys.map(GuestList::read).transpose()?,
        })
    }
}

/// The owner's settings, within what a guest is allowed.
fn for_guests(setup: &Setup, broadcast: bool) -> Setup {
    let mut config = Config::clone(&setup.config);
    let memory = config.serve.memory.0.min(config.limits.memory.0);
    config.limits.memory = Bytes(memory);
    config.limits.history = Bytes(memory / 4);
    config.limits.threads = 1;
    config.frame_rate = config.serve.frame_rate;
    let mut library = setup.library.clone();
    library.entries.retain(|entry| entry.fault().is_none());
    Setup {
        config: config.into(),
        library,
        programme: setup.programme.clone(),
        role: if broadcast { Role::Viewer } else { Role::Guest },
    }
}

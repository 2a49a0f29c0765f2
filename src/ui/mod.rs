//! The interactive program. It does no I/O: [`App::update`] takes events and queues effects, and [`App::draw`] renders.

mod app;
mod browser;
mod dialog;
mod editor;
mod event;
mod field;
mod look;
mod player;
mod saving;
mod stage;
mod stamp;
mod tour;
mod undo;
mod view;
mod watching;

pub use app::{App, Role, Setup};
pub use event::{Effect, Event, Gesture, Pointer, SaveJob, Track};
pub use look::{Capabilities, Repertoire};
#[cfg(feature = "ssh")]
pub use watching::Scene;

#[cfg(test)]
mod tests;

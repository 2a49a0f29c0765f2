//! The pattern browser: lists to search, and a live preview.

mod details;
mod keys;
mod panes;
mod preview;
mod screen;
mod state;
mod tree;

pub use keys::handle;
pub use screen::draw;
pub use state::{Browser, Purpose, Reply};

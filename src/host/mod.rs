//! Hosts give the App its events, its screen and its disk: a local terminal, an SSH channel or a window.

mod driver;
mod gallery;
pub mod local;
mod mailbox;
mod recovery;
mod saver;
mod screen;
mod session;
pub mod signals;
#[cfg(feature = "ssh")]
pub mod ssh;
mod talk_watch;
#[cfg(feature = "window")]
pub mod window;

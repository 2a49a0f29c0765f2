//! The terminal that the program was started in.

mod play;
mod tty;
#[cfg(windows)]
mod windows_console;

pub use play::play;
#[cfg(feature = "ssh")]
pub(super) use play::run;
pub use tty::is_available;

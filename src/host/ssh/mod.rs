//! The built-in SSH server. tokio carries the bytes; each guest's App runs on a plain thread, as the local one does.

mod attendee;
pub mod authorized;
mod connection;
mod guest;
mod host_key;
mod open_files;
mod presenter;
mod room;
mod serve;
mod server;
mod venue;
mod visitor;
mod watchdog;

pub use serve::{Serving, serve};

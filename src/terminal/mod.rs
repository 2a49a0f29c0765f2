//! Talking to a terminal through nothing but bytes, so that a local tty and an SSH channel are alike.

mod backend;
mod capabilities;
mod input;
mod pacer;

pub use backend::FrugalBackend;
pub use capabilities::detect;
pub use input::{Decoded, Decoder};
pub use pacer::{Pacer, Query};

/// Takes the screen over: the alternate screen, no cursor, and pastes marked as such.
pub const ENTER: &[u8] = b"\x1b[?1049h\x1b[?25l\x1b[?2004h";
/// Reports clicks, drags and the wheel.
pub const MOUSE_ON: &[u8] = b"\x1b[?1000h\x1b[?1002h\x1b[?1006h";
/// Reports every movement of the mouse as well, and stops doing so.
pub const HOVER_ON: &[u8] = b"\x1b[?1003h";
pub const HOVER_OFF: &[u8] = b"\x1b[?1003l\x1b[?1002h";
/// Undoes all of them.
pub const LEAVE: &[u8] = b"\x1b[?1003l\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[?2004l\x1b[m\x1b[?1049l\x1b[?25h";

/// OSC 52, which reaches the clipboard of the user's own machine, over SSH too.
pub fn set_clipboard(text: &str) -> Vec<u8> {
    use base64::Engine;
    format!("\x1b]52;c;{}\x07", base64::engine::general_purpose::STANDARD.encode(text)).into_bytes()
}

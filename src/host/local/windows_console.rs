//! Makes a Windows console behave as a terminal does.

use std::io;
use std::time::Duration;

use crossterm_winapi::{ConsoleMode, Handle};

use crate::host::mailbox::{Mail, Mailbox};

/// `ENABLE_VIRTUAL_TERMINAL_INPUT`. Without it arrows, the mouse and the terminal's answers never come as bytes.
const VIRTUAL_TERMINAL_INPUT: u32 = 0x0200;
/// `ENABLE_PROCESSED_OUTPUT` and `ENABLE_VIRTUAL_TERMINAL_PROCESSING`.
const VIRTUAL_TERMINAL_OUTPUT: u32 = 0x0001 | 0x0004;
const SIZE_INTERVAL: Duration = Duration::from_millis(100);

/// Escape sequences in both directions, for as long as this lives.
pub struct VirtualTerminal {
    before: Vec<(ConsoleMode, u32)>,
}

impl VirtualTerminal {
    pub fn enable() -> io::Result<Self> {
        let mut terminal = Self { before: Vec::new() };
        let wanted = [
            (Handle::current_in_handle()?, VIRTUAL_TERMINAL_INPUT),
            (Handle::current_out_handle()?, VIRTUAL_TERMINAL_OUTPUT),
        ];
        for (handle, flags) in wanted {
            let console = ConsoleMode::from(handle);
            let mode = console.mode()?;
            console.set_mode(mode | flags)?;
            terminal.before.push((console, mode));
        }
        Ok(terminal)
    }
}

impl Drop for VirtualTerminal {
    fn drop(&mut self) {
        for (console, mode) in &self.before {
            console.set_mode(*mode).ok();
        }
    }
}

/// A console has no signal for a resize, and its record of one does not come as bytes, so its size is watched.
pub fn watch_size(mailbox: Mailbox) -> io::Result<()> {
    let mut size = crossterm::terminal::size()?;
    let watch = move || {
        loop {
            std::thread::sleep(SIZE_INTERVAL);
            let now = crossterm::terminal::size().unwrap_or(size);
            if now != size && mailbox.sender.send(Mail::Resize { size: now, pixels: None }).is_err() {
                return;
            }
            size = now;
        }
    };
    std::thread::Builder::new().name("size".to_owned()).spawn(watch).map(drop)
}

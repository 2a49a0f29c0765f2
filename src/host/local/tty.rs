//! The terminal itself: its keyboard, its size and its raw mode.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use parking_lot::Mutex;

use crate::host::screen::Link;
use crate::terminal;

/// Where keys come from. Standard input may be a pipe with a pattern in it.
pub fn keyboard() -> Option<Box<dyn Read + Send>> {
    if io::stdin().is_terminal() {
        return Some(Box::new(io::stdin()));
    }
    Some(Box::new(File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" }).ok()?))
}

/// Whether there is a terminal to take over.
pub fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb") && keyboard().is_some()
}

pub fn size() -> (u16, u16) {
    let asked = if cfg!(unix) {
        crossterm::terminal::window_size().map(|size| (size.columns, size.rows))
    } else {
        crossterm::terminal::size()
    };
    asked.unwrap_or_default()
}

pub fn pixels() -> Option<(u16, u16)> {
    crossterm::terminal::window_size().ok().map(|size| (size.width, size.height))
}

/// Raw mode, for as long as this lives.
pub struct Tty {
    may_suspend: bool,
    /// What panics have said. It is held back until the screen is the user's again, or it would be wiped.
    panics: Arc<Mutex<Option<String>>>,
    #[cfg(windows)]
    _console: super::windows_console::VirtualTerminal,
}

impl Tty {
    pub fn take_over(may_suspend: bool) -> io::Result<Self> {
        #[cfg(windows)]
        let _console = super::windows_console::VirtualTerminal::enable()?;
        enable_raw_mode()?;
        let panics = Arc::new(Mutex::new(Some(String::new())));
        let held = panics.clone();
        let usual_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| match held.lock().as_mut() {
            Some(held) => held.push_str(&format!("rglife {panic}\n")),
            None => usual_hook(panic),
        }));
        Ok(Self {
            may_suspend,
            panics,
            #[cfg(windows)]
            _console,
        })
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.send([terminal::ERASE, terminal::LEAVE].concat()).ok();
        }
        disable_raw_mode().ok();
        if let Some(panics) = self.panics.lock().take() {
            io::stderr().write_all(panics.as_bytes()).ok();
        }
    }
}

impl Link for Tty {
    fn send(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(&bytes).and_then(|()| out.flush())
    }

    /// Only a shell's job can be resumed. Under `xterm -e` or `ssh -t` its group leads the session, and has no shell.
    #[cfg(unix)]
    fn can_suspend(&self) -> bool {
        let leads_session = rustix::process::getsid(None) == Ok(rustix::process::getpgrp());
        self.may_suspend && !leads_session
    }

    #[cfg(unix)]
    fn suspend(&mut self) -> io::Result<(u16, u16)> {
        disable_raw_mode()?;
        // The whole job stops, as it would for the terminal's own Ctrl-Z.
        rustix::process::kill_current_process_group(rustix::process::Signal::STOP)?;
        enable_raw_mode().map(|()| size())
    }
}

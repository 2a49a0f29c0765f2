//! The terminal that the program was started in.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use parking_lot::Mutex;

use super::mailbox::{Inbox, Mail, Mailbox};
use super::recovery::{self, SafetyNet};
use super::screen::Link;
use super::session::{Observer, Session};
use crate::batch::warn;
use crate::error::{ErrorKind, Result};
use crate::host::signals::{self, Signal};
use crate::terminal;
use crate::ui::{Event, Setup};

/// After a signal, a terminal that takes no output is waited for this long.
const LAST_CHANCE: Duration = Duration::from_secs(6);

/// Where keys come from. Standard input may be a pipe with a pattern in it.
fn keyboard() -> Option<Box<dyn Read + Send>> {
    if io::stdin().is_terminal() {
        return Some(Box::new(io::stdin()));
    }
    Some(Box::new(File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" }).ok()?))
}

/// Whether there is a terminal to take over.
pub fn is_available() -> bool {
    io::stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb") && keyboard().is_some()
}

fn size() -> (u16, u16) {
    let asked = if cfg!(unix) {
        crossterm::terminal::window_size().map(|size| (size.columns, size.rows))
    } else {
        crossterm::terminal::size()
    };
    asked.unwrap_or_default()
}

fn pixels() -> Option<(u16, u16)> {
    crossterm::terminal::window_size().ok().map(|size| (size.width, size.height))
}

/// Raw mode, for as long as this lives.
struct Tty {
    may_suspend: bool,
    /// What panics have said. It is held back until the screen is the user's again, or it would be wiped.
    panics: Arc<Mutex<Option<String>>>,
    #[cfg(windows)]
    _console: super::windows_console::VirtualTerminal,
}

impl Tty {
    fn take_over(may_suspend: bool) -> io::Result<Self> {
        #[cfg(windows)]
        let _console = super::windows_console::VirtualTerminal::enable()?;
        enable_raw_mode()?;
        let panics = Arc::new(Mutex::new(Some(String::new())));
        let (held, usual_hook) = (panics.clone(), std::panic::take_hook());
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

fn read_keys(mut keyboard: impl Read, mailbox: &Mailbox) {
    let mut buffer = [0; 4096];
    loop {
        match keyboard.read(&mut buffer) {
            Ok(count @ 1..) if mailbox.sender.send(Mail::Input(buffer[..count].to_vec())).is_ok() => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            // This is how a console gives Ctrl-Z.
            Ok(0) if cfg!(windows) => {}
            _ => return mailbox.end(""),
        }
    }
}

/// Plays in this terminal. Returns the signal that ended it, if one did.
pub fn play(setup: &Setup) -> Result<Option<i32>> {
    run(setup, &Inbox::new(), true, &mut |_| Ok(()))
}

/// Writes down unsaved work when it is dropped, by a panic too.
struct Rescuer(SafetyNet);

impl Drop for Rescuer {
    fn drop(&mut self) {
        self.0.rescue().into_iter().for_each(warn);
    }
}

pub(super) fn run(setup: &Setup, inbox: &Inbox, may_suspend: bool, observer: Observer) -> Result<Option<i32>> {
    // It is made first, so that it speaks last, when the terminal is the user's again.
    let rescuer = Rescuer(SafetyNet::default());
    let ended_by = listen(inbox.mailbox.clone(), rescuer.0.clone())?;
    let mut tty = Tty::take_over(may_suspend)?;
    let keyboard = keyboard();
    let mailbox = inbox.mailbox.clone();
    std::thread::Builder::new()
        .name("keys".to_owned())
        .spawn(move || keyboard.map(|keyboard| read_keys(keyboard, &mailbox)))?;

    #[cfg(windows)]
    super::windows_console::watch_size(inbox.mailbox.clone())?;
    let mut profile = terminal::detect(|name| std::env::var(name).ok(), cfg!(windows), &setup.config);
    profile.measure(size(), pixels());
    let mut session = Session::new(setup, profile, size(), &mut tty, inbox)?;
    session.driver.safety_net = rescuer.0.clone();
    if let Some(recovery) = recovery::latest() {
        session.driver.handle(Event::Recoverable(recovery))?;
    }
    let played = session.run(observer);
    let driver = session.driver;
    drop(tty);
    let outcome = played.and(driver.finish());

    let signal = ended_by.get().copied();
    match outcome {
        // A hang-up takes the terminal with it, and the failed write that follows is no news.
        Err(error) if signal.is_none() || error.kind() != ErrorKind::Io => Err(error),
        _ => Ok(signal),
    }
}

/// Passes signals on to the session, and notes the first that asks it to end.
fn listen(mailbox: Mailbox, safety_net: SafetyNet) -> Result<Arc<OnceLock<i32>>> {
    let ended_by = Arc::new(OnceLock::new());
    let first_signal = ended_by.clone();
    signals::listen(true, move |signal| match signal {
        Signal::Resize => drop(mailbox.sender.send(Mail::Resize { size: size(), pixels: pixels() })),
        Signal::Suspend => drop(mailbox.sender.send(Mail::Suspend)),
        Signal::End(number) => {
            first_signal.get_or_init(|| number);
            mailbox.end("");
            std::thread::sleep(LAST_CHANCE);
            safety_net.rescue();
            disable_raw_mode().ok();
            signals::die_of(number);
        }
    })?;
    Ok(ended_by)
}

#[cfg(all(test, unix))]
mod tests {
    use portable_pty::{CommandBuilder, PtySize};

    use super::*;
    use crate::config::Config;
    use crate::library::Library;
    use crate::show::Programme;
    use crate::testing::emulator;
    use crate::ui::Role;

    /// The test runs itself again in a pseudo-terminal, with this variable set, to do the panicking.
    const IN_PTY: &str = "RGLIFE_TEST_IN_PTY";

    #[test]
    fn a_panic_restores_the_terminal_and_is_seen_there() {
        if std::env::var_os(IN_PTY).is_some() {
            let programme = Programme { soup: true, ..Programme::default() }.into();
            let role = Role::Owner { library: None, home: None };
            let setup = Setup { config: Config::default().into(), library: Library::default(), programme, role };
            run(&setup, &Inbox::new(), false, &mut |_| panic!("on purpose")).unwrap();
            return;
        }
        let pty = portable_pty::native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_restores_the_terminal", "--nocapture"]);
        command.env(IN_PTY, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = Vec::new();
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).ok();
        assert!(!child.wait().unwrap().success());
        assert!(output.windows(terminal::ENTER.len()).any(|bytes| bytes == terminal::ENTER));

        let mut terminal = emulator(200, 50);
        terminal.process(&output);
        let screen = terminal.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(screen.contents().contains("on purpose"), "{}", screen.contents());
        assert_eq!(format!("{:?}", pty.master.get_termios()), modes);
    }
}

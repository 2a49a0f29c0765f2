//! A session in this terminal, with the keys and the signals that reach it.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossterm::terminal::disable_raw_mode;

use super::tty::{Tty, keyboard, pixels, size};
use crate::batch::warn;
use crate::error::{ErrorKind, Result};
use crate::host::mailbox::{Inbox, Mail, Mailbox};
use crate::host::recovery::{self, SafetyNet};
use crate::host::session::{Observer, Session};
use crate::host::signals::{self, Signal};
use crate::terminal;
use crate::ui::{Event, Setup};

/// After a signal, a terminal that takes no output is waited for this long.
const LAST_CHANCE: Duration = Duration::from_secs(6);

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

pub fn run(setup: &Setup, inbox: &Inbox, may_suspend: bool, observer: Observer) -> Result<Option<i32>> {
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

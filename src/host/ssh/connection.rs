//! One SSH connection: who may come in, and the one thing that they may ask for. Every other request is refused.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::mpsc::TrySendError;
use std::time::{Duration, SystemTime};

use russh::keys::{Algorithm, Certificate, PublicKey};
use russh::server::{
    self, Auth, ChannelOpenHandle, Handler, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey,
};
use russh::{ChannelId, Pty};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::guest::{Channel, Guest};
use super::room::Seat;
use super::venue::Venue;
use super::visitor::{self, Window};
use super::watchdog::{GRACE, Watchdog};
use crate::host::mailbox::{Inbox, Mail, Mailbox};
use crate::terminal;

/// The variables that say what a terminal can show. No other is kept.
const VARIABLES: [&str; 6] = ["TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];

type Outcome<T = ()> = Result<T, russh::Error>;

/// Serves one connection. Without a `permit` there are too many, and it is turned away before any cryptography.
pub async fn run(
    mut socket: TcpStream,
    peer: IpAddr,
    permit: Option<OwnedSemaphorePermit>,
    protocol: Arc<server::Config>,
    venue: Arc<Venue>,
) {
    if permit.is_none() {
        let words = b"Sorry, too many are connecting at once. Please try again in a minute.\r\n";
        timeout(GRACE, socket.write_all(words)).await.ok();
        return;
    }
    socket.set_nodelay(true).ok();
    let limits = venue.setup.config.serve;
    let login_deadline = Instant::now() + limits.login_seconds.0;
    let watchdog = Arc::new(Watchdog::default());
    let connection = Connection {
        venue,
        peer,
        name: String::new(),
        has_channel: false,
        environment: BTreeMap::new(),
        window: None,
        guest: None,
        watchdog: watchdog.clone(),
    };
    let Ok(Ok((handle, session))) =
        timeout_at(login_deadline, server::start_stream(protocol, socket, connection)).await
    else {
        return;
    };
    tokio::select! {
        _ = session => {}
        () = watchdog.watch(&handle, login_deadline, limits.stall_seconds.0) => {}
    }
}

struct Connection {
    venue: Arc<Venue>,
    peer: IpAddr,
    /// The user name, printable and short. Known once they have logged in.
    name: String,
    has_channel: bool,
    environment: BTreeMap<&'static str, String>,
    /// Known once a terminal has been asked for.
    window: Option<Window>,
    /// The seat lasts as long as the connection, so that a shutdown waits for the last bytes to arrive.
    guest: Option<(Mailbox, Seat)>,
    watchdog: Arc<Watchdog>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.end_guest();
    }
}

impl Connection {
    fn is_open_to_all(&self) -> bool {
        self.venue.invited.is_none()
    }

    fn accepts(&self, key: &PublicKey, signature: &Algorithm) -> bool {
        let Some(invited) = &self.venue.invited else { return true };
        // sshd has refused RSA signatures over SHA-1 since OpenSSH 8.8.
        *signature != Algorithm::Rsa { hash: None } && invited.admits(key.key_data(), self.peer, SystemTime::now())
    }

    fn log_in(&mut self, user: &str, welcome: bool) -> Outcome<Auth> {
        if !welcome {
            return Ok(Auth::reject());
        }
        self.name = visitor::name(user);
        Ok(Auth::Accept)
    }

    fn end_guest(&self) {
        if let Some((mailbox, _)) = &self.guest {
            mailbox.end("");
        }
    }

    fn note(&mut self, name: &str, value: &str) {
        if let Some(name) = VARIABLES.into_iter().find(|known| *known == name) {
            self.environment.insert(name, value.chars().take(64).collect());
        }
    }

    /// Says why not, and closes the channel as a failed command would.
    fn refuse(&self, words: &str, channel: ChannelId, session: &mut Session) -> Outcome {
        if self.guest.is_some() {
            return session.channel_failure(channel);
        }
        session.channel_success(channel)?;
        session.extended_data(channel, 1, format!("{words}\r\n"))?;
        session.exit_status_request(channel, 1)?;
        session.eof(channel)?;
        self.watchdog.finished.notify_one();
        session.close(channel)
    }

    fn seat_guest(&mut self, id: ChannelId, session: &Session) -> Result<(), String> {
        let has_screen = self.guest.is_none() && self.environment.get("TERM").is_none_or(|term| term != "dumb");
        let window =
            self.window.filter(|_| has_screen).ok_or("rglife needs a terminal. Please run ssh in one, with -t.")?;
        let inbox = Inbox::new();
        let seat = self.venue.room.admit(&self.name, inbox.mailbox.clone())?;
        let mailbox = inbox.mailbox.clone();
        let config = &self.venue.setup.config;
        let mut profile = terminal::detect(|name| self.environment.get(name).cloned(), true, config);
        profile.measure(window.size, window.pixels);
        let guest = Guest {
            venue: self.venue.clone(),
            seat: seat.number,
            inbox,
            profile,
            size: window.size,
            channel: Channel {
                runtime: tokio::runtime::Handle::current(),
                connection: session.handle(),
                id,
                patience: config.serve.stall_seconds.0,
            },
            finished: self.watchdog.finished.clone(),
        };
        let thread = std::thread::Builder::new().name(format!("guest {}", self.name));
        thread
            .spawn(move || guest.run())
            .map_err(|_| "Sorry, the server is too busy. Please try again in a minute.")?;
        self.guest = Some((mailbox, seat));
        self.watchdog.seated.notify_one();
        Ok(())
    }

    /// Waits for room, so that a flood of input slows only its sender.
    async fn deliver(&self, mut mail: Mail) -> Outcome {
        let Some((mailbox, _)) = &self.guest else { return Ok(()) };
        let give_up = Instant::now() + self.venue.setup.config.serve.stall_seconds.0;
        while let Err(TrySendError::Full(returned)) = mailbox.sender.try_send(mail) {
            if Instant::now() > give_up {
                return Err(russh::Error::Disconnect);
            }
            mail = returned;
            sleep(Duration::from_millis(5)).await;
        }
        Ok(())
    }
}

// Forwarding of ports, sockets and agents, and channels of any other kind, are refused by the trait's defaults.
impl Handler for Connection {
    type Error = russh::Error;

    async fn auth_none(&mut self, user: &str) -> Outcome<Auth> {
        self.log_in(user, self.is_open_to_all())
    }

    // Some clients never try "none". An open server takes whatever they offer instead, and asks them nothing.
    async fn auth_password(&mut self, user: &str, _password: &str) -> Outcome<Auth> {
        self.log_in(user, self.is_open_to_all())
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Outcome<Auth> {
        self.log_in(user, self.is_open_to_all())
    }

    async fn auth_openssh_certificate(&mut self, user: &str, _: &Certificate) -> Outcome<Auth> {
        self.log_in(user, self.is_open_to_all())
    }

    async fn auth_publickey_offered(&mut self, _user: &str, offer: PublicKeyOffer<'_>) -> Outcome<Auth> {
        Ok(if self.accepts(offer.public_key, offer.algorithm) { Auth::Accept } else { Auth::reject() })
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Outcome<Auth> {
        self.log_in(user, self.accepts(key.public_key, key.algorithm))
    }

    async fn channel_open_session(
        &mut self,
        _: russh::Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Outcome {
        // One channel a connection; a reply that is dropped refuses.
        if !std::mem::replace(&mut self.has_channel, true) {
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        pixels_wide: u32,
        pixels_high: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Outcome {
        if self.window.is_some() {
            return session.channel_failure(channel);
        }
        self.note("TERM", term);
        self.window = Some(Window::USUAL.resized([columns, rows], [pixels_wide, pixels_high]));
        session.channel_success(channel)
    }

    async fn env_request(&mut self, channel: ChannelId, name: &str, value: &str, session: &mut Session) -> Outcome {
        self.note(name, value);
        session.channel_success(channel)
    }

    async fn shell_request(&mut self, channel: ChannelId, session: &mut Session) -> Outcome {
        match self.seat_guest(channel, session) {
            Ok(()) => session.channel_success(channel),
            Err(words) => self.refuse(&words, channel, session),
        }
    }

    async fn exec_request(&mut self, channel: ChannelId, _command: &[u8], session: &mut Session) -> Outcome {
        let words = "This server only shows rglife, and runs no commands. Please connect without one.";
        self.refuse(words, channel, session)
    }

    async fn subsystem_request(&mut self, channel: ChannelId, _name: &str, session: &mut Session) -> Outcome {
        session.channel_failure(channel)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Outcome {
        session.channel_failure(channel)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        pixels_wide: u32,
        pixels_high: u32,
        _: &mut Session,
    ) -> Outcome {
        let Some(old) = self.window else { return Ok(()) };
        let window = old.resized([columns, rows], [pixels_wide, pixels_high]);
        self.window = Some(window);
        self.deliver(Mail::Resize { size: window.size, pixels: window.pixels }).await
    }

    async fn window_adjusted(&mut self, _: ChannelId, _: u32, _: &mut Session) -> Outcome {
        self.watchdog.heard.notify_waiters();
        Ok(())
    }

    async fn data(&mut self, _: ChannelId, data: &[u8], _: &mut Session) -> Outcome {
        self.watchdog.heard.notify_waiters();
        // In small pieces, so that a guest's share of the processor is checked between them.
        for piece in data.chunks(256) {
            self.deliver(Mail::Input(piece.to_vec())).await?;
        }
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Outcome {
        self.end_guest();
        self.watchdog.finished.notify_one();
        Ok(())
    }
}

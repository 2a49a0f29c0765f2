//! One SSH connection: who may come in, and the one thing that they may ask for. Every other request is refused.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::TrySendError;
use std::time::Duration;

use russh::keys::PublicKey;
use russh::server::{self, Auth, ChannelOpenHandle, Handler, Msg, PublicKeyOffer, Session, VerifiedPublicKey};
use russh::{ChannelId, Disconnect, Pty};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{Notify, OwnedSemaphorePermit};
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use super::Venue;
use super::guest::{Channel, Guest};
use super::room::Seat;
use crate::host::mailbox::{Inbox, Mail, Mailbox};
use crate::terminal;

/// The variables that say what a terminal can show. No other is kept.
const VARIABLES: [&str; 6] = ["TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];
/// How long a client gets to hang up by itself.
const GRACE: Duration = Duration::from_secs(2);

type Outcome<T = ()> = Result<T, russh::Error>;

/// Serves one connection. Without a `permit` there are too many, and it is turned away before any cryptography.
pub async fn run(
    mut socket: TcpStream,
    permit: Option<OwnedSemaphorePermit>,
    protocol: Arc<server::Config>,
    venue: Arc<Venue>,
) {
    if permit.is_none() {
        timeout(GRACE, socket.write_all(b"Sorry, too many are connecting at once. Please try again in a minute.\r\n"))
            .await
            .ok();
        return;
    }
    socket.set_nodelay(true).ok();
    let login_deadline = Instant::now() + venue.setup.config.serve.login_seconds.0;
    let (started, finished) = (Arc::new(AtomicBool::new(false)), Arc::new(Notify::new()));
    let connection = Connection {
        venue,
        has_channel: false,
        environment: BTreeMap::new(),
        size: None,
        guest: None,
        started: started.clone(),
        finished: finished.clone(),
    };
    let Ok(Ok((handle, session))) =
        timeout_at(login_deadline, server::start_stream(protocol, socket, connection)).await
    else {
        return;
    };
    let too_slow = async {
        sleep_until(login_deadline).await;
        if started.load(Ordering::Relaxed) {
            std::future::pending::<()>().await;
        }
        let words = "Sorry, logging in took too long. Please try again.".to_owned();
        timeout(GRACE, handle.disconnect(Disconnect::ByApplication, words, String::new())).await.ok();
    };
    let over = async {
        tokio::select! {
            () = too_slow => {}
            () = finished.notified() => {}
        }
        sleep(GRACE).await;
    };
    tokio::select! {
        _ = session => {}
        () = over => {}
    }
}

struct Connection {
    venue: Arc<Venue>,
    has_channel: bool,
    environment: BTreeMap<&'static str, String>,
    /// Known once a terminal has been asked for.
    size: Option<(u16, u16)>,
    /// The seat lasts as long as the connection, so that a shutdown waits for the last bytes to arrive.
    guest: Option<(Mailbox, Seat)>,
    started: Arc<AtomicBool>,
    finished: Arc<Notify>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.end_guest();
    }
}

fn size_of(columns: u32, rows: u32) -> (u16, u16) {
    (columns.try_into().unwrap_or(u16::MAX), rows.try_into().unwrap_or(u16::MAX))
}

impl Connection {
    fn verdict(&self, key: Option<&PublicKey>) -> Outcome<Auth> {
        let matches = |invited: &PublicKey| key.is_some_and(|key| key.key_data() == invited.key_data());
        let welcome = self.venue.invited.as_ref().is_none_or(|invited| invited.iter().any(matches));
        Ok(if welcome { Auth::Accept } else { Auth::reject() })
    }

    fn end_guest(&self) {
        if let Some((mailbox, _)) = &self.guest {
            mailbox.end("");
        }
    }

    fn note(&mut self, name: &str, value: &str) {
        self.environment.extend(
            VARIABLES.into_iter().find(|known| *known == name).map(|name| (name, value.chars().take(64).collect())),
        );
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
        self.finished.notify_one();
        session.close(channel)
    }

    fn seat_guest(&mut self, id: ChannelId, session: &Session) -> Result<(), String> {
        let has_screen = self.guest.is_none() && self.environment.get("TERM").is_none_or(|term| term != "dumb");
        let size =
            self.size.filter(|_| has_screen).ok_or("rglife needs a terminal. Please run ssh in one, with -t.")?;
        let inbox = Inbox::new();
        let place = (inbox.mailbox.clone(), self.venue.room.admit(inbox.mailbox.clone())?);
        let config = &self.venue.setup.config;
        let guest = Guest {
            venue: self.venue.clone(),
            inbox,
            capabilities: terminal::detect(|name| self.environment.get(name).cloned(), true, config),
            size,
            channel: Channel {
                runtime: tokio::runtime::Handle::current(),
                connection: session.handle(),
                id,
                patience: config.serve.stall_seconds.0,
            },
            finished: self.finished.clone(),
        };
        let thread = std::thread::Builder::new().name("guest".to_owned());
        thread
            .spawn(move || guest.run())
            .map_err(|_| "Sorry, the server is too busy. Please try again in a minute.")?;
        self.guest = Some(place);
        self.started.store(true, Ordering::Relaxed);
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

    async fn auth_none(&mut self, _user: &str) -> Outcome<Auth> {
        self.verdict(None)
    }

    async fn auth_publickey_offered(&mut self, _user: &str, offer: PublicKeyOffer<'_>) -> Outcome<Auth> {
        self.verdict(Some(offer.public_key))
    }

    async fn auth_publickey(&mut self, _user: &str, key: VerifiedPublicKey<'_>) -> Outcome<Auth> {
        self.verdict(Some(key.public_key))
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
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Outcome {
        self.note("TERM", term);
        self.size = Some(size_of(columns, rows));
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
        self.refuse(
            "This server only shows rglife, and runs no commands. Please connect without one.",
            channel,
            session,
        )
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
        _: u32,
        _: u32,
        _: &mut Session,
    ) -> Outcome {
        let (columns, rows) = size_of(columns, rows);
        self.size = self.size.and(Some((columns, rows)));
        self.deliver(Mail::Resize(columns, rows)).await
    }

    async fn data(&mut self, _: ChannelId, data: &[u8], _: &mut Session) -> Outcome {
        // In small pieces, so that a guest's share of the processor is checked between them.
        for piece in data.chunks(256) {
            self.deliver(Mail::Input(piece.to_vec())).await?;
        }
        Ok(())
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> Outcome {
        self.end_guest();
        self.finished.notify_one();
        Ok(())
    }
}

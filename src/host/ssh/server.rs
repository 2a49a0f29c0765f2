//! The listening socket, and the protocol that it speaks.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use russh::keys::{HashAlg, PrivateKey};
use russh::{MethodKind, MethodSet, Preferred, kex, server};
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use super::venue::Venue;
use super::{connection, host_key, open_files};
use crate::error::{Error, Result};

/// How long guests get to have their terminals restored at shutdown.
const CLOSING_TIME: Duration = Duration::from_secs(4);

pub struct Server {
    runtime: Runtime,
    pub venue: Arc<Venue>,
    pub address: SocketAddr,
    /// The host key's, as `ssh` shows it.
    pub fingerprint: String,
    /// What the owner should know, though it does not stop the server. Each is one printable line.
    pub warnings: Vec<String>,
}

impl Server {
    /// Starts listening, with the host key in `folder`.
    pub fn start(venue: Venue, address: &str, folder: &Path) -> Result<Self> {
        let listener = listen(address)?;
        let host_key = host_key::load(&folder.join("host_key"))?;
        let fingerprint = host_key.fingerprint(HashAlg::Sha256).to_string();
        let protocol = Arc::new(protocol(host_key, venue.invited.is_none()));

        let guests = (venue.setup.config.serve.guests.0 as usize).min(1 << 19);
        // Beyond the guests, there is room for as many again to be logging in or being turned away.
        let connections = open_files::allow(2 * guests + 32);
        let mut warnings = Vec::new();
        if let Some(invited) = &venue.invited {
            warnings.extend(invited.faults().iter().map(Error::to_string));
        }
        warnings.extend(open_files::warning(connections, guests));

        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let venue = Arc::new(venue);
        runtime.spawn(accept(listener, connections, protocol, venue.clone()));
        Ok(Self { runtime, venue, address, fingerprint, warnings })
    }

    pub fn close(self) {
        self.venue.room.close("The show has ended. Thank you for coming.", CLOSING_TIME);
        self.runtime.shutdown_background();
    }
}

async fn accept(listener: tokio::net::TcpListener, most: usize, protocol: Arc<server::Config>, venue: Arc<Venue>) {
    let doorway = Arc::new(Semaphore::new(most));
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => {
                let permit = doorway.clone().try_acquire_owned().ok();
                tokio::spawn(connection::run(socket, peer.ip(), permit, protocol.clone(), venue.clone()));
            }
            // Most likely there are too many files open, which will pass.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

/// Takes `host:port`, or either alone.
fn listen(address: &str) -> Result<TcpListener> {
    let bound = match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) if !address.starts_with("::") => TcpListener::bind(("127.0.0.1", port)),
        _ if address.contains(':') && address.parse::<IpAddr>().is_err() => TcpListener::bind(address),
        _ => TcpListener::bind((address, 2222)),
    };
    bound.map_err(|error| {
        Error::invalid(format!(
            "cannot listen on \"{address}\": {}; give a free address, as in --serve 127.0.0.1:2223",
            Error::from(error)
        ))
    })
}

fn protocol(host_key: PrivateKey, open_to_all: bool) -> server::Config {
    let methods: &[_] = if open_to_all {
        &[MethodKind::None, MethodKind::PublicKey, MethodKind::KeyboardInteractive, MethodKind::Password]
    } else {
        &[MethodKind::PublicKey]
    };
    // sshd offers the NIST curves too, and some phones and older libraries have nothing else in common with us.
    let mut exchanges = Preferred::DEFAULT.kex.to_vec();
    exchanges.extend([kex::ECDH_SHA2_NISTP256, kex::ECDH_SHA2_NISTP384, kex::ECDH_SHA2_NISTP521]);
    server::Config {
        keys: vec![host_key],
        methods: MethodSet::from(methods),
        preferred: Preferred { kex: exchanges.into(), ..Preferred::DEFAULT },
        auth_rejection_time: Duration::from_millis(200),
        auth_rejection_time_initial: Some(Duration::ZERO),
        // russh's timers also run while a guest is logging in, so the watchdog does their work.
        inactivity_timeout: None,
        keepalive_interval: None,
        event_buffer_size: 4,
        window_size: 128 << 10,
        nodelay: true,
        ..server::Config::default()
    }
}

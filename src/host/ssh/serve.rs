//! `--serve`, from the banner to the last goodbye.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::sync::Arc;

use super::presenter::Presenter;
use super::server::Server;
use super::venue::Venue;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::host::driver::Driver;
use crate::host::mailbox::Inbox;
use crate::host::session::USUAL_SIZE;
use crate::host::{local, signals};
use crate::render::colour::Depth;
use crate::ui::{Capabilities, Repertoire, Setup};

pub struct Serving {
    pub address: String,
    pub broadcast: bool,
    pub authorized_keys: Option<PathBuf>,
}

/// Serves until a signal, or until the presenter quits.
pub fn serve(mut setup: Setup, serving: &Serving) -> Result<()> {
    let folder = config::folder()
        .ok_or_else(|| Error::invalid("there is no folder for the host key; set HOME or XDG_CONFIG_HOME"))?;
    let presenting = serving.broadcast && local::is_available();
    if serving.broadcast {
        setup.config = Arc::new(Config { frame_rate: setup.config.serve.frame_rate, ..Config::clone(&setup.config) });
    }
    let venue = Venue::new(&setup, serving.broadcast, serving.authorized_keys.as_deref())?;
    let server = Server::start(venue, &serving.address, &folder)?;
    let invitation = invitation(server.address, serving.broadcast);
    let inbox = Inbox::new();
    let mailbox = inbox.mailbox.clone();
    if !presenting {
        signals::listen(false, move |_| mailbox.end(""))?;
    }
    announce(&server, &invitation).ok();

    let mut presenter = Presenter::new(&server, invitation, inbox.mailbox.clone());
    let outcome = if presenting {
        local::run(&setup, &inbox, false, &mut |driver| presenter.observe(driver)).map(drop)
    } else if serving.broadcast {
        present_unattended(&setup, &mut presenter, &inbox)
    } else {
        while inbox.mailbox.ending().is_none() {
            inbox.collect(None).for_each(drop);
        }
        Ok(())
    };
    server.close();
    outcome
}

fn announce(server: &Server, invitation: &str) -> io::Result<()> {
    let Server { address, fingerprint, warnings, .. } = server;
    let reach = if address.ip().is_loopback() {
        "this machine only; for others, use --serve 0.0.0.0:2222"
    } else {
        "other machines too"
    };
    let mut out = io::stderr();
    writeln!(out, "rglife is serving on {address}")?;
    writeln!(out, "  join:      {invitation}\n  host key:  {fingerprint}\n  open to:   {reach}")?;
    warnings.iter().try_for_each(|warning| writeln!(out, "  warning:   {warning}"))
}

fn present_unattended(setup: &Setup, presenter: &mut Presenter, inbox: &Inbox) -> Result<()> {
    let capabilities = Capabilities::plain(Depth::Indexed, Repertoire::Unicode);
    let mut driver = Driver::new(setup, capabilities, USUAL_SIZE, inbox.mailbox.waker())?;
    loop {
        driver.poll()?;
        presenter.observe(&mut driver)?;
        if inbox.mailbox.ending().is_some() || driver.has_quit() {
            return Ok(());
        }
        inbox.collect(driver.app.deadline()).for_each(drop);
    }
}

/// The command that a guest types. In a broadcast, the presenter finds them by their name.
fn invitation(address: SocketAddr, broadcast: bool) -> String {
    // Connecting a UDP socket sends nothing, and shows which of this machine's addresses leads outwards.
    let outward = || {
        UdpSocket::bind("0.0.0.0:0").and_then(|socket| socket.connect("192.0.2.1:9").and_then(|()| socket.local_addr()))
    };
    let host: Option<IpAddr> =
        if address.ip().is_unspecified() { outward().ok().map(|own| own.ip()) } else { Some(address.ip()) };
    let user = if broadcast { "YOUR-NAME" } else { "guest" };
    format!("ssh -p {} {user}@{}", address.port(), host.map_or("THIS-MACHINE".to_owned(), |host| host.to_string()))
}

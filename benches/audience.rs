//! A hundred guests on loopback, and one who has stalled: `cargo bench --bench audience [-- ROUNDS]`.
//!
//! A pattern draws no more frames than it has generations, so `-f 30` shows what the server can do.
//! The guests run in this process, on the same cores as the server. Memory is read from Linux's `/proc`.

#[path = "../tests/support/ssh.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod ssh;
#[path = "../tests/support/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use russh::ChannelMsg;
use ssh::Server;
use support::Home;

const GUESTS: usize = 100;
const ROUND: Duration = Duration::from_secs(20);

/// The server's resident megabytes, and its seconds of processor time.
fn usage(server: &Server) -> (f64, f64) {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", server.process.id())).unwrap_or_default();
    let field =
        |number: usize| stat.split(' ').nth(number - 1).and_then(|field| field.parse().ok()).unwrap_or(f64::NAN);
    (field(24) * 4096.0 / 1e6, (field(14) + field(15)) / 100.0)
}

async fn measure(arguments: &str, rounds: usize) {
    println!("rglife {arguments} --serve");
    let home = Home::new();
    let server = Server::start(&home, arguments);
    let _stalled = server.join("xterm-256color", (80, 24)).await;
    let frames: Arc<[AtomicUsize]> = (0..GUESTS).map(|_| AtomicUsize::new(0)).collect();
    for guest in 0..GUESTS {
        let ((connection, mut channel), frames) = (server.join("xterm-256color", (80, 24)).await, frames.clone());
        tokio::spawn(async move {
            let _connection = connection;
            while let Some(message) = channel.wait().await {
                if let ChannelMsg::Data { data } = message {
                    frames[guest].fetch_add(ssh::answer(&channel, &data).await, Ordering::Relaxed);
                }
            }
        });
    }
    for _ in 0..rounds {
        frames.iter().for_each(|count| count.store(0, Ordering::Relaxed));
        let (_, before) = usage(&server);
        tokio::time::sleep(ROUND).await;
        let rates: Vec<_> =
            frames.iter().map(|count| count.load(Ordering::Relaxed) as f64 / ROUND.as_secs_f64()).collect();
        let (slowest, mean) =
            (rates.iter().copied().fold(f64::MAX, f64::min), rates.iter().sum::<f64>() / GUESTS as f64);
        let (megabytes, after) = usage(&server);
        let cores = (after - before) / ROUND.as_secs_f64();
        println!("  frames a second: slowest {slowest:.1}, mean {mean:.1}; server {megabytes:.0} MB, {cores:.2} cores");
    }
}

#[tokio::main]
async fn main() {
    let rounds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(3);
    for arguments in ["-a --loop", "-a --loop -f 30", "-a --loop -f 30 --broadcast", "--soup -f 30"] {
        measure(arguments, rounds).await;
    }
}

//! One App on one terminal, from taking the screen over to giving it back. It is the same for every link.

use std::io;
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::layout::Size;

use super::driver::Driver;
use super::mailbox::{Inbox, Mail};
use crate::error::Result;
use crate::simulation::Throttle;
use crate::terminal::{self, Decoded, Decoder, FrugalBackend, Pacer};
use crate::ui::{App, Capabilities, Effect, Event, Role, Setup};

/// What a terminal that reports no size is taken to have, and the most that is drawn on any.
const USUAL_SIZE: (u16, u16) = (80, 24);
const LARGEST_SIZE: (u16, u16) = (1500, 500);

/// The way to a terminal.
pub trait Link {
    fn send(&mut self, bytes: Vec<u8>) -> io::Result<()>;

    fn can_suspend(&self) -> bool {
        false
    }

    /// Stops the program until it is resumed, and returns the terminal's size then.
    fn suspend(&mut self) -> io::Result<(u16, u16)> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Looks in on the App each time round, to connect it to a broadcast.
pub type Observer<'a> = &'a mut dyn FnMut(&mut App);

pub struct Session<'a> {
    driver: Driver,
    link: &'a mut dyn Link,
    inbox: &'a Inbox,
    screen: Terminal<FrugalBackend>,
    decoder: Decoder,
    pacer: Pacer,
    mouse: bool,
    hovering: bool,
    largest: (u16, u16),
    /// How long it may go with no key and no new picture, and when it last had either.
    idle_limit: Option<Duration>,
    last_activity: Instant,
    next_draw: Instant,
    quit: bool,
}

fn usable(size: (u16, u16), largest: (u16, u16)) -> (u16, u16) {
    let (columns, rows) = if size.0 == 0 || size.1 == 0 { USUAL_SIZE } else { size };
    (columns.min(largest.0), rows.min(largest.1))
}

impl<'a> Session<'a> {
    pub fn new(
        setup: Setup,
        capabilities: Capabilities,
        size: (u16, u16),
        link: &'a mut dyn Link,
        inbox: &'a Inbox,
    ) -> Self {
        let (config, now) = (setup.config.clone(), Instant::now());
        let serve = Some(config.serve).filter(|_| !matches!(setup.role, Role::Owner { .. }));
        let side = |wanted: crate::config::Count, most: u16| wanted.0.min(most.into()) as u16;
        let largest = serve.map_or(LARGEST_SIZE, |serve| {
            (side(serve.window[0], LARGEST_SIZE.0), side(serve.window[1], LARGEST_SIZE.1))
        });
        let (columns, rows) = usable(size, largest);
        let Ok(screen) = Terminal::new(FrugalBackend::new(Size::new(columns, rows)));
        let mut session = Self {
            driver: Driver::new(setup, capabilities, (columns, rows), inbox.mailbox.waker()),
            link,
            inbox,
            screen,
            decoder: Decoder::new(config.escape_seconds.0, now),
            pacer: Pacer::new(now),
            mouse: config.mouse,
            hovering: false,
            largest,
            idle_limit: serve.map(|serve| serve.idle_seconds.0),
            last_activity: now,
            next_draw: now,
            quit: false,
        };
        session.explain_size(size);
        session
    }

    /// Runs until the user quits or the mailbox is told to end. Whatever happens, it tries to restore the terminal.
    pub fn run(mut self, observer: Observer) -> Result<()> {
        let outcome = self.enter().map_err(Into::into).and_then(|()| self.serve(observer));
        let left = self.leave();
        outcome.and(self.driver.finish()).and(Ok(left?))
    }

    fn enter(&mut self) -> io::Result<()> {
        // The first question goes ahead of any frame, so its answer measures the bare latency.
        (self.pacer, self.hovering) = (Pacer::new(Instant::now()), false);
        let Ok(()) = self.screen.clear();
        let mut bytes = [terminal::ENTER, if self.mouse { terminal::MOUSE_ON } else { &[] }].concat();
        self.pacer.send(&mut bytes, Instant::now());
        self.link.send(bytes)
    }

    /// The last question comes after the mouse is off, so once it is answered nothing more can reach the shell.
    fn leave(&mut self) -> io::Result<()> {
        let mut bytes = terminal::LEAVE.to_vec();
        self.pacer.send(&mut bytes, Instant::now());
        self.link.send(bytes)?;
        while let Some(until) = self.pacer.awaited_until().filter(|&until| Instant::now() < until) {
            for mail in self.inbox.collect(Some(until)) {
                let Mail::Input(bytes) = mail else { continue };
                for decoded in self.decoder.feed(&bytes, Instant::now()) {
                    if let Decoded::Reply(query) = decoded {
                        self.pacer.answered(query, Instant::now());
                    }
                }
            }
        }
        Ok(())
    }

    fn serve(&mut self, observer: Observer) -> Result<()> {
        let (inbox, mut throttle) = (self.inbox, Throttle::new(self.driver.allowance.cpu));
        loop {
            throttle.run(|| self.turn(observer))?;
            let idle_at = self.idle_limit.map(|limit| self.last_activity + limit);
            if idle_at.is_some_and(|at| at <= Instant::now()) {
                inbox
                    .mailbox
                    .end("Nothing has happened here for a while, so your place has been freed. Come back any time.");
            }
            if self.quit || inbox.mailbox.ending().is_some() {
                return Ok(());
            }
            let deadlines =
                [self.driver.app.deadline(), self.decoder.deadline(), self.draw_at(Instant::now()), idle_at];
            inbox
                .collect(deadlines.into_iter().flatten().min())
                .try_for_each(|mail| throttle.run(|| self.read(mail)))?;
        }
    }

    fn read(&mut self, mail: Mail) -> Result<()> {
        match mail {
            Mail::Input(bytes) => {
                self.decoder.feed(&bytes, Instant::now()).into_iter().try_for_each(|decoded| self.take(decoded))
            }
            Mail::Resize(columns, rows) => self.resize((columns, rows)),
            Mail::Suspend => self.suspend(),
            Mail::Wake => Ok(()),
        }
    }

    fn take(&mut self, decoded: Decoded) -> Result<()> {
        match decoded {
            Decoded::Reply(query) => self.pacer.answered(query, Instant::now()),
            Decoded::Event(event) => {
                self.last_activity = Instant::now();
                self.driver.handle(event)?;
            }
        }
        Ok(())
    }

    fn resize(&mut self, size: (u16, u16)) -> Result<()> {
        let (columns, rows) = usable(size, self.largest);
        self.screen.backend_mut().size = Size::new(columns, rows);
        // Even at the same size, the terminal may have reflowed what it showed.
        let Ok(()) = self.screen.clear();
        self.explain_size(size);
        self.driver.handle(Event::Resize(columns, rows))
    }

    fn explain_size(&mut self, size: (u16, u16)) {
        let (columns, rows) = self.largest;
        if size.0 > columns || size.1 > rows {
            let notice = format!("Your window is larger than the limit here, so {columns}x{rows} of it is used");
            self.driver.app.update(Event::Notice(notice), Instant::now());
        }
    }

    fn suspend(&mut self) -> Result<()> {
        if !self.link.can_suspend() {
            return self.driver.handle(Event::Notice("There is no shell here to suspend to".to_owned()));
        }
        self.leave()?;
        let size = self.link.suspend()?;
        self.enter()?;
        self.resize(size)
    }

    fn draw_at(&self, now: Instant) -> Option<Instant> {
        self.driver.app.is_dirty().then(|| self.next_draw.max(self.pacer.ready_at(now)))
    }

    fn turn(&mut self, observer: Observer) -> Result<()> {
        self.decoder.expire(Instant::now()).map_or(Ok(()), |decoded| self.take(decoded))?;
        self.driver.poll()?;
        observer(&mut self.driver.app);
        for request in self.driver.take_requests() {
            match request {
                Effect::Clipboard(text) => self.link.send(terminal::set_clipboard(&text))?,
                Effect::Suspend => self.suspend()?,
                _ => self.quit = true,
            }
        }

        if self.mouse && self.hovering != self.driver.app.is_editing() {
            self.hovering = !self.hovering;
            self.link.send(if self.hovering { terminal::HOVER_ON } else { terminal::HOVER_OFF }.to_vec())?;
        }

        // A frame that the link has no room for is skipped before it is drawn.
        let now = Instant::now();
        if !self.quit && self.inbox.mailbox.ending().is_none() && self.draw_at(now).is_some_and(|at| at <= now) {
            let Ok(_) = self.screen.draw(|frame| self.driver.app.draw(frame.buffer_mut()));
            self.next_draw = now + self.driver.allowance.frame_interval / 2;
            let mut bytes = self.screen.backend_mut().take_frame();
            if !bytes.is_empty() {
                self.last_activity = now;
                self.pacer.send(&mut bytes, Instant::now());
                self.link.send(bytes)?;
            }
        }
        Ok(())
    }
}

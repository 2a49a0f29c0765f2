//! The App: takes events in order, and routes each to one's own desk or to the viewer of someone else's show.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;
use ratatui::text::{Line, Span};

use super::context::{Context, Role, Setup};
use super::desk::Desk;
use super::event::{Effect, Event, RoomStatus, Track};
use super::player::{self, Player};
use super::stage::Stage;
use super::viewer::{Outlook, Viewer};
use super::widgets::boxes::{self, padded};
use super::widgets::{Capabilities, text};
use crate::config::action::Action;
use crate::config::keymap::Key;
use crate::render::{Frame, Image};
use crate::show::{Programme, Scene};
use crate::simulation::{Opening, Snapshot, UnsavedWork};
use crate::text::grouped;

/// How long a key may wait for the board that the keys before it asked for. Over a bad link, keys come in bunches.
const CATCHING_UP: Duration = Duration::from_millis(150);
/// Below this there is no row to spare for the command that joins the room.
const INVITATION_FROM_ROWS: u16 = 8;

/// A guest of a broadcast.
#[derive(Default)]
struct Audience {
    viewer: Viewer,
    stage: Stage,
    /// Whether they are at their own desk rather than watching.
    is_exploring: bool,
}

pub struct App {
    context: Context,
    size: Area,
    /// A viewer has none until they take a copy of the show.
    desk: Option<Desk>,
    audience: Option<Audience>,
    /// Input that has yet to be acted on, each with the time that it came.
    waiting: VecDeque<(Instant, Event)>,
    /// When the caption on screen turns its page.
    page_turn: Option<Instant>,
    /// Whether anything has changed since the screen was last drawn, and since the scene was last taken.
    is_dirty: bool,
    has_new_scene: bool,
}

impl App {
    pub fn new(setup: &Setup, capabilities: Capabilities, (columns, rows): (u16, u16), now: Instant) -> Self {
        let size = Area::new(0, 0, columns, rows);
        let context = Context::new(setup, capabilities, size, now);
        let mut app = Self {
            context,
            size,
            desk: None,
            audience: None,
            waiting: VecDeque::new(),
            page_turn: None,
            is_dirty: false,
            has_new_scene: false,
        };
        if setup.role == Role::Viewer {
            app.audience = Some(Audience::default());
            app.context.dirty = true;
        } else {
            app.desk = Some(Desk::new(player::start(setup.programme.clone(), &mut app.context)));
        }
        app
    }

    pub fn update(&mut self, event: Event, now: Instant) {
        let context = &mut self.context;
        context.now = now;
        match event {
            Event::Tick => {}
            // These change only this screen, and a room need not be woken for them.
            Event::Room(_) | Event::Guests(_) | Event::SaveProgress(_) | Event::Snapshot(Track::Preview, _) => {
                self.is_dirty = true
            }
            _ => context.dirty = true,
        }
        context.dirty |= context.message.take_if(|message| message.until.is_some_and(|until| until <= now)).is_some();
        context.dirty |= self.page_turn.take_if(|at| *at <= now).is_some();
        match event {
            _ if event.is_input() => self.waiting.push_back((now, event)),
            Event::Resize(columns, rows) => self.resize(Area::new(0, 0, columns, rows)),
            Event::Capabilities(capabilities) => context.set_capabilities(capabilities),
            Event::Notice(text) => context.tell(text),
            Event::Warning(text) => context.complain(text),
            Event::Room(room) => self.enter_room(room),
            Event::Scene(scene) => {
                if let Some(audience) = &mut self.audience {
                    audience.viewer.watch(scene, context);
                }
            }
            Event::Recalled => self.obey_recall(),
            event => {
                if let Some(desk) = &mut self.desk {
                    desk.handle(event, context);
                }
            }
        }
        while let Some(input) = self.next_input() {
            self.context.dirty = true;
            self.take_input(input);
        }
        if std::mem::take(&mut self.context.dirty) {
            self.is_dirty = true;
            self.has_new_scene = true;
        }
    }

    /// When it next needs an [`Event::Tick`].
    pub fn deadline(&self) -> Option<Instant> {
        let deadlines = [
            self.context.message.as_ref().and_then(|message| message.until),
            self.desk.as_ref().and_then(|desk| desk.player.deadline(self.context.now)),
            self.waiting.front().map(|(came, _)| *came + CATCHING_UP),
            self.page_turn,
        ];
        deadlines.into_iter().flatten().min()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }

    /// Whether the screen may have changed since it was last drawn.
    pub fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    pub fn is_editing(&self) -> bool {
        self.context.is_editing
    }

    /// Whether every key so far has been acted on, and its board has come.
    pub fn has_caught_up(&self) -> bool {
        self.waiting.is_empty() && self.desk.as_ref().is_none_or(|desk| desk.player.document.is_current())
    }

    pub fn unsaved_work(&self) -> Option<UnsavedWork> {
        self.desk.as_ref()?.unsaved_work()
    }

    /// Whether the oldest save under way is still wanted.
    pub fn awaits_a_save(&self) -> bool {
        self.desk.as_ref().is_some_and(|desk| desk.player.saving.is_awaited())
    }

    /// What an audience would see of this desk, if that may have changed.
    #[cfg_attr(not(any(test, feature = "ssh")), allow(dead_code))]
    pub fn take_new_scene(&mut self) -> Option<Scene> {
        let desk = self.desk.as_ref()?;
        std::mem::take(&mut self.has_new_scene).then(|| desk.scene(&self.context))
    }

    /// The board on one's own desk, which a presenter may look at.
    #[cfg_attr(not(any(test, feature = "ssh")), allow(dead_code))]
    pub fn own_board(&self) -> Option<&Snapshot> {
        Some(self.desk.as_ref()?.player.document.snapshot()).filter(|snapshot| snapshot.load > 0)
    }

    #[cfg(test)]
    pub(super) fn player(&self) -> &Player {
        &self.desk.as_ref().expect("it has a desk").player
    }

    fn is_exploring(&self) -> bool {
        self.audience.as_ref().is_some_and(|audience| audience.is_exploring)
    }

    fn is_watching(&self) -> bool {
        self.audience.as_ref().is_some_and(|audience| !audience.is_exploring)
    }

    fn resize(&mut self, size: Area) {
        let has_invitation = self.context.room.is_some() && size.height >= INVITATION_FROM_ROWS;
        self.size = size;
        self.context.area = Area { height: size.height - u16::from(has_invitation), ..size };
        if let Some(desk) = &mut self.desk {
            player::refill_first_screen(&mut desk.player, &mut self.context);
        }
    }

    fn enter_room(&mut self, room: RoomStatus) {
        let is_first = self.context.room.replace(room).is_none();
        if let Some(desk) = self.desk.as_mut().filter(|_| is_first) {
            desk.player.identify_if_shown(&self.context);
            desk.player.flush(&mut self.context);
        }
        self.resize(self.size);
    }

    /// The oldest input, unless it should wait a moment longer for its board.
    fn next_input(&mut self) -> Option<Event> {
        let (came, input) = self.waiting.front()?;
        let is_behind =
            self.desk.as_ref().is_some_and(|desk| !self.is_watching() && desk.is_behind(input, &self.context));
        if is_behind && self.context.now < *came + CATCHING_UP {
            return None;
        }
        self.waiting.pop_front().map(|(_, input)| input)
    }

    fn take_input(&mut self, input: Event) {
        if let Event::Key(key) = input {
            self.context.message.take_if(|message| message.until.is_none());
            if self.take_key(key) {
                return;
            }
        }
        match (&mut self.audience, &mut self.desk) {
            (Some(audience), _) if !audience.is_exploring => audience.viewer.handle(&input, &mut self.context),
            (_, Some(desk)) => desk.handle(input, &mut self.context),
            _ => {}
        }
    }

    /// Takes the keys that reach beyond one screen. Says whether this was one.
    fn take_key(&mut self, key: Key) -> bool {
        let is_interrupt = key == Key::control('c');
        let is_covered = !self.is_watching() && self.desk.as_ref().is_some_and(Desk::is_covered);
        let action = self.context.config.keymap.action(key, self.context.is_editing).filter(|_| !is_covered);
        let is_leaving = is_interrupt || self.is_watching() && action == Some(Action::Quit);
        let has_work = self.desk.as_ref().is_some_and(|desk| desk.player.document.is_unsaved());
        match action {
            _ if is_leaving && self.is_watching() && !has_work => self.context.effects.push(Effect::Quit),
            _ if is_leaving => {
                // The question about unsaved work is asked over that work.
                if let Some(audience) = &mut self.audience {
                    audience.is_exploring = true;
                }
                if let Some(desk) = &mut self.desk {
                    desk.interrupt(&mut self.context);
                }
            }
            Some(Action::Room) if self.is_exploring() => {
                self.rejoin();
                if !has_work {
                    self.clear_desk();
                }
            }
            Some(Action::Room) if self.is_watching() && self.desk.is_some() => self.return_to_desk(),
            Some(Action::Room | Action::Recall) if self.audience.is_some() => self.copy_the_show(),
            _ => return false,
        }
        true
    }

    /// Goes back to watching. One's own board waits, paused.
    fn rejoin(&mut self) {
        if let Some(desk) = &mut self.desk {
            let Player { transport, document, .. } = &mut desk.player;
            transport.hold_still(document);
            desk.player.flush(&mut self.context);
        }
        if let Some(audience) = &mut self.audience {
            audience.is_exploring = false;
        }
        self.context.is_editing = false;
        self.context.message = None;
    }

    fn obey_recall(&mut self) {
        if self.is_exploring() {
            self.rejoin();
            let key = self.context.key_for(Action::Room);
            self.context.tell(format!("The presenter has called everyone back. {key} returns to your board."));
        }
    }

    fn clear_desk(&mut self) {
        self.desk = None;
        self.context.effects.extend([Track::Main, Track::Preview].map(Effect::Dismiss));
    }

    fn return_to_desk(&mut self) {
        let (Some(audience), Some(desk)) = (&mut self.audience, &self.desk) else { return };
        audience.is_exploring = true;
        audience.viewer.close_help();
        self.context.is_editing = desk.is_editing();
        let key = self.context.key_for(Action::Recall);
        self.context.tell(format!("Your board is as you left it. {key} takes a fresh copy of the show."));
    }

    fn copy_the_show(&mut self) {
        let Some(audience) = &mut self.audience else { return };
        let Some(scene) = audience.viewer.scene().filter(|scene| scene.snapshot.load > 0).cloned() else { return };
        audience.is_exploring = true;
        audience.viewer.close_help();
        let context = &mut self.context;
        let programme = Arc::new(Programme { playlist: context.library.clone(), ..Programme::default() });
        let desk = self.desk.get_or_insert_with(|| Desk::new(Player::new(programme, context)));
        desk.copy(Opening::copy_of(&scene.snapshot), scene.playing, context);
        let key = context.key_for(Action::Room);
        context
            .tell(format!("This copy is yours. The presenter can see it, and may show it to everyone. {key} returns."));
    }

    /// Draws the whole screen into a buffer of the size that the App was last told.
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.is_dirty = false;
        let context = &self.context;
        let look = &context.look;
        buffer.set_style(self.size, look.paper());
        let (areas, activity) = match (&mut self.audience, &mut self.desk) {
            (Some(Audience { viewer, stage, is_exploring: false }), _) => {
                let areas = viewer.draw(stage, context, buffer);
                self.page_turn = viewer.scene().and_then(|scene| stage.next_page_turn(scene, context.now));
                (areas, None)
            }
            (_, Some(desk)) => {
                let areas = desk.draw(context, buffer);
                self.page_turn = desk.player.stage.next_page_turn(&desk.scene(context), context.now);
                (areas, desk.player.activity(context))
            }
            _ => return,
        };
        match (&context.message, activity) {
            (Some(message), _) => {
                let style = if message.until.is_none() { look.error() } else { look.panel() };
                boxes::toast(&message.text, style, areas.middle, look, buffer);
            }
            (None, Some(activity)) => boxes::toast(&activity, look.panel(), areas.middle, look, buffer),
            (None, None) => {}
        }
        if let Some(room) = context.room.as_ref().filter(|_| context.area.height < self.size.height) {
            draw_invitation(room, Area { y: context.area.bottom(), height: 1, ..self.size }, context, buffer);
        }
        look.transliterate(buffer);
    }

    /// Draws the whole screen, with the pixels of its board if it has them.
    pub fn frame(&mut self) -> Frame {
        let mut text = Buffer::empty(self.size);
        self.draw(&mut text);
        let image = self.take_image();
        self.context.look.frame(text, image)
    }

    fn watching_viewer(&self) -> Option<&Viewer> {
        self.audience.as_ref().filter(|audience| !audience.is_exploring).map(|audience| &audience.viewer)
    }

    /// `None` unless it is watching a broadcast.
    pub fn outlook(&self) -> Option<Outlook> {
        Some(self.watching_viewer()?.outlook(&self.context))
    }

    /// When the scene that it is watching was taken.
    pub fn scene_time(&self) -> Option<Instant> {
        Some(self.watching_viewer()?.scene()?.time)
    }

    pub fn page_turn(&self) -> Option<Instant> {
        self.page_turn
    }

    /// Draws a viewer's screen on a stage that others with the same outlook share.
    pub fn frame_on(&mut self, stage: &mut Stage) -> Frame {
        let mut swap = |app: &mut Self| app.audience.iter_mut().for_each(|own| std::mem::swap(&mut own.stage, stage));
        swap(self);
        let frame = self.frame();
        swap(self);
        frame
    }

    /// Notes that its screen is up to date, though another viewer may have drawn it, and when it will next be stale.
    pub fn mark_shown(&mut self, stale_at: Option<Instant>) {
        self.is_dirty = false;
        self.page_turn = stale_at;
    }

    /// The pixels of the board that was last drawn.
    fn take_image(&mut self) -> Option<Image> {
        match (&mut self.audience, &mut self.desk) {
            (Some(audience), _) if !audience.is_exploring => audience.stage.board.image.take(),
            (_, desk) => desk.as_mut()?.take_image(),
        }
    }

    /// Just the board, with a line that describes it.
    #[cfg(feature = "window")]
    pub fn draw_pixels(&mut self) -> Option<(Image, String)> {
        self.is_dirty = false;
        let desk = self.desk.as_mut()?;
        let scene = desk.scene(&self.context);
        let stage = &mut desk.player.stage;
        stage.arrange(&scene, &self.context);
        stage.board.draw(&scene.snapshot, &[], &self.context.look, &mut Buffer::empty(self.size));
        Some((stage.board.image.take()?, super::stage::summary(&scene, &stage.board, &self.context)))
    }
}

/// The presenter's last row, whatever else is open: how to join, and how many have.
fn draw_invitation(room: &RoomStatus, area: Area, context: &Context, buffer: &mut Buffer) {
    let look = &context.look;
    boxes::fill(area, look.panel(), buffer);
    let command = Line::from(vec![
        Span::styled("Join: ", look.muted()),
        Span::styled(room.invitation.clone(), look.accent().bold()),
    ]);
    let mut count = Line::styled(format!("● {} watching", grouped(room.guests)), look.accent());
    let room_left = usize::from(padded(area).width).saturating_sub(command.width() + 2);
    let hint = context.hints(&[(Action::Room, "room")], room_left.saturating_sub(count.width() + 2));
    if hint.width() > 0 {
        count.push_span("  ");
        count.extend(hint.spans);
    }
    if count.width() > room_left {
        count = Line::default();
    }
    text::spread(command, count, padded(area), buffer);
}

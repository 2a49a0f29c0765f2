//! What the player owns, and how it follows its director and its simulation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::saving::Saving;
use super::studies::{Studies, Wishes};
use super::transport::{Motion, Transport};
use crate::config::action::Action;
use crate::geometry::{Point, Rect};
use crate::library::Entry;
use crate::pattern::Overrides;
use crate::rule::Rule;
use crate::show::{
    CensusView, Cue, CuedBoard, Director, Editing, FIRST_WORDS, Next, Panels, Programme, Sample, Scene, Staging, Talk,
    kaleidoscope,
};
use crate::simulation::{
    Change, Consent, Control, Document, Load, Opening, Question, Refusal, Snapshot, Source, Stroke,
};
use crate::text::grouped;
use crate::ui::context::Context;
use crate::ui::event::{Effect, Track};
use crate::ui::popups::Popup;
use crate::ui::stage::{Areas, Paging, Stage};
use crate::ui::widgets::BoardView;

/// A load that takes longer than this says so.
const SLOW_LOAD: Duration = Duration::from_millis(250);
const BANNER_TIME: Duration = Duration::from_millis(2500);
const GLIDE_FRAME: Duration = Duration::from_millis(30);
const MOST_SAMPLES: usize = 64;

pub type Outcome = Result<(), Refusal>;

/// A drag of the board.
#[derive(Clone, Copy)]
pub struct Grab {
    pub cell: Point,
    pub has_moved: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Loading {
    Done,
    QuickUntil(Instant),
    Slow,
}

/// What has been chosen in the census panel.
#[derive(Default)]
pub struct Choice {
    pub apgcode: Option<String>,
    /// Whether the view has yet to go to the nearest of that kind.
    pub awaits_visit: bool,
}

pub struct Player {
    pub document: Document,
    pub director: Director,
    pub transport: Transport,
    pub stage: Stage,
    pub saving: Saving,
    pub popup: Option<Box<dyn Popup>>,
    pub panels: Panels,
    pub marks: bool,
    pub studies: Studies,
    /// `None` while the census panel is closed.
    pub(super) census: Option<Choice>,
    trails: bool,
    /// The size of the first screen's world, for as long as that is the board.
    first_screen: Option<(u64, u64)>,
    /// The cell whose fate is being explained.
    pub asked: Option<Point>,
    pub(super) grab: Option<Grab>,
    /// The page of the caption that the user has turned to.
    pub(super) page: usize,
    staging: Arc<Staging>,
    staged_at: Instant,
    /// Where a slide stops, until it has got there.
    slide_stop: Option<u64>,
    banner: Option<String>,
    samples: Arc<Vec<Sample>>,
    loading: Loading,
    /// The recovery file that the document has, so that it can be deleted when the document lets go of it.
    recovery_file: Option<std::path::PathBuf>,
}

impl Player {
    /// It has no board until it is given a cue.
    pub fn new(programme: Arc<Programme>, context: &Context) -> Self {
        let config = &context.config;
        Self {
            document: Document::new(config.limits.memory.0, config.limits.history.0),
            transport: Transport::new(programme.paused, config),
            director: Director::new(programme, config.clone()),
            stage: Stage::default(),
            saving: Saving::default(),
            popup: None,
            panels: Panels { info: config.info, card: false },
            marks: false,
            studies: Studies::default(),
            census: None,
            trails: false,
            first_screen: None,
            asked: None,
            grab: None,
            page: 0,
            staging: Arc::default(),
            staged_at: context.now,
            slide_stop: None,
            banner: None,
            samples: Arc::default(),
            loading: Loading::Done,
            recovery_file: None,
        }
    }

    /// Plays what the command line asked for.
    pub fn begin(&mut self, context: &mut Context) -> Outcome {
        let programme = self.director.programme().clone();
        if programme.soup {
            return self.open_soup(programme.overrides.rule.unwrap_or(Rule::RGB), programme.seed, context);
        }
        if programme.is_bare && self.open_first_screen(context) {
            return Ok(());
        }
        self.direct(context, |director, now| {
            let cue = director.cue(now);
            Cue { playing: cue.playing.filter(|_| !programme.paused), ..cue }.into()
        })?;
        if programme.whole_playlist && programme.talk.is_none() {
            greet(&programme, context);
        }
        Ok(())
    }

    /// Opens a board that fills the window, in the place of the playlist's first. Says whether it could.
    fn open_first_screen(&mut self, context: &mut Context) -> bool {
        let size = first_screen_size(context);
        let Ok(board) = kaleidoscope(size, context.config.engine_options().threads(1)) else { return false };
        let board = CuedBoard::Open(Opening::of(Source::Board(board.into())));
        let staging = Arc::new(Staging { caption: vec![FIRST_WORDS.to_owned()], ..Staging::default() });
        let outcome = self.direct(context, |director, now| Cue { board, staging, ..director.cue(now) }.into());
        self.first_screen = outcome.is_ok().then_some(size);
        outcome.is_ok()
    }

    /// Makes the first screen again for a window of another size, unless the user has made anything of it.
    pub fn refill_first_screen(&mut self, context: &mut Context) {
        let is_untouched = self.document.edits().iter().next().is_none() && !self.director.runs_by_itself();
        let is_running = self.transport.is_playing() || self.document.generation() == 0;
        if is_untouched && is_running && self.first_screen.is_some_and(|size| size != first_screen_size(context)) {
            let message = context.message.take();
            self.open_first_screen(context);
            self.flush(context);
            context.message = message;
        }
    }

    pub fn toggle_trails(&mut self, context: &mut Context) {
        self.trails = !self.trails;
        self.document.control(Control::Trails(self.trails));
        context.tell(if self.trails { "Trails: every cell that has ever been alive" } else { "Trails off" });
    }

    pub fn open_soup(&mut self, rule: Rule, seed: Option<u64>, context: &mut Context) -> Outcome {
        let size = BoardView::soup_size(Areas::plain(context).board, rule, &context.look);
        let soup = self.director.programme().new_soup(rule, size, seed, &context.config);
        self.open_aside(Opening::of(Source::Soup(soup)), None, context)
    }

    /// Opens a board that is not on the playlist. With `playing` as `None`, it plays if the last one did.
    pub fn open_aside(&mut self, opening: Opening, playing: Option<bool>, context: &mut Context) -> Outcome {
        self.direct(context, |director, _| Cue { playing, ..director.cue_aside(opening) }.into())
    }

    /// Lets the director make a move, which stands only if the document agrees to what follows from it.
    pub fn direct(&mut self, context: &mut Context, decide: impl FnOnce(&mut Director, Instant) -> Next) -> Outcome {
        let mut director = self.director.clone();
        match decide(&mut director, context.now) {
            Next::Cue(cue) => self.follow(*cue, context)?,
            Next::Soup => return self.open_soup(self.document.board().rule, None, context),
            Next::End => return self.quit(context),
            Next::Stay => {}
        }
        self.director = director;
        Ok(())
    }

    fn follow(&mut self, cue: Cue, context: &mut Context) -> Outcome {
        // A save that is waiting for the board to catch up must not be lost with it.
        self.saving.start(&self.document, self.transport.speed, context);
        let speed = self.transport.speed_for(cue.tempo);
        let motion = match cue.playing {
            Some(true) => Motion::Playing,
            Some(false) => Motion::Resting,
            None => self.transport.motion,
        };
        let playing = motion == Motion::Playing;
        match cue.board {
            CuedBoard::Open(opening) => {
                let Cue { hold, stop, watch_settling, .. } = cue;
                let load = Load { opening, playing, speed, hold, stop_at: stop, watch_settling };
                self.document.open(load, context.consent)?;
                self.loading = Loading::QuickUntil(context.now + SLOW_LOAD);
                self.saving.forget_typed_path();
                self.identify_if_shown(context);
                self.first_screen = None;
                if self.trails {
                    self.document.control(Control::Trails(true));
                }
            }
            CuedBoard::CarryOn(generation, overrides) => {
                if overrides != Overrides::default() {
                    self.document.apply_at(generation, Change::Override(overrides), Stroke::New, context.consent)?;
                }
                self.document.control(Control::GoTo(generation));
                self.document.control(Control::Speed(speed));
                self.document.control(Control::StopAt(cue.stop));
                if playing {
                    self.document.control(Control::Play(true));
                }
            }
        }
        self.transport.motion = motion;
        self.transport.speed = speed;
        self.slide_stop = cue.stop.filter(|_| cue.is_slide);
        self.banner = cue.chapter;
        self.asked = None;
        self.stage_with(cue.staging, cue.is_slide, context);
        context.message = None;
        if let Some(words) = skipping(&cue.skipped, context) {
            context.tell(words);
        }
        Ok(())
    }

    /// A slide says just what is shown. Anything else leaves the user's marks and card alone.
    fn stage_with(&mut self, staging: Arc<Staging>, is_slide: bool, context: &Context) {
        if is_slide || self.staging.marks {
            self.marks = staging.marks;
        }
        if is_slide || self.staging.card {
            self.panels.card = staging.card;
        }
        self.asked = staging.explain;
        self.staging = staging;
        self.staged_at = context.now;
        self.page = 0;
        if !self.document.is_loading() {
            self.take_staged_view(context);
        }
    }

    fn take_staged_view(&mut self, context: &Context) {
        match self.staging.view {
            Some(view) => {
                self.stage.arrange(&self.scene(None, context), context);
                self.stage.board.glide_to(view, context.now);
            }
            None => self.stage.board.fit(),
        }
    }

    /// Takes a talk's file again. The board is left alone if the slide still runs as it did, or if it has been drawn on.
    pub fn reload(&mut self, talk: Arc<Talk>, context: &mut Context) -> Outcome {
        let is_same_board = self.director.reload(talk);
        if !is_same_board && !self.document.is_unsaved() {
            self.direct(context, |director, now| director.cue(now).into())?;
        } else if let Some(staging) = self.director.slide_staging().filter(|staging| *staging != self.staging) {
            self.stage_with(staging, true, context);
        }
        context.message.take_if(|message| message.until.is_none());
        Ok(())
    }

    pub fn quit(&mut self, context: &mut Context) -> Outcome {
        self.saving.start(&self.document, self.transport.speed, context);
        // If that save fails, the work is still unsaved when the program ends, and goes to a recovery file.
        let is_being_saved = self.saving.will_cover(&self.document);
        let guests = context.room.as_ref().map_or(0, |room| room.guests);
        if guests > 0 && context.consent == Consent::NotAsked {
            let people = if guests == 1 { "1 guest".to_owned() } else { format!("{} guests", grouped(guests)) };
            let loses_work = self.document.is_unsaved() && !is_being_saved;
            let loss = if loses_work { ", and lose your unsaved edits" } else { "" };
            return Err(Refusal::Ask(format!("End the show for {people}{loss}?")));
        }
        if !is_being_saved {
            self.document.abandon(context.consent)?;
        }
        self.saving.cancel_animations();
        context.effects.push(Effect::Quit);
        Ok(())
    }

    pub fn identify_if_shown(&mut self, context: &Context) {
        if self.panels.info || context.room.is_some() {
            self.document.control(Control::Identify);
        }
    }

    /// Asks about the board whatever the screen has a use for. `selection` is the editor's.
    pub fn study(&mut self, selection: Option<Rect>, context: &mut Context) {
        let snapshot = self.document.snapshot();
        let wishes = Wishes {
            identity: (self.panels.info || context.room.is_some()) && snapshot.behaviour.is_some(),
            census: self.census.is_some(),
            name: selection.map(Question::NameSelection).or(self.asked.map(|cell| Question::NameAt(cell, 0))),
        };
        self.studies.pursue(wishes, snapshot, context);
    }

    pub fn census_view(&self) -> Option<CensusView> {
        let chosen = self.census.as_ref()?.apgcode.clone();
        Some(CensusView { survey: self.studies.survey().cloned(), ash: self.studies.ash().cloned(), chosen })
    }

    /// The user has taken an interest, so a show that runs by itself waits for them.
    pub fn hold_show(&mut self) {
        if self.director.hold() && !self.director.is_on_slide() {
            self.document.control(Control::StopAt(None));
        }
    }

    pub fn end_tour(&mut self) {
        self.director.end_tour();
        if !self.director.is_on_slide() {
            self.staging = Arc::default();
            self.document.control(Control::StopAt(None));
        }
    }

    pub fn receive(&mut self, snapshot: Snapshot, context: &mut Context) {
        let Some(before) = self.document.accept(snapshot) else { return };
        let snapshot = self.document.snapshot().clone();
        let pattern = &snapshot.pattern;
        let is_new_board = snapshot.load != before.load;
        self.stage.board.notice(&snapshot);
        if is_new_board {
            self.loading = Loading::Done;
            self.samples = Arc::default();
            self.census = self.census.as_ref().map(|_| Choice::default());
            // A recovery file that will not open is left as it is.
            if snapshot.fault.is_some() && self.recovery_file.take().is_some() {
                self.document.mark_saved(snapshot.edits.clone());
            }
            self.take_staged_view(context);
            if let Some(notice) = pattern.about.notices.first() {
                context.tell(notice.clone());
            }
        } else if snapshot.generation < before.generation
            && snapshot.edits.revision() == before.edits.revision()
            && (pattern.rule, pattern.world) != (before.pattern.rule, before.pattern.world)
        {
            let (rule, world) = (pattern.rule.label(), pattern.world);
            context.tell(format!("Before your change this was {rule}, {world}. To change the whole run, reset first."));
        }

        if let Some(fault) = snapshot.trail_fault.as_ref().filter(|_| before.trail_fault.is_none()) {
            context.tell(format!("The trails stop here: {}", context.describe(fault)));
        }

        let is_retried =
            self.document.is_current() && (self.transport.is_playing() || snapshot.serial != before.serial);
        if let Some(fault) = snapshot.fault.as_ref().filter(|_| is_new_board || before.fault.is_none() || is_retried) {
            if !self.director.is_moving_on() {
                self.transport.motion = Motion::Paused;
            }
            let words = context.describe(fault);
            context.complain(if is_new_board { words } else { format!("Paused: {words}") });
        }
        if self.document.is_current() && self.slide_stop.take_if(|stop| snapshot.generation >= *stop).is_some() {
            if self.transport.is_playing() {
                self.transport.set_motion(Motion::Resting, &mut self.document);
            }
            self.document.control(Control::StopAt(None));
        }

        let samples = Arc::make_mut(&mut self.samples);
        samples.retain(|sample| sample.generation < snapshot.generation);
        let counts = pattern.species().unwrap_or([pattern.population(), 0, 0]);
        samples.push(Sample { generation: snapshot.generation, counts });
        samples.drain(..samples.len().saturating_sub(MOST_SAMPLES));
    }

    /// Does what time and the last event have made due. `is_covered` while the browser is open.
    pub fn tick(&mut self, is_covered: bool, context: &mut Context) {
        let now = context.now;
        context.dirty |= self.stage.board.is_gliding();
        self.stage.board.advance(now);
        if self.banner.take_if(|_| now >= self.staged_at + BANNER_TIME).is_some() {
            context.dirty = true;
        }
        if matches!(self.loading, Loading::QuickUntil(until) if until <= now) {
            self.loading = Loading::Slow;
            context.dirty = true;
        }
        if self.document.is_current() && self.document.snapshot().goal.is_none() {
            self.saving.start(&self.document, self.transport.speed, context);
        }

        let is_busy = self.transport.motion == Motion::Paused
            || is_covered
            || self.popup.is_some()
            || self.document.is_unsaved()
            || self.document.is_loading();
        if self.director.tick(self.document.snapshot(), is_busy, now) {
            // Nothing is unsaved, and an ending that the command line asked for needs no question.
            context.consent = Consent::Given;
            let live = self.document.opening();
            self.direct(context, |director, now| director.move_on(live, now)).ok();
            context.consent = Consent::NotAsked;
            context.dirty = true;
        }
    }

    /// When it next needs a tick.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let deadlines = [
            self.director.deadline(),
            self.studies.deadline(),
            self.popup.as_ref().and_then(|popup| popup.deadline()),
            self.banner.as_ref().map(|_| self.staged_at + BANNER_TIME),
            self.stage.board.is_gliding().then(|| now + GLIDE_FRAME),
            if let Loading::QuickUntil(until) = self.loading { Some(until) } else { None },
        ];
        deadlines.into_iter().flatten().min()
    }

    /// Turns what the document has done into effects.
    pub fn flush(&mut self, context: &mut Context) {
        let commands = self.document.take_commands().into_iter();
        context.effects.extend(commands.map(|(serial, command)| Effect::Simulate(Track::Main, serial, command)));
        let held = self.document.recovered_from().map(ToOwned::to_owned);
        if held != self.recovery_file {
            context.effects.extend(std::mem::replace(&mut self.recovery_file, held).map(Effect::Discard));
        }
    }

    /// What is taking a while.
    pub fn activity(&self, context: &Context) -> Option<String> {
        let loading = (self.loading == Loading::Slow).then(|| format!("Loading {}…", self.document.source().name()));
        self.saving.activity(context).or(loading)
    }

    pub fn paging(&self) -> Paging {
        if self.director.runs_by_itself() || !self.director.is_on_slide() {
            Paging::ByTime
        } else {
            Paging::ByHand(self.page)
        }
    }

    pub fn scene(&self, editing: Option<Editing>, context: &Context) -> Scene {
        let soup_flags = match self.document.source() {
            Source::Soup(soup) => crate::show::soup_flags(soup).into(),
            _ => Arc::default(),
        };
        let mut snapshot = self.document.snapshot().clone();
        snapshot.pattern.about = self.saving.about(&self.document);
        Scene {
            snapshot,
            time: context.now,
            view: self.stage.board.chosen_view(),
            playing: self.transport.is_playing(),
            speed: self.transport.speed,
            unsaved: self.document.is_unsaved(),
            progress: self.director.progress(),
            staging: self.staging.clone(),
            staged_at: self.staged_at,
            banner: self.banner.clone(),
            theme: context.theme,
            panels: self.panels,
            marks: self.marks,
            asked: self.asked,
            naming: self.studies.name(),
            identity: self.studies.identity(),
            census: self.census_view(),
            editing,
            samples: self.samples.clone(),
            soup_flags,
        }
    }
}

/// Says how many patterns were given, and which cannot be played.
fn greet(programme: &Programme, context: &mut Context) {
    let entries = programme.playlist.entries.iter().cloned();
    let (good, bad): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.fault().is_none());
    let mut sentences = Vec::new();
    if !programme.tour && good.len() > 1 {
        let (next, browse) = (context.key_for(Action::Next), context.key_for(Action::Browse));
        sentences.push(format!("{} patterns: {next} for the next, {browse} to browse them", grouped(good.len())));
    }
    sentences.extend(skipping(&bad, context));
    if !sentences.is_empty() {
        context.tell(sentences.join(". "));
    }
}

/// What to say about entries that cannot be played.
fn skipping(bad: &[Arc<Entry>], context: &Context) -> Option<String> {
    match bad {
        [] => None,
        [only] => only.fault().map(|fault| format!("Skipping {}", context.describe(fault))),
        _ => {
            let browse = context.key_for(Action::Browse);
            Some(format!("Skipping {} files that cannot be opened; {browse} and then f3 shows why", grouped(bad.len())))
        }
    }
}

/// The cells that fill the window above the first screen's caption.
fn first_screen_size(context: &Context) -> (u64, u64) {
    let rows = textwrap::wrap(FIRST_WORDS, usize::from(context.area.width.saturating_sub(2).max(1))).len();
    BoardView::soup_size(Areas::with_caption(rows.min(4) as u16, context).board, Rule::RGB, &context.look)
}

//! Where a show has got to, and what comes next and when. The tour and a talk are both run from here.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cue::{Cue, CuedBoard, Next, Tempo};
use super::pace::{leisurely_speed, tour_pace};
use super::playlist::Playlist;
use super::programme::Programme;
use super::scene::Progress;
use super::talk::{Staging, Talk};
use super::turn::Turn;
use crate::config::Config;
use crate::library::{Entry, Library};
use crate::pattern::About;
use crate::simulation::{Opening, Snapshot, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Forward,
    Back,
    NextChapter,
    PreviousChapter,
}

/// It is cheap to clone, so a move can be tried on a copy and kept only if the board agrees to it.
#[derive(Clone)]
pub struct Director {
    config: Arc<Config>,
    programme: Arc<Programme>,
    playlist: Playlist,
    position: usize,
    /// False during a soup, a blank board or a guest's.
    on_playlist: bool,
    runs_by_itself: bool,
    looping: bool,
    turn: Turn,
    /// How each slide began when it was last entered, so that going back finds it as it was.
    openings: BTreeMap<usize, Opening>,
}

impl Director {
    pub fn new(programme: Arc<Programme>, config: Arc<Config>) -> Self {
        let playlist = match &programme.talk {
            Some(talk) => Playlist::Talk(talk.clone()),
            None if programme.in_chapters => Playlist::in_chapters(&programme.playlist),
            None => Playlist::of(&programme.playlist),
        };
        let first = programme.playlist.entries.get(programme.first).and_then(|entry| playlist.position(entry));
        Self {
            config,
            playlist,
            position: first.unwrap_or(0),
            on_playlist: true,
            runs_by_itself: programme.tour,
            looping: programme.looping,
            turn: Turn::default(),
            openings: BTreeMap::new(),
            programme,
        }
    }

    pub fn programme(&self) -> &Arc<Programme> {
        &self.programme
    }

    pub fn runs_by_itself(&self) -> bool {
        self.runs_by_itself
    }

    pub fn talk(&self) -> Option<&Arc<Talk>> {
        if let Playlist::Talk(talk) = &self.playlist { Some(talk) } else { None }
    }

    pub fn is_on_slide(&self) -> bool {
        self.on_playlist && self.talk().is_some()
    }

    pub fn has_chapters(&self) -> bool {
        self.playlist.chapters().len() > 1
    }

    pub fn progress(&self) -> Option<Progress> {
        if !self.on_playlist || !self.runs_by_itself && self.talk().is_none() {
            return None;
        }
        // Files that cannot be opened are counted nowhere.
        let bad =
            |among: usize| self.playlist.entries().iter().take(among).filter(|entry| entry.fault().is_some()).count();
        Some(Progress {
            place: self.position + 1 - bad(self.position),
            count: self.playlist.count() - bad(usize::MAX),
            is_talk: self.talk().is_some(),
            part: self.talk().map(|talk| talk.title.clone()).or(self.chapter_title()),
            runs_by_itself: self.runs_by_itself,
            held: self.turn.held,
            length: self.turn.length,
        })
    }

    fn chapter_title(&self) -> Option<String> {
        let chapter = self.playlist.chapter_at(self.position).filter(|_| self.has_chapters())?;
        Some(self.playlist.chapters()[chapter].title.clone())
    }

    /// Announces a chapter that begins here, other than the first.
    fn chapter_heading(&self) -> Option<String> {
        let chapters = self.playlist.chapters();
        let index = chapters.iter().position(|chapter| chapter.position == self.position).filter(|&index| index > 0)?;
        Some(format!("Chapter {} of {}: {}", index + 1, chapters.len(), chapters[index].title))
    }

    /// The cue for where it stands.
    pub fn cue(&mut self, now: Instant) -> Cue {
        self.on_playlist = true;
        match self.talk().cloned() {
            Some(talk) => {
                let opening = self.openings.get(&self.position).cloned();
                self.cue_slide(&talk, CuedBoard::Open(opening.unwrap_or_else(|| talk.opening_of(self.position))), now)
            }
            None => {
                let entry = self.playlist.entries()[self.position].clone();
                let about = entry.about.clone();
                self.cue_pattern(Opening::of(Source::Entry(entry, self.programme.overrides)), &about)
            }
        }
    }

    /// The cue for a board that is not on the playlist. Next and previous lead back to it.
    pub fn cue_aside(&mut self, opening: Opening) -> Cue {
        self.on_playlist = false;
        self.runs_by_itself = false;
        self.cue_pattern(opening, &About::default())
    }

    fn cue_pattern(&mut self, opening: Opening, about: &About) -> Cue {
        let tour = &self.config.tour;
        let mut length = self.programme.generations;
        let mut tempo = Tempo::Suggested(leisurely_speed(about, tour));
        if self.runs_by_itself {
            let pace = tour_pace(about, tour);
            tempo = Tempo::Set(self.programme.speed.unwrap_or(pace.speed));
            // At a speed that was asked for, a long life is cut short rather than let hold up the tour.
            let bearable = self.programme.speed.map(|speed| (1.5 * tour.seconds.0 * speed).ceil() as u64);
            length = length.or(Some(pace.generations.min(bearable.unwrap_or(u64::MAX))));
        }
        self.turn = Turn::of_pattern(length);
        Cue {
            watch_settling: self.looping && matches!(opening.source, Source::Soup(_)),
            board: CuedBoard::Open(opening),
            playing: None,
            tempo,
            hold: if self.runs_by_itself { tour.hold_seconds.0 } else { Duration::ZERO },
            stop: length,
            staging: Arc::new(Staging { describes: self.runs_by_itself, ..Staging::default() }),
            is_slide: false,
            chapter: self.chapter_heading().filter(|_| self.runs_by_itself),
            skipped: Vec::new(),
        }
    }

    fn cue_slide(&mut self, talk: &Talk, board: CuedBoard, now: Instant) -> Cue {
        let slide = &talk.slides[self.position];
        let about = talk.source_of(self.position).entry().map(|entry| entry.about.clone()).unwrap_or_default();
        let usual_speed = self.programme.speed.unwrap_or(leisurely_speed(&about, &self.config.tour));
        self.turn = Turn::of_slide(slide, now);
        Cue {
            board,
            playing: Some(!slide.directions.paused),
            tempo: Tempo::Set(slide.directions.speed.unwrap_or(usual_speed)),
            hold: self.config.tour.hold_seconds.0,
            stop: slide.directions.stop,
            watch_settling: false,
            staging: slide.staging.clone(),
            is_slide: true,
            chapter: None,
            skipped: Vec::new(),
        }
    }

    /// `live` is the board in play, which a slide may carry on.
    pub fn go(&mut self, way: Move, live: Opening, now: Instant) -> Next {
        match self.talk().cloned() {
            Some(talk) => self.turn_slide(&talk, way, live, now),
            None => self.turn_pattern(way, now),
        }
    }

    fn turn_slide(&mut self, talk: &Talk, way: Move, live: Opening, now: Instant) -> Next {
        let is_last = self.position + 1 == talk.slides.len();
        match way {
            Move::Back | Move::PreviousChapter if !self.on_playlist => {}
            Move::Back | Move::PreviousChapter if self.position == 0 => return Next::Stay,
            Move::Back | Move::PreviousChapter => self.position -= 1,
            _ if is_last && !self.on_playlist => {}
            _ if is_last && self.runs_by_itself && self.looping => self.position = 0,
            _ if is_last => return Next::Stay,
            _ => {
                self.position += 1;
                self.openings.remove(&self.position);
                let slide = &talk.slides[self.position];
                if slide.source.is_none() && self.on_playlist {
                    let opening = talk.carried_into(self.position, live);
                    let board = CuedBoard::CarryOn(opening.generation, slide.directions.overrides);
                    self.openings.insert(self.position, opening);
                    return self.cue_slide(talk, board, now).into();
                }
            }
        }
        self.cue(now).into()
    }

    fn turn_pattern(&mut self, way: Move, now: Instant) -> Next {
        let position = self.position as isize;
        let chapter = self.playlist.chapter_at(self.position).unwrap_or(0);
        let start_of = |chapter: usize| self.playlist.chapters().get(chapter).map(|start| start.position as isize);
        let (first, step) = match way {
            Move::NextChapter if self.has_chapters() => {
                (start_of(chapter + 1).unwrap_or(self.playlist.count() as isize), 1)
            }
            Move::PreviousChapter if self.has_chapters() => (start_of(chapter.saturating_sub(1)).unwrap_or(0), 1),
            Move::Forward | Move::NextChapter => (position + isize::from(self.on_playlist), 1),
            Move::Back | Move::PreviousChapter => (position - 1, -1),
        };
        self.find_playable(first, step, now)
    }

    /// Cues the entry at `first`, or the nearest beyond it that is not known to be bad.
    fn find_playable(&mut self, first: isize, step: isize, now: Instant) -> Next {
        let count = self.playlist.count() as isize;
        let has_ends = self.runs_by_itself && !self.looping;
        let mut skipped = Vec::new();
        for index in (0..count).map(|n| first + n * step) {
            if has_ends && !(0..count).contains(&index) {
                break;
            }
            let index = index.rem_euclid(count) as usize;
            let entry = self.playlist.entries()[index].clone();
            if entry.fault().is_none() {
                self.position = index;
                return Cue { skipped, ..self.cue(now) }.into();
            }
            skipped.push(entry);
        }
        if has_ends && step > 0 { Next::End } else { Next::Stay }
    }

    /// Plays an entry of the library, and from then on moves through the playlist that has it.
    pub fn play_entry(&mut self, entry: &Arc<Entry>, library: &Library, now: Instant) -> Cue {
        self.runs_by_itself = false;
        if self.talk().is_some() {
            // The talk keeps its place, so a question from the floor can be answered with any pattern.
            self.on_playlist = false;
            let source = Source::Entry(entry.clone(), self.programme.overrides);
            return self.cue_pattern(Opening::of(source), &entry.about);
        }
        if self.playlist.position(entry).is_none() {
            self.playlist = Playlist::of(library);
        }
        self.position = self.playlist.position(entry).unwrap_or(0);
        self.cue(now)
    }

    pub fn play_talk(&mut self, talk: Arc<Talk>, now: Instant) -> Cue {
        self.playlist = Playlist::Talk(talk);
        self.position = 0;
        self.runs_by_itself = false;
        self.openings.clear();
        self.cue(now)
    }

    /// Lets the show run by itself. Begun by a key, it goes round for ever, since nobody asked for an exit.
    pub fn start_tour(&mut self, library: &Library, now: Instant) -> Next {
        let was_asked_for = self.programme.whole_playlist && self.talk().is_none();
        self.runs_by_itself = true;
        self.looping = true;
        if let Some(talk) = self.talk().filter(|_| self.on_playlist) {
            self.turn = Turn::of_slide(&talk.slides[self.position], now);
            return Next::Stay;
        }
        if !was_asked_for && !self.has_chapters() {
            self.playlist = Playlist::in_chapters(library);
            self.position = 0;
        }
        self.find_playable(self.position as isize, 1, now)
    }

    pub fn end_tour(&mut self) {
        self.runs_by_itself = false;
        self.turn = Turn::default();
    }

    /// Makes a show that runs by itself wait for the user. Says whether that is news.
    pub fn hold(&mut self) -> bool {
        let is_news = self.runs_by_itself && !self.turn.held;
        if is_news {
            self.turn.held = true;
            self.turn.ends_at = None;
        }
        is_news
    }

    /// Whether this turn will end by itself.
    pub fn is_moving_on(&self) -> bool {
        let has_an_end = if self.is_on_slide() { self.runs_by_itself } else { self.turn.length.is_some() };
        has_an_end && !self.turn.held
    }

    /// When [`Director::tick`] next has something to do.
    pub fn deadline(&self) -> Option<Instant> {
        self.turn.ends_at
    }

    /// Says whether the turn is over, in which case [`Director::move_on`] tells what follows.
    ///
    /// It never is while the user `is_busy`: has paused it, or is in the middle of something.
    pub fn tick(&mut self, snapshot: &Snapshot, is_busy: bool, now: Instant) -> bool {
        let is_done = snapshot.settled || self.is_moving_on() && self.turn.has_run(snapshot);
        if is_busy || !is_done {
            self.turn.ends_at = None;
            return false;
        }
        self.turn.linger(snapshot, now)
    }

    pub fn move_on(&mut self, live: Opening, now: Instant) -> Next {
        if self.runs_by_itself {
            return match self.go(Move::Forward, live, now) {
                Next::Stay => Next::End,
                next => next,
            };
        }
        match live.source {
            _ if !self.looping => Next::End,
            Source::Soup(_) => Next::Soup,
            _ if self.on_playlist => self.cue(now).into(),
            source => self.cue_aside(Opening::of(source)).into(),
        }
    }

    /// Takes a talk's file again, keeping its place. Says whether the board in play is still the slide's.
    pub fn reload(&mut self, fresh: Arc<Talk>) -> bool {
        let Some(old) = self.talk().cloned().filter(|old| old.path == fresh.path) else { return true };
        self.openings.retain(|&index, _| fresh.runs_like(&old, index));
        let is_same = fresh.runs_like(&old, self.position);
        self.position = self.position.min(fresh.slides.len() - 1);
        self.playlist = Playlist::Talk(fresh);
        is_same || !self.on_playlist
    }

    /// What is shown with the slide in play.
    pub fn slide_staging(&self) -> Option<Arc<Staging>> {
        Some(self.talk().filter(|_| self.on_playlist)?.slides[self.position].staging.clone())
    }

    /// A file has been saved over, so its entries have new cells.
    pub fn replace_entries(&mut self, is_stale: impl Fn(&Entry) -> bool, fresh: &Arc<Entry>) {
        self.playlist.replace(is_stale, fresh);
    }
}

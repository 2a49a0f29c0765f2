//! The presenter's list of the room, with a look at each guest's board.

use std::time::{Duration, Instant};

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect as Area};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::config::action::Action;
use crate::show::Scene;
use crate::text::{counted, grouped};
use crate::ui::context::Context;
use crate::ui::event::{Effect, Event, Guest};
use crate::ui::intent::Intent;
use crate::ui::popups::{Popup, Reply, Search};
use crate::ui::widgets::boxes::{self, padded};
use crate::ui::widgets::{BoardView, Look, text};

const REFRESH: Duration = Duration::from_millis(200);
const LIST_COLUMNS: u16 = 34;

pub struct RoomList {
    /// Those with a board first, and then by name.
    guests: Vec<Guest>,
    search: Search,
    /// The seat whose board is in view, and the view.
    preview: Option<(u64, BoardView)>,
    refresh_at: Instant,
}

impl RoomList {
    pub fn open(context: &mut Context) -> Self {
        context.effects.push(Effect::ListGuests);
        Self { guests: Vec::new(), search: Search::default(), preview: None, refresh_at: context.now + REFRESH }
    }

    /// Those whose name has what was typed; anyone with just that name first.
    fn matches(&self) -> Vec<Guest> {
        let typed = self.search.text().trim().to_lowercase();
        let mut found: Vec<_> = self.guests.iter().filter(|guest| guest.name.to_lowercase().contains(&typed)).collect();
        found.sort_by_key(|guest| guest.name.to_lowercase() != typed);
        found.into_iter().cloned().collect()
    }

    /// Takes a fresh list, and keeps the choice on the same guest as others come and go.
    fn update(&mut self, guests: &[Guest]) {
        let chosen = self.matches().get(self.search.selection.index).map(|guest| guest.seat);
        self.guests = guests.to_vec();
        self.guests.sort_by_cached_key(|guest| (guest.board.is_none(), guest.name.to_lowercase(), guest.seat));
        self.search.selection.index = self.matches().iter().position(|guest| Some(guest.seat) == chosen).unwrap_or(0);
    }

    fn draw_preview(&mut self, guest: Option<&Guest>, area: Area, look: &Look, buffer: &mut Buffer) {
        let [board, details] = Layout::vertical([Fill(1), Length(1)]).areas(area);
        boxes::fill(board, look.paper(), buffer);
        let Some(guest) = guest else { return };
        let Some(snapshot) = &guest.board else {
            let words = Line::styled(format!("{} is watching you", guest.name), look.muted()).centered();
            return text::lines([words], boxes::centred(board, board.width, 1), buffer);
        };
        self.preview.take_if(|(seat, _)| *seat != guest.seat);
        let (_, view) = self.preview.get_or_insert_with(|| (guest.seat, BoardView::default()));
        view.notice(snapshot);
        let glyphs = look.without_pixels();
        view.arrange(snapshot, &glyphs, board);
        view.draw(snapshot, &[], &glyphs, buffer);
        let pattern = &snapshot.pattern;
        let population = counted(pattern.population(), "cell");
        let facts = format!("{} · generation {} · {population}", pattern.rule.label(), grouped(snapshot.generation));
        text::lines([Line::styled(facts, look.muted())], padded(details), buffer);
    }
}

fn row(guest: &Guest, width: u16, look: &Look) -> Line<'static> {
    let doing = if guest.board.is_some() { "has a copy" } else { "watching" };
    let name = text::clipped(&guest.name, usize::from(width).saturating_sub(doing.len() + 1));
    let gap = " ".repeat(usize::from(width).saturating_sub(name.width() + doing.len()));
    Line::from(vec![name.into(), Span::styled(gap + doing, look.muted())])
}

impl Popup for RoomList {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Reply {
        match event {
            Event::Guests(guests) => self.update(guests),
            Event::Tick if context.now >= self.refresh_at => {
                self.refresh_at = context.now + REFRESH;
                context.effects.push(Effect::ListGuests);
            }
            _ if event.is_input() => {
                let matches = self.matches();
                let show = |guest: &Guest| Reply::Try(Intent::ShowGuest(guest.clone().into()));
                return self.search.handle(event, matches.len(), |index| matches.get(index).map_or(Reply::Stay, show));
            }
            _ => {}
        }
        Reply::Stay
    }

    fn draw(&mut self, _: &Scene, _: Area, context: &Context, buffer: &mut Buffer) {
        let look = &context.look;
        let [top, middle, foot] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(context.area);
        let [list, preview] = Layout::horizontal([Length(LIST_COLUMNS.min(middle.width / 2)), Fill(1)]).areas(middle);
        boxes::fill(context.area, look.panel(), buffer);

        let exploring = self.guests.iter().filter(|guest| guest.board.is_some()).count();
        let count = Line::styled(format!("{exploring} of {} have a copy", grouped(self.guests.len())), look.muted());
        text::spread(self.search.field.line("Room › ", top.width / 2, look), count, padded(top), buffer);

        let matches = self.matches();
        let list = padded(list);
        let rows = matches.iter().map(|guest| row(guest, list.width, look)).collect();
        let mut rows = self.search.rows(rows, list.width, list.height, look);
        if rows.is_empty() {
            let note = if self.guests.is_empty() { "Nobody has joined yet" } else { "Nobody has that name" };
            rows.push(Line::styled(note, look.muted()));
        }
        text::lines(rows, list, buffer);
        self.draw_preview(matches.get(self.search.selection.index), preview, look, buffer);

        let keys = [("enter", "show to everyone"), ("up/down", "choose"), ("esc", "close")];
        let way_back = format!("then {} returns to your show", context.key_for(Action::Previous));
        let way_back = Line::styled(if foot.width >= 78 { way_back } else { String::new() }, look.muted());
        text::spread(text::fixed_hints(&keys, foot.width, look), way_back, padded(foot), buffer);
    }

    fn deadline(&self) -> Option<Instant> {
        Some(self.refresh_at)
    }
}

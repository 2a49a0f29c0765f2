//! The browser's screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect as Area};
use ratatui::text::{Line, Span};

use super::{draw_stage, parts};
use crate::analysis;
use crate::library::Entry;
use crate::text;
use crate::ui::app::{App, Overlay};
use crate::ui::browser::Browser;

/// From this width the categories have a column; below it, one line above the list.
const WIDE: u16 = 120;
const DETAIL_ROWS: u16 = 7;

pub struct Panes {
    search: Area,
    pub categories: Area,
    pub list: Area,
    pub preview: Area,
    details: Area,
    hints: Area,
}

impl Panes {
    fn first_category(&self, browser: &Browser) -> usize {
        (browser.category + 1).saturating_sub(self.categories.height.into())
    }

    /// The category that was clicked in the column, or else the way that the line's arrow points.
    pub fn category_at(&self, at: Position, browser: &Browser) -> Result<usize, isize> {
        if self.categories.height == 1 {
            return Err(if at.x < self.categories.x + 4 { -1 } else { 1 });
        }
        Some(self.first_category(browser) + usize::from(at.y - self.categories.y))
            .filter(|&index| index < browser.categories.len())
            .ok_or(0)
    }
}

impl App {
    pub(in crate::ui) fn browser_panes(&self) -> Panes {
        let mut rest = self.area;
        let (search, hints) = (parts::take_top(&mut rest, 1), parts::take_bottom(&mut rest, 1));
        let column = (rest.width >= WIDE).then(|| parts::take_left(&mut rest, 23));
        let list_width = if rest.width < 56 { rest.width } else { (rest.width * 9 / 20).min(44) };
        let mut list = parts::take_left(&mut rest, list_width);
        let categories = column.unwrap_or_else(|| parts::take_top(&mut list, 1));
        let detail_rows = DETAIL_ROWS.min(rest.height / 2);
        let details = parts::take_bottom(&mut rest, detail_rows);
        Panes { search, categories, list, preview: rest, details, hints }
    }

    pub(super) fn draw_browser(&mut self, buffer: &mut Buffer) {
        let panes = self.browser_panes();
        let Some(Overlay::Browser(browser)) = &mut self.overlay else { return };
        let rows = usize::from(panes.list.height).max(1);
        browser.scroll = browser.scroll.min(browser.matches.len().saturating_sub(rows));
        browser.scroll = browser.scroll.clamp((browser.selected + 1).saturating_sub(rows), browser.selected);
        if browser.selection().is_some() && !self.preview.is_loading() {
            draw_stage(&mut self.preview, &self.look, panes.preview, buffer);
        }

        let Some(Overlay::Browser(browser)) = &self.overlay else { return };
        for area in [panes.search, panes.categories, panes.list, panes.details, panes.hints] {
            parts::fill(area, self.look.panel(), buffer);
        }
        let mut search = parts::typed(
            if browser.stamping { "Stamp › " } else { "Search › " },
            &browser.query,
            panes.search.width.saturating_sub(16),
            &self.look,
        );
        if browser.query.before.is_empty() {
            search.push_span(Span::styled(" type a name, category, rule or any word", self.look.muted()));
        }
        let place = (browser.selected + 1).min(browser.matches.len());
        let count = Line::styled(
            format!("{}/{}", text::grouped(place), text::grouped(browser.matches.len())),
            self.look.muted(),
        );
        parts::spread(search, count, parts::padded(panes.search), buffer);
        self.draw_categories(browser, &panes, buffer);
        self.draw_list(browser, panes.list, buffer);
        if let Some(entry) = browser.selection() {
            let area = parts::padded(panes.details);
            parts::lines(self.details(entry, area), area, buffer);
        }
        let choose = if browser.stamping { "stamp" } else { "play" };
        let keys =
            [("enter", choose), ("up/down", "move"), ("left/right", "category"), ("ctrl-u", "clear"), ("esc", "close")];
        parts::lines([parts::fixed_hints(&keys, panes.hints.width, &self.look)], parts::padded(panes.hints), buffer);
    }

    fn draw_categories(&self, browser: &Browser, panes: &Panes, buffer: &mut Buffer) {
        let area = parts::padded(panes.categories);
        let shown = browser.categories.iter().enumerate().skip(panes.first_category(browser));
        for ((index, (name, count)), row) in shown.zip(area.rows()) {
            let style = if index == browser.category { self.look.accent().bold() } else { self.look.muted() };
            let name = parts::clipped(name, usize::from(row.width).saturating_sub(6));
            let (left, right) = if area.height == 1 {
                (format!("‹ {name} ›"), String::new())
            } else {
                (format!("{} {name}", if index == browser.category { '›' } else { ' ' }), format!("{count} "))
            };
            parts::spread(Line::styled(left, style), Line::styled(right, style), row, buffer);
        }
    }

    fn draw_list(&self, browser: &Browser, area: Area, buffer: &mut Buffer) {
        if browser.matches.is_empty() {
            let note = if browser.category == 0 { "Nothing matches" } else { "Nothing matches in this category" };
            return parts::lines([Line::styled(note, self.look.muted())], parts::padded(area), buffer);
        }
        for ((index, entry), row) in browser.matches.iter().enumerate().skip(browser.scroll).zip(area.rows()) {
            let inner = parts::padded(row);
            let name = Line::from(parts::clipped(entry.name(), inner.width.into()));
            let (note, style) = if entry.fault().is_some() {
                ("× error", self.look.error())
            } else {
                (entry.category(), self.look.muted())
            };
            let fits = name.width() + note.len() + 2 <= usize::from(inner.width);
            parts::spread(
                name,
                Line::styled(if fits || entry.fault().is_some() { note } else { "" }, style),
                inner,
                buffer,
            );
            if index == browser.selected {
                buffer.set_style(row, self.look.selected());
            }
        }
    }

    fn details(&self, entry: &Entry, area: Area) -> Vec<Line<'static>> {
        let frame = Some(&self.preview.frame).filter(|_| !self.preview.is_loading());
        let about = frame.map_or(&entry.about, |frame| &frame.pattern.about);
        let rule = frame.map(|frame| frame.pattern.rule).or(entry.rule);
        let mut title = Line::styled(parts::clipped(entry.name(), area.width.into()), self.look.panel().bold());
        let rows = usize::from(area.height);
        if let Some(fault) = entry.fault().or(frame.and_then(|frame| frame.fault.as_ref())) {
            return [
                vec![title],
                parts::wrapped(&self.describe(fault), area.width, rows.saturating_sub(1), self.look.error()),
            ]
            .concat();
        }
        title.push_span(Span::styled(
            rule.map_or(" · loading…".to_owned(), |rule| format!(" · {}", rule.label())),
            self.look.muted().not_bold(),
        ));
        let mut lines = vec![title];
        lines.extend(parts::wrapped(&analysis::claim(about).unwrap_or_default(), area.width, 1, self.look.accent()));
        let credit = parts::wrapped(&parts::credit(about).unwrap_or_default(), area.width, 1, self.look.muted());
        lines.extend(parts::wrapped(
            &about.description,
            area.width,
            rows.saturating_sub(lines.len() + credit.len()),
            self.look.panel(),
        ));
        [lines, credit].concat()
    }
}

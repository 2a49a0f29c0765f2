//! Puts the parts of a scene together.

use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect as Area};
use ratatui::text::Line;

use super::areas::Areas;
use super::bars::{self, Chrome};
use super::caption::Caption;
use super::census::CensusPanel;
use super::{info, labels, marks, rule_card};
use crate::show::Scene;
use crate::ui::context::Context;
use crate::ui::widgets::boxes::{self, padded};
use crate::ui::widgets::{BoardView, Look, text};

#[derive(Default)]
pub struct Stage {
    pub board: BoardView,
    pub census: CensusPanel,
    caption: Caption,
}

impl Stage {
    /// Lays a scene out and aims the camera, without drawing.
    pub fn arrange(&mut self, scene: &Scene, context: &Context) -> Areas {
        self.caption = Caption::of(scene, context.area);
        let areas = Areas::of(scene, self.caption.rows, context);
        self.board.arrange(&scene.snapshot, &context.look, areas.board);
        areas
    }

    pub fn caption_pages(&self) -> usize {
        self.caption.pages()
    }

    /// When time next turns the caption's page.
    pub fn next_page_turn(&self, scene: &Scene, now: Instant) -> Option<Instant> {
        self.caption.next_turn(scene, now)
    }

    pub fn draw(&mut self, scene: &Scene, chrome: &Chrome, context: &Context, buffer: &mut Buffer) -> Areas {
        let look = &context.look;
        let pattern = &scene.snapshot.pattern;
        let areas = self.arrange(scene, context);
        let marks = marks::of(scene, &self.board);
        self.board.draw(&scene.snapshot, &marks, look, buffer);
        labels::draw(scene, &marks, &self.board, look, buffer);
        for area in [areas.top, areas.caption, areas.status] {
            boxes::fill(area, look.panel(), buffer);
        }
        if scene.snapshot.load == 0 {
            return areas;
        }

        bars::draw_top(scene, chrome, &self.board, context, padded(areas.top), buffer);
        bars::draw_status(scene, chrome, &self.board, context, padded(areas.status), buffer);
        let caption = padded(areas.caption);
        let why = scene.cursor().and_then(|cell| pattern.explain(cell));
        if scene.editing.is_some() {
            let why =
                Line::from(text::clipped(&scene.naming.clone().or(why).unwrap_or_default(), caption.width.into()));
            text::lines([why, context.hints(chrome.tool_hints, caption.width.into())], caption, buffer);
        } else {
            self.caption.draw(scene, chrome.paging, context, caption, buffer);
            if let Some(why) = why {
                let name = scene.naming.as_ref().map(|name| text::clipped(name, caption.width.into()) + "\n");
                draw_strip(&(name.unwrap_or_default() + &why), Flex::End, areas.middle, look, buffer);
            }
        }
        if let Some(banner) = &scene.banner {
            draw_strip(banner, Flex::Start, areas.middle, look, buffer);
        }
        if chrome.shows_panels {
            self.draw_panel(scene, areas.middle, context, buffer);
        }
        areas
    }

    /// There is room for only one.
    fn draw_panel(&mut self, scene: &Scene, within: Area, context: &Context, buffer: &mut Buffer) {
        let rule = scene.snapshot.pattern.rule;
        if scene.panels.card {
            rule_card::draw(rule, within, context, buffer);
        } else if let Some(census) = &scene.census {
            self.census.draw(census, rule, within, context, buffer);
        } else if scene.panels.info {
            info::draw(scene, within, context, buffer);
        }
    }
}

/// A few words across the top or the foot of the board, which stays where it is.
fn draw_strip(words: &str, end: Flex, within: Area, look: &Look, buffer: &mut Buffer) {
    let lines = text::wrapped(words, padded(within).width, 4, look.accent().bold());
    let [area] = Layout::vertical([Constraint::Length(lines.len() as u16)]).flex(end).areas(within);
    boxes::fill(area, look.panel(), buffer);
    text::lines(lines.into_iter().map(Line::centered), padded(area), buffer);
}

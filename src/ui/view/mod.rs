//! Drawing: the layout of the screen, and one module for each part of it.

mod bars;
mod browser;
mod dialog;
mod help;
mod info;
mod marks;
mod parts;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;

use super::app::{App, Overlay};
use super::look::Look;
use super::stage::Stage;
use crate::geometry::World;
use crate::render::Canvas;
use crate::render::board::Board;

const INFO_WIDTH: u16 = 36;
/// Below this, only the board is drawn; and below the other, there is no room for captions.
const BARS_FROM_ROWS: u16 = 4;
const CAPTION_FROM_ROWS: u16 = 12;
const ONE_LINE_CAPTION_FROM_COLUMNS: u16 = 156;

#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub top: Area,
    pub board: Area,
    /// The board with the room that the info panel may take from it.
    pub middle: Area,
    /// The tour's description, or the editor's two lines.
    pub caption: Area,
    pub status: Area,
}

impl App {
    pub(super) fn layout(&self) -> Layout {
        let mut middle = self.area;
        if middle.height < BARS_FROM_ROWS || !self.look.has_text() {
            return Layout { board: middle, middle, ..Layout::default() };
        }
        let top = parts::take_top(&mut middle, 1);
        let status = parts::take_bottom(&mut middle, 1);
        let caption_rows = match self.progress() {
            _ if self.area.height < CAPTION_FROM_ROWS => 0,
            _ if self.cursor().is_some() => 2,
            Some(_) if self.area.width < ONE_LINE_CAPTION_FROM_COLUMNS => 2,
            Some(_) => 1,
            None => 0,
        };
        let caption = parts::take_bottom(&mut middle, caption_rows);
        // A finite world keeps its size and lies under the panel; a pattern on the plane moves aside.
        let aside = self.info && self.stage.frame.pattern.world == World::Plane && middle.width >= 2 * INFO_WIDTH;
        Layout {
            top,
            board: Area { width: middle.width - if aside { INFO_WIDTH } else { 0 }, ..middle },
            middle,
            caption,
            status,
        }
    }

    pub(super) fn canvas(&self) -> Canvas {
        canvas_of(&self.stage, &self.look, self.layout().board)
    }

    /// The editor's cursor, or the presenter's.
    fn cursor(&self) -> Option<crate::geometry::Point> {
        self.editor.as_ref().map(|editor| editor.cursor).or(self.scene.as_ref().and_then(|scene| scene.cursor))
    }

    /// Draws the whole screen into a buffer of the size that the App was last told.
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.dirty = false;
        buffer.set_style(self.area, self.look.paper());
        let layout = self.layout();
        if matches!(self.overlay, Some(Overlay::Browser(_))) {
            self.draw_browser(buffer);
        } else {
            self.aim_like_presenter();
            draw_stage(&mut self.stage, &self.look, layout.board, buffer);
            self.draw_marks(layout.board, buffer);
            self.draw_bars(layout, buffer);
            if self.info && self.overlay.is_none() {
                self.draw_info(layout.middle, buffer);
            }
        }
        match &self.overlay {
            Some(Overlay::Help(scroll)) => self.draw_help(*scroll, buffer),
            Some(Overlay::Dialog(dialog)) => self.draw_dialog(dialog, layout.middle, buffer),
            _ => {}
        }
        self.draw_message(layout.middle, buffer);
        self.look.transliterate(buffer);
    }

    /// The board as pixels of `0xRRGGBB`, two for each column and four for each row, with a line that describes it.
    #[cfg(feature = "window")]
    pub fn draw_pixels(&mut self) -> (Vec<u32>, (usize, usize), String) {
        self.dirty = false;
        let (canvas, frame) = (self.canvas(), &self.stage.frame);
        let palette = self.look.palette(frame.pattern.rule);
        let edge = self.look.theme.panel.rgb().unwrap_or([40; 3]);
        let picture = crate::render::pixels::Picture { camera: self.stage.camera, canvas, palette: &palette, edge };
        (picture.draw(&frame.pattern, frame.generation, &mut self.stage.ageing), picture.size(), self.summary())
    }
}

fn canvas_of(stage: &Stage, look: &Look, area: Area) -> Canvas {
    Canvas { columns: area.width, rows: area.height, glyphs: look.glyphs(stage.frame.pattern.rule) }
}

fn board_of(stage: &Stage, look: &Look, area: Area) -> Board {
    Board { camera: stage.camera, glyphs: look.glyphs(stage.frame.pattern.rule), area }
}

fn draw_stage(stage: &mut Stage, look: &Look, area: Area, buffer: &mut Buffer) {
    stage.aim(canvas_of(stage, look, area));
    let (board, frame) = (board_of(stage, look, area), &stage.frame);
    let (palette, faint) = (look.palette(frame.pattern.rule), look.colour(look.theme.faint));
    board.draw(&frame.pattern, frame.generation, &palette, faint, &mut stage.ageing, buffer);
}

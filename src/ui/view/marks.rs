//! What is drawn over the cells: coming changes, the stamp, the selection and the cursor.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;
use ratatui::style::Style;

use super::board_of;
use crate::geometry::{Point, Rect};
use crate::render::Zoom;
use crate::render::board::Board;
use crate::ui::app::App;
use crate::ui::editor::Tool;

fn one_cell(point: Point) -> Rect {
    Rect::sized(point, 1, 1)
}

impl App {
    pub(super) fn marks_legend(&self) -> &'static str {
        match self.stage.frame.pattern.rule.is_rgb() {
            _ if self.stage.camera.zoom < Zoom::WHOLE_CHARACTERS => "too small for marks",
            true => "+ born × dies ◆ turns",
            false => "+ born × dies",
        }
    }

    pub(super) fn draw_marks(&self, area: Area, buffer: &mut Buffer) {
        let board = board_of(&self.stage, &self.look, area);
        let pattern = &self.stage.frame.pattern;
        if self.marks && board.camera.zoom >= Zoom::WHOLE_CHARACTERS {
            self.draw_changes(&board, buffer);
        }
        if let Some(editor) = &self.editor {
            if let Tool::Stamp { stamp, .. } = &editor.tool {
                for (point, state) in stamp.placed(editor.cursor, pattern, editor.species) {
                    for position in board.area_of(one_cell(point)).positions() {
                        buffer[position]
                            .set_char('▒')
                            .set_style(self.look.paper().patch(self.look.living(pattern.rule, state)));
                    }
                }
            }
            if let Some(area) = editor.selection() {
                board.outline(area, self.look.accent(), true, buffer);
            }
        }
        if let Some(cursor) = self.cursor().or(self.asked) {
            let cell = board.area_of(one_cell(cursor));
            let style = self.over(cursor).unwrap_or(self.look.accent()).bold();
            for row in cell.rows().filter(|row| !row.is_empty()) {
                buffer[(row.x, row.y)].set_char('[').set_style(style);
                buffer[(row.right() - 1, row.y)].set_char(if row.width > 1 { ']' } else { '+' }).set_style(style);
            }
        }
    }

    /// The style of a glyph that is cut out of a living cell; `None` on a dead one.
    fn over(&self, point: Point) -> Option<Style> {
        let pattern = &self.stage.frame.pattern;
        let state = pattern.state_at(point);
        (state != 0).then(|| self.look.paper().patch(self.look.living(pattern.rule, state)).reversed())
    }

    fn draw_changes(&self, board: &Board, buffer: &mut Buffer) {
        let pattern = &self.stage.frame.pattern;
        let view = board.camera.viewport(board.canvas()).area();
        let Some(cells) = pattern
            .world
            .area()
            .or(pattern.bounds().map(|bounds| bounds.grown(1)))
            .and_then(|all| all.intersection(view))
        else {
            return;
        };
        for point in cells.points() {
            let now = pattern.state_at(point);
            let next = pattern.rule.next_state(now, pattern.neighbours(point));
            let becomes = self.look.living(pattern.rule, next);
            let (glyph, style) = match (now, next) {
                _ if now == next || now > pattern.rule.species() => continue,
                (0, _) => ('+', becomes),
                (_, 1..) if pattern.rule.is_rgb() => {
                    ('◆', becomes.bg(self.look.living(pattern.rule, now).fg.unwrap_or_default()))
                }
                _ => ('×', self.over(point).unwrap_or_default()),
            };
            let cell = board.area_of(one_cell(point));
            if !cell.is_empty() {
                buffer[(cell.x + cell.width / 2, cell.y + cell.height / 2)].set_char(glyph).set_style(style.bold());
            }
        }
    }
}

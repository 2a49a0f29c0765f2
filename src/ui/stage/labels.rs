//! A slide's labels: words beside the pattern, each with a line to its cell.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect as Area};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use rustc_hash::FxHashSet;

use crate::geometry::{Point, Rect};
use crate::render::Mark;
use crate::show::Scene;
use crate::ui::widgets::{BoardView, Look, boxes, text};

/// The shortest and the longest line from a cell to its words, in columns.
const LINE_LENGTHS: std::ops::RangeInclusive<u16> = 2..=24;

struct Placement {
    words: Area,
    /// From the cell to the words.
    line: Area,
    /// The end of the line that touches the cell.
    tip: Position,
    arrow: char,
}

pub fn draw(scene: &Scene, marks: &[Mark], view: &BoardView, look: &Look, buffer: &mut Buffer) {
    let labels = &scene.staging.labels;
    if labels.is_empty() {
        return;
    }
    let birth = |mark: &Mark| if let Mark::Birth(cell, _) = mark { Some(*cell) } else { None };
    let births: FxHashSet<Point> = marks.iter().filter_map(birth).collect();
    let is_blank = |at: Position| {
        let cell = view.cell_at(at);
        scene.snapshot.pattern.state_at(cell) == 0 && !births.contains(&cell)
    };
    let mut taken: Vec<Area> = Vec::new();
    for label in labels {
        let cell = view.area_of(Rect::sized(label.at, 1, 1));
        if cell.is_empty() {
            continue;
        }
        let words = text::clipped(&label.text, usize::from(view.area().width).saturating_sub(2));
        let words = Line::from(format!(" {words} "));
        let row = cell.y + (cell.height - 1) / 2;
        let cost = |placement: &Placement| {
            let collides = taken.iter().any(|other| other.intersects(placement.words));
            let covered = placement.words.positions().filter(|&at| !is_blank(at)).count();
            let crossed = placement.line.positions().filter(|&at| !is_blank(at)).count();
            let has_no_arrow = !placement.line.contains(placement.tip) || !is_blank(placement.tip);
            (collides, has_no_arrow, covered, crossed)
        };
        let Some(placement) = placements(cell, row, words.width() as u16, view.area()).into_iter().min_by_key(cost)
        else {
            continue;
        };

        let line = placement.line;
        let style = look.accent().bold();
        for at in line.positions().filter(|&at| is_blank(at) && !taken.iter().any(|other| other.contains(at))) {
            let glyph = if at == placement.tip { placement.arrow } else { '─' };
            buffer[at].set_char(glyph).set_style(style);
        }
        boxes::fill(placement.words, look.panel().patch(style), buffer);
        words.render(placement.words, buffer);
        taken.push(placement.words);
    }
}

/// Where words could go, nearest first. Any that would leave the board are pushed back inside it.
fn placements(cell: Area, row: u16, width: u16, board: Area) -> Vec<Placement> {
    let words_at = |x: u16, y: u16| Area::new(x, y, width, 1).clamp(board);
    let between = |start: u16, end: u16| Area::new(start, row, end.saturating_sub(start), 1);
    let mut placements = Vec::new();
    for y in [row, row + 1, row.saturating_sub(1)] {
        for length in LINE_LENGTHS {
            let words = words_at(cell.right() + length, y);
            let tip = Position::new(cell.right(), row);
            placements.push(Placement { words, line: between(cell.right(), words.x), tip, arrow: '←' });
            let words = words_at(cell.x.saturating_sub(length + width), y);
            let tip = Position::new(cell.x.saturating_sub(1), row);
            placements.push(Placement { words, line: between(words.right(), cell.x), tip, arrow: '→' });
        }
    }
    // For a cell with live ones on both sides.
    let middle = cell.x + cell.width / 2;
    let left = middle.saturating_sub(width / 2);
    if cell.y >= board.y + 2 {
        let line = Area::new(middle, cell.y - 1, 1, 1);
        placements.push(Placement { words: words_at(left, cell.y - 2), line, tip: line.as_position(), arrow: '↓' });
    }
    if cell.bottom() + 2 <= board.bottom() {
        let line = Area::new(middle, cell.bottom(), 1, 1);
        let words = words_at(left, cell.bottom() + 1);
        placements.push(Placement { words, line, tip: line.as_position(), arrow: '↑' });
    }
    placements
}

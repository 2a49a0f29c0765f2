//! Pieces that several screens are built from.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect as Area};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::pattern::About;
use crate::text;
use crate::ui::field::Field;
use crate::ui::look::Look;

pub fn take_top(area: &mut Area, rows: u16) -> Area {
    let taken = Area { height: rows.min(area.height), ..*area };
    (area.y, area.height) = (taken.bottom(), area.height - taken.height);
    taken
}

pub fn take_bottom(area: &mut Area, rows: u16) -> Area {
    let height = rows.min(area.height);
    area.height -= height;
    Area { y: area.bottom(), height, ..*area }
}

pub fn take_left(area: &mut Area, columns: u16) -> Area {
    let taken = Area { width: columns.min(area.width), ..*area };
    (area.x, area.width) = (taken.right(), area.width - taken.width);
    taken
}

pub fn padded(area: Area) -> Area {
    area.inner(Margin::new(1, 0))
}

pub fn centred(within: Area, width: u16, height: u16) -> Area {
    let (width, height) = (width.min(within.width), height.min(within.height));
    Area::new(within.x + (within.width - width) / 2, within.y + (within.height - height) / 2, width, height)
}

pub fn fill(area: Area, style: Style, buffer: &mut Buffer) {
    Clear.render(area, buffer);
    buffer.set_style(area, style);
}

/// Draws a titled box, and returns the room inside it.
pub fn panel(area: Area, title: &str, footer: Line, look: &Look, buffer: &mut Buffer) -> Area {
    fill(area, look.panel(), buffer);
    let title = Span::styled(if title.is_empty() { String::new() } else { format!(" {title} ") }, look.accent().bold());
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(look.muted()).title(title);
    let inner = padded(block.inner(area));
    block.title_bottom(footer.right_aligned()).render(area, buffer);
    inner
}

pub fn lines<'a>(lines: impl IntoIterator<Item = Line<'a>>, area: Area, buffer: &mut Buffer) {
    lines.into_iter().zip(area.rows()).for_each(|(line, row)| line.render(row, buffer));
}

/// One line with some text at each end. The left is cut short to make room for the right.
pub fn spread(left: Line, right: Line, area: Area, buffer: &mut Buffer) {
    let gap = if right.width() == 0 { 0 } else { 2 };
    left.render(Area { width: area.width.saturating_sub(right.width() as u16 + gap), ..area }, buffer);
    right.right_aligned().render(area, buffer);
}

/// Text that is no wider than `width`, with an ellipsis if it had to be cut.
pub fn clipped(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain((width > 0).then_some('…')).collect()
}

/// A paragraph in at most `rows` lines.
pub fn wrapped(text: &str, width: u16, rows: usize, style: Style) -> Vec<Line<'static>> {
    let width = usize::from(width.max(1));
    let mut lines: Vec<_> =
        textwrap::wrap(text, width).into_iter().filter(|line| !line.is_empty()).map(String::from).collect();
    if lines.len() > rows && rows > 0 {
        lines[rows - 1] = clipped(&format!("{} {}…", lines[rows - 1], lines[rows]), width);
    }
    lines.into_iter().take(rows).map(|line| Line::styled(line, style)).collect()
}

/// Keys and what they do: as many as fit. The last is kept, and the others go from the end.
pub fn hints(mut pairs: Vec<(String, &str)>, width: usize, look: &Look) -> Line<'static> {
    let needed =
        |pairs: &[(String, &str)]| pairs.iter().map(|(key, label)| key.width() + label.width() + 3).sum::<usize>();
    while needed(&pairs) > width + 2 {
        pairs.remove(pairs.len().saturating_sub(2));
    }
    let spans = pairs.into_iter().enumerate().flat_map(|(index, (key, label))| {
        let gap = if index == 0 { "" } else { "  " };
        [Span::styled(format!("{gap}{key}"), look.accent()), Span::styled(format!(" {label}"), look.muted())]
    });
    spans.collect()
}

/// Hints for keys that cannot be rebound.
pub fn fixed_hints(pairs: &[(&str, &'static str)], width: u16, look: &Look) -> Line<'static> {
    hints(pairs.iter().map(|&(key, label)| (key.to_owned(), label)).collect(), width.into(), look)
}

/// A line being typed, scrolled so that the cursor shows.
pub fn typed(label: &str, field: &Field, width: u16, look: &Look) -> Line<'static> {
    let room = usize::from(width).saturating_sub(label.width() + 1 + field.after.width().min(8));
    let before: String = clipped(&field.before.chars().rev().collect::<String>(), room).chars().rev().collect();
    let mut after = field.after.chars();
    let cursor = Span::styled(after.next().unwrap_or(' ').to_string(), look.selected());
    Line::from(vec![
        Span::styled(label.to_owned(), look.accent()),
        before.into(),
        cursor,
        after.collect::<String>().into(),
    ])
}

/// A count in full, unless that would crowd out everything else.
pub fn count(count: u128) -> String {
    if count < 10u128.pow(20) { text::grouped(count) } else { format!("{:.3e}", count as f64) }
}

pub fn credit(about: &About) -> Option<String> {
    match (&about.discoverer, about.year) {
        (Some(discoverer), Some(year)) => Some(format!("{discoverer}, {year}")),
        (discoverer, year) => discoverer.clone().or(year.map(|year| year.to_string())),
    }
}

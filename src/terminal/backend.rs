//! A ratatui backend that spends as few bytes as it can.
//!
//! It moves the cursor relatively and sends only the colour that changed. In a busy frame it also draws two
//! half-height cells with whichever of `▀`, `▄`, `█` and a space fits the colours that the terminal already has.
//!
//! A quieter frame can afford to look its best. In many fonts `█` and `▀` stop short of the top of the line, so it
//! uses only spaces and `▄`; and blocks spill into the next column, so it repaints the blank after each change.

use std::convert::Infallible;
use std::fmt::Write;

use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::Cell;
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use crate::render::colour::NAMED;

const MODIFIERS: [(Modifier, &str); 3] =
    [(Modifier::BOLD, "1"), (Modifier::UNDERLINED, "4"), (Modifier::REVERSED, "7")];

/// A frame that changes more characters than this is drawn as cheaply as it can be.
const BUSY: usize = 2000;

#[derive(Clone, Copy, Default, PartialEq)]
struct Pen {
    front: Color,
    back: Color,
    modifier: Modifier,
}

pub struct FrugalBackend {
    pub size: Size,
    busy_from: usize,
    /// For each character on the screen, its colour if it is blank.
    blanks: Vec<Option<Color>>,
    out: String,
    pen: Pen,
    /// `None` when the terminal's cursor could be anywhere.
    cursor: Option<Position>,
}

impl FrugalBackend {
    pub fn new(size: Size) -> Self {
        Self { size, busy_from: BUSY, blanks: Vec::new(), out: String::new(), pen: Pen::default(), cursor: None }
    }

    /// What has been drawn since the last call, as one synchronized update; nothing if nothing changed.
    pub fn take_frame(&mut self) -> Vec<u8> {
        let frame = if self.out.is_empty() { String::new() } else { format!("\x1b[?2026h{}\x1b[?2026l", self.out) };
        self.out.clear();
        frame.into_bytes()
    }

    fn emit(&mut self, text: std::fmt::Arguments) {
        self.out.write_fmt(text).expect("writing to a string cannot fail");
    }

    fn move_to(&mut self, target: Position) {
        match self.cursor.filter(|cursor| cursor.y == target.y).and_then(|cursor| target.x.checked_sub(cursor.x)) {
            Some(0) => {}
            Some(1) => self.out.push_str("\x1b[C"),
            Some(ahead) => self.emit(format_args!("\x1b[{ahead}C")),
            None if target.x == 0 => self.emit(format_args!("\x1b[{}H", target.y + 1)),
            None => self.emit(format_args!("\x1b[{};{}H", target.y + 1, target.x + 1)),
        }
    }

    /// A glyph and a pen that look like `cell`: the cleanest, or if `busy` those with the least change of pen.
    fn spelling<'a>(&self, cell: &'a Cell, busy: bool) -> (&'a str, Pen) {
        let (now, wanted) = (self.pen, Pen { front: cell.fg, back: cell.bg, modifier: cell.modifier });
        let pen = |front, back| Pen { front, back, ..wanted };
        // The default colours differ in front and behind, so they cannot change places.
        let swappable = |colour: Color| colour != Color::Reset;
        let swapped = (swappable(cell.fg) && swappable(cell.bg)).then_some(pen(cell.bg, cell.fg));
        let (plain, other) = match cell.symbol() {
            symbol if !cell.modifier.is_empty() => ((symbol, wanted), None),
            " " => ((" ", pen(now.front, cell.bg)), swappable(cell.bg).then_some(("█", pen(cell.bg, now.back)))),
            "█" => (("█", pen(cell.fg, now.back)), swappable(cell.fg).then_some((" ", pen(now.front, cell.fg)))),
            "▀" => (("▀", wanted), swapped.map(|pen| ("▄", pen))),
            "▄" => (("▄", wanted), swapped.map(|pen| ("▀", pen))),
            symbol => ((symbol, wanted), None),
        };
        let changes = |pen: Pen| u8::from(pen.front != now.front) + u8::from(pen.back != now.back);
        let rank = |&(glyph, pen): &(&str, Pen)| (if busy { changes(pen) } else { 0 }, matches!(glyph, "█" | "▀"));
        other.filter(|other| rank(other) < rank(&plain)).unwrap_or(plain)
    }

    fn put(&mut self, x: u16, y: u16, glyph: &str, pen: Pen) {
        self.move_to(Position { x, y });
        self.take_up(pen);
        // The last guard against text that would command the terminal.
        self.out.push_str(if glyph.contains(char::is_control) { "?" } else { glyph });
        // Terminals disagree on how wide the rarer glyphs are, and on where the last column leaves the cursor.
        let is_simple = glyph.len() == 1 || glyph.len() <= 3 && glyph.width() == 1;
        self.cursor = (is_simple && x + 1 < self.size.width).then_some(Position { x: x + 1, y });
    }

    fn blank_at(&mut self, x: u16, y: u16) -> &mut Option<Color> {
        let width = usize::from(self.size.width);
        self.blanks.resize(width * usize::from(self.size.height) + 1, None);
        &mut self.blanks[usize::from(y) * width + usize::from(x)]
    }

    fn take_up(&mut self, pen: Pen) {
        if pen == self.pen {
            return;
        }
        self.out.push_str("\x1b[");
        if !pen.modifier.contains(self.pen.modifier) {
            self.out.push_str("0;");
            self.pen = Pen::default();
        }
        for (modifier, code) in MODIFIERS {
            if (pen.modifier - self.pen.modifier).contains(modifier) {
                self.emit(format_args!("{code};"));
            }
        }
        for (colour, old, base) in [(pen.front, self.pen.front, 30), (pen.back, self.pen.back, 40)] {
            match colour {
                _ if colour == old => {}
                Color::Rgb(r, g, b) => self.emit(format_args!("{};2;{r};{g};{b};", base + 8)),
                Color::Indexed(index) => self.emit(format_args!("{};5;{index};", base + 8)),
                _ => {
                    let offset =
                        NAMED.iter().position(|named| named.1 == colour).map_or(9, |index| index % 8 + index / 8 * 60);
                    self.emit(format_args!("{};", base + offset));
                }
            }
        }
        self.out.pop();
        self.out.push('m');
        self.pen = pen;
    }
}

impl Backend for FrugalBackend {
    type Error = Infallible;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, content: I) -> Result<(), Infallible> {
        let content: Vec<_> = content.collect();
        let busy = content.len() >= self.busy_from;
        for (index, &(x, y, cell)) in content.iter().enumerate() {
            let (glyph, pen) = self.spelling(cell, busy);
            self.put(x, y, glyph, pen);
            let blank = (glyph == " " && pen.modifier.is_empty()).then_some(pen.back);
            let had_ink = std::mem::replace(self.blank_at(x, y), blank).is_none();
            if glyph.width() > 1 {
                *self.blank_at(x + 1, y) = None;
            }
            let ends_run =
                self.cursor.is_some() && content.get(index + 1).is_none_or(|next| (next.0, next.1) != (x + 1, y));
            if let Some(back) =
                self.blank_at(x + 1, y).filter(|&back| had_ink && ends_run && (!busy || back == pen.back))
            {
                self.put(x + 1, y, " ", Pen { back, modifier: Modifier::empty(), ..pen });
            }
        }
        Ok(())
    }

    // The cursor stays hidden from ENTER to LEAVE; prompts draw their own.
    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        Ok(())
    }

    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        Ok(self.cursor.unwrap_or_default())
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, _: P) -> Result<(), Infallible> {
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.out.push_str("\x1b[m\x1b[2J");
        (self.pen, self.cursor, self.blanks) = (Pen::default(), None, Vec::new());
        Ok(())
    }

    /// A full-screen terminal only ever clears everything.
    fn clear_region(&mut self, _: ClearType) -> Result<(), Infallible> {
        self.clear()
    }

    fn size(&self) -> Result<Size, Infallible> {
        Ok(self.size)
    }

    fn window_size(&mut self) -> Result<WindowSize, Infallible> {
        Ok(WindowSize { columns_rows: self.size, pixels: Size::default() })
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use ratatui::Terminal;
    use vt100::Color as Emulated;

    use super::*;
    use crate::testing::{emulator, seeded};

    const SIZE: Size = Size::new(9, 4);

    /// What the eye sees: the default colours are told apart, and blocks are just their upper and lower colours.
    fn appearance(glyph: &str, front: Emulated, back: Emulated, styles: [bool; 3]) -> String {
        let name = |colour, default: &str| {
            if colour == Emulated::Default { default.to_owned() } else { format!("{colour:?}") }
        };
        let (front, back) = (name(front, "ink"), name(back, "paper"));
        match glyph {
            _ if styles.contains(&true) => format!("{} {front} {back} {styles:?}", glyph.trim()),
            "" | " " => format!("{back}/{back}"),
            "█" => format!("{front}/{front}"),
            "▀" => format!("{front}/{back}"),
            "▄" => format!("{back}/{front}"),
            _ => format!("{glyph} {front} {back}"),
        }
    }

    fn any_cell() -> impl Strategy<Value = Cell> {
        let colour = || {
            prop::sample::select(vec![
                Color::Reset,
                Color::Red,
                Color::LightBlue,
                Color::Indexed(77),
                Color::Rgb(1, 2, 3),
            ])
        };
        let glyph = prop::sample::select(vec![" ", " ", "█", "▀", "▄", "⣷", "a"]);
        let modifier = prop_oneof![6 => Just(Modifier::empty()), 1 => Just(Modifier::BOLD), 1 => Just(Modifier::REVERSED | Modifier::UNDERLINED)];
        (glyph, colour(), colour(), modifier).prop_map(|(glyph, front, back, modifier)| {
            let mut cell = Cell::new(glyph);
            (cell.fg, cell.bg, cell.modifier) = (front, back, modifier);
            cell
        })
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn an_emulator_shows_exactly_what_was_drawn(
            frames in prop::collection::vec(prop::collection::vec((0..36usize, any_cell()), 0..50), 1..5),
            busy_from in 0..30usize,
        ) {
            let emulated = |colour| match colour {
                Color::Rgb(r, g, b) => Emulated::Rgb(r, g, b),
                Color::Indexed(index) => Emulated::Idx(index),
                Color::Red => Emulated::Idx(1),
                Color::LightBlue => Emulated::Idx(12),
                _ => Emulated::Default,
            };
            let Ok(mut terminal) = Terminal::new(FrugalBackend { busy_from, ..FrugalBackend::new(SIZE) });
            let mut emulator = emulator(SIZE.width, SIZE.height);
            let mut cells = vec![Cell::EMPTY; 36];
            for changes in frames {
                changes.into_iter().for_each(|(index, cell)| cells[index] = cell);
                for is_repeat in [false, true] {
                    let Ok(_) = terminal.draw(|frame| frame.buffer_mut().content.clone_from(&cells));
                    let bytes = terminal.backend_mut().take_frame();
                    prop_assert!(!is_repeat || bytes.is_empty());
                    emulator.process(&bytes);
                }
                for (index, drawn) in (0..).zip(&cells) {
                    let seen = emulator.screen().cell(index / SIZE.width, index % SIZE.width).unwrap();
                    let styles = MODIFIERS.map(|(modifier, _)| drawn.modifier.contains(modifier));
                    prop_assert_eq!(
                        appearance(seen.contents(), seen.fgcolor(), seen.bgcolor(), [seen.bold(), seen.underline(), seen.inverse()]),
                        appearance(drawn.symbol(), emulated(drawn.fg), emulated(drawn.bg), styles)
                    );
                }
            }
        }
    }
}

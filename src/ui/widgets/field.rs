//! A line of text being typed.

use crossterm::event::KeyCode;
use ratatui::text::{Line, Span};
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthStr;

use super::look::Look;
use super::text::clipped_at_start;
use crate::config::keymap::Key;

const LONGEST: usize = 1024;
/// The columns of text that stay in view after the cursor.
const LOOKAHEAD: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Field(Input);

impl Field {
    pub fn with(text: String) -> Self {
        Self(Input::new(text))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    pub fn paste(&mut self, text: &str) {
        for character in crate::text::printable(text).chars().take(LONGEST) {
            self.request(InputRequest::InsertChar(character));
        }
    }

    /// Applies a key, and says whether the text changed.
    pub fn edit(&mut self, key: Key) -> bool {
        let request = match (key.code, key.control) {
            (KeyCode::Char(character), false) if !character.is_control() => InputRequest::InsertChar(character),
            (KeyCode::Backspace, _) => InputRequest::DeletePrevChar,
            (KeyCode::Delete, _) => InputRequest::DeleteNextChar,
            (KeyCode::Left, false) => InputRequest::GoToPrevChar,
            (KeyCode::Right, false) => InputRequest::GoToNextChar,
            (KeyCode::Left, true) => InputRequest::GoToPrevWord,
            (KeyCode::Right, true) => InputRequest::GoToNextWord,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => InputRequest::GoToStart,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => InputRequest::GoToEnd,
            (KeyCode::Char('u'), true) => InputRequest::DeleteLine,
            (KeyCode::Char('w'), true) => InputRequest::DeletePrevWord,
            (KeyCode::Char('k'), true) => InputRequest::DeleteTillEnd,
            _ => return false,
        };
        self.request(request)
    }

    fn request(&mut self, request: InputRequest) -> bool {
        let is_full = matches!(request, InputRequest::InsertChar(_)) && self.text().len() >= LONGEST;
        !is_full && self.0.handle(request).is_some_and(|changed| changed.value)
    }

    /// The label and the text, scrolled so that the cursor shows.
    pub fn line(&self, label: &str, width: u16, look: &Look) -> Line<'static> {
        let before: String = self.text().chars().take(self.0.cursor()).collect();
        let mut after = self.text()[before.len()..].chars();
        let room = usize::from(width).saturating_sub(label.width() + 1 + after.as_str().width().min(LOOKAHEAD));
        let before = clipped_at_start(&before, room);
        let cursor = Span::styled(after.next().unwrap_or(' ').to_string(), look.selected());
        let label = Span::styled(label.to_owned(), look.accent());
        Line::from(vec![label, before.into(), cursor, after.as_str().to_owned().into()])
    }
}

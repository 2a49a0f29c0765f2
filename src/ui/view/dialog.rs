//! The boxes that ask a question.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;
use ratatui::text::{Line, Span};

use super::parts;
use crate::rule::RuleSpec;
use crate::ui::app::App;
use crate::ui::dialog::{Dialog, rule_choices};

const RULE_ROWS: usize = 14;

impl App {
    pub(super) fn draw_dialog(&self, dialog: &Dialog, within: Area, buffer: &mut Buffer) {
        let width = within.width.min(if matches!(dialog, Dialog::GoTo(_)) { 48 } else { 76 });
        let inner_width = width.saturating_sub(4);
        let input = |field| parts::typed("› ", field, inner_width, &self.look);
        let note = |text: &'static str| Line::styled(text, self.look.muted());
        let (title, lines, keys): (_, _, &[_]) = match dialog {
            Dialog::GoTo(typed) => (
                "Go to generation",
                vec![input(typed), note("Earlier or later: 500, 1e12, 2^20")],
                &[("enter", "go"), ("esc", "cancel")],
            ),
            Dialog::Save(typed) => {
                let lines = [input(typed), note("The ending picks the format: .rle .cells .lif .mc .toml .png .gif")];
                let caution =
                    self.save_caution().map(|words| parts::wrapped(&words, inner_width, 2, self.look.accent()));
                let lines = lines.into_iter().chain(caution.into_iter().flatten()).collect();
                ("Save as", lines, &[("enter", "save"), ("ctrl-u", "clear"), ("esc", "cancel")])
            }
            Dialog::Rule { typed, selected } => {
                let rows = RULE_ROWS.min(usize::from(within.height).saturating_sub(4)).max(1);
                let lines = [input(typed), note("Pick one, or type any such as B36/S23 or B2/S/C3")];
                let lines = lines
                    .into_iter()
                    .chain(self.rule_lines(&typed.text(), *selected, rows, inner_width.into()))
                    .collect();
                ("Change the rule", lines, &[("up/down", "pick"), ("enter", "apply"), ("esc", "cancel")])
            }
            Dialog::Confirm { question, .. } => (
                "Are you sure?",
                parts::wrapped(question, inner_width, 4, self.look.panel()),
                &[("y", "yes"), ("n", "no")],
            ),
        };
        let mut footer = parts::fixed_hints(keys, inner_width, &self.look);
        footer.spans.insert(0, " ".into());
        footer.push_span(" ");
        // In the upper part, clear of any message about what was typed.
        let mut area = parts::centred(within, width, lines.len() as u16 + 2);
        area.y = within.y + (area.y - within.y) / 2;
        parts::lines(lines, parts::panel(area, title, footer, &self.look, buffer), buffer);
    }

    fn rule_lines(&self, typed: &str, selected: usize, rows: usize, width: usize) -> Vec<Line<'static>> {
        let choices = rule_choices(typed);
        if choices.is_empty() {
            let spec = typed.parse::<RuleSpec>();
            return spec
                .iter()
                .map(|spec| Line::styled(format!("{:<width$}", spec.rule.to_string()), self.look.selected()))
                .collect();
        }
        let first = selected.saturating_sub(rows / 2).min(choices.len().saturating_sub(rows));
        let line = |(index, named): (usize, &&crate::rule::NamedRule)| {
            let start = format!("{:<19}{:<17}", named.name, named.rule.to_string());
            if index == selected {
                Line::styled(format!("{:<width$}", start + named.character), self.look.selected())
            } else {
                Line::from(vec![start.into(), Span::styled(named.character, self.look.muted())])
            }
        };
        choices.iter().enumerate().skip(first).take(rows).map(line).collect()
    }
}

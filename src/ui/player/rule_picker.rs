//! Asks for a rule.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;
use ratatui::text::{Line, Span};

use crate::rule::{NAMED_RULES, NamedRule, Rule, RuleSpec};
use crate::show::Scene;
use crate::text::name_key;
use crate::ui::context::Context;
use crate::ui::event::Event;
use crate::ui::intent::Intent;
use crate::ui::popups::{Popup, Reply, Search};
use crate::ui::widgets::boxes::Dialog;
use crate::ui::widgets::list::Selection;
use crate::ui::widgets::text;

const NOTE: &str = "Choose one, or type any such as B36/S23 or B2/S/C3";

pub struct RulePicker(Search);

impl RulePicker {
    pub fn new(current: Rule) -> Self {
        let index = NAMED_RULES.iter().position(|named| named.rule == current).unwrap_or(0);
        Self(Search { selection: Selection::at(index, 6), ..Search::default() })
    }
}

/// The named rules that fit what has been typed. A whole rule fits only itself.
fn choices(typed: &str) -> Vec<&'static NamedRule> {
    let key = name_key(typed);
    let mut choices: Vec<_> = NAMED_RULES.iter().filter(|named| name_key(named.name).contains(&key)).collect();
    choices.sort_by_key(|named| name_key(named.name) != key);
    if choices.is_empty()
        && let Ok(rule) = typed.parse::<Rule>()
    {
        choices.extend(NAMED_RULES.iter().filter(|named| named.rule == rule));
    }
    choices
}

impl Popup for RulePicker {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Reply {
        let typed = self.0.text().to_owned();
        let choices = choices(&typed);
        self.0.handle(event, choices.len(), |index| {
            match choices.get(index).map_or_else(|| typed.parse(), |named| Ok(RuleSpec::from(named.rule))) {
                Ok(spec) => Reply::Try(Intent::Override(spec.into())),
                Err(error) => {
                    context.complain(context.describe(&error));
                    Reply::Stay
                }
            }
        })
    }

    fn draw(&mut self, _: &Scene, within: Area, context: &Context, buffer: &mut Buffer) {
        let look = &context.look;
        let row = |named: &NamedRule| {
            let start = format!("{:<19}{:<17}", named.name, text::clipped(&named.rule.to_string(), 16));
            Line::from(vec![start.into(), Span::styled(named.character, look.muted())])
        };
        let mut rows: Vec<_> = choices(self.0.text()).into_iter().map(row).collect();
        if rows.is_empty() {
            rows.extend(self.0.text().parse::<RuleSpec>().map(|spec| Line::from(spec.rule.to_string())));
        }
        let lines = self.0.dialog_lines(NOTE, rows, within, look);
        let keys = [("up/down", "choose"), ("enter", "apply"), ("esc", "cancel")];
        Dialog { title: "Change the rule", lines, keys: &keys }.draw(within, look, buffer);
    }
}

//! The info panel.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect as Area;
use ratatui::text::{Line, Span};

use super::areas::INFO_WIDTH;
use super::rule_card::food_ring;
use crate::analysis::{self, Behaviour};
use crate::config::action::Action;
use crate::rule::Rule;
use crate::show::Scene;
use crate::text::grouped;
use crate::ui::context::Context;
use crate::ui::widgets::boxes::{self, PANEL_COLUMNS, PANEL_ROWS};
use crate::ui::widgets::{Look, text};

const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const LEGEND_ROWS: usize = 8;

pub fn draw(scene: &Scene, within: Area, context: &Context, buffer: &mut Buffer) {
    let look = &context.look;
    let pattern = &scene.snapshot.pattern;
    let width = INFO_WIDTH.min(within.width);
    let text_width = width.saturating_sub(PANEL_COLUMNS);

    let mut lines = identity(scene, text_width, context);
    let mut below = text::wrapped(&text::credit(&pattern.about).unwrap_or_default(), text_width, 2, look.muted());
    below.extend(flag_lines(&scene.soup_flags, text_width, look));
    below.push(Line::default());
    below.extend(graphs(scene, text_width.into(), look));
    below.extend(legend(pattern.rule, look));
    if let Some(bounds) = pattern.bounds() {
        let size = format!("{} by {} cells", grouped(bounds.width()), grouped(bounds.height()));
        below.extend(text::wrapped(&size, text_width, 2, look.muted()));
    }
    // In a show the caption speaks for the pattern, and its description might tell how it ends.
    if scene.progress.is_none() {
        let spare = usize::from(within.height.saturating_sub(PANEL_ROWS)).saturating_sub(lines.len() + below.len());
        lines.extend(text::wrapped(pattern.description(), text_width, spare, look.panel()));
    }
    lines.extend(below);

    let height = within.height.min(lines.len() as u16 + PANEL_ROWS);
    let area = Area { x: within.right() - width, width, height, ..within };
    let title = format!("Info ({})", context.key_for(Action::Info));
    text::lines(lines, boxes::panel(area, &title, Line::default(), look, buffer), buffer);
}

/// What the pattern does, and its code; but in a show, not before the audience has seen it.
fn identity(scene: &Scene, width: u16, context: &Context) -> Vec<Line<'static>> {
    let look = &context.look;
    let snapshot = &scene.snapshot;
    let about = &snapshot.pattern.about;
    let growth = scene.identity.as_ref().and_then(|identity| identity.growth);
    let known_from = snapshot.behaviour.and_then(Behaviour::since).or(about.lifespan).or(about.period.and(Some(0)));
    let known_from = known_from.or(growth.map(|growth| 2 * growth.period));
    if scene.progress.is_some() && known_from.is_none_or(|generation| generation > snapshot.generation) {
        return text::wrapped("still unfolding…", width, 1, look.accent());
    }
    let behaviour = match (growth, snapshot.behaviour, analysis::claim(about)) {
        (Some(growth), ..) => growth.to_string(),
        (_, None | Some(Behaviour::Unknown), Some(claim)) => claim,
        (_, Some(found), _) => found.to_string(),
        (_, None, None) => "looking for a repeat…".to_owned(),
    };
    let mut lines = text::wrapped(&behaviour, width, 2, look.accent());
    if let Some(identity) = &scene.identity {
        let heat = identity.heat_in_words().map(|heat| format!("heat {heat}"));
        let facts: Vec<_> = [identity.apgcode.clone(), heat].into_iter().flatten().collect();
        lines.extend(text::wrapped(&facts.join(", "), width, 3, look.muted()));
        if let Some(obstacle) = &identity.obstacle {
            let words = format!("not studied: {}", context.describe(obstacle));
            lines.extend(text::wrapped(&words, width, 3, look.muted()));
        }
    }
    lines
}

/// A command line, broken only between flags where it can be.
fn flag_lines(flags: &[String], width: u16, look: &Look) -> Vec<Line<'static>> {
    let mut lines: Vec<String> = Vec::new();
    for flag in flags {
        match lines.last_mut() {
            Some(line) if line.len() + flag.len() < width.into() => *line = format!("{line} {flag}"),
            _ => lines.push(flag.clone()),
        }
    }
    lines.iter().flat_map(|line| text::wrapped(line, width, usize::MAX, look.accent())).collect()
}

/// A count and a graph for each species, all to one scale.
fn graphs(scene: &Scene, width: usize, look: &Look) -> Vec<Line<'static>> {
    let rule = scene.snapshot.pattern.rule;
    let species = rule.food_chain().len().max(1);
    let counts = scene.samples.last().map_or([0; 3], |sample| sample.counts);
    let counts = counts.map(|count| if count < 10_000_000 { grouped(count) } else { format!("{:.1e}", count as f64) });
    let digits = counts.iter().map(String::len).fold(5, usize::max);
    let recent = &scene.samples[scene.samples.len().saturating_sub(width.saturating_sub(digits + 5))..];
    let values = || recent.iter().flat_map(|sample| &sample.counts[..species]).map(|&count| count as f64);
    let least = values().fold(f64::MAX, f64::min);
    let range = values().fold(0.0, f64::max) - least;
    let level = |count: u128| if range > 0.0 { (7.0 * (count as f64 - least) / range).round() as usize } else { 0 };

    let graph = |index: usize| {
        let state = index as u8 + 1;
        let colour = look.living(rule, state);
        let letter = if species > 1 { char::from(rule.state(state).letter) } else { ' ' };
        let levels: String = recent.iter().map(|sample| LEVELS[level(sample.counts[index])]).collect();
        let count = format!("{:>digits$} ", counts[index]);
        Line::from(vec![Span::styled(format!("● {letter} "), colour), count.into(), Span::styled(levels, colour)])
    };
    (0..species).map(graph).collect()
}

/// What the colours mean: the food chain, or else each state's name.
fn legend(rule: Rule, look: &Look) -> Vec<Line<'static>> {
    let letter = |state: u8| Span::styled(char::from(rule.state(state).letter).to_string(), look.living(rule, state));
    if let Some(ring) = food_ring(rule, letter, look) {
        return vec![ring];
    }
    if rule.states() == 2 {
        return Vec::new();
    }
    let entry =
        |state: u8| Line::from(vec![Span::styled("██ ", look.living(rule, state)), rule.state(state).name.into()]);
    let mut lines: Vec<_> = rule.pens().take(LEGEND_ROWS).map(entry).collect();
    if let more @ 1.. = rule.pens().count() - lines.len() {
        lines.push(Line::styled(format!("and {more} more"), look.muted()));
    }
    lines
}

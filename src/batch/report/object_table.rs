//! The table of objects that a census and a search print.

use std::io::Write;

use unicode_width::UnicodeWidthStr;

use crate::analysis::{Kind, Names};
use crate::error::Result;
use crate::text::grouped;

/// A longer name pushes its own row out of line, rather than widening them all.
const WIDEST_COLUMN: usize = 32;

#[derive(Clone)]
pub struct Row<'a> {
    pub count: u64,
    pub is_rare: bool,
    pub name: &'a str,
    pub behaviour: String,
    pub apgcode: &'a str,
}

impl<'a> Row<'a> {
    pub fn of(kind: &'a Kind, names: &'a Names, count: u64) -> Self {
        let name = names.of(kind).unwrap_or("");
        Self { count, is_rare: false, name, behaviour: kind.summary(), apgcode: &kind.apgcode }
    }
}

pub fn write<'a>(rows: impl Iterator<Item = Row<'a>> + Clone, out: &mut dyn Write) -> Result<()> {
    let mut widths = ["COUNT".len(), "NAME".len(), "KIND".len()];
    for row in rows.clone() {
        for (width, text) in widths.iter_mut().zip([&grouped(row.count), row.name, &row.behaviour]) {
            *width = text.width().clamp(*width, WIDEST_COLUMN);
        }
    }
    let [count_width, name_width, behaviour_width] = widths;
    let mut line = |count: &str, mark: char, name: &str, behaviour: &str, apgcode: &str| {
        let padding = " ".repeat(name_width.saturating_sub(name.width()));
        let line = format!("{count:>count_width$} {mark} {name}{padding}  {behaviour:behaviour_width$}  {apgcode}");
        writeln!(out, "{}", line.trim_end())
    };
    line("COUNT", ' ', "NAME", "KIND", "APGCODE")?;
    for row in rows {
        line(&grouped(row.count), if row.is_rare { '*' } else { ' ' }, row.name, &row.behaviour, row.apgcode)?;
    }
    Ok(())
}

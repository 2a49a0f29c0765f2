//! Boards printed as RGBLife prints them.

use std::io::Write;

use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::render::medium::{self, Medium};

/// Rows of letters, with a rule of `=` under each board and over the first.
pub fn print_board(pattern: &Pattern, area: Rect, is_first: bool, out: &mut dyn Write) -> Result<()> {
    let rule = "=".repeat(Medium::Text.size(area, 1)?.0 as usize) + "\n";
    out.write_all(if is_first { rule.as_bytes() } else { &[] })?;
    let letters = pattern.rule.letters();
    medium::write_text(pattern, area, |state| letters[usize::from(state)], out)?;
    Ok(out.write_all(rule.as_bytes())?)
}

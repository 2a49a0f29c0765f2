//! Writes plaintext `.cells`. The format has no rule or position, so they go in comments that rglife reads back.

use std::io::Write;

use super::common::{comments, picture};
use super::rows;
use crate::error::Result;
use crate::geometry::{Point, World};
use crate::pattern::Pattern;
use crate::rule::Rule;

pub fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    comments::write(&pattern.about, ["!Name: ", "!Author: ", "! "], out)?;
    // A note that reads as a rule or a position is overruled by the true one after it.
    let notes = pattern.about.comment_lines();
    let notes = notes.iter().map(|note| note.trim().as_bytes());
    let notes_rule = notes.clone().any(|note| comments::rule_field(note).is_some());
    let notes_position = notes.clone().any(|note| rows::position_field(note).is_some());
    if notes_rule || (pattern.rule, pattern.world) != (Rule::LIFE, World::Plane) {
        writeln!(out, "!Rule: {}", pattern.rule.for_golly(pattern.world))?;
    }
    let corner = pattern.bounds().map_or(Point::default(), |bounds| bounds.min);
    if notes_position || corner != Point::default() || pattern.world != World::Plane {
        writeln!(out, "!Position: {} {}", corner.x, corner.y)?;
    }
    match pattern.bounds() {
        Some(bounds) => picture::write(pattern, bounds, out),
        None => Ok(writeln!(out, ".")?),
    }
}

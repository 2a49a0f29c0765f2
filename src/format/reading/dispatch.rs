//! From a file's bytes to the reader that they are for.

use std::borrow::Cow;
use std::sync::Arc;

use super::find::{self, Found};
use super::{carried, wrapping};
use crate::error::{Error, Result};
use crate::format::common::lines::Lines;
use crate::format::common::options::ReadOptions;
use crate::format::common::unpack;
use crate::format::{json, lexicon, life, macrocell, mcell, png, rle, rows, toml};
use crate::pattern::Pattern;
use crate::rule::Places;
use crate::rule::Rule;
use crate::text;

/// Files that people bring, which cannot be read here: how each starts, and what to do about it.
const FOREIGN: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a zip archive, which opens only as a collection, from a file of its own"),
    (b"\xff\xd8\xff", "a JPEG picture; save it as PNG"),
    (b"GIF8", "a GIF picture; save it as PNG"),
    (b"BM", "a BMP picture; save it as PNG"),
];

/// The most that the search for a pattern takes for each byte of a text, and for each line.
const SEARCH_MEMORY: usize = 4;
const LINE_MEMORY: usize = 128;

/// Reads every pattern in a file, whose format is told by its content. There is always at least one.
pub(crate) fn read(bytes: &[u8], options: ReadOptions) -> Result<Vec<Pattern>> {
    let content = unpack::decompress(bytes, options.memory)?;
    let held = bytes.len() + if matches!(content, Cow::Owned(_)) { content.len() } else { 0 };
    let memory = options.memory.saturating_sub(held.saturating_sub(unpack::FREE_INPUT));
    let mut patterns = read_unpacked(&content, ReadOptions { memory, ..options })
        .map_err(|error| error.with_memory_limit(memory, options.memory))?;
    for pattern in patterns.iter_mut().filter(|pattern| pattern.name().is_empty()) {
        Arc::make_mut(&mut pattern.about).name = text::printable(options.name);
    }
    Ok(patterns)
}

fn read_unpacked(bytes: &[u8], options: ReadOptions) -> Result<Vec<Pattern>> {
    if bytes.starts_with(png::SIGNATURE) {
        return Ok(vec![png::read(bytes, options)?]);
    }
    let content = text::without_byte_order_mark(bytes);
    let as_written = read_text(&content, ReadOptions { any_world: false, ..options });
    as_written.or_else(|error| if options.any_world { read_text(&content, options) } else { Err(error) })
}

fn read_text(bytes: &[u8], options: ReadOptions) -> Result<Vec<Pattern>> {
    // "BM" could also be the start of RLE, which has no zero bytes.
    let is_foreign = |start: &[u8]| bytes.starts_with(start) && (start != b"BM" || bytes.contains(&0));
    if let Some((_, advice)) = FOREIGN.iter().find(|(start, _)| is_foreign(start)) {
        return Err(Error::invalid(format!("this is {advice}")));
    }
    // TOML has keys for what other formats keep in an annex.
    if let Some(found @ Found::Toml(_)) = find::by_its_start(Lines::new(bytes)) {
        return read_found(found, options);
    }
    let parts = carried::split(bytes);
    if !parts.rules.is_empty() && parts.pattern.trim_ascii().is_empty() {
        return Err(Error::invalid("this is a rule file, with no pattern; try it with --soup --rule and its path"));
    }
    let options = ReadOptions { places: Places { carried: &parts.rules, ..options.places }, ..options };
    let mut patterns = read_without_annex(&parts.pattern, options)?;
    for pattern in patterns.iter_mut().filter(|pattern| pattern.rule.alternates()) {
        pattern.is_odd |= parts.is_odd();
    }
    Ok(patterns)
}

fn read_without_annex(bytes: &[u8], options: ReadOptions) -> Result<Vec<Pattern>> {
    let text = Lines::new(bytes);
    if mcell::is_mcell(&text) {
        return Ok(vec![mcell::read(text, options)?]);
    }
    match find::by_its_start(text) {
        Some(found) => read_found(found, options),
        None => search_and_read(bytes, options),
    }
}

fn search_and_read(bytes: &[u8], options: ReadOptions) -> Result<Vec<Pattern>> {
    let padding = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    let bytes = &bytes[..bytes.len() - padding];
    if bytes.contains(&0) {
        return Err(Error::invalid("it is neither text nor a PNG picture, so there is no pattern in it"));
    }
    if bytes.len() * SEARCH_MEMORY + Lines::new(bytes).count() * LINE_MEMORY > options.memory {
        return Err(Error::out_of_memory(options.memory));
    }
    let text = wrapping::unwrapped(bytes);
    if lexicon::has_entries(&Lines::new(&text)) {
        let patterns = lexicon::read(Lines::new(&text), options)?;
        if !patterns.is_empty() {
            return Ok(patterns);
        }
    }
    let (found, others) = find::anywhere(&text)?;
    let is_headless = matches!(found, Found::Rows(_));
    let mut patterns = read_found(found, options)?;
    let rule = patterns[0].rule;
    let notices = &mut Arc::make_mut(&mut patterns[0].about).notices;
    if others > 0 {
        notices.push(rle::OTHERS_NOTICE.to_owned());
    }
    if is_headless
        && rule == Rule::LIFE
        && let Some(other) = find::other_rule_in_prose(&text, rule)
    {
        notices.push(format!("it is read as Life, though the text speaks of {other}; --rule {other} would use that"));
    }
    Ok(patterns)
}

fn read_found(found: Found, options: ReadOptions) -> Result<Vec<Pattern>> {
    let pattern = match found {
        Found::Toml(text) => return toml::read(text, options),
        Found::Rle(text) => rle::read(text, options),
        Found::Macrocell(text) => macrocell::read(text, options),
        Found::Life(text) => life::read(text, options),
        Found::Json(text) => json::read(text, options),
        Found::Rows(block) => rows::read(block, options),
    };
    Ok(vec![pattern?])
}

/// Whether a text opens as a pattern does, rather than with prose or code that may have one in it.
pub(crate) fn opens_as_pattern(bytes: &[u8]) -> bool {
    bytes.starts_with(png::SIGNATURE) || find::opens_as_pattern(Lines::new(&text::without_byte_order_mark(bytes)))
}

impl Pattern {
    /// Reads a file's bytes in any supported format, gzipped or not. Of a collection it takes the first pattern.
    ///
    /// ```
    /// let glider = rglife::Pattern::from_bytes(b"bo$2bo$3o!")?;
    /// assert_eq!(glider.population(), 5);
    /// # Ok::<(), rglife::Error>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(read(bytes, ReadOptions::default())?.swap_remove(0))
    }
}

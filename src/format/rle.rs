//! Run-length encoded patterns, with Golly's extensions: many states, `#CXRLE` and world suffixes.

use std::io::{self, Write};

use super::ReadOptions;
use super::comments::{self, Comments};
use super::lines::{self, Line, Lines};
use crate::cells::{TileBuilder, Tiles};
use crate::error::{Error, Result};
use crate::geometry::{PLANE_REACH, Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Rule, RuleSpec};
use crate::text;

const LINE_WIDTH: usize = 70;
/// States 1 to 24 are A to X; each further 24 put a letter from p on in front.
const LETTERS: usize = 24;

pub fn is_header(line: &[u8]) -> bool {
    ["x", "y", "rule"].iter().any(|key| lines::after(line, key).is_some_and(|rest| rest.starts_with(b"=")))
}

/// Whether a file with no header could start with this line.
pub fn could_be_data(line: &[u8]) -> bool {
    let mut before_end = line.iter().take_while(|&&byte| byte != b'!');
    before_end.all(|byte| byte.is_ascii_digit() || b" \t$.boxyzABCDEFGHIJKLMNOPQRSTUVWXYZ".contains(byte))
}

#[derive(Default)]
struct Heading {
    comments: Comments,
    position: Option<Point>,
    size: [i128; 2],
}

impl Heading {
    fn take_header(&mut self, line: Line) {
        let mut rest = line.text;
        while let Some(equals) = memchr::memchr(b'=', rest) {
            let (key, value) = (rest[..equals].trim_ascii().to_ascii_lowercase(), rest[equals + 1..].trim_ascii());
            let ends = |byte: &u8| *byte == b',' || byte.is_ascii_whitespace();
            let (word, after) = value.split_at(value.iter().position(ends).unwrap_or(value.len()));
            rest = after.trim_ascii_start().strip_prefix(b",").unwrap_or(after);
            match &key[..] {
                b"x" | b"y" => self.size[usize::from(key == b"y")] = lines::numbers(word).map_or(0, |[side]| side),
                // A rule may hold commas, so it takes the rest of the line.
                _ if key.ends_with(b"rule") && !value.is_empty() => return self.comments.set_rule(line.number, value),
                _ => {}
            }
        }
    }

    fn take_extension(&mut self, fields: &[u8]) -> Result<()> {
        let Some(value) = (0..fields.len()).find_map(|at| lines::after(lines::after(&fields[at..], "Pos")?, "="))
        else {
            return Ok(());
        };
        let end = value.iter().position(u8::is_ascii_alphabetic).unwrap_or(value.len());
        let [x, y] =
            lines::numbers(&value[..end]).ok_or_else(|| Error::invalid("Pos needs two numbers, as in Pos=-3,7"))?;
        self.position = Some(Point::on_plane(x, y)?);
        Ok(())
    }

    fn top_left(&self, world: Option<Rect>) -> Point {
        let Some(area) = world else { return self.position.unwrap_or_default() };
        let [width, height] = self.size;
        let fits = (1..=area.width().into()).contains(&width) && (1..=area.height().into()).contains(&height);
        self.position.unwrap_or(if fits { Rect::centred(width as u64, height as u64).min } else { area.min })
    }
}

pub fn read(bytes: &[u8], options: ReadOptions) -> Result<Pattern> {
    let mut heading = Heading::default();
    let mut lines = Lines::new(bytes);
    let mut seen_header = false;
    while let Some(line) = lines.clone().next() {
        if let Some(fields) = lines::after(line.text, "#CXRLE") {
            heading.take_extension(fields).map_err(|error| error.at_line(line.number))?;
        } else if line.text.starts_with(b"#") {
            heading.comments.take_tagged(line);
        } else if is_header(line.text) {
            heading.take_header(line);
            seen_header = true;
        } else if line.text.starts_with(b"!") && !seen_header {
            heading.comments.take_prose(&line.text[1..]);
        } else if !line.text.is_empty() {
            break;
        }
        lines.next();
    }
    let spec = options.resolve(heading.comments.rule.as_ref())?;
    let world = spec.world.unwrap_or_default();
    let tiles = decode(lines, spec, heading.top_left(world.area()), options.memory)?;
    Pattern::new(heading.comments.into_about(spec), spec.rule, world, tiles.into())
}

/// The lines of cells, cut off at the `!`.
fn data<'a>(lines: Lines<'a>) -> impl Iterator<Item = Line<'a>> {
    let mut ended = false;
    lines.filter(|line| !line.text.starts_with(b"#")).map_while(move |line| {
        let end = memchr::memchr(b'!', line.text);
        (!std::mem::replace(&mut ended, end.is_some()))
            .then(|| Line { text: &line.text[..end.unwrap_or(line.text.len())], ..line })
    })
}

#[derive(Clone, Copy)]
enum Symbol {
    Digit(u8),
    State(u8),
    /// A letter from p on, which adds to the state that follows it.
    Prefix(u8),
    EndOfRow,
    Space,
    Invalid,
}

/// What each byte means. That depends on the rule, and on the letter case that the file is in.
fn alphabet(lines: Lines, spec: RuleSpec) -> [Symbol; 256] {
    let uses = |a: u8, b: u8| data(lines.clone()).any(|line| memchr::memchr2(a, b, line.text).is_some());
    let two_state = spec.rule.states() == 2 && !spec.history;
    let capitals = two_state && !uses(b'A', b'.');
    let small_states = spec.rule.states() <= LETTERS && !two_state && uses(b'a', b'c');
    std::array::from_fn(|byte| {
        let byte = match byte as u8 {
            byte @ (b'B' | b'O' | b'X'..=b'Z') if capitals => byte.to_ascii_lowercase(),
            byte if small_states => byte.to_ascii_uppercase(),
            byte => byte,
        };
        match byte {
            b'0'..=b'9' => Symbol::Digit(byte - b'0'),
            b'b' | b'.' => Symbol::State(0),
            b'o' => Symbol::State(1),
            b'x'..=b'z' if two_state => Symbol::State(1),
            b'A'..=b'X' => Symbol::State(byte - b'A' + 1),
            b'p'..=b'y' if !two_state => Symbol::Prefix(byte - b'p' + 1),
            b'$' => Symbol::EndOfRow,
            // The last two are a no-break space.
            b' ' | b'\t' | 0xc2 | 0xa0 => Symbol::Space,
            _ => Symbol::Invalid,
        }
    })
}

struct Decoder {
    alphabet: [Symbol; 256],
    spec: RuleSpec,
    builder: TileBuilder,
    left: i64,
    cursor: Point,
    /// The count and prefix read so far. They may be parted from their letter by a line break.
    count: u64,
    prefix: usize,
}

impl Decoder {
    fn take(&mut self, line: &[u8]) -> Result<()> {
        let advance = |from: i64, by: u64| {
            from.checked_add_unsigned(by).filter(|&to| to <= PLANE_REACH).ok_or_else(Error::edge_of_plane)
        };
        for (column, &byte) in line.iter().enumerate() {
            match self.alphabet[usize::from(byte)] {
                Symbol::Digit(digit) if self.prefix == 0 => {
                    let count = self.count.checked_mul(10).and_then(|tens| tens.checked_add(digit.into()));
                    self.count = count.ok_or_else(|| Error::limit("a run is longer than the plane is wide"))?;
                }
                Symbol::State(letter) if self.prefix == 0 || letter > 0 => {
                    let state = std::mem::take(&mut self.prefix) * LETTERS + usize::from(letter);
                    let state = self.spec.rule.check_state(if self.spec.history { state % 2 } else { state })?;
                    let length = std::mem::take(&mut self.count).max(1);
                    let start = self.cursor;
                    self.cursor.x = advance(start.x, length)?;
                    if state != 0 {
                        self.builder.add_run(start, length, state)?;
                    }
                }
                Symbol::Prefix(prefix) if self.prefix == 0 => self.prefix = prefix.into(),
                Symbol::EndOfRow if self.prefix == 0 => {
                    self.cursor =
                        Point::new(self.left, advance(self.cursor.y, std::mem::take(&mut self.count).max(1))?);
                }
                Symbol::Space => {}
                _ => {
                    let found = text::excerpt(&line[column..]);
                    return Err(Error::invalid(format!("\"{found}\" is not RLE: expected a count, a cell, $ or !")));
                }
            }
        }
        Ok(())
    }
}

fn decode(lines: Lines, spec: RuleSpec, top_left: Point, memory: usize) -> Result<Tiles> {
    let (alphabet, builder) = (alphabet(lines.clone(), spec), TileBuilder::new(spec.rule.planes(), memory));
    let mut decoder = Decoder { alphabet, spec, builder, left: top_left.x, cursor: top_left, count: 0, prefix: 0 };
    let mut last_line = 0;
    for line in data(lines) {
        last_line = line.number;
        decoder.take(line.text).map_err(|error| error.at_line(line.number))?;
    }
    if decoder.prefix != 0 {
        return Err(Error::invalid("it ends in the middle of a cell; it may be cut short").at_line(last_line));
    }
    Ok(decoder.builder.finish())
}

pub fn write(pattern: &Pattern, out: &mut dyn Write, memory: usize) -> Result<()> {
    let tiles = pattern.cells.tiles(memory)?;
    let (corner, width, height) = pattern.bounds().map_or((Point::default(), 0, 0), |b| (b.min, b.width(), b.height()));
    // Golly only sees this line if it is the first.
    writeln!(out, "#CXRLE Pos={},{}", corner.x, corner.y)?;
    comments::write(&pattern.about, ["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", pattern.rule.for_golly(pattern.world))?;
    Ok(write_cells(&tiles, corner, pattern.rule, out)?)
}

/// Writes the runs alone, from `corner` on.
pub fn write_cells(tiles: &Tiles, corner: Point, rule: Rule, out: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::with_capacity(2 * LINE_WIDTH);
    let mut put = |count: u64, symbol: &[u8]| -> io::Result<()> {
        let start = line.len();
        if count > 1 {
            write!(line, "{count}")?;
        }
        if count > 0 {
            line.extend(symbol);
        }
        if line.len() > LINE_WIDTH {
            out.write_all(&line[..start])?;
            out.write_all(b"\n")?;
            line.drain(..start);
        }
        Ok(())
    };
    let two_state = rule.states() == 2;
    let mut cursor = corner;
    tiles.try_for_each_run(|run| {
        if run.start.y > cursor.y {
            put(run.start.y.abs_diff(cursor.y), b"$")?;
            cursor.x = corner.x;
        }
        put(run.start.x.abs_diff(cursor.x), if two_state { b"b" } else { b"." })?;
        cursor = run.start.offset(run.length, 0);
        match ((run.state - 1) / LETTERS as u8, b'A' + (run.state - 1) % LETTERS as u8) {
            _ if two_state => put(run.length, b"o"),
            (0, letter) => put(run.length, &[letter]),
            (prefix, letter) => put(run.length, &[b'p' + prefix - 1, letter]),
        }
    })?;
    put(1, b"!")?;
    line.push(b'\n');
    out.write_all(&line)
}

//! MCell's `.mcl` files: a rule, a board, notes, and runs much like RLE's.

use super::common::comments::Comments;
use super::common::lines::{self, Line, Lines};
use super::common::options::ReadOptions;
use super::rle::runs::LETTERS;
use crate::cells::{Cells, TileBuilder};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text;

pub fn is_mcell(text: &Lines) -> bool {
    text.filled().next().is_some_and(|line| lines::after(line.text, "#MCell").is_some())
}

/// What follows a keyword such as `#RULE`, if the line has it.
fn value_of<'a>(line: Line<'a>, keyword: &str) -> Option<&'a [u8]> {
    let is_whole_word = line.text.get(keyword.len()).is_none_or(u8::is_ascii_whitespace);
    lines::after(line.text, keyword).filter(|_| is_whole_word)
}

#[derive(Default)]
struct Heading {
    comments: Comments,
    /// Its line number and text.
    rule: Option<(usize, String)>,
    game: String,
    board: Option<[i128; 2]>,
    wraps: bool,
}

impl Heading {
    fn take(&mut self, line: Line) -> Result<()> {
        if let Some(rule) = value_of(line, "#GOLLY").or(value_of(line, "#RULE")) {
            let rule = lines::words(rule).next().map(|rule| (line.number, text::decode(rule)));
            self.rule = self.rule.take().or(rule);
        } else if let Some(game) = value_of(line, "#GAME") {
            self.game = text::excerpt(game);
        } else if let Some(size) = value_of(line, "#BOARD") {
            let sides = lines::numbers(text::decode(size).replace(['x', 'X'], " ").as_bytes());
            let sides = sides.filter(|sides| sides.iter().all(|&side| side >= 0));
            self.board = Some(sides.ok_or_else(|| Error::invalid("#BOARD needs a size such as 200x100"))?);
        } else if let Some(wraps) = value_of(line, "#WRAP") {
            self.wraps = wraps != b"0";
        } else if value_of(line, "#D").is_some() {
            self.comments.take_tagged(line);
        } else if !line.text.starts_with(b"#") {
            let found = text::excerpt(line.text);
            return Err(Error::invalid(format!("\"{found}\" is not a line of an MCell file, which all start with #")));
        }
        Ok(())
    }

    /// The rule with the board as its suffix.
    fn declared(&self, fallback: Rule) -> (usize, String) {
        let (line, rule) = self.rule.clone().unwrap_or((1, fallback.to_string()));
        let Some([width, height]) = self.board else { return (line, rule) };
        let letter = if self.wraps { 'T' } else { 'P' };
        (line, format!("{}:{letter}{width},{height}", rule.split(':').next().unwrap_or_default()))
    }
}

pub fn read(text: Lines, options: ReadOptions) -> Result<Pattern> {
    let mut heading = Heading::default();
    for line in text.filled() {
        heading.take(line).map_err(|error| error.at_line(line.number))?;
    }
    let spec = options.resolve(Some(&heading.declared(options.rule.unwrap_or(Rule::LIFE))));
    let spec = spec.map_err(|error| match heading.game.as_str() {
        "" => error,
        game => error.during(format_args!("MCell's game \"{game}\"")),
    })?;

    let mut runs = Runs::new(spec.rule, options.memory);
    for line in text.filled() {
        let taken = value_of(line, "#L").unwrap_or_default().iter().try_for_each(|&byte| runs.take(byte));
        taken.map_err(|error| error.at_line(line.number))?;
    }
    if runs.count != 0 || runs.prefix != 0 {
        return Err(Error::invalid("it ends in the middle of a cell; it may be cut short"));
    }
    let mut cells: Cells = runs.builder.finish().into();
    let world = spec.world.unwrap_or_default();
    if let (Some(board), Some(bounds)) = (world.area(), cells.tally().bounds) {
        let (dx, dy) = move_to_middle(board, bounds);
        cells = cells.translated(dx, dy, options.memory)?;
    }
    Pattern::new(heading.comments.into_about(), spec.rule, world, cells)
}

/// How far to move the cells to where MCell puts them, which is not quite where RLE's would be.
fn move_to_middle(board: Rect, cells: Rect) -> (i128, i128) {
    let (dx, dy) = board.min.relative_to(cells.min);
    let indent = |room: u64, size: u64, own_indent: i64| {
        let spare = i128::from(room) - i128::from(size);
        ((spare + 1) / 2 + i128::from(own_indent)).min(spare)
    };
    (dx + indent(board.width(), cells.width(), cells.min.x), dy + indent(board.height(), cells.height(), cells.min.y))
}

struct Runs {
    rule: Rule,
    builder: TileBuilder,
    cursor: Point,
    /// The count, and what a prefix adds to the state, as read so far.
    count: u64,
    prefix: usize,
}

impl Runs {
    fn new(rule: Rule, memory: usize) -> Self {
        Self { rule, builder: TileBuilder::new(rule.planes(), memory), cursor: Point::default(), count: 0, prefix: 0 }
    }

    fn take(&mut self, byte: u8) -> Result<()> {
        let Point { x, y } = self.cursor;
        let length = self.count.max(1);
        match byte {
            b' ' | b'\t' => return Ok(()),
            b'0'..=b'9' if self.prefix == 0 => {
                self.count = self.count.saturating_mul(10).saturating_add((byte - b'0').into());
                return Ok(());
            }
            b'a'..=b'j' if self.prefix == 0 => {
                self.prefix = LETTERS * usize::from(byte - b'a' + 1);
                return Ok(());
            }
            b'$' if self.prefix == 0 => self.cursor = Point::on_plane(0, i128::from(y) + i128::from(length))?,
            b'.' if self.prefix == 0 => self.cursor = Point::on_plane(i128::from(x) + i128::from(length), y.into())?,
            b'A'..=b'X' => {
                // MCell reads a state that the rule lacks as 1, and its own collection relies on that.
                let state = self.rule.check_state(self.prefix + usize::from(byte - b'A' + 1)).unwrap_or(1);
                self.cursor = Point::on_plane(i128::from(x) + i128::from(length), y.into())?;
                self.builder.add_run(Point::new(x, y), length, state)?;
            }
            _ => {
                let found = text::excerpt(&[byte]);
                return Err(Error::invalid(format!(
                    "\"{found}\" is not in MCell's runs: expected a count, a cell or $"
                )));
            }
        }
        self.count = 0;
        self.prefix = 0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::geometry::World;
    use crate::pattern::Pattern;
    use crate::testing::cell_map;

    #[test]
    fn cells_are_placed_on_the_board_as_mcell_places_them() {
        let file = "#MCell 4.20\r\n#GOLLY /2/30\r\n#RULE 1,0\r\n#BOARD 6x5\r\n#WRAP 1\r\n#D Two\r\n#D lines.\r\n#L A.a\r\n#L B$jA\r\n";
        let pattern = Pattern::from_bytes(file.as_bytes()).unwrap();
        assert_eq!((pattern.rule.states(), pattern.world), (30, World::Torus { width: 6, height: 5 }));
        assert_eq!(pattern.description(), "Two lines.");
        assert_eq!(Vec::from_iter(cell_map(&pattern)), [((-1, 0), 1), ((-1, 1), 1), ((1, 0), 26)]);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (body, expected) in [
            ("#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "line 3: MCell's game \"Cyclic CA\": unsupported rule"),
            ("#BOARD wide\n#L A", "line 2: #BOARD needs a size"),
            ("#L A\n#L 2o", "line 3: \"o\" is not in MCell's runs"),
            ("#L A\n3A", "line 3: \"3A\" is not a line of an MCell file"),
            ("#BOARD 2x2\n#L 3A", "live cells lie outside the 2x2 box"),
            ("#L A12", "it ends in the middle of a cell"),
        ] {
            let message = Pattern::from_bytes(format!("#MCell\n{body}").as_bytes()).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}

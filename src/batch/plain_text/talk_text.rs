//! A talk as plain text: a handout, with each slide's words and its board as the slide leaves it.

use std::io::Write;

use crate::config::Config;
use crate::engine::Universe;
use crate::error::Result;
use crate::geometry::Viewport;
use crate::pattern::Pattern;
use crate::show::Talk;
use crate::text::grouped;

/// A board that is wider or taller than this is shown with several cells to a character.
const LARGEST_SIDE: usize = 78;

pub fn write(talk: &Talk, config: &Config, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}", talk.title)?;
    for (index, slide) in talk.slides.iter().enumerate() {
        let (generation, board) = last_board(talk, index, config)?;
        writeln!(out, "\n{}. {}", index + 1, slide.staging.title.as_deref().unwrap_or(board.name()))?;
        for line in &slide.staging.caption {
            writeln!(out, "{line}")?;
        }
        writeln!(out, "Gen {}  Pop {}", grouped(generation), grouped(board.population()))?;
        let area = slide.staging.view.unwrap_or(board.picture_area());
        let fits = |viewport: &Viewport| viewport.width.max(viewport.height) <= LARGEST_SIDE;
        let viewport = (0..63).map(|shift| Viewport::covering(area, shift)).find(fits).unwrap_or_default();
        let mut letters = board.rule.letters();
        letters[0] = b'.';
        for row in board.cells.raster(viewport).rows() {
            let mut line: Vec<u8> = row.iter().map(|&state| letters[usize::from(state)]).collect();
            line.push(b'\n');
            out.write_all(&line)?;
        }
    }
    Ok(())
}

fn last_board(talk: &Talk, index: usize, config: &Config) -> Result<(u64, Pattern)> {
    let options = config.engine_options();
    let opening = talk.opening_of(index);
    let last = talk.slides[index].directions.stop.unwrap_or(opening.generation);
    let mut stops: Vec<u64> = opening.edits.iter().map(|edit| edit.generation).chain([last]).collect();
    stops.dedup();
    let mut board = opening.source.load(options.memory)?;
    let mut generation = 0;
    for stop in stops {
        let mut universe = Universe::with_options(&board, options)?;
        universe.advance(stop.saturating_sub(generation))?;
        board = opening.edits.apply(stop, &universe.pattern(), options.memory)?;
        generation = stop;
    }
    Ok((generation, board))
}

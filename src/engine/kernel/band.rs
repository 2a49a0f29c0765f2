//! Steps a band of full-width rows by one generation.

use super::circuit::Circuit;
use super::word::Word;

/// How a band lies in memory: row after row, each holding one line for each plane.
///
/// A line's cells start [`Layout::LEAD`] words into it, after the word whose top bit is their western neighbour.
/// The bit after the last cell, at most in the first word of the next line, is their eastern one.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The words of cells in a line.
    pub words: usize,
    /// The words from one line to the next.
    pub stride: usize,
}

impl Layout {
    /// One cache line, so that the cells are aligned for the widest vector.
    pub const LEAD: usize = 8;

    pub fn new(words: usize) -> Self {
        Self { words, stride: Self::LEAD + words.next_multiple_of(Self::LEAD) }
    }
}

/// Writes the next generation of all but the first and last of `rows` rows to the same places in `next`.
#[inline(always)]
pub fn step<W: Word, C: Circuit<P>, const P: usize>(
    isa: W::Isa,
    circuit: &C,
    layout: Layout,
    rows: usize,
    cells: &[u64],
    next: &mut [u64],
) {
    // A column this tall leaves its neighbouring words in the first-level cache for the next column.
    const COLUMN_ROWS: usize = 64;
    let pitch = P * layout.stride;
    for top in (1..rows - 1).step_by(COLUMN_ROWS) {
        let height = COLUMN_ROWS.min(rows - 1 - top);
        for word in (Layout::LEAD..Layout::LEAD + layout.words).step_by(W::LANES) {
            let mut at = top * pitch + word;
            let (mut above, _) = read::<W, C, P>(isa, cells, at - pitch, layout.stride);
            let (mut level, mut centre) = read::<W, C, P>(isa, cells, at, layout.stride);
            for _ in 0..height {
                let (below, below_centre) = read::<W, C, P>(isa, cells, at + pitch, layout.stride);
                for (plane, word) in circuit.next(isa, [above, level, below], centre).iter().enumerate() {
                    word.store(&mut next[at + plane * layout.stride..]);
                }
                (above, level, centre, at) = (level, below, below_centre, at + pitch);
            }
        }
    }
}

#[inline(always)]
fn read<W: Word, C: Circuit<P>, const P: usize>(
    isa: W::Isa,
    cells: &[u64],
    at: usize,
    stride: usize,
) -> (C::Sums<W>, [W; P]) {
    let [mut west, mut centre, mut east] = [[W::splat(isa, 0); P]; 3];
    for plane in 0..P {
        let words = &cells[at + plane * stride - 1..][..W::LANES + 2];
        centre[plane] = W::load(isa, &words[1..]);
        west[plane] = centre[plane].shift_left(1) | W::load(isa, words).shift_right(63);
        east[plane] = centre[plane].shift_right(1) | W::load(isa, &words[2..]).shift_left(63);
    }
    (C::sums(west, centre, east), centre)
}

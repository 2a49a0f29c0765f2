//! Steps a 64×64 window. Errors creep in from its edges a cell a generation, so its centre tile is right for sixteen.

use super::circuit::Circuit;
use super::word::Word;
use crate::cells::{Plane, TILE_SIDE};

const SIDE: usize = 2 * TILE_SIDE;
const MARGIN: usize = TILE_SIDE / 2;

/// The most generations that one window can be stepped.
pub const WINDOW_GENERATIONS: u32 = MARGIN as u32;

/// The last generations of a run, which are stepped without the rows that can no longer reach the centre.
const LATE_GENERATIONS: usize = 8;

#[repr(align(64))]
pub struct Window<const P: usize>([[u64; SIDE]; P]);

impl<const P: usize> Window<P> {
    /// The window made of 2×2 tiles.
    #[inline(always)]
    pub fn of_four(store: &[[Plane; P]], tiles: [u32; 4]) -> Self {
        let mut rows = [[0; SIDE]; P];
        for (plane, rows) in rows.iter_mut().enumerate() {
            for half in 0..2 {
                let (west, east) =
                    (&store[tiles[2 * half] as usize][plane], &store[tiles[2 * half + 1] as usize][plane]);
                for y in 0..TILE_SIDE {
                    rows[half * TILE_SIDE + y] = u64::from(west[y]) | u64::from(east[y]) << TILE_SIDE;
                }
            }
        }
        Self(rows)
    }

    /// The window round the middle one of 3×3 tiles.
    #[inline(always)]
    pub fn of_nine(store: &[[Plane; P]], tiles: &[u32; 9]) -> Self {
        #[inline(always)]
        fn join<const P: usize>(rows: &mut [u64], store: &[[Plane; P]], tiles: &[u32], plane: usize, top: usize) {
            let (west, centre) = (&store[tiles[0] as usize][plane], &store[tiles[1] as usize][plane]);
            let east = &store[tiles[2] as usize][plane];
            for (y, row) in (top..).zip(rows) {
                *row = u64::from(west[y] >> MARGIN)
                    | u64::from(centre[y]) << MARGIN
                    | u64::from(east[y]) << (SIDE - MARGIN);
            }
        }
        let mut rows = [[0; SIDE]; P];
        for (plane, rows) in rows.iter_mut().enumerate() {
            join(&mut rows[..MARGIN], store, &tiles[..3], plane, MARGIN);
            join(&mut rows[MARGIN..SIDE - MARGIN], store, &tiles[3..6], plane, 0);
            join(&mut rows[SIDE - MARGIN..], store, &tiles[6..], plane, 0);
        }
        Self(rows)
    }

    #[inline(always)]
    fn write_centre(&self, tile: &mut [Plane]) {
        for (rows, plane) in self.0.iter().zip(&mut tile[..P]) {
            for y in 0..TILE_SIDE {
                plane[y] = (rows[MARGIN + y] >> MARGIN) as u32;
            }
        }
    }

    /// Writes the centre tile as it will be after some generations.
    #[inline(always)]
    pub fn advance<W: Word, C: Circuit<P>>(mut self, isa: W::Isa, circuit: &C, generations: u32, centre: &mut [Plane]) {
        if generations == 0 {
            return self.write_centre(centre);
        }
        // Eight lanes hold the whole window in registers, and are left to run it in one go.
        let late = if W::LANES < 8 { generations.min(LATE_GENERATIONS as u32) } else { 0 };
        self.run::<W, C, SIDE>(isa, circuit, generations - late);
        self.run::<W, C, { TILE_SIDE + 2 * LATE_GENERATIONS }>(isa, circuit, late);
        self.write_centre(centre);
    }

    /// Steps only the middle `ROWS` rows.
    #[inline(always)]
    fn run<W: Word, C: Circuit<P>, const ROWS: usize>(&mut self, isa: W::Isa, circuit: &C, generations: u32) {
        if generations == 0 {
            return;
        }
        let top = (SIDE - ROWS) / 2;
        // Give each lane a strip of rows, so that the rows above and below are in the words before and after.
        for rows in &mut self.0 {
            for _ in 0..W::LANES.ilog2() {
                shuffle::<W, ROWS>(isa, &mut rows[top..].as_chunks_mut().0[0]);
            }
        }
        for _ in 0..generations {
            self.step::<W, C, ROWS>(isa, circuit);
        }
        for rows in &mut self.0 {
            for _ in 0..W::LANES.ilog2() {
                unshuffle::<W, ROWS>(isa, &mut rows[top..].as_chunks_mut().0[0]);
            }
        }
    }

    #[inline(always)]
    fn step<W: Word, C: Circuit<P>, const ROWS: usize>(&mut self, isa: W::Isa, circuit: &C) {
        let top = (SIDE - ROWS) / 2 / W::LANES;
        let last = top + ROWS / W::LANES - 1;
        let (mut level, bottom) = (self.sums::<W, C>(isa, top), self.sums::<W, C>(isa, last));
        let (mut above, mut beyond) = (bottom, level);
        for word in C::words(&mut above) {
            *word = word.previous_lanes();
        }
        for word in C::words(&mut beyond) {
            *word = word.next_lanes();
        }
        for index in top..last - 1 {
            let below = self.sums::<W, C>(isa, index + 1);
            self.replace::<W, C>(isa, circuit, index, [above, level, below]);
            (above, level) = (level, below);
        }
        self.replace::<W, C>(isa, circuit, last - 1, [above, level, bottom]);
        self.replace::<W, C>(isa, circuit, last, [level, bottom, beyond]);
    }

    #[inline(always)]
    fn cells<W: Word>(&self, isa: W::Isa, index: usize) -> [W; P] {
        let mut cells = [W::splat(isa, 0); P];
        for (word, rows) in cells.iter_mut().zip(&self.0) {
            *word = W::load(isa, &rows[index * W::LANES..]);
        }
        cells
    }

    #[inline(always)]
    fn sums<W: Word, C: Circuit<P>>(&self, isa: W::Isa, index: usize) -> C::Sums<W> {
        let centre = self.cells::<W>(isa, index);
        let (mut west, mut east) = (centre, centre);
        for plane in 0..P {
            (west[plane], east[plane]) = (centre[plane].shift_left(1), centre[plane].shift_right(1));
        }
        C::sums(west, centre, east)
    }

    #[inline(always)]
    fn replace<W: Word, C: Circuit<P>>(&mut self, isa: W::Isa, circuit: &C, index: usize, sums: [C::Sums<W>; 3]) {
        let next = circuit.next(isa, sums, self.cells::<W>(isa, index));
        for (word, rows) in next.iter().zip(&mut self.0) {
            word.store(&mut rows[index * W::LANES..]);
        }
    }
}

/// The columns in which two tiles differ: in their upper halves, and in their lower.
#[inline(always)]
pub fn changes(old: &[Plane], new: &[Plane]) -> [u32; 2] {
    let mut columns = [0; 2];
    for (old, new) in old.iter().zip(new) {
        for (half, columns) in columns.iter_mut().enumerate() {
            for y in half * MARGIN..(half + 1) * MARGIN {
                *columns |= old[y] ^ new[y];
            }
        }
    }
    columns
}

/// A perfect shuffle: the first half of the rows interleaved with the second.
#[inline(always)]
fn shuffle<W: Word, const ROWS: usize>(isa: W::Isa, rows: &mut [u64; ROWS]) {
    let old = *rows;
    for index in 0..ROWS / 2 / W::LANES {
        let at = index * W::LANES;
        let (low, high) = W::load(isa, &old[at..]).zip(W::load(isa, &old[ROWS / 2 + at..]));
        low.store(&mut rows[2 * at..]);
        high.store(&mut rows[2 * at + W::LANES..]);
    }
}

#[inline(always)]
fn unshuffle<W: Word, const ROWS: usize>(isa: W::Isa, rows: &mut [u64; ROWS]) {
    let old = *rows;
    for index in 0..ROWS / 2 / W::LANES {
        let at = index * W::LANES;
        let (even, odd) = W::load(isa, &old[2 * at..]).unzip(W::load(isa, &old[2 * at + W::LANES..]));
        even.store(&mut rows[at..]);
        odd.store(&mut rows[ROWS / 2 + at..]);
    }
}

//! The cells of a viewport, as one state for each dot.

use super::tile::{self, Plane, TILE_LATTICE, TILE_SIDE};
use crate::geometry::{Point, Viewport};

/// A dot over many cells takes the state of the first one that is not dead, so that no lone glider vanishes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Raster {
    pub viewport: Viewport,
    pub states: Vec<u8>,
}

impl Raster {
    pub fn new(viewport: Viewport) -> Self {
        Self { viewport, states: vec![0; viewport.width * viewport.height] }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.states.chunks_exact(self.viewport.width.max(1))
    }

    /// Fills the dot over `cell` if it is in view and still empty.
    pub fn plot(&mut self, cell: Point, state: impl FnOnce() -> u8) {
        if let Some((column, row)) = self.viewport.dot_of(cell) {
            let dot = &mut self.states[row * self.viewport.width + column];
            if *dot == 0 {
                *dot = state();
            }
        }
    }

    pub fn draw_tile(&mut self, key: Point, tile: &[Plane]) {
        let corner = tile::corner(key);
        let dot_side = 1 << self.viewport.lattice.shift.min(TILE_LATTICE.shift);
        for top in (0..TILE_SIDE).step_by(dot_side) {
            let mut unfilled = u32::MAX;
            for y in top..top + dot_side {
                while let rest @ 1.. = tile::occupied(tile, y) & unfilled {
                    let x = rest.trailing_zeros() as usize;
                    self.plot(Point::new(corner.x + x as i64, corner.y + y as i64), || tile::state_at(tile, x, y));
                    unfilled &= !(u32::MAX >> (TILE_SIDE - dot_side) << (x / dot_side * dot_side));
                }
                if unfilled == 0 {
                    break;
                }
            }
        }
    }
}

//! The plain one-cell rule, with its reasons. It is the reference for the engines, and the source of "why?".

use super::family::square::{self, Square};
use super::family::{map, rgb};
use super::value::{Family, Rule};

/// All that a rule may ask about one cell.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The state of the cell that is some way right of and below it; its own at 0, 0.
    pub state_at: &'a dyn Fn(i64, i64) -> u8,
    /// Whether the generation is an odd one.
    pub is_odd: bool,
    /// Whether it is one of the cells that point the other way in a grid of triangles.
    pub is_flipped: bool,
}

impl Surroundings<'_> {
    fn square(self) -> Square {
        std::array::from_fn(|place| {
            let (x, y) = square::offset_of(place);
            (self.state_at)(x, y)
        })
    }
}

impl Rule {
    /// The next state of a cell, given the states of its eight neighbours in reading order.
    ///
    /// The order does not matter to Life-like rules, Generations or RGB. Under Larger than Life, cells further away
    /// are taken as dead. Under B0 this is the step from an even generation, emulated as a [`Universe`] does it.
    ///
    /// ```
    /// use rglife::Rule;
    ///
    /// // A red cell among four blue predators and one friend turns blue.
    /// assert_eq!(Rule::RGB.next_state(1, [3, 3, 3, 3, 1, 0, 0, 0]), 3);
    /// ```
    ///
    /// [`Universe`]: crate::Universe
    pub fn next_state(self, state: u8, neighbours: [u8; 8]) -> u8 {
        let square = square::square_of(state, neighbours);
        let state_at = |x, y| square::place_at((x, y)).map_or(0, |place| square[place]);
        self.next_among(Surroundings { state_at: &state_at, is_odd: false, is_flipped: false })
    }

    pub(crate) fn next_among(self, cell: Surroundings) -> u8 {
        match self.0 {
            Family::Totalistic(rule) => rule.next_state(&cell.square()),
            Family::Rgb => rgb::next_state(&cell.square()),
            Family::Map(rule) => rule.next_state(&cell.square(), cell.is_odd),
            Family::Marked(rule) => rule.next_state(&cell.square()),
            Family::Range(rule) => rule.next_state(cell.state_at, cell.is_odd, cell.is_flipped),
            Family::Table(rule) => rule.next_state(&cell.square()),
        }
    }

    /// One sentence on why a cell gets its next state.
    pub(crate) fn explain_among(self, cell: Surroundings) -> String {
        match self.0 {
            Family::Totalistic(rule) => map::explain(rule.into(), &cell.square(), false),
            Family::Rgb => rgb::explain(&cell.square()),
            Family::Map(rule) => map::explain(rule, &cell.square(), cell.is_odd),
            Family::Marked(rule) => match rule.boundary_reason(&cell.square()) {
                Some(reason) => reason.to_owned(),
                None => map::explain(rule.base, &cell.square(), false),
            },
            Family::Range(rule) => rule.explain(cell.state_at, cell.is_odd, cell.is_flipped),
            Family::Table(rule) => rule.explain(&cell.square()),
        }
    }
}

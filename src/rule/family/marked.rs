//! History and Super rules: a two-state rule whose files carry marks. Only one mark changes what happens.

use super::map::{self, MapRule, Style};
use super::square::{self, CENTRE, Square};
use super::totalistic::Totalistic;

/// The state of a boundary cell, which never changes, and kills the live cells that touch it.
pub const BOUNDARY: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marks {
    History,
    Super,
}

impl Marks {
    pub const ALL: [Self; 2] = [Self::History, Self::Super];

    /// What follows the base rule in the name.
    pub fn ending(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
        }
    }
}

/// The rule of cells on their way from or to a file. A pattern keeps the base rule, and its boundary cells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marked {
    pub base: MapRule,
    pub marks: Marks,
}

impl Marked {
    /// `None` if the rule cannot take marks.
    pub fn new(base: MapRule, marks: Marks) -> Option<Self> {
        (base.states == 2 && !base.has_b0()).then_some(Self { base, marks })
    }

    /// A state of a file without its mark: odd states are live, and even ones dead.
    pub fn plain_state(state: usize) -> u8 {
        if state == usize::from(BOUNDARY) { BOUNDARY } else { (state % 2) as u8 }
    }

    /// Why the boundary decides this cell, if it does.
    pub fn boundary_reason(self, square: &Square) -> Option<&'static str> {
        let touches = self.base.neighbourhood.count(square::bits_of(BOUNDARY, square)) > 0;
        match square[CENTRE] {
            BOUNDARY => Some("Boundary: it is part of the world, and never changes"),
            1 if touches => Some("Boundary: it touches a boundary cell, so it dies"),
            _ => None,
        }
    }

    pub fn next_state(self, square: &Square) -> u8 {
        match self.boundary_reason(square) {
            Some(_) if square[CENTRE] == BOUNDARY => BOUNDARY,
            Some(_) => 0,
            None => self.base.next_state(square, false),
        }
    }

    pub fn base_name(self) -> String {
        match self.base.counts() {
            Some(Totalistic::LIFE) if self.base.neighbourhood.size() == 8 => "Life".to_owned(),
            _ => map::spell(self.base, Style::Lettered),
        }
    }

    pub fn name(self) -> String {
        self.base_name() + self.marks.ending()
    }
}

//! The symmetries that a soup can be given, by Catagolue's names.

use std::fmt;
use std::str::FromStr;

use crate::analysis::objects::symmetry::{self, Turn};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::text;

/// A group of turns about one kind of centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    name: &'static str,
    pub turns: &'static [Turn],
    /// Whether the centre lies in a column of cells rather than between two, and likewise in a row.
    pub odd: [bool; 2],
}

impl Variant {
    /// Whether it exchanges rows and columns, so that a soup must be square.
    pub fn is_square(&self) -> bool {
        self.turns.iter().any(|turn| turn.apply(1, 0).0 == 0)
    }
}

const C2: &[Turn] = &[Turn::NONE, Turn::HALF];
const C4: &[Turn] = &[Turn::NONE, Turn::QUARTER, Turn::HALF, Turn::THREE_QUARTERS];
const MIRROR: &[Turn] = &[Turn::NONE, Turn::LEFT_TO_RIGHT];
const DIAGONAL: &[Turn] = &[Turn::NONE, Turn::DIAGONAL];
const MIRRORS: &[Turn] = &[Turn::NONE, Turn::LEFT_TO_RIGHT, Turn::TOP_TO_BOTTOM, Turn::HALF];
const DIAGONALS: &[Turn] = &[Turn::NONE, Turn::DIAGONAL, Turn::ANTIDIAGONAL, Turn::HALF];

const CELL: [bool; 2] = [true, true];
const EDGE: [bool; 2] = [true, false];
const CORNER: [bool; 2] = [false, false];

const VARIANTS: [Variant; 16] = [
    Variant { name: "C1", turns: &[Turn::NONE], odd: CORNER },
    Variant { name: "C2_1", turns: C2, odd: CELL },
    Variant { name: "C2_2", turns: C2, odd: EDGE },
    Variant { name: "C2_4", turns: C2, odd: CORNER },
    Variant { name: "C4_1", turns: C4, odd: CELL },
    Variant { name: "C4_4", turns: C4, odd: CORNER },
    Variant { name: "D2_+1", turns: MIRROR, odd: EDGE },
    Variant { name: "D2_+2", turns: MIRROR, odd: CORNER },
    Variant { name: "D2_x", turns: DIAGONAL, odd: CORNER },
    Variant { name: "D4_+1", turns: MIRRORS, odd: CELL },
    Variant { name: "D4_+2", turns: MIRRORS, odd: EDGE },
    Variant { name: "D4_+4", turns: MIRRORS, odd: CORNER },
    Variant { name: "D4_x1", turns: DIAGONALS, odd: CELL },
    Variant { name: "D4_x4", turns: DIAGONALS, odd: CORNER },
    Variant { name: "D8_1", turns: &Turn::SQUARE, odd: CELL },
    Variant { name: "D8_4", turns: &Turn::SQUARE, odd: CORNER },
];

const FAMILIES: [&str; 6] = ["C1", "C2", "C4", "D2", "D4", "D8"];

/// One variant, such as `D4_+2`, or a family of them, such as `D4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(&'static str);

impl Symmetry {
    pub const NONE: Self = Self("C1");

    /// Those of its variants that a rule keeps.
    pub(super) fn variants(self, rule: Rule) -> Result<Vec<Variant>> {
        let turns = symmetry::turns(rule);
        let mut variants = VARIANTS.to_vec();
        variants.retain(|variant| variant.name.starts_with(self.0));
        variants.retain(|variant| variant.turns.iter().all(|turn| turns.contains(turn)));
        if variants.is_empty() {
            return Err(Error::invalid(format!(
                "{rule} does not have the symmetry {self}, so its soups would lose it"
            )));
        }
        Ok(variants)
    }
}

impl FromStr for Symmetry {
    type Err = String;

    fn from_str(word: &str) -> std::result::Result<Self, String> {
        let mut names = FAMILIES.into_iter().chain(VARIANTS[1..].iter().map(|variant| variant.name));
        let all = names.clone();
        names
            .find(|name| name.eq_ignore_ascii_case(word.trim()))
            .map(Self)
            .ok_or_else(|| text::printable(&format!("choose from {}", all.collect::<Vec<_>>().join(", "))))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

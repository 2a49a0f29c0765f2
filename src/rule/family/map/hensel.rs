//! Alan Hensel's letters, which name each arrangement of some number of neighbours, however it is turned or mirrored.

use std::sync::LazyLock;

use crate::rule::family::square::{self, Bits, CENTRE_BIT, Neighbourhood};

/// One picture of each letter for 1 to 4 neighbours, in octal: a digit a row. Those for 7 to 5 are their negatives.
#[rustfmt::skip]
const PICTURES: [&[(char, Bits)]; 4] = [
    &[('c', 0o400), ('e', 0o200)],
    &[('a', 0o600), ('c', 0o500), ('e', 0o240), ('i', 0o202), ('k', 0o410), ('n', 0o401)],
    &[
        ('a', 0o640), ('c', 0o504), ('e', 0o250), ('i', 0o700), ('j', 0o340),
        ('k', 0o214), ('n', 0o540), ('q', 0o304), ('r', 0o450), ('y', 0o502),
    ],
    &[
        ('a', 0o740), ('c', 0o505), ('e', 0o252), ('i', 0o550), ('j', 0o254), ('k', 0o614), ('n', 0o704),
        ('q', 0o314), ('r', 0o650), ('t', 0o702), ('w', 0o344), ('y', 0o514), ('z', 0o154),
    ],
];

/// The letters for a number of neighbours, in alphabetical order, each with a picture. 0 and 8 have none.
pub fn letters(count: usize) -> impl Iterator<Item = (char, Bits)> + Clone {
    let negative = if count > 4 { Neighbourhood::Moore.bits() } else { 0 };
    let pictures = count.min(8 - count).checked_sub(1).map_or(&[][..], |index| PICTURES[index]);
    pictures.iter().map(move |&(letter, bits)| (letter, bits ^ negative))
}

/// The letter for the neighbours in a picture.
pub fn letter_of(bits: Bits) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
        let mut table = [None; 512];
        for (letter, picture) in (1..8).flat_map(letters) {
            for bits in square::orientations(picture) {
                table[bits] = Some(letter);
            }
        }
        table
    });
    LETTERS[bits & !CENTRE_BIT]
}

/// A birth or survival condition, such as `2-i34q`: for each count, the letters that are in it.
#[derive(Clone, Copy, Default)]
pub struct Condition([u32; 9]);

const EVERY_LETTER: u32 = u32::MAX;

fn flag(letter: char) -> u32 {
    1 << (letter as u8 - b'a')
}

impl Condition {
    /// Reads text in lower case.
    pub fn parse(mut rest: &str, neighbourhood: Neighbourhood) -> Result<Self, String> {
        let mut condition = Self::default();
        while let Some(first) = rest.chars().next() {
            let count =
                first.to_digit(10).ok_or_else(|| format!("\"{first}\" is not a number of neighbours"))? as usize;
            if count > neighbourhood.size() {
                return Err(format!("a cell has only {} neighbours", neighbourhood.size()));
            }
            let end = rest[1..].find(|c: char| c.is_ascii_digit()).map_or(rest.len(), |at| at + 1);
            let shapes = &rest[1..end];
            if !shapes.is_empty() && neighbourhood != Neighbourhood::Moore {
                return Err("letters after a count need all eight neighbours, so they cannot go with H or V".to_owned());
            }
            condition.0[count] |= parse_letters(shapes, count)?;
            rest = &rest[end..];
        }
        Ok(condition)
    }

    pub fn is_met(&self, bits: Bits, neighbourhood: Neighbourhood) -> bool {
        match self.0[neighbourhood.count(bits)] {
            0 => false,
            EVERY_LETTER => true,
            flags => letter_of(bits).is_some_and(|letter| flags & flag(letter) != 0),
        }
    }
}

fn parse_letters(text: &str, count: usize) -> Result<u32, String> {
    let mut flags = 0;
    for letter in text.strip_prefix('-').unwrap_or(text).chars() {
        if !letters(count).any(|(known, _)| known == letter) {
            let known: String = letters(count).map(|(known, _)| known).collect();
            let choice = if known.is_empty() { "no letters".to_owned() } else { format!("the letters {known}") };
            return Err(format!("\"{count}{letter}\" is no arrangement of neighbours; {count} takes {choice}"));
        }
        flags |= flag(letter);
    }
    Ok(if text.is_empty() || text.starts_with('-') { !flags } else { flags })
}

/// The canonical spelling of an isotropic condition, a count at a time: `2-i`, `3`, `4q`.
pub fn spell(is_met: impl Fn(Bits) -> bool) -> Vec<String> {
    let mut terms = Vec::new();
    for count in 0..=8 {
        let with: String = letters(count).filter(|&(_, bits)| is_met(bits)).map(|(letter, _)| letter).collect();
        let without: String = letters(count).filter(|&(_, bits)| !is_met(bits)).map(|(letter, _)| letter).collect();
        let is_present = match count {
            0 => is_met(0),
            8 => is_met(Neighbourhood::Moore.bits()),
            _ => !with.is_empty(),
        };
        if !is_present {
            continue;
        }
        terms.push(if without.is_empty() {
            count.to_string()
        } else if without.len() + 1 < with.len() {
            format!("{count}-{without}")
        } else {
            format!("{count}{with}")
        });
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letters_share_out_every_arrangement() {
        for bits in (0..512).filter(|bits| bits & CENTRE_BIT == 0) {
            let count = Neighbourhood::Moore.count(bits);
            let owners = letters(count).filter(|&(_, picture)| square::orientations(picture).contains(&bits));
            assert_eq!(owners.count(), usize::from((1..8).contains(&count)), "{bits:03o}");
        }
    }
}

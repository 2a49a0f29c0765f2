//! Kinds of object, and the apgcodes that Catagolue knows them by.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::orbit::Orbit;
use super::shape::Shape;
use super::symmetry::{self, Turn};
use super::wechsler;
use crate::analysis::behaviour::Behaviour;
use crate::rule::{Rule, Tint};

/// Catagolue writes no phase whose bounds, with a margin of one, have more cells than this.
pub const LARGEST_AREA: u128 = 40_000;
/// Nor one that takes more characters than this.
const LONGEST_TEXT: usize = 1280;

/// What all objects share that are the same but for place, phase and the rule's symmetries.
#[derive(Debug)]
pub struct Kind {
    pub apgcode: String,
    pub period: u64,
    /// How far `shape` moves in a period.
    pub velocity: [i64; 2],
    /// The phase that the code spells.
    pub shape: Shape,
    /// The [`Coder::fingerprint`] of each phase.
    pub fingerprints: Vec<u64>,
}

impl Kind {
    pub fn behaviour(&self) -> Behaviour {
        Behaviour::repeating(self.period, self.velocity[0], self.velocity[1], 0)
    }

    pub fn category(&self) -> &'static str {
        match self.behaviour() {
            Behaviour::Spaceship { .. } => "spaceship",
            Behaviour::Oscillator { .. } => "oscillator",
            _ => "still life",
        }
    }

    /// What it does, in words that fit in a column.
    pub fn summary(&self) -> String {
        match self.behaviour() {
            Behaviour::Oscillator { period, .. } => format!("p{period} oscillator"),
            Behaviour::Spaceship { .. } => {
                let words = self.behaviour().to_string();
                format!("{} spaceship", words.split(' ').next().unwrap_or_default())
            }
            _ => self.category().to_owned(),
        }
    }

    /// False if it is too large for a code, and shares `ov_` and a number with others.
    pub fn has_cells_in_code(&self) -> bool {
        self.apgcode.starts_with('x')
    }

    pub fn moves(&self) -> bool {
        self.velocity != [0, 0]
    }
}

/// One way to write a shape.
struct Spelling {
    text: String,
    shape: Shape,
    turn: Turn,
}

impl Spelling {
    /// The shortest is best, and then the first in ASCII.
    fn beats(&self, other: &Option<Self>) -> bool {
        other.as_ref().is_none_or(|other| (self.text.len(), &self.text) < (other.text.len(), &other.text))
    }
}

/// Writes the codes of one rule.
#[derive(Debug)]
pub struct Coder {
    turns: Vec<Turn>,
    recolourings: Vec<Vec<u8>>,
    bits: Vec<u16>,
}

impl Coder {
    pub fn new(rule: Rule) -> Self {
        Self { turns: symmetry::turns(rule), recolourings: symmetry::recolourings(rule), bits: state_bits(rule) }
    }

    pub fn kind(&self, orbit: &Orbit) -> Kind {
        let mut best = None;
        let mut fingerprints = Vec::new();
        for phase in orbit.even_phases() {
            let Some(spelling) = self.spell(&Shape::new(phase.to_vec())) else { continue };
            fingerprints.push(FxBuildHasher.hash_one(&spelling.text));
            if spelling.beats(&best) {
                best = Some(spelling);
            }
        }
        fingerprints.sort_unstable();
        fingerprints.dedup();

        let first = orbit.even_phases().next().unwrap_or_default();
        let behaviour = Behaviour::repeating(orbit.period(), orbit.dx.into(), orbit.dy.into(), 0);
        let class = class(behaviour, first.len() as u128);
        let (apgcode, shape, turn) = match best {
            Some(best) => (format!("x{class}_{}", best.text), best.shape, best.turn),
            None => (format!("ov_{class}"), Shape::new(first.to_vec()), Turn::NONE),
        };
        let (dx, dy) = turn.apply(orbit.dx, orbit.dy);
        Kind { apgcode, period: orbit.period(), velocity: [dx.into(), dy.into()], shape, fingerprints }
    }

    /// A number that a shape shares with its images under the rule's symmetries; `None` if it is oversized.
    pub fn fingerprint(&self, shape: &Shape) -> Option<u64> {
        self.spell(shape).map(|spelling| FxBuildHasher.hash_one(&spelling.text))
    }

    fn spell(&self, shape: &Shape) -> Option<Spelling> {
        if (shape.width as u128 + 2) * (shape.height as u128 + 2) > LARGEST_AREA {
            return None;
        }
        let mut best = None;
        for &turn in &self.turns {
            for colours in &self.recolourings {
                let shape = shape.transformed(turn, colours);
                let spelling = Spelling { text: wechsler::write(&shape, &self.bits), shape, turn };
                if spelling.beats(&best) {
                    best = Some(spelling);
                }
            }
        }
        best.filter(|best| best.text.len() <= LONGEST_TEXT)
    }
}

/// `s` and the population, or `p` or `q` and the period.
pub fn class(behaviour: Behaviour, population: u128) -> String {
    match behaviour {
        Behaviour::Oscillator { period, .. } => format!("p{period}"),
        Behaviour::Spaceship { period, .. } => format!("q{period}"),
        _ => format!("s{population}"),
    }
}

/// What a code holds for each state. It is the state's number, except that Catagolue writes a dying cell as bit 1,
/// with the generations that it has left in the bits above.
pub fn state_bits(rule: Rule) -> Vec<u16> {
    let bits = |state: usize| match rule.state(state as u8).tint {
        Tint::Dying { .. } => 2 | (rule.states() - 1 - state) << 2,
        _ => state,
    };
    (0..rule.states()).map(|state| bits(state) as u16).collect()
}

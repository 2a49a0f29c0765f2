//! The plain one-cell rule, with its reasons. It is the reference for the engines, and the source of "why?".

use super::{Family, Rule, Totalistic};

/// The names of RGB's states 1, 2 and 3.
pub const SPECIES: [&str; 3] = ["red", "green", "blue"];

pub fn prey_of(species: u8) -> u8 {
    species % 3 + 1
}

pub fn predator_of(species: u8) -> u8 {
    prey_of(prey_of(species))
}

/// The clause of a rule that decides a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    Barren,
    Reproduction,
    Expansion,
    Survival,
    Overpopulation,
    Conversion,
    Stifling,
    Starvation,
    Decay,
}

/// A cell's neighbours as one species sees them. Outside RGB every live neighbour is `like`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbours {
    pub like: usize,
    pub prey: usize,
    pub predator: usize,
}

impl Neighbours {
    fn seen_by(species: u8, states: &[u8; 8]) -> Self {
        let count = |wanted: u8| states.iter().filter(|&&state| state == wanted).count();
        Self { like: count(species), prey: count(prey_of(species)), predator: count(predator_of(species)) }
    }

    pub fn friendly(self) -> usize {
        self.like + self.prey
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub next: u8,
    pub clause: Clause,
    pub neighbours: Neighbours,
}

impl Rule {
    /// The next state of a cell, given the states of its eight neighbours in any order.
    ///
    /// ```
    /// use rglife::Rule;
    ///
    /// // A red cell among four blue predators and one friend turns blue.
    /// assert_eq!(Rule::RGB.next_state(1, [3, 3, 3, 3, 1, 0, 0, 0]), 3);
    /// ```
    pub fn next_state(self, state: u8, neighbours: [u8; 8]) -> u8 {
        self.judge(state, &neighbours).next
    }

    pub(super) fn judge(self, state: u8, neighbours: &[u8; 8]) -> Verdict {
        match self.0 {
            Family::Totalistic(rule) => judge_totalistic(rule, state, neighbours),
            Family::Rgb if (1..=3).contains(&state) => judge_live_rgb(state, neighbours),
            Family::Rgb => judge_dead_rgb(neighbours),
        }
    }
}

fn judge_totalistic(rule: Totalistic, state: u8, states: &[u8; 8]) -> Verdict {
    let like = Neighbours::seen_by(1, states).like;
    let older = ((u16::from(state) + 1) % rule.states) as u8;
    let (next, clause) = match state {
        0 if rule.birth >> like & 1 == 1 => (1, Clause::Reproduction),
        0 => (0, Clause::Barren),
        1 if rule.survival >> like & 1 == 1 => (1, Clause::Survival),
        1 if rule.survival != 0 && rule.survival >> like == 0 => (older, Clause::Overpopulation),
        1 => (older, Clause::Starvation),
        _ => (older, Clause::Decay),
    };
    Verdict { next, clause, neighbours: Neighbours { like, ..Neighbours::default() } }
}

fn judge_live_rgb(species: u8, states: &[u8; 8]) -> Verdict {
    let neighbours = Neighbours::seen_by(species, states);
    let friendly = neighbours.friendly();
    let (next, clause) = if neighbours.like >= 4 {
        (0, Clause::Overpopulation)
    } else if neighbours.predator >= friendly + 2 {
        (predator_of(species), Clause::Conversion)
    } else if neighbours.predator == friendly + 1 {
        (0, Clause::Stifling)
    } else if friendly < 2 {
        (0, Clause::Starvation)
    } else {
        (species, Clause::Survival)
    };
    Verdict { next, clause, neighbours }
}

fn judge_dead_rgb(states: &[u8; 8]) -> Verdict {
    let birth = |species: u8| {
        let neighbours = Neighbours::seen_by(species, states);
        let clause = match neighbours {
            Neighbours { like: 3, prey: 0, predator: 0 } => Clause::Reproduction,
            Neighbours { like: 1..=3, prey: 1.., predator: 0 } if neighbours.friendly() >= 3 => Clause::Expansion,
            _ => return None,
        };
        Some(Verdict { next: species, clause, neighbours })
    };
    let barren = Verdict { next: 0, clause: Clause::Barren, neighbours: Neighbours::seen_by(1, states) };
    (1..=3).find_map(birth).unwrap_or(barren)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::ring;

    #[test]
    fn each_rgb_clause_decides_its_cells() {
        for (state, neighbours, next, clause) in [
            (1, [4, 0, 4], 0, Clause::Overpopulation),
            (1, [1, 0, 3], 3, Clause::Conversion),
            (2, [2, 0, 0], 1, Clause::Conversion),
            (1, [1, 1, 3], 0, Clause::Stifling),
            (1, [0, 1, 1], 0, Clause::Starvation),
            (1, [0, 8, 0], 1, Clause::Survival),
            (0, [0, 0, 3], 3, Clause::Reproduction),
            (0, [1, 0, 2], 3, Clause::Expansion),
            // No empty neighbour is needed.
            (0, [3, 5, 0], 1, Clause::Expansion),
            (0, [4, 1, 0], 0, Clause::Barren),
            (0, [1, 1, 1], 0, Clause::Barren),
        ] {
            let verdict = Rule::RGB.judge(state, &ring(neighbours));
            assert_eq!((verdict.next, verdict.clause), (next, clause), "{state} among {neighbours:?}");
        }
    }

    #[test]
    fn rgb_with_one_species_is_life() {
        for (state, count) in (0..=1).flat_map(|state| (0..=8).map(move |count| (state, count))) {
            let neighbours = ring([count, 0, 0]);
            assert_eq!(Rule::RGB.next_state(state, neighbours), Rule::LIFE.next_state(state, neighbours));
        }
    }

    #[test]
    fn dying_cells_age_and_do_not_count() {
        let rule: Rule = "B2/S/C256".parse().unwrap();
        assert_eq!([0, 1, 2, 255].map(|state| rule.next_state(state, ring([2, 3, 0]))), [1, 2, 3, 0]);
    }
}

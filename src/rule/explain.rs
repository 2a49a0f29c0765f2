//! A cell's fate in words.

use super::transition::{Clause, SPECIES, Verdict, prey_of};
use super::{Family, Rule, Totalistic};

impl Rule {
    /// One sentence on why a cell gets its next state.
    pub(crate) fn explain(self, state: u8, neighbours: [u8; 8]) -> String {
        let verdict = self.judge(state, &neighbours);
        match self.0 {
            Family::Totalistic(rule) => explain_totalistic(rule, state, verdict),
            Family::Rgb => explain_rgb(state, verdict),
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "2 or 3", or "1,3,5,7" when there are many.
fn alternatives(set: u16) -> String {
    let counts: Vec<_> = (0..=8).filter(|count| set >> count & 1 == 1).map(|count| count.to_string()).collect();
    counts.join(if counts.len() > 2 { "," } else { " or " })
}

fn explain_totalistic(rule: Totalistic, state: u8, verdict: Verdict) -> String {
    let seen = counted(verdict.neighbours.like, "live neighbour");
    let end = if verdict.next == 0 { "it dies" } else { "it starts to die" };
    let needs = alternatives(rule.survival);
    match verdict.clause {
        Clause::Reproduction => format!("Birth: {seen}, so it comes alive"),
        Clause::Barren if rule.birth == 0 => "No birth: nothing is born under this rule".to_owned(),
        Clause::Barren => format!("No birth: {seen} (a birth needs {}), so it stays dead", alternatives(rule.birth)),
        Clause::Survival => format!("Survival: {seen}, so it lives"),
        Clause::Overpopulation => format!("Overpopulation: {seen} (it needs {needs}), so {end}"),
        Clause::Decay if verdict.next == 0 => "Decay: this is its last dying state, so it is dead next".to_owned(),
        Clause::Decay => {
            format!("Decay: dying, stage {} of {}, whatever its neighbours do", state - 1, rule.states - 2)
        }
        _ if rule.survival == 0 => format!("No cell survives under this rule, so {end}"),
        _ => format!("Starvation: {seen} (it needs {needs}), so {end}"),
    }
}

fn explain_rgb(state: u8, verdict: Verdict) -> String {
    let colour = |species: u8| SPECIES[usize::from(species) - 1];
    let Verdict { next, clause, neighbours } = verdict;
    let (like, prey, friendly) = (neighbours.like, neighbours.prey, neighbours.friendly());
    let contest = || {
        let predators = counted(neighbours.predator, &format!("{} predator", colour(super::predator_of(state))));
        format!("{predators} against {friendly} friendly")
    };
    match clause {
        Clause::Overpopulation => {
            format!("Overpopulation: {like} {} neighbours (3 at most), so it dies", colour(state))
        }
        Clause::Conversion => format!("Conversion: {}, so it turns {}", contest(), colour(next)),
        Clause::Stifling => format!("Stifling: {}, so it dies", contest()),
        Clause::Starvation => {
            format!("Starvation: {} (it needs 2), so it dies", counted(friendly, "friendly neighbour"))
        }
        Clause::Survival => format!("Survival: {}, so it lives", contest()),
        Clause::Reproduction => format!("Reproduction: exactly 3 neighbours, all {0}, so it is born {0}", colour(next)),
        Clause::Expansion => {
            let (hunter, hunted) = (colour(next), colour(prey_of(next)));
            format!("Expansion: {like} {hunter} with {prey} {hunted} prey, so it is born {hunter}")
        }
        Clause::Barren | Clause::Decay => {
            let cause = match [like, prey, neighbours.predator].iter().filter(|&&count| count > 0).count() {
                3 => "all three species are near".to_owned(),
                2 if friendly + neighbours.predator >= 3 => "more than 3 predators crowd it".to_owned(),
                _ => format!("{} (a birth needs 3)", counted(friendly + neighbours.predator, "live neighbour")),
            };
            format!("No birth: {cause}, so it stays dead")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::ring;

    #[test]
    fn reasons_use_the_words_of_the_rule() {
        let why = |rule: Rule, state, counts| rule.explain(state, ring(counts));
        assert_eq!(why(Rule::RGB, 1, [1, 0, 4]), "Conversion: 4 blue predators against 1 friendly, so it turns blue");
        assert_eq!(why(Rule::RGB, 0, [2, 1, 0]), "Expansion: 2 red with 1 green prey, so it is born red");
        assert_eq!(why(Rule::RGB, 0, [1, 1, 1]), "No birth: all three species are near, so it stays dead");
        assert_eq!(why(Rule::LIFE, 1, [1, 0, 0]), "Starvation: 1 live neighbour (it needs 2 or 3), so it dies");
        assert_eq!(why(Rule::LIFE, 1, [4, 0, 0]), "Overpopulation: 4 live neighbours (it needs 2 or 3), so it dies");
    }
}

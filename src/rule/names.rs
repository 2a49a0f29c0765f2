//! Rules that have names.

use std::sync::LazyLock;

use super::{Rule, notation};
use crate::text::name_key;

pub struct NamedRule {
    pub name: &'static str,
    pub rule: Rule,
    pub character: &'static str,
}

const TABLE: &[(&str, &str, &str)] = &[
    ("Life", "B3/S23", "Conway's original"),
    ("HighLife", "B36/S23", "Life with a replicator"),
    ("Day & Night", "B3678/S34678", "live and dead behave alike"),
    ("Seeds", "B2/S", "nothing survives, yet it explodes"),
    ("Maze", "B3/S12345", "grows corridors"),
    ("Mazectric", "B3/S1234", "grows longer corridors"),
    ("Replicator", "B1357/S1357", "copies any pattern"),
    ("Fredkin", "B1357/S02468", "copies any pattern, and keeps it"),
    ("Life without Death", "B3/S012345678", "spreads like ink"),
    ("2x2", "B36/S125", "keeps 2x2 blocks whole"),
    ("34 Life", "B34/S34", "small oscillators, large storms"),
    ("Morley", "B368/S245", "settles fast"),
    ("Diamoeba", "B35678/S5678", "diamonds with restless edges"),
    ("Amoeba", "B357/S1358", "churning blobs"),
    ("Anneal", "B4678/S35678", "smooths noise into blobs"),
    ("Coral", "B3/S45678", "slow, dense growth"),
    ("Coagulations", "B378/S235678", "clots as it spreads"),
    ("Walled Cities", "B45678/S2345", "chaos inside walls"),
    ("Serviettes", "B234/S", "lace from a small seed"),
    ("Gnarl", "B1/S1", "a fractal from one cell"),
    ("DryLife", "B37/S23", "Life, a little more fertile"),
    ("Brian's Brain", "B2/S/C3", "nearly everything flies"),
    ("Star Wars", "B2/S345/C4", "ships and fortresses"),
    ("Frogs", "B34/S12/C3", "small hopping ships"),
    ("Bloomerang", "B34678/S234/C24", "soft, kaleidoscopic waves"),
    ("Fireworks", "B13/S2/C21", "bursts with long trails"),
];

const ALIASES: &[(&str, &str)] = &[
    ("RGBLife", "RGB"),
    ("Conway", "Life"),
    ("Conway's Life", "Life"),
    ("Game of Life", "Life"),
    ("Day and Night", "Day & Night"),
    ("DayNight", "Day & Night"),
    ("Move", "Morley"),
    ("Flakes", "Life without Death"),
    ("Persian Rug", "Serviettes"),
];

pub static NAMED_RULES: LazyLock<Vec<NamedRule>> = LazyLock::new(|| {
    let totalistic = TABLE.iter().map(|&(name, digits, character)| NamedRule {
        name,
        rule: notation::parse_digits(digits).expect("the table of named rules is valid"),
        character,
    });
    let rgb = NamedRule { name: "RGB", rule: Rule::RGB, character: "three species in a food chain" };
    [rgb].into_iter().chain(totalistic).collect()
});

pub fn find(name: &str) -> Option<Rule> {
    let key = name_key(name);
    let key = ALIASES.iter().find(|alias| name_key(alias.0) == key).map_or(key, |alias| name_key(alias.1));
    NAMED_RULES.iter().find(|named| name_key(named.name) == key).map(|named| named.rule)
}

impl Rule {
    /// The rule's usual name, if it has one.
    pub fn name(self) -> Option<&'static str> {
        NAMED_RULES.iter().find(|named| named.rule == self).map(|named| named.name)
    }

    /// Name and notation together: "Life B3/S23".
    pub(crate) fn label(self) -> String {
        match self.name() {
            Some(name) if !self.is_rgb() => format!("{name} {self}"),
            _ => self.to_string(),
        }
    }
}

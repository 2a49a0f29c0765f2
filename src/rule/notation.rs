//! Reading and writing rule strings, with Golly's world suffixes.

use std::fmt;
use std::str::FromStr;

use super::{Family, NAMED_RULES, Rule, Totalistic, names};
use crate::error::{Error, Result};
use crate::geometry::World;
use crate::text;

const SUPPORTED: &str = "rglife runs RGB, Life-like rules such as B3/S23 and Generations rules such as B2/S/C3";

/// All that a rule string can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSpec {
    pub rule: Rule,
    /// The world, if the string has a suffix.
    pub world: Option<World>,
    /// LifeHistory: Life in which odd states are live and even ones are only marks.
    pub history: bool,
}

impl RuleSpec {
    /// The state that a number in a file stands for.
    pub fn state(self, number: usize) -> Result<u8> {
        self.rule.check_state(if self.history { number % 2 } else { number })
    }
}

impl From<Rule> for RuleSpec {
    fn from(rule: Rule) -> Self {
        Self { rule, world: None, history: false }
    }
}

impl FromStr for RuleSpec {
    type Err = Error;

    fn from_str(whole: &str) -> Result<Self> {
        let whole = whole.trim();
        let refuse = |why: &str| {
            let quoted: String = whole.chars().take(400).collect();
            Error::invalid(format!("unsupported rule \"{quoted}\": {why}"))
        };
        let (body, suffix) = whole.split_once(':').map_or((whole, None), |(body, suffix)| (body, Some(suffix)));
        let history = text::name_key(body) == "lifehistory";
        let rule = parse_digits(body).or_else(|| names::find(body)).or(history.then_some(Rule::LIFE));
        let rule = rule.ok_or_else(|| {
            let hint = text::suggestion(body, NAMED_RULES.iter().map(|named| named.name));
            refuse(&hint.map_or(SUPPORTED.to_owned(), |hint| format!("{SUPPORTED}; {hint}")))
        })?;
        if matches!(rule.0, Family::Totalistic(rule) if rule.birth & 1 == 1) {
            return Err(refuse(&format!("under B0 all empty space comes alive; {SUPPORTED}, without B0")));
        }
        let world = suffix.map(|suffix| {
            parse_world(suffix)
                .ok_or_else(|| refuse("the only worlds are a torus, :T64,48, and a box, :P64,48"))?
                .checked()
        });
        Ok(Self { rule, world: world.transpose()?, history })
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            RuleSpec { rule, world: None, .. } => Ok(rule),
            _ => Err(Error::invalid(format!("\"{text}\" names a world as well as a rule; leave out the suffix"))),
        }
    }
}

fn parse_world(suffix: &str) -> Option<World> {
    let (kind, size) = suffix.trim().split_at_checked(1)?;
    let (width, height) = size.split_once(',').unwrap_or((size, size));
    let side = |text: &str| {
        let digits = text.trim();
        let plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        // In Golly a side of 0 means an endless strip.
        plain.then(|| digits.parse().unwrap_or(u64::MAX)).filter(|&side| side > 0)
    };
    let (width, height) = (side(width)?, side(height)?);
    match kind {
        "T" | "t" => Some(World::Torus { width, height }),
        "P" | "p" => Some(World::Bounded { width, height }),
        _ => None,
    }
}

/// Reads `B3/S23`, `b3s23`, `S23/B3`, `23/3`, `B2/S/C3` and `/2/3`.
pub(super) fn parse_digits(text: &str) -> Option<Rule> {
    let text: String = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_uppercase()).collect();
    let [survival, birth, states] =
        if text.contains(['B', 'S']) { lettered_fields(&text)? } else { bare_fields(&text)? };
    let states = states.map_or(Some(2), |digits| digits.parse().ok().filter(|states| (2..=256).contains(states)))?;
    let counts = |digits: &str| digits.chars().try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?));
    Some(Rule(Family::Totalistic(Totalistic { birth: counts(birth?)?, survival: counts(survival?)?, states })))
}

/// Survival, birth and number of states.
type Fields<'a> = [Option<&'a str>; 3];

fn bare_fields(text: &str) -> Option<Fields<'_>> {
    let mut parts = text.split('/');
    let fields = [parts.next(), parts.next(), parts.next()];
    let plain = text.bytes().all(|byte| byte == b'/' || byte.is_ascii_digit());
    (plain && parts.next().is_none()).then_some(fields)
}

fn lettered_fields(mut rest: &str) -> Option<Fields<'_>> {
    let mut fields = [None; 3];
    while let Some(first) = rest.bytes().next() {
        let (field, label) = match first {
            b'S' => (0, 1),
            b'B' => (1, 1),
            b'C' | b'G' if fields[1].is_none() || fields[0].is_some() => (2, 1),
            b'0'..=b'9' if fields[0].is_some() && fields[1].is_some() => (2, 0),
            _ => return None,
        };
        let labelled = &rest[label..];
        let (digits, after) = labelled.split_at(labelled.find(|c: char| !c.is_ascii_digit()).unwrap_or(labelled.len()));
        // A C straight after neighbour counts is isotropic notation ("S23c4"), not a number of states.
        if fields[field].replace(digits).is_some() || after.starts_with('C') {
            return None;
        }
        rest = after.strip_prefix(['/', '_']).unwrap_or(after);
    }
    // As in Golly, a letter that is left out has no counts.
    Some([fields[0].or(Some("")), fields[1].or(Some("")), fields[2]])
}

fn digits(set: u16) -> String {
    ('0'..='8').enumerate().filter(|(count, _)| set >> count & 1 == 1).map(|(_, digit)| digit).collect()
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Family::Totalistic(rule) = self.0 else { return f.write_str("RGB") };
        write!(f, "B{}/S{}", digits(rule.birth), digits(rule.survival))?;
        if rule.states > 2 { write!(f, "/C{}", rule.states) } else { Ok(()) }
    }
}

impl Rule {
    /// The rule and its world as Golly spells them.
    pub(crate) fn for_golly(self, world: World) -> String {
        (if self.states() == 2 { self.to_string() } else { self.survival_first() }) + &world.suffix()
    }

    /// The older notation, without letters: `23/3`, `345/2/4`.
    pub(crate) fn survival_first(self) -> String {
        let Family::Totalistic(rule) = self.0 else { return "RGBLife".to_owned() };
        let states = if rule.states > 2 { format!("/{}", rule.states) } else { String::new() };
        format!("{}/{}{states}", digits(rule.survival), digits(rule.birth))
    }
}

impl World {
    pub(crate) fn suffix(self) -> String {
        let letter = if self.wraps() { 'T' } else { 'P' };
        self.size().map_or(String::new(), |(width, height)| format!(":{letter}{width},{height}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_rule, any_world, seeded};

    #[test]
    fn every_spelling_has_one_canonical_form() {
        for (canonical, spellings) in [
            ("B3/S23", &["b3s23", "S23/B3", "23/3", "s32/b3", "LIFE", "conway", "B3/S23/C2", " B3 / S23 "][..]),
            ("B3678/S34678", &["Day & Night", "day-and-night"]),
            ("B2/S", &["Seeds", "/2", "b2s", "B2", "B2/"]),
            ("B2/S/C3", &["/2/3", "brians brain", "B2/S/3", "g3b2s", "B2/S/G3"]),
            ("B2/S345/C256", &["345/2/256"]),
            ("RGB", &["rgb", "RGBLife"]),
        ] {
            for spelling in spellings {
                assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
            }
        }
    }

    #[test]
    fn other_rules_are_refused_and_quoted_whole() {
        let isotropic = ["B2-a/S12", "B3/S23c4", "B2c3/S23"];
        let worlds = ["B3/S23:K10,10", "B3/S23:T20+3,14", "B3/S23:T0,20", "B3/S23:"];
        let others = ["B2/S34H", "B03/S23", "R2,C2,S5-9,B7-8", "WireWorld", "B9/S2", "/2/257", "23", ""];
        for rule in isotropic.iter().chain(&worlds).chain(&others) {
            let message = rule.parse::<RuleSpec>().unwrap_err().to_string();
            assert!(message.contains(&format!("\"{rule}\"")), "{message}");
        }
    }

    #[test]
    fn a_square_torus_may_give_one_side() {
        assert_eq!("Life:t64".parse::<RuleSpec>().unwrap().world, Some(World::Torus { width: 64, height: 64 }));
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn written_rules_read_back(rule in any_rule(), world in any_world()) {
            prop_assert_eq!(rule.to_string().parse::<Rule>()?, rule);
            let spec: RuleSpec = rule.for_golly(world).parse()?;
            prop_assert_eq!((spec.rule, spec.world.unwrap_or_default()), (rule, world));
        }

        #[test]
        fn whatever_parses_prints_as_itself(text in "[BSbsCG0-9/:TP,é -]{0,12}") {
            if let Ok(spec) = text.parse::<RuleSpec>() {
                prop_assert_eq!(spec.rule.to_string().parse::<Rule>()?, spec.rule);
            }
        }
    }
}

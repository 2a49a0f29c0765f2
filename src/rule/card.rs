//! A rule for a newcomer: in a few sentences, and in a few pictures.

use super::family::words::Example;
use super::family::{map, rgb};
use super::value::{Family, Rule};

/// The most sentences in a summary.
const MOST_SENTENCES: usize = 4;

impl Rule {
    /// Two to four short sentences.
    pub(crate) fn summary(self) -> Vec<String> {
        let mut sentences = match self.0 {
            Family::Totalistic(rule) => map::summary(rule.into()),
            Family::Rgb => rgb::summary(),
            Family::Map(rule) => map::summary(rule),
            Family::Marked(rule) => map::summary(rule.base),
            Family::Range(rule) => rule.summary(),
            Family::Table(rule) => rule.summary(),
        };
        sentences.truncate(MOST_SENTENCES);
        sentences
    }

    /// Up to six. There are none where a 3×3 picture cannot tell the rule.
    pub(crate) fn examples(self) -> Vec<Example> {
        match self.0 {
            Family::Totalistic(rule) => map::examples(rule.into()),
            Family::Rgb => rgb::examples(),
            Family::Map(rule) => map::examples(rule),
            Family::Marked(rule) => map::examples(rule.base),
            Family::Range(_) => Vec::new(),
            Family::Table(rule) => rule.examples(),
        }
    }
}

//! The comment lines that the text formats have in common.

use std::io::{self, Write};

use super::lines::{self, Line};
use crate::pattern::About;
use crate::rule::RuleSpec;
use crate::text;

/// More comment than this is dropped: no screen could show it.
const MOST_DESCRIPTION: usize = 4000;
const MOST_NAME: usize = 200;

#[derive(Default)]
pub struct Comments {
    about: About,
    /// The line number and text of the file's rule.
    pub rule: Option<(usize, String)>,
}

fn cleaned(bytes: &[u8], most: usize) -> String {
    text::printable(&text::decode(bytes)).chars().take(most).collect()
}

fn is_rule(text: &[u8]) -> bool {
    text::decode(text).parse::<RuleSpec>().is_ok()
}

/// The rule that a comment gives. Without a colon or a slash, "Rule" may be just the start of a sentence.
pub fn rule_field(comment: &[u8]) -> Option<&[u8]> {
    let is_one_word = |rule: &[u8]| rule.contains(&b'/') && !rule.contains(&b' ');
    lines::field(comment, "Rule")
        .filter(|rule| lines::after(comment, "Rule:").is_some() || is_one_word(rule) || is_rule(rule))
}

impl Comments {
    /// Takes a line that starts with `#`: `#N` is the name, `#O` the author, `#R` the rule, and the rest is prose.
    pub fn take_tagged(&mut self, line: Line) {
        let body = &line.text[1..];
        if let Some(rule) = rule_field(body).or(lines::after(body, "R").filter(|rest| is_rule(rest))) {
            return self.set_rule(line.number, rule);
        }
        let (tag, rest) = match body {
            [tag] => (tag.to_ascii_uppercase(), &body[1..]),
            [tag, space, rest @ ..] if space.is_ascii_whitespace() => (tag.to_ascii_uppercase(), rest.trim_ascii()),
            _ => (b'C', body),
        };
        match tag {
            b'N' if self.about.name.is_empty() => self.about.name = cleaned(rest, MOST_NAME),
            b'O' => self.about.discoverer = Some(cleaned(rest, MOST_NAME)),
            // With two numbers, #R is an old way to give a position.
            b'R' if lines::numbers::<2>(rest).is_none() => self.set_rule(line.number, rest),
            b'R' | b'P' | b'G' => {}
            _ => self.take_prose(rest),
        }
    }

    pub fn take_prose(&mut self, prose: &[u8]) {
        if let Some(name) = lines::after(prose, "Name:").filter(|_| self.about.name.is_empty()) {
            self.about.name = cleaned(name, MOST_NAME);
        } else if let Some(author) = lines::after(prose, "Author:") {
            self.about.discoverer = Some(cleaned(author, MOST_NAME));
        } else if self.about.description.len() < MOST_DESCRIPTION {
            let joined = format!("{} {}", self.about.description, cleaned(prose, MOST_DESCRIPTION));
            self.about.description = joined.trim().to_owned();
        }
    }

    pub fn set_rule(&mut self, line: usize, rule: &[u8]) {
        if !rule.is_empty() {
            self.rule = Some((line, text::decode(rule)));
        }
    }

    pub fn into_about(mut self, spec: RuleSpec) -> About {
        if spec.history {
            self.about
                .notices
                .push("LifeHistory runs as Life: odd states are live, and its marks are dropped".to_owned());
        }
        self.about
    }
}

/// Writes the name, author and description, each after its own prefix.
pub fn write(about: &About, [name, author, prose]: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
    if !about.name.is_empty() {
        writeln!(out, "{name}{}", about.name)?;
    }
    if let Some(discoverer) = &about.discoverer {
        writeln!(out, "{author}{discoverer}")?;
    }
    let wrapping = textwrap::Options::new(66).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut lines: Vec<String> = Vec::new();
    for line in textwrap::wrap(&about.description, wrapping).into_iter().filter(|line| !line.is_empty()) {
        // At the start of a line, a word such as "Rule:" would be read back as a field.
        let looks_like_field =
            line.split(' ').next().is_some_and(|word| word.contains(':')) || rule_field(line.as_bytes()).is_some();
        match lines.last_mut() {
            Some(last) if looks_like_field => *last = format!("{last} {line}"),
            None if looks_like_field => lines.push(format!("- {line}")),
            _ => lines.push(line.into_owned()),
        }
    }
    lines.iter().try_for_each(|line| writeln!(out, "{prose}{line}"))
}

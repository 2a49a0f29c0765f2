//! Fuzzy search over names, categories, rules and descriptions.

use std::cmp::Reverse;
use std::sync::Arc;

use frizbee::{CaseMatching, Config, Matcher};

use super::Entry;
use crate::text::name_key;

/// The entries that match every word of a query, best first.
///
/// Names match fuzzily. The rest must hold the word whole, since any few letters can be found in order in a sentence.
pub fn search(entries: &[Arc<Entry>], query: &str) -> Vec<Arc<Entry>> {
    let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
    if words.is_empty() {
        return entries.to_vec();
    }
    let names: Vec<_> = entries.iter().map(|entry| entry.name()).collect();
    let fields: Vec<_> = entries.iter().map(|entry| weighted_fields(entry)).collect();
    let mut scores = vec![Some(0); entries.len()];
    for word in &words {
        let mut best: Vec<_> = fields
            .iter()
            .map(|fields| fields.iter().find(|field| field.1.contains(word)).map(|field| field.0))
            .collect();
        let max_typos = Some(u16::from(word.len() > 4 && best.iter().all(Option::is_none)));
        let config = Config { max_typos, casing: CaseMatching::Ignore, ..Config::default() };
        for found in Matcher::new(word.as_str(), &config).match_list(&names) {
            let best = &mut best[found.index as usize];
            *best = Some(best.unwrap_or(0) + u32::from(found.score));
        }
        scores.iter_mut().zip(best).for_each(|(score, best)| *score = score.zip(best).map(|(sum, best)| sum + best));
    }
    let whole = name_key(query);
    let mut ranked: Vec<_> = entries.iter().zip(scores).filter(|(_, score)| score.is_some()).collect();
    ranked.sort_by_cached_key(|(entry, score)| (name_key(entry.name()) != whole, Reverse(*score)));
    ranked.into_iter().map(|(entry, _)| entry.clone()).collect()
}

fn weighted_fields(entry: &Entry) -> [(u32, String); 3] {
    let rule = entry.rule.map(|rule| rule.label()).unwrap_or_default();
    let about = &entry.about;
    [
        (3000, format!("{} {}", about.name, entry.stem().unwrap_or_default())),
        (2000, format!("{}s {rule}", about.category)),
        (1000, format!("{} {}", about.description, about.discoverer.as_deref().unwrap_or_default())),
    ]
    .map(|(weight, text)| (weight, text.to_lowercase()))
}

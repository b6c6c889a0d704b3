//! Finds text that was private letter by letter, as keys are, and that the game has since put together.

use std::collections::{BTreeMap, HashSet};

use afteraction_core::Value;

/// The sorts that a message is of: all messages, and for each flag or plain variant, those that share it.
///
/// A key's letter comes when it goes down and again when it goes up, so only one sort spells the word.
pub(super) fn sorts_of(message: &Value) -> Vec<String> {
    let fields = if let Value::Struct(fields) = message { &fields[..] } else { &[] };
    let switches =
        fields.iter().filter(|(_, value)| matches!(value, Value::Bool(_) | Value::Variant(_, None)));
    switches.map(|(name, value)| format!("{name}={value}")).chain([String::new()]).collect()
}

/// Every run of `LENGTH` characters that the short texts of a series make when they are read as one.
#[derive(Default)]
pub(super) struct Spelled<const LENGTH: usize> {
    /// The last characters of each series.
    latest: BTreeMap<String, Vec<char>>,
    runs: HashSet<[char; LENGTH]>,
}

impl<const LENGTH: usize> Spelled<LENGTH> {
    pub fn add(&mut self, series: String, text: &str) {
        let latest = self.latest.entry(series).or_default();
        for letter in text.chars().filter(|letter| !letter.is_control()) {
            latest.push(letter);
            if let Some(&run) = latest.last_chunk::<LENGTH>() {
                // A key that is held down spells nothing.
                self.runs.extend(run.iter().any(|&other| other != letter).then_some(run));
                latest.remove(0);
            }
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        !self.runs.is_empty() && self.covered(&Vec::from_iter(text.chars())).contains(&true)
    }

    /// The text with `stand_in` for each stretch that was spelled.
    pub fn replace(&self, text: &str, stand_in: &str) -> String {
        let letters = Vec::from_iter(text.chars());
        let (mut kept, mut was_covered) = (String::new(), false);
        for (&letter, is_covered) in letters.iter().zip(self.covered(&letters)) {
            match (is_covered, was_covered) {
                (false, _) => kept.push(letter),
                (true, false) => kept.push_str(stand_in),
                (true, true) => {}
            }
            was_covered = is_covered;
        }
        kept
    }

    fn covered(&self, letters: &[char]) -> Vec<bool> {
        let mut covered = vec![false; letters.len()];
        for (start, run) in letters.array_windows().enumerate() {
            if self.runs.contains(run) {
                covered[start..start + LENGTH].fill(true);
            }
        }
        covered
    }
}

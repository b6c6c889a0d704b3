//! The features that one evaluation of a system passed through, as tags, words and an id.

use std::collections::BTreeSet;
use std::fmt;

use crate::text::printable;

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

pub(crate) fn fnv(hash: u64, text: &str) -> u64 {
    text.bytes().fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// A path through some code, worth knowing whether any test takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    tag: &'static str,
    words: &'static str,
}

impl Feature {
    /// The tag identifies it across versions. The words may change freely; choose them to read on from
    /// one to the next.
    ///
    /// # Panics
    /// If the tag is empty, or has a space, a control character or a bracket. In a `const`, that is an
    /// error at compile time.
    pub const fn new(tag: &'static str, words: &'static str) -> Self {
        let mut rest = tag.as_bytes();
        assert!(!rest.is_empty(), "a feature needs a tag");
        while let [byte, later @ ..] = rest {
            assert!(!matches!(byte, 0..=b' ' | b'(' | b')'), "a feature's tag has no spaces or brackets");
            rest = later;
        }
        Self { tag, words }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Plain(Feature),
    Open(Feature),
    Close,
}

/// The features of one evaluation, in order. It displays as its tags.
///
/// Give it to [`State::cover`](crate::State::cover).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Combination(Vec<Mark>);

impl Combination {
    /// Without features.
    pub fn new() -> Self {
        Self(Vec::with_capacity(16))
    }

    /// Adds a feature.
    #[inline]
    pub fn mark(&mut self, feature: Feature) -> &mut Self {
        self.0.push(Mark::Plain(feature));
        self
    }

    /// Adds a feature, with what `inside` marks in brackets after it.
    pub fn nest<R>(&mut self, feature: Feature, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.0.push(Mark::Open(feature));
        let result = inside(self);
        self.0.push(Mark::Close);
        result
    }

    /// The 64-bit FNV-1a hash of its tags as they are displayed.
    pub fn id(&self) -> u64 {
        let mut hash = FNV_START;
        self.spell(|feature| feature.tag, "(", |piece| hash = fnv(hash, piece));
        hash
    }

    /// Its features' words.
    pub fn words(&self) -> String {
        let mut text = String::new();
        self.spell(|feature| feature.words, " (", |piece| text += piece);
        text
    }

    #[inline]
    fn spell(&self, name: impl Fn(&Feature) -> &str, open: &str, mut write: impl FnMut(&str)) {
        let mut is_first = true;
        for mark in &self.0 {
            match mark {
                Mark::Close => write(")"),
                Mark::Plain(feature) | Mark::Open(feature) => {
                    write(if is_first { "" } else { " " });
                    write(name(feature));
                }
            }
            is_first = matches!(mark, Mark::Open(_));
            write(if is_first { open } else { "" });
        }
    }
}

impl fmt::Display for Combination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.spell(|feature| feature.tag, "(", |piece| text += piece);
        f.pad(&text)
    }
}

/// The combinations that tests cover, for [`Bus::warn_untested`](crate::Bus::warn_untested).
///
/// Its text, which `coverage --save-tested` writes, has a line `ID SYSTEM: TAGS` for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestedCombinations(pub(crate) BTreeSet<(String, u64)>);

/// A line of a [`TestedCombinations`] file is not what `coverage --save-tested` writes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not like `ID SYSTEM: TAGS`; write the file with `coverage --save-tested`")]
pub struct ParseTestedError {
    line: usize,
}

/// A system's name as it stands in a line of the file.
pub(crate) fn system_label(system: &str) -> String {
    printable(system.trim()).replace(':', "_")
}

/// One line of a [`TestedCombinations`] file.
pub fn tested_line(system: &str, id: u64, tags: &str) -> String {
    format!("{id:016x} {}: {}\n", system_label(system), printable(tags))
}

impl std::str::FromStr for TestedCombinations {
    type Err = ParseTestedError;

    fn from_str(text: &str) -> Result<Self, ParseTestedError> {
        let entry = |line: &str| {
            let (id, rest) = line.split_once([' ', '\t']).filter(|(id, _)| id.len() == 16)?;
            Some((rest.split_once(':')?.0.trim().to_owned(), u64::from_str_radix(id, 16).ok()?))
        };
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
        lines
            .filter(|(text, _)| !text.is_empty() && !text.starts_with('#'))
            .map(|(text, line)| entry(text).ok_or(ParseTestedError { line }))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

//! What makes two deaths the same bug.

use afteraction_core::events::broken_invariant;
use afteraction_format::Crash;
use afteraction_store::crash_text;
use serde::{Deserialize, Serialize};

/// How the recordings of a group end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// In a panic.
    Panic,
    /// With a broken invariant.
    Invariant,
    /// With an error of the bus's, such as a message storm.
    Error,
    /// In an abort, a segfault or a stack overflow.
    Abort,
    /// In a tick that does not end.
    Hang,
    /// Without a word, and no replay has shown why.
    Killed,
    /// Nobody knows, since they cannot be read or run.
    Unreadable,
}

/// How a game died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Death {
    Crash(Crash),
    /// How the process ended.
    Abort(String),
    Hang,
}

/// What stays the same of a bug from one build to the next, whose lines may have moved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Stem {
    pub kind: Kind,
    file: String,
    pattern: String,
}

impl Stem {
    pub fn of_kind(kind: Kind) -> Self {
        Self { kind, file: String::new(), pattern: String::new() }
    }
}

impl Death {
    pub fn stem(&self) -> Stem {
        let (kind, pattern) = match self {
            Self::Crash(crash) => match (&crash.location, broken_invariant(&crash.message)) {
                (None, Some(name)) => (Kind::Invariant, name.to_owned()),
                (None, None) => (Kind::Error, pattern_of(&crash.message)),
                (Some(_), _) => (Kind::Panic, pattern_of(&crash.message)),
            },
            Self::Abort(how) => (Kind::Abort, pattern_of(how)),
            Self::Hang => (Kind::Hang, String::new()),
        };
        let location = self.location().unwrap_or_default();
        let file = location.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ':');
        Stem { kind, file: file.to_owned(), pattern }
    }

    /// Spelt alike on every system.
    pub fn location(&self) -> Option<String> {
        let Self::Crash(crash) = self else { return None };
        Some(crash.location.as_ref()?.replace('\\', "/"))
    }

    /// Whether another is the same but for where its code stands, or but for its wording.
    pub fn resembles(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(Self::stem);
        let is_same_line = self.location().is_some() && self.location() == other.location();
        own.kind == others.kind && (own.pattern == others.pattern || is_same_line)
    }

    /// Without its location.
    pub fn message(&self) -> String {
        match self {
            Self::Crash(crash) => crash.message.clone(),
            Self::Abort(how) => format!("the game's process ends with {how}"),
            Self::Hang => "a tick hangs".to_owned(),
        }
    }

    pub fn text(&self) -> String {
        if let Self::Crash(crash) = self { crash_text(crash) } else { self.message() }
    }
}

/// Each text in double quotes, as `{:?}` prints a name, becomes an empty one.
fn without_quoted(text: &str) -> String {
    let mut kept = String::new();
    let (mut is_quoted, mut is_escaped) = (false, false);
    for letter in text.chars() {
        let is_quote = letter == '"' && !is_escaped;
        kept.extend((is_quote || !is_quoted).then_some(letter));
        is_quoted ^= is_quote;
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
    }
    // A quote that is never closed, such as that of inches, quotes nothing.
    if is_quoted { text.to_owned() } else { kept }
}

/// A message without the values in it: numbers in any spelling, ids, lists of those of any length, and quoted texts.
pub(super) fn pattern_of(message: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || "_.+-".contains(letter);
    let is_value = |word: &str| {
        let bare = word.trim_matches(['.', '+', '-']);
        word.contains(char::is_numeric) || ["NaN", "inf"].contains(&bare)
    };
    let mut pattern = String::new();
    for piece in without_quoted(message).split_inclusive(|letter| !is_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_word(letter));
        pattern += if is_value(word) { "#" } else { word };
        pattern += &piece[word.len()..];
    }
    // A long list is printed over several lines by `{:#?}`.
    pattern = pattern.split_whitespace().collect::<Vec<_>>().join(" ");
    loop {
        let lists = [
            ("\"\"", "#"),
            ("#, #", "#"),
            ("#,#", "#"),
            ("# #", "#"),
            ("(#)", "#"),
            ("[#]", "#"),
            ("[]", "#"),
        ];
        let shorter =
            lists.iter().fold(pattern.clone(), |pattern, (long, short)| pattern.replace(long, short));
        if shorter == pattern {
            return pattern;
        }
        pattern = shorter;
    }
}

#[cfg(test)]
mod tests {
    use super::pattern_of;

    #[test]
    fn messages_that_differ_only_in_their_values_have_one_pattern() {
        for alike in [
            &["the len is 3 but the index is 17", "the len is 0 but the index is 18446744073709551615"][..],
            &["speed -1.5e-7.", "speed NaN.", "speed -inf.", "speed 0x7fab.", "speed 12ms."],
            &["no way from [1, 2]", "no way from []", "no way from [(1.0, -2.0), (3.0, 4.0), (5.0, 6.0)]"],
            &["actor 6v3 is gone", "actor enemy-12 is gone", r#"actor "Ada \"the\" Bold" is gone"#],
        ] {
            assert!(alike.iter().all(|message| pattern_of(message) == pattern_of(alike[0])), "{alike:?}");
        }
    }

    #[test]
    fn messages_that_differ_in_their_words_do_not() {
        for [one, other] in [
            ["out of ammo: 3", "out of fuel: 3"],
            ["a 5\" gun jams", "a 5\" gun bursts"],
            ["info lost", "infinity lost"],
        ] {
            assert_ne!(pattern_of(one), pattern_of(other));
        }
    }
}

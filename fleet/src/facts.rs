//! What a recording says of where it comes from, and the choice of recordings by that.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use afteraction_core::COMMIT_LABEL;
use afteraction_store::Recording;
use jiff::{SignedDuration, Timestamp, civil};
use serde::{Deserialize, Serialize};

use crate::FleetError;

/// A moment, or a whole day, in UTC. It parses from `2026-03-14` and `2026-03-14T18:00+01:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Date {
    start: Timestamp,
    is_day: bool,
}

impl Date {
    fn end(self) -> Timestamp {
        let length = SignedDuration::from_secs(if self.is_day { 24 * 3600 - 1 } else { 0 });
        self.start.checked_add(length).unwrap_or(Timestamp::MAX)
    }
}

impl FromStr for Date {
    type Err = FleetError;

    fn from_str(text: &str) -> Result<Self, FleetError> {
        let text = text.trim();
        let without_zone = || jiff::tz::Offset::UTC.to_timestamp(text.parse::<civil::DateTime>()?);
        let start = text.parse().or_else(|_| without_zone());
        let start = start.map_err(|_| FleetError::BadDate { text: text.to_owned() })?;
        Ok(Self { start, is_day: !text.contains(['T', 't', ' ']) })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_day { write!(f, "{}", self.start.strftime("%F")) } else { write!(f, "{}", self.start) }
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.to_string()
    }
}

impl TryFrom<String> for Date {
    type Error = FleetError;

    fn try_from(text: String) -> Result<Self, FleetError> {
        text.parse()
    }
}

/// What a recording says of where it comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Facts {
    /// The game's name.
    pub game: String,
    /// The game's version.
    pub version: String,
    /// The architecture and operating system.
    pub platform: String,
    /// When it was begun, by the clock of the machine that made it.
    pub date: Date,
    /// The commit that the game was built from.
    pub commit: Option<String>,
    /// The game's own keys.
    pub labels: BTreeMap<String, String>,
}

impl Facts {
    /// Those of a recording.
    pub fn of(recording: &Recording) -> Self {
        let mut labels = recording.labels().clone();
        Self {
            game: recording.game().to_owned(),
            version: recording.version().to_owned(),
            platform: recording.platform().to_owned(),
            date: Date { start: recording.created().try_into().unwrap_or_default(), is_day: false },
            commit: labels.remove(COMMIT_LABEL),
            labels,
        }
    }

    fn has(&self, key: &str, wanted: &str) -> bool {
        let own = match key.to_lowercase().as_str() {
            "game" => &self.game,
            "version" => &self.version,
            "platform" => &self.platform,
            COMMIT_LABEL => return self.commit.as_ref().is_some_and(|commit| is_same_commit(commit, wanted)),
            _ => "",
        };
        let labelled =
            self.labels.iter().any(|(name, value)| name.eq_ignore_ascii_case(key) && value == wanted);
        labelled || !own.is_empty() && own == wanted
    }
}

/// Either may be cut short.
fn is_same_commit(one: &str, other: &str) -> bool {
    !one.is_empty() && !other.is_empty() && (one.starts_with(other) || other.starts_with(one))
}

/// Chooses recordings by their facts. The default takes all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
pub struct Filter {
    values: BTreeMap<String, Vec<String>>,
    since: Option<Date>,
    until: Option<Date>,
}

impl Filter {
    /// Only those with this value of a label, or of `game`, `version`, `platform` or `commit`. Given one key twice, either value will do.
    pub fn only(mut self, key: &str, value: &str) -> Self {
        self.values.entry(key.to_owned()).or_default().push(value.to_owned());
        self
    }

    /// Only those that were begun then or later.
    pub fn since(self, date: Date) -> Self {
        Self { since: Some(date), ..self }
    }

    /// Only those that were begun then or earlier. A day counts whole.
    pub fn until(self, date: Date) -> Self {
        Self { until: Some(date), ..self }
    }

    /// Whether it takes a recording.
    pub fn takes(&self, facts: &Facts) -> bool {
        self.since.is_none_or(|since| since.start <= facts.date.start)
            && self.until.is_none_or(|until| facts.date.start <= until.end())
            && self.values.iter().all(|(key, values)| values.iter().any(|value| facts.has(key, value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(date: &str) -> Facts {
        Facts {
            game: "cellar".into(),
            version: "1.0".into(),
            platform: String::new(),
            date: date.parse().unwrap(),
            commit: Some("abc123def".into()),
            labels: [("level".to_owned(), "moat".to_owned())].into(),
        }
    }

    #[test]
    fn a_day_counts_from_its_first_second_to_its_last() {
        let day: Date = "2026-03-14".parse().unwrap();
        let filter = Filter::default().since(day).until(day);
        let dates =
            ["2026-03-13T23:59:59Z", "2026-03-14T00:00Z", "2026-03-14 23:59:59", "2026-03-14T23:30-01:00"];
        assert_eq!(dates.map(|date| filter.takes(&facts(date))), [false, true, true, false]);
        assert!("03/04/2026".parse::<Date>().is_err());
    }

    #[test]
    fn keys_must_all_fit_and_one_key_may_have_any_of_its_values() {
        let takes = |pairs: &[(&str, &str)]| {
            let filter = pairs.iter().fold(Filter::default(), |filter, (key, value)| filter.only(key, value));
            filter.takes(&facts("2026-03-14"))
        };
        assert!(takes(&[("level", "keep"), ("level", "moat"), ("Version", "1.0"), ("commit", "abc1")]));
        assert!(!takes(&[("level", "moat"), ("version", "1")]));
        assert!(!takes(&[("channel", "")]));
    }
}

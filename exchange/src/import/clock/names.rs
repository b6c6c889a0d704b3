//! What the name of a column says about time.

use crate::import::options::TimeUnit;

const QUALIFIERS: [&str; 22] = [
    "",
    "game",
    "sim",
    "simulation",
    "server",
    "client",
    "current",
    "physics",
    "engine",
    "global",
    "world",
    "session",
    "elapsed",
    "unix",
    "epoch",
    "utc",
    "event",
    "log",
    "real",
    "wall",
    "local",
    "match",
];
const COUNTS: [&str; 4] = ["tick", "ticks", "frame", "gameloop"];
/// As often as not, these count something else.
const DOUBTFUL_COUNTS: [&str; 6] = ["step", "steps", "timestep", "turn", "frames", "iteration"];
const COUNT_ENDINGS: [&str; 10] = ["", "number", "num", "no", "nr", "id", "index", "idx", "count", "counter"];
const TIMES: [&str; 4] = ["time", "timestamp", "datetime", "date"];
const DOUBTFUL_TIMES: [&str; 8] = ["t", "ts", "stamp", "elapsed", "uptime", "clock", "createdat", "epoch"];
const UNITS: [(TimeUnit, &[&str]); 6] = [
    (TimeUnit::Hours, &["h", "hr", "hrs", "hours"]),
    (TimeUnit::Minutes, &["min", "mins", "minutes"]),
    (TimeUnit::Seconds, &["s", "sec", "secs", "second", "seconds"]),
    (TimeUnit::Milliseconds, &["ms", "msec", "msecs", "millis", "milliseconds"]),
    (TimeUnit::Microseconds, &["us", "µs", "μs", "usec", "usecs", "micros", "microseconds"]),
    (TimeUnit::Nanoseconds, &["ns", "nsec", "nsecs", "nanos", "nanoseconds"]),
];

/// How sure a name is to be that of the time, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// `frame`, `Time (ms)`
    Plain,
    /// `server_tick`, `frame_id`, `t`
    Qualified,
    /// `step`, `sample_time`
    Doubtful,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Meaning {
    pub certainty: Certainty,
    /// None for a time whose name gives no unit.
    pub unit: Option<TimeUnit>,
}

/// The words of `gameTime_ms`, in lower case.
pub(in crate::import) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_lower = false;
    for letter in name.chars() {
        if letter.is_uppercase() && is_after_lower {
            spaced.push(' ');
        }
        is_after_lower = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn unit_named(word: &str) -> Option<TimeUnit> {
    UNITS.iter().find(|(_, names)| names.contains(&word)).map(|(unit, _)| *unit)
}

/// The unit that a name ends in.
pub(super) fn unit_in(name: &str) -> Option<TimeUnit> {
    unit_named(words(name).last()?)
}

/// A name without its qualifier, and with its words run together.
fn meaning_of_stem(stem: &str) -> Option<Meaning> {
    let meaning = |certainty, unit| Some(Meaning { certainty, unit });
    let ending = |starts: &[&'static str], fits: &dyn Fn(&str) -> bool| {
        starts.iter().filter_map(|start| stem.strip_prefix(start)).find(|ending| fits(ending))
    };
    let is_count_ending = |ending: &str| COUNT_ENDINGS.contains(&ending);
    let is_time_ending = |ending: &str| ["", "utc"].contains(&ending) || unit_named(ending).is_some();
    let frames = Some(TimeUnit::Frames);
    match () {
        _ if ["tick", "frame"].contains(&stem) => meaning(Certainty::Plain, frames),
        _ if ending(&COUNTS, &is_count_ending).is_some() && stem != "frames" => {
            meaning(Certainty::Qualified, frames)
        }
        _ if ending(&DOUBTFUL_COUNTS, &is_count_ending).is_some() => meaning(Certainty::Doubtful, frames),
        // `timestamps` is a plural, and `ts` no `t` in seconds.
        _ if ["timestamps", "ts"].contains(&stem) => meaning(Certainty::Qualified, None),
        _ if let Some(ending) = ending(&TIMES, &is_time_ending) => {
            meaning(Certainty::Plain, unit_named(ending))
        }
        _ if let Some(ending) = ending(&DOUBTFUL_TIMES, &is_time_ending) => {
            meaning(Certainty::Qualified, unit_named(ending))
        }
        _ => meaning(
            Certainty::Qualified,
            Some(
                unit_named(stem)
                    .filter(|unit| stem.len() > 1 && ![TimeUnit::Hours, TimeUnit::Minutes].contains(unit))?,
            ),
        ),
    }
}

pub(super) fn meaning(name: &str) -> Option<Meaning> {
    let words = words(name);
    let joined = words.concat();
    let qualified = QUALIFIERS.iter().find_map(|qualifier| {
        let meaning = meaning_of_stem(joined.strip_prefix(qualifier)?)?;
        let least = if qualifier.is_empty() { Certainty::Plain } else { Certainty::Qualified };
        Some(Meaning { certainty: meaning.certainty.max(least), ..meaning })
    });
    let has_word = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&&**word));
    qualified.or(match () {
        _ if has_word(&["delta", "duration", "total", "remaining", "left"]) => None,
        _ if has_word(&TIMES) => Some(Meaning { certainty: Certainty::Doubtful, unit: unit_in(name) }),
        _ if words.last().is_some_and(|word| COUNTS.contains(&&**word) || word == "step") => {
            Some(Meaning { certainty: Certainty::Doubtful, unit: Some(TimeUnit::Frames) })
        }
        _ => None,
    })
}

pub(in crate::import) fn is_about_time(name: &str) -> bool {
    meaning(name).is_some()
}

/// Whether a cell could be the header of a time column.
pub(in crate::import) fn is_time_name(name: &str) -> bool {
    name.len() < 64 && meaning(name).is_some_and(|meaning| meaning.certainty < Certainty::Doubtful)
}

#[cfg(test)]
mod tests {
    use super::Certainty::{Doubtful, Plain, Qualified};
    use super::TimeUnit::{Frames, Milliseconds, Nanoseconds, Seconds};
    use super::*;

    #[test]
    fn a_name_gives_its_unit_however_it_is_spelt() {
        for (name, certainty, unit) in [
            ("FRAME", Plain, Some(Frames)),
            ("frameId", Qualified, Some(Frames)),
            ("server_tick", Qualified, Some(Frames)),
            ("step", Doubtful, Some(Frames)),
            ("Time (ms)", Plain, Some(Milliseconds)),
            ("Time [s]", Plain, Some(Seconds)),
            ("@timestamp", Plain, None),
            ("ts", Qualified, None),
            ("sample_time_ns", Doubtful, Some(Nanoseconds)),
            ("frame_time", Doubtful, None),
        ] {
            assert_eq!(meaning(name), Some(Meaning { certainty, unit }), "{name}");
        }
        assert_eq!(["delta_time", "stick", "x", "s", "frame_rate"].map(meaning), [None; 5]);
    }
}

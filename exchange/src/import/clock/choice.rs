//! Chooses the column that gives a log's time.

use afteraction_core::Value;
use afteraction_core::steps::{step_for, steps};
use afteraction_core::text::{shell_word, suggest};
use afteraction_core::value::ValueTools;
use anyhow::{Result, anyhow, bail};

use super::dates::{SECOND_NS, Written};
use super::names::{Certainty, Meaning, meaning, unit_in};
use super::reading::Reading;
use super::{Clock, Day, Source, Timeline};
use crate::import::locator::Locator;
use crate::import::options::{Column, Import, TimeUnit};
use crate::import::sample::Sample;

const VAST_FRAME: i128 = 1 << 38;
const COARSE_STEP_NS: i128 = 8 * SECOND_NS;
/// With rows this far apart, a column of doubtful name is rather some counter than a time.
const IMPLAUSIBLE_STEP_NS: i128 = 3600 * SECOND_NS;

/// The least is the best, compared field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// It stands still, or goes back about as often as on.
    does_not_rise: bool,
    has_holes: bool,
    is_doubtful: bool,
    /// It moves so far from row to row that its unit may be a smaller one.
    is_coarse: bool,
    /// Frames, then the format's own time, then seconds, times since 1970, and dates.
    sort: u8,
    is_qualified: bool,
}

pub(in crate::import) struct Candidate {
    clock: Clock,
    rank: Rank,
    moments: Vec<Option<i128>>,
    /// The median of its steps forward.
    step: i128,
    /// What must be answered before it can be used.
    question: Result<()>,
}

impl Candidate {
    fn new(source: Source, certainty: Certainty, question: Result<()>, sample: &Sample) -> Self {
        let mut clock = Clock::new(source);
        let moments: Vec<_> = sample.rows.iter().map(|row| clock.clone().read(row).ok().flatten()).collect();
        let present: Vec<i128> = moments.iter().flatten().copied().collect();
        clock.start_from(present.first().copied(), present.get(present.len() / 2).copied());
        let mut rises: Vec<i128> =
            present.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0).collect();
        rises.sort_unstable();
        let step = rises.get(rises.len() / 2).copied().unwrap_or(0);
        let falls = present.windows(2).filter(|pair| pair[0] > pair[1]).count();
        let has_holes = match &clock.source {
            Source::Column { column, .. } => {
                sample.column(column).skip_while(Option::is_none).any(|value| value.is_none())
            }
            _ => false,
        };
        let sort = match (&clock.source, clock.timeline) {
            (Source::Channel, _) => 1,
            (_, Timeline::Frames | Timeline::Rows) => 0,
            (_, Timeline::Run) => 2,
            (Source::Column { reading: Reading::Number(_), .. }, _) => 3,
            _ => 4,
        };
        let is_vast_count = clock.timeline == Timeline::Frames && clock.first > VAST_FRAME && step > 1000;
        let question = match clock.column().filter(|_| is_vast_count) {
            Some(column) => Err(anyhow!(
                "{:?} goes in steps of about {step}, so it rather counts time than frames; add --unit ns, us or ms with --time {}, or --time none",
                column.name,
                shell_word(&column.path())
            )),
            None => question,
        };
        let rank = Rank {
            does_not_rise: !matches!(clock.source, Source::Channel)
                && (rises.is_empty() || 2 * falls > rises.len()),
            has_holes,
            is_doubtful: certainty == Certainty::Doubtful,
            is_coarse: sort == 2 && step >= COARSE_STEP_NS,
            sort,
            is_qualified: certainty != Certainty::Plain,
        };
        Self { clock, rank, moments, step, question }
    }

    fn of_column(column: Locator, meaning: Meaning, sample: &Sample, options: &Import) -> Option<Self> {
        let values: Vec<_> = sample.column(&column).flatten().collect();
        let (reading, question) = Reading::of(&column.name, &values, meaning.unit, options)?;
        let day = if reading == Reading::Elapsed { day_column(sample, options) } else { None };
        let (day, question) = day.map_or((None, question), |(day, question)| (Some(day.into()), question));
        let certainty =
            if is_day_alone(reading, values[0]) { Certainty::Doubtful } else { meaning.certainty };
        Some(Self::new(Source::Column { column, reading, day }, certainty, question, sample))
    }

    pub fn timeline(&self) -> Timeline {
        self.clock.timeline
    }

    /// Whether its values bear out a name that says little.
    fn is_plausible(&self, certainty: Certainty) -> bool {
        let is_number = matches!(self.clock.source, Source::Column { reading: Reading::Number(_), .. });
        let is_odd = self.rank.has_holes || is_number && self.step > IMPLAUSIBLE_STEP_NS;
        !self.rank.does_not_rise && (certainty < Certainty::Doubtful || !is_odd)
    }

    /// Whether both would put the rows in the same ticks, give or take one.
    fn agrees_with(&self, other: &Self) -> bool {
        let slack = if self.timeline() == Timeline::Frames { 0 } else { 1_000_000 };
        self.moments
            .iter()
            .zip(&other.moments)
            .all(|(a, b)| a.zip(*b).is_none_or(|(a, b)| (a - b).abs() <= slack))
    }
}

fn is_day_alone(reading: Reading, value: &Value) -> bool {
    reading.date(value).is_some_and(|date| !date.has_time())
}

/// A column of days, to which one of times of day belongs.
fn day_column(sample: &Sample, options: &Import) -> Option<(Day, Result<()>)> {
    let column = Locator::new("date");
    let values: Vec<_> = sample.column(&column).flatten().collect();
    let (reading, question) = Reading::of("date", &values, None, options)?;
    is_day_alone(reading, values[0]).then(|| (Day { column: column.clone(), reading }, question))
}

fn unreadable(column: &Locator, sample: &Sample) -> anyhow::Error {
    let example = sample.rows.iter().find_map(|row| Some((row.place, column.get(&row.value)?.brief())));
    let (place, value) = example.unwrap_or((sample.rows[0].place, "nothing".to_owned()));
    anyhow!(
        "{place}: {value} in {:?} is no frame, number or date; name the time's column with --time, or count rows with --time none",
        column.name
    )
}

fn named(column: Locator, sample: &Sample, options: &Import) -> Result<Candidate> {
    let last_step = steps(&column.name).last().unwrap_or_default();
    let unit = options.unit.or(meaning(last_step).and_then(|meaning| meaning.unit)).or(unit_in(last_step));
    let meaning = Meaning { certainty: Certainty::Plain, unit };
    Candidate::of_column(column.clone(), meaning, sample, options).ok_or_else(|| unreadable(&column, sample))
}

fn found(sample: &Sample, options: &Import) -> Result<Vec<Candidate>> {
    let has_channels = sample.rows[0].channel.is_some();
    // A date with a time of day needs no name.
    let by_value = |path: &str| {
        let text = Locator::new(path).get(&sample.rows[0].value)?.as_str()?;
        Written::parse(text, None)?
            .has_time()
            .then_some(Meaning { certainty: Certainty::Doubtful, unit: None })
    };
    let keys = sample.keys().into_iter().map(|key| (step_for(key).into_owned(), meaning(key)));
    let keys =
        keys.filter_map(|(path, meaning)| meaning.or_else(|| by_value(&path)).map(|meaning| (path, meaning)));
    let nested = sample.nested_keys().into_iter().filter_map(|(path, key)| {
        let meaning = meaning(key).filter(|meaning| meaning.certainty < Certainty::Doubtful)?;
        Some((path, Meaning { certainty: Certainty::Doubtful, ..meaning }))
    });
    let mut candidates = Vec::new();
    let mut unread = None;
    for (path, mut meaning) in keys.chain(nested) {
        let column = Locator::new(&path);
        let is_count = meaning.unit == Some(TimeUnit::Frames);
        meaning.unit = options.unit.filter(|&unit| !is_count || unit == TimeUnit::Frames).or(meaning.unit);
        let is_plain = meaning.certainty == Certainty::Plain && !has_channels;
        let is_usual = 2 * sample.column(&column).flatten().count() >= sample.rows.len();
        let has_digits = sample
            .column(&column)
            .flatten()
            .any(|value| value.is_simple_key() && value.as_key().contains(char::is_numeric));
        match Candidate::of_column(column.clone(), meaning, sample, options) {
            Some(candidate) if is_usual && (is_plain || candidate.is_plausible(meaning.certainty)) => {
                candidates.push(candidate)
            }
            None if is_plain && is_usual && has_digits && !is_count => unread = Some(column),
            _ => {}
        }
    }
    if has_channels {
        candidates.push(Candidate::new(Source::Channel, Certainty::Plain, Ok(()), sample));
    }
    candidates.sort_by_key(|candidate| candidate.rank);
    match unread {
        Some(column) if candidates.is_empty() => Err(unreadable(&column, sample)),
        _ => Ok(candidates),
    }
}

/// The ways in which a log could be timed, the best first. With none, its rows are counted.
pub(in crate::import) fn candidates(
    sample: &Sample,
    wanted: &Column,
    options: &Import,
) -> Result<Vec<Candidate>> {
    let [tick, type_] = ["tick", "type"].map(Locator::new);
    match wanted {
        Column::None => Ok(Vec::new()),
        Column::Named(name) if sample.has(&Locator::new(name)) => {
            Ok(vec![named(Locator::new(name), sample, options)?])
        }
        Column::Named(name) => {
            bail!("it has no column {name:?} for --time; {}", suggest(name, sample.keys()))
        }
        // Our own shape is never second-guessed.
        Column::Auto if sample.has(&tick) && sample.has(&type_) && sample.rows[0].channel.is_none() => {
            let source = Source::Column { column: tick, reading: Reading::Frames, day: None };
            Ok(vec![Candidate::new(source, Certainty::Plain, Ok(()), sample)])
        }
        Column::Auto => found(sample, options),
    }
}

/// The best of those on a timeline, unless another is as good.
pub(in crate::import) fn choose(candidates: Vec<Candidate>, timeline: Timeline) -> Result<Clock> {
    let mut fitting = candidates.into_iter().filter(|candidate| candidate.timeline() == timeline);
    let Some(best) = fitting.next() else { return Ok(Clock::new(Source::RowNumber)) };
    if let Some(rival) = fitting.find(|other| other.rank == best.rank && !other.agrees_with(&best)) {
        let [a, b] =
            [&best, &rival].map(|candidate| candidate.clock.column().map(Locator::path).unwrap_or_default());
        bail!(
            "both {a:?} and {b:?} could be the time; add --time {} or --time {}",
            shell_word(&a),
            shell_word(&b)
        );
    }
    best.question.map(|()| best.clock)
}

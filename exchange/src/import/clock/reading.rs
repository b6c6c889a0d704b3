//! One way to read a column as the time, and the choice of it from the column's values.

use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Result, anyhow, bail};

use super::dates::{SECOND_NS, Written, elapsed_ns};
use crate::import::options::{DateOrder, Import, TimeUnit};
use crate::logged;

/// From the year 2000 to 2100, in seconds since 1970.
const EPOCH_SECONDS: std::ops::Range<f64> = 9.4e8..4.2e9;
/// From 2000 to 2050 in a spreadsheet, and its number for 1970.
const SERIAL_DAYS: std::ops::Range<f64> = 36_526.0..54_789.0;
const SERIAL_EPOCH: f64 = 25_569.0;
/// No run lasts three years.
pub(in crate::import) const LONGEST_RUN_NS: i128 = 100_000_000 * SECOND_NS;
const UNITS: [(TimeUnit, i128, &str); 6] = [
    (TimeUnit::Seconds, SECOND_NS, "seconds"),
    (TimeUnit::Milliseconds, 1_000_000, "milliseconds"),
    (TimeUnit::Microseconds, 1000, "microseconds"),
    (TimeUnit::Nanoseconds, 1, "nanoseconds"),
    (TimeUnit::Minutes, 60 * SECOND_NS, "minutes"),
    (TimeUnit::Hours, 3600 * SECOND_NS, "hours"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) enum Reading {
    Frames,
    /// With the nanoseconds in one of its units.
    Number(i128),
    /// `1:02:03.5`
    Elapsed,
    Date(Option<DateOrder>),
    SerialDays,
}

/// A number, also one in quotes, with zeros in front, or as ROS and protobuf split it.
fn number(value: &Value) -> Option<Value> {
    match value {
        Value::Str(text) => logged::number(text.trim()).filter(|number| number.as_f64().is_some()),
        Value::Struct(_) => {
            let part = |names: [&str; 3]| names.iter().find_map(|name| value.child(name)?.as_f64());
            Some(Value::F64(part(["sec", "secs", "seconds"])? + part(["nanosec", "nsec", "nanos"])? / 1e9))
        }
        _ => value.as_f64().map(|_| value.clone()),
    }
}

impl Reading {
    /// The frame, or the time in nanoseconds.
    #[inline]
    pub fn moment(self, value: &Value) -> Option<i128> {
        match (self, value) {
            (Self::Frames, &Value::I64(frame)) => Some(frame.into()),
            (Self::Frames, _) => {
                let number = number(value)?;
                let whole =
                    || number.as_f64().filter(|float| float.fract() == 0.0).map(|float| float as i128);
                number.as_integer().or_else(whole).filter(|frame| frame.unsigned_abs() < 1 << 64)
            }
            (Self::Number(unit_ns), _) => {
                let number =
                    number(value).filter(|number| number.as_f64().is_some_and(|float| float.abs() < 1e20))?;
                let rounded = || Some((number.as_f64()? * unit_ns as f64).round() as i128);
                number.as_integer().map(|whole| whole * unit_ns).or_else(rounded)
            }
            (Self::Elapsed, _) => elapsed_ns(value.as_str()?),
            (Self::Date(_) | Self::SerialDays, _) => self.date(value)?.nanoseconds(),
        }
    }

    pub(super) fn date(self, value: &Value) -> Option<Written> {
        match (self, value) {
            (Self::Date(order), Value::Str(_) | Value::I64(_)) => Written::parse(&value.as_key(), order),
            (Self::SerialDays, _) => {
                Written::of_milliseconds((number(value)?.as_f64()? - SERIAL_EPOCH) * 86_400_000.0)
            }
            _ => None,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Frames => "frame numbers",
            Self::Number(unit_ns) => {
                UNITS.iter().find(|(_, ns, _)| *ns == unit_ns).map_or("", |(.., words)| words)
            }
            Self::Elapsed => "[hours:]minutes:seconds",
            Self::SerialDays => "a spreadsheet's days",
            Self::Date(None) => "dates",
            Self::Date(Some(DateOrder::DayFirst)) => "dates with the day first",
            Self::Date(Some(DateOrder::MonthFirst)) => "dates with the month first",
        }
    }

    fn of_unit(unit: TimeUnit) -> Self {
        let other = if unit == TimeUnit::SerialDays { Self::SerialDays } else { Self::Frames };
        UNITS.iter().find(|(known, ..)| *known == unit).map_or(other, |&(_, ns, _)| Self::Number(ns))
    }

    fn count_read(self, values: &[&Value]) -> usize {
        values.iter().filter(|value| self.moment(value).is_some()).count()
    }

    /// The reading that fits most of a column, if any does. It comes with the question to ask if there are two.
    pub(super) fn of(
        name: &str,
        values: &[&Value],
        unit: Option<TimeUnit>,
        options: &Import,
    ) -> Option<(Self, Result<()>)> {
        let fits = |reading: Self| 2 * reading.count_read(values) >= values.len().max(1);
        let numeric = Self::of_unit(unit.unwrap_or(TimeUnit::Seconds));
        match () {
            _ if fits(numeric) && unit.is_some() => Some((numeric, Ok(()))),
            _ if names_a_date(name) && fits(Self::Date(None)) => Some((Self::Date(None), Ok(()))),
            _ if fits(numeric) => Some(match unit_by_size(name, values) {
                Ok(reading) => (reading, Ok(())),
                Err(question) => (numeric, Err(question)),
            }),
            _ if numeric == Self::Frames => None,
            _ if fits(Self::Elapsed) => Some((Self::Elapsed, Ok(()))),
            _ => Some(date_order(name, values, options)).filter(|(reading, _)| fits(*reading)),
        }
    }
}

fn names_a_date(name: &str) -> bool {
    name.to_lowercase().contains("date")
}

fn date_order(name: &str, values: &[&Value], options: &Import) -> (Reading, Result<()>) {
    let [day_first, month_first] =
        [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| Reading::Date(Some(order)));
    let counts = [Reading::Date(None), day_first, month_first].map(|reading| reading.count_read(values));
    let differing = values.iter().find(|value| day_first.moment(value) != month_first.moment(value));
    match (counts, differing) {
        _ if options.date_order.is_some() => (Reading::Date(options.date_order), Ok(())),
        ([plain, day, month], _) if plain >= day.max(month) => (Reading::Date(None), Ok(())),
        ([_, day, month], _) if day != month => (if day > month { day_first } else { month_first }, Ok(())),
        (_, example) => {
            let example = example.unwrap_or(&values[0]).brief();
            let question = anyhow!(
                "a date in {name:?} such as {example} could have the day first or the month; add --date-order dmy or --date-order mdy"
            );
            (day_first, Err(question))
        }
    }
}

/// Times since 1970 show their unit by their size. Others are seconds, unless they step as milliseconds would.
fn unit_by_size(name: &str, values: &[&Value]) -> Result<Reading> {
    let numbers: Vec<f64> = values.iter().filter_map(|value| number(value)?.as_f64()).collect();
    let middle = numbers[numbers.len() / 2];
    if let Some(&(_, ns, _)) = UNITS
        .iter()
        .find(|(_, ns, _)| *ns <= SECOND_NS && EPOCH_SECONDS.contains(&(middle * *ns as f64 / 1e9)))
    {
        return Ok(Reading::Number(ns));
    }
    let mut steps: Vec<f64> =
        numbers.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    let step = steps.get(steps.len() / 2).copied().unwrap_or(0.0);
    if SERIAL_DAYS.contains(&middle) && names_a_date(name) {
        return Ok(Reading::SerialDays);
    }
    if SERIAL_DAYS.contains(&middle) && step > 0.0 && step < 0.001 {
        bail!(
            "{name:?} could be seconds, or dates as a spreadsheet stores them; add --unit s or --unit serial"
        );
    }
    let is_whole = numbers.iter().all(|number| number.fract() == 0.0);
    if middle * 1e9 >= LONGEST_RUN_NS as f64 || is_whole && steps.len() >= 8 && step >= 8.0 {
        let (smaller, flag) = match step {
            ..2000.0 => ("milliseconds", "ms"),
            ..2e6 => ("microseconds", "us"),
            _ => ("nanoseconds", "ns"),
        };
        bail!(
            "{name:?} goes in steps of about {step}, which could be seconds or {smaller}; add --unit s or --unit {flag}"
        );
    }
    Ok(Reading::Number(SECOND_NS))
}

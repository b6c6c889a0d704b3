//! A moment in a recording, as people name it.

use std::str::FromStr;
use std::time::Duration;

use crate::ReplayError;

/// A moment in a recording. It parses from `120`, `1m30s`, `1:30` or `tag:boss`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// The state after this many ticks.
    Tick(u64),
    /// The start of the tick that contains this simulation time.
    Time(Duration),
    /// The first tag with this name.
    Tag(String),
}

impl From<u64> for Position {
    fn from(tick: u64) -> Self {
        Self::Tick(tick)
    }
}

impl From<Duration> for Position {
    fn from(time: Duration) -> Self {
        Self::Time(time)
    }
}

impl FromStr for Position {
    type Err = ReplayError;

    fn from_str(text: &str) -> Result<Self, ReplayError> {
        let position = match text.strip_prefix("tag:") {
            Some(name) => Some(Self::Tag(name.to_owned())),
            None if text.contains(':') => parse_clock(text.trim()).map(Self::Time),
            None => {
                let text = text.trim().to_lowercase();
                let tick = text.strip_prefix("tick").unwrap_or(&text).trim_start().parse();
                tick.ok().map(Self::Tick).or_else(|| parse_time(&text).map(Self::Time))
            }
        };
        position.ok_or_else(|| ReplayError::BadPosition { text: text.to_owned() })
    }
}

/// `0:10` or `1:02:03.5`, as the viewer's ruler shows times.
fn parse_clock(text: &str) -> Option<Duration> {
    let (head, seconds) = text.rsplit_once(':')?;
    let seconds_ns = scale_decimal(seconds, 1_000_000_000).filter(|&ns| ns < 60_000_000_000)?;
    let whole = |number: &str| number.parse::<u32>().ok().map(u64::from);
    let minutes = match head.split_once(':') {
        Some((hours, minutes)) => whole(hours)? * 60 + whole(minutes).filter(|&minutes| minutes < 60)?,
        None => whole(head)?,
    };
    Some(Duration::from_secs(minutes * 60) + Duration::from_nanos(seconds_ns))
}

fn parse_time(text: &str) -> Option<Duration> {
    const UNITS: [(&str, u64); 4] =
        [("h", 3_600_000_000_000), ("m", 60_000_000_000), ("s", 1_000_000_000), ("ms", 1_000_000)];
    let (mut rest, mut units, mut total_ns) = (text, UNITS.iter(), None);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let &(_, unit_ns) = units.find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
        total_ns = Some(scale_decimal(number.trim(), unit_ns)?.checked_add(total_ns.unwrap_or(0))?);
        rest = after;
    }
    total_ns.map(Duration::from_nanos)
}

/// A decimal number times `unit`, rounded down. A float would put 0.35 s in the tick before its own.
pub fn scale_decimal(number: &str, unit: u64) -> Option<u64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let fraction = &fraction[..fraction.len().min(18)];
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    (digits.checked_mul(unit.into())? / 10u128.pow(fraction.len() as u32)).try_into().ok()
}

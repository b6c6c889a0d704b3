//! Dates and times of day, as programs and spreadsheets write them.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use crate::import::options::DateOrder;

pub(super) const SECOND_NS: i128 = 1_000_000_000;
pub(super) const DAY_NS: i128 = 86_400 * SECOND_NS;

const IN_ANY_ORDER: [&str; 12] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d/%b/%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%a, %d %b %Y",
    "%Y%m%d",
];
const SHORT_YEARS: [&str; 2] = ["%d.%m.%y", "%d-%b-%y"];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"];
/// The last three are Unreal's, and those of file names.
const TIMES: [&str; 7] =
    ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H.%M.%S:%f", "%H-%M-%S", "%H%M%S%.f"];

/// A moment of the calendar, as it was written.
pub(super) struct Written {
    date: Date,
    time: Option<Time>,
    /// How many decimals its seconds had.
    decimals: usize,
    offset: Option<Offset>,
}

/// A time of day that a text begins with, and the rest.
fn time_in(text: &str) -> Option<(Time, &str)> {
    TIMES.iter().find_map(|format| {
        let (parsed, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
        Some((parsed.to_time().ok()?, text.get(length..)?.trim_start()))
    })
}

/// What follows the seconds of a time of day.
fn fraction_in(time: &str) -> &str {
    let after_seconds = time.splitn(4, [':', '.', '-']).nth(3);
    after_seconds.or(time.split_once('.').map(|(_, fraction)| fraction)).unwrap_or_default()
}

fn offset_in(text: &str) -> Option<Offset> {
    match text.trim_start_matches("UTC").trim_start_matches("GMT") {
        "" | "Z" | "z" => Some(Offset::UTC),
        numeric => ["%:z", "%z", "%:::z"]
            .iter()
            .find_map(|format| BrokenDownTime::parse(format, numeric).ok()?.offset()),
    }
}

impl Written {
    pub fn parse(text: &str, order: Option<DateOrder>) -> Option<Self> {
        let ordered: &[&str] = match order {
            Some(DateOrder::DayFirst) => &DAY_FIRST,
            Some(DateOrder::MonthFirst) => &MONTH_FIRST,
            None => &[],
        };
        let text = text.trim().trim_start_matches('[').trim_end_matches(']');
        IN_ANY_ORDER.iter().chain(&SHORT_YEARS).chain(ordered).find_map(|format| {
            let (parsed, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
            // A year may be read from any digits, such as those of a day.
            let date = parsed.to_date().ok().filter(|date| date.year() >= 1000)?;
            Self::with_time(date, text.get(length..)?)
        })
    }

    fn with_time(date: Date, rest: &str) -> Option<Self> {
        if rest.is_empty() {
            return Some(Self { date, time: None, decimals: 0, offset: None });
        }
        let rest = rest
            .strip_prefix(['T', 't', ' ', '-', '_', ',', ':'])?
            .trim_start()
            .replace(',', ".")
            .replace('\u{202f}', " ");
        let (time, zone) = time_in(&rest)?;
        let fraction = fraction_in(&rest[..rest.len() - zone.len()]);
        let decimals = fraction.bytes().take_while(u8::is_ascii_digit).count();
        let offset = if zone.is_empty() { None } else { Some(offset_in(zone)?) };
        Some(Self { date, time: Some(time), decimals, offset })
    }

    /// From a time since 1970 that is only that exact.
    pub fn of_milliseconds(milliseconds: f64) -> Option<Self> {
        let civil =
            Offset::UTC.to_datetime(jiff::Timestamp::from_millisecond(milliseconds.round() as i64).ok()?);
        let decimals = if civil.millisecond() == 0 { 0 } else { 3 };
        Some(Self { date: civil.date(), time: Some(civil.time()), decimals, offset: None })
    }

    pub fn has_time(&self) -> bool {
        self.time.is_some()
    }

    /// Since 1970. One without a zone is taken as it stands, with no summer time.
    pub fn nanoseconds(&self) -> Option<i128> {
        let civil = self.date.to_datetime(self.time.unwrap_or_default());
        Some(self.offset.unwrap_or(Offset::UTC).to_timestamp(civil).ok()?.as_nanosecond())
    }

    /// As ISO 8601, with all that was written and no more.
    pub fn standard(&self) -> String {
        let time = self.time.map(|time| format!("T{time:.*}", self.decimals)).unwrap_or_default();
        let zone = match self.offset.map(Offset::seconds) {
            None => String::new(),
            Some(0) => "Z".to_owned(),
            Some(seconds) => {
                let minutes = seconds.abs() / 60;
                format!("{}{:02}:{:02}", if seconds < 0 { '-' } else { '+' }, minutes / 60, minutes % 60)
            }
        };
        format!("{}{time}{zone}", self.date)
    }
}

/// `1:02:03.5`, `02:03.5` as minutes and seconds, `1:02:03 PM`, or pandas' `2 days 01:02:03`.
pub(super) fn elapsed_ns(text: &str) -> Option<i128> {
    let text = text.trim().replace(',', ".");
    if text.ends_with(['M', 'm']) {
        let (time, _) = time_in(&text).filter(|(_, rest)| rest.is_empty())?;
        return Some(time.duration_since(Time::MIN).as_nanos());
    }
    let (days, text) = text.split_once(" days ").unwrap_or(("0", &text));
    let days = i128::from(days.parse::<u32>().ok()?);
    let (larger, seconds) = text.rsplit_once(':')?;
    let (hours, minutes) = larger.split_once(':').unwrap_or(("0", larger));
    let minutes = i128::from(hours.parse::<u32>().ok()?) * 60 + i128::from(minutes.parse::<u32>().ok()?);
    let seconds_ns = afteraction_store::scale_decimal(seconds, SECOND_NS as u64)?;
    let within_minute = Some(i128::from(seconds_ns)).filter(|&ns| ns <= 60 * SECOND_NS)?;
    Some(days * DAY_NS + minutes * 60 * SECOND_NS + within_minute)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_the_same_in_every_spelling() {
        for text in [
            "2024-03-02T15:04:05.250",
            "2024-03-02 15:04:05,250",
            "2024/3/2 15:04:05.250",
            "02.03.2024 15:04:05.250",
            "3/2/2024 3:04:05.250 PM",
            "3/2/24 15:04:05.250",
            "2 Mar 2024 15:04:05.250",
            "March 2, 2024 15:04:05.250",
            "[2024.03.02-15.04.05:250]",
            "20240302T150405.250",
        ] {
            let written = Written::parse(text, Some(DateOrder::MonthFirst)).expect(text);
            assert_eq!(written.standard(), "2024-03-02T15:04:05.250", "{text}");
        }
        let zoned = Written::parse("1970-01-01T02:00:01+02:00", None).unwrap();
        assert_eq!(zoned.nanoseconds(), Some(SECOND_NS));
        assert!(
            Written::parse("3/2/2024", None).is_none() && Written::parse("2024-03-02 soon", None).is_none()
        );
    }

    #[test]
    fn a_clock_counts_hours_past_a_day() {
        let times = ["25:00:01", "02:03.5", "12:00:01 AM"].map(|text| elapsed_ns(text).unwrap() / 1_000_000);
        assert_eq!(times, [90_001_000, 123_500, 1000]);
    }
}

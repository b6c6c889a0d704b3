//! Numbers as people and spreadsheets write them, where a comma or a point may mark decimals or group thousands.
//!
//! `1,000` alone could be either. The rest of its column decides, and if it does not, that is an error.

use anyhow::{Result, bail};

/// What stands before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1.5`
    Point,
    /// `1,5`
    Comma,
}

/// Beside the other mark, these group thousands too.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether digits are grouped as thousands are, or as lakhs.
fn is_grouped(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    let has_even_middle = [2, 3].into_iter().any(|size| middle.iter().all(|group| group.len() == size));
    (1..=3).contains(&first.len()) && !first.starts_with('0') && has_even_middle && last.len() == 3
}

impl DecimalMark {
    /// A number in plain spelling, such as `-1234.5`, if the text is one under this mark.
    pub(crate) fn read(self, text: &str) -> Option<String> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
        let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
        let (whole, fraction) =
            digits.split_once(mark).map_or((digits, None), |(whole, fraction)| (whole, Some(fraction)));
        let groups: Vec<&str> = whole.split(|c| c == other || GROUPING.contains(&c)).collect();
        let fraction = fraction.map(|fraction| format!(".{fraction}")).unwrap_or_default();
        let plain = format!("{sign}{}{fraction}{exponent}", groups.concat());
        let is_number = groups.iter().all(|group| is_digits(group))
            && is_grouped(&groups)
            && plain.parse::<f64>().is_ok();
        is_number.then_some(plain)
    }
}

/// How the numbers of one column are written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spelling {
    /// Known from a cell that can be read in one way only.
    mark: Option<DecimalMark>,
    /// The mark that a text with one comma or point is taken to use, if it has that one.
    usual: Option<DecimalMark>,
    is_whole: bool,
    /// Whole numbers are not padded with decimals here.
    has_bare_integers: bool,
}

impl Spelling {
    /// For numbers of any kind. `usual` is the mark that goes with the file's separator.
    pub fn new(usual: DecimalMark) -> Self {
        Self { usual: Some(usual), ..Self::default() }
    }

    /// For ticks, which may be padded with zeros, but have no fraction.
    pub fn of_whole_numbers() -> Self {
        Self { is_whole: true, ..Self::default() }
    }

    /// The readings under the point and under the comma.
    fn readings(&self, text: &str) -> [Option<String>; 2] {
        let fits =
            |plain: &String| !self.is_whole || plain.parse::<f64>().is_ok_and(|number| number.fract() == 0.0);
        [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.read(text).filter(fits))
    }

    /// Learns from a column's cells. If they show both marks, neither is known.
    pub fn learn<'c>(mut self, cells: impl Iterator<Item = &'c str>) -> Self {
        let mut is_shown = [false; 2];
        for cell in cells.filter(|cell| !cell.is_empty()) {
            self.has_bare_integers |= is_digits(cell);
            match self.readings(cell) {
                [Some(_), None] => is_shown[0] = true,
                [None, Some(_)] => is_shown[1] = true,
                _ => {}
            }
        }
        self.mark = match is_shown {
            [true, false] => Some(DecimalMark::Point),
            [false, true] => Some(DecimalMark::Comma),
            [true, true] => None,
            [false, false] => self.mark,
        };
        self
    }

    /// Takes the mark that another column shows for the usual one. That never makes a mark one of thousands.
    pub fn beside(self, other: Self) -> Self {
        Self { usual: other.mark.or(self.usual), ..self }
    }

    /// Whether a text is a number under either mark.
    pub fn is_number(&self, text: &str) -> bool {
        self.readings(text).iter().any(Option::is_some)
    }

    /// A number in plain spelling, or nothing if the text is no number.
    pub fn plain(&self, text: &str) -> Result<Option<String>> {
        let (by_point, by_comma) = match self.readings(text) {
            [Some(by_point), Some(by_comma)] if by_point != by_comma => (by_point, by_comma),
            [by_point, by_comma] => return Ok(by_point.or(by_comma)),
        };
        let (used, other) = match text.contains('.') {
            true => (DecimalMark::Point, DecimalMark::Comma),
            false => (DecimalMark::Comma, DecimalMark::Point),
        };
        let as_thousands = Some(other).filter(|_| self.is_whole && self.has_bare_integers);
        match self.mark.or(as_thousands).or(self.usual.filter(|&usual| usual == used)) {
            Some(DecimalMark::Point) => Ok(Some(by_point)),
            Some(DecimalMark::Comma) => Ok(Some(by_comma)),
            None => {
                let [a, b] = [by_point, by_comma].map(|plain| plain.parse::<f64>().unwrap_or_default());
                bail!(
                    "the number {text:?} is ambiguous, since it could be {a} or {b}; write it as one of those"
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    fn plain(spelling: Spelling, column: &[&str]) -> Result<Option<String>> {
        spelling.learn(column.iter().copied()).plain(column[0])
    }

    #[test]
    fn a_number_with_one_reading_needs_no_column() {
        for (text, expected) in [
            ("0,5", "0.5"),
            ("0,125", "0.125"),
            ("1,234.5", "1234.5"),
            ("1.234,5", "1234.5"),
            ("1,000,000", "1000000"),
            ("12,34,567", "1234567"),
            ("−1\u{a0}000", "-1000"),
            ("1'000.25", "1000.25"),
            ("1,5E-3", "1.5E-3"),
        ] {
            assert_eq!(plain(Spelling::new(Point), &[text]).unwrap().as_deref(), Some(expected));
        }
        for text in ["1,2,3", "1 2", "inf", "W", "-", "1.2.3"] {
            assert_eq!(plain(Spelling::new(Point), &[text]).unwrap(), None, "{text}");
        }
    }

    #[test]
    fn the_column_decides_between_thousands_and_decimals() {
        let ticks = Spelling::of_whole_numbers();
        for (spelling, column, expected) in [
            (ticks, &["1,000", "50"][..], "1000"),
            (ticks, &["1.000", "1.250"], "1000"),
            (ticks, &["5.000", "0.000"], "5.000"),
            (Spelling::new(Point), &["1,500", "0,25"], "1.500"),
            (Spelling::new(Point), &["1,500", "0.25"], "1500"),
            (Spelling::new(Point), &["1.500", "0,25"], "1500"),
            (Spelling::new(Point), &["1.500"], "1.500"),
            (Spelling::new(Comma), &["1,500"], "1.500"),
        ] {
            assert_eq!(plain(spelling, column).unwrap().as_deref(), Some(expected), "{column:?}");
        }
    }

    #[test]
    fn a_number_that_nothing_decides_is_an_error_with_both_readings() {
        let ticks = Spelling::of_whole_numbers();
        for (spelling, text) in [
            (ticks, "1,000"),
            (ticks, "1.000"),
            (Spelling::new(Point), "1,000"),
            (Spelling::new(Comma), "1.000"),
        ] {
            let error = plain(spelling, &[text]).unwrap_err().to_string();
            assert!(error.contains("1000") && error.contains("ambiguous"), "{error}");
        }
    }
}

//! What the text of a CSV cell stands for, and the text that stands for a value.

use afteraction_core::Value;
use afteraction_core::text::{cell_text, inert_cell};
use afteraction_core::value::ValueTools;
use anyhow::{Result, bail};

use crate::json::Parser;
use crate::logged::{self, NOT_FINITE};
use crate::numbers::{DecimalMark, Spelling};

/// How tools spell a missing number.
const NULLS: [&str; 6] = ["null", "none", "nil", "na", "n/a", "#n/a"];

/// How the cells of one column are read.
#[derive(Clone, Copy)]
pub(crate) struct CellReader {
    /// What the file has shown, or the user has said.
    pub mark: Option<DecimalMark>,
    /// The one that goes with the file's separator.
    pub usual_mark: DecimalMark,
    /// In a column of mostly text, only the likes of `-12.5` are numbers.
    pub is_text: bool,
}

/// A word for a truth value or a float, in any letter case.
fn keyword(cell: &str) -> Option<Value> {
    let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match () {
        _ if is(&["true"]) => Some(Value::Bool(true)),
        _ if is(&["false"]) => Some(Value::Bool(false)),
        _ if is(&["nan", "-nan"]) => Some(logged::double(f64::NAN)),
        _ if is(&["inf", "+inf", "infinity", "∞"]) => Some(logged::double(f64::INFINITY)),
        _ if is(&["-inf", "-infinity", "-∞"]) => Some(logged::double(f64::NEG_INFINITY)),
        _ => None,
    }
}

pub(crate) fn is_null(cell: &str) -> bool {
    cell.is_empty() || NULLS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell is a number in some spelling, or a word that stands among numbers.
pub(crate) fn is_numeric(cell: &str) -> bool {
    Spelling::default().is_number(cell) || keyword(cell).is_some()
}

/// JSON, or a vector as Unity and Godot print it: `(1.5, 0, 2)`.
fn compound(cell: &str) -> Option<Value> {
    match cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')')) {
        Some(items) if items.contains(", ") => {
            items.split(", ").map(logged::number).collect::<Option<_>>().map(Value::Seq)
        }
        _ if cell.starts_with(['[', '{']) => Parser::for_logs().whole(cell).ok(),
        _ => None,
    }
}

/// Zeros in front belong to a code, such as `007`.
fn is_padded(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
}

impl CellReader {
    /// A cell without spaces around it.
    #[inline(always)]
    pub fn read(self, cell: &str) -> Result<Value> {
        let takes_point = self.mark.unwrap_or(self.usual_mark) == DecimalMark::Point;
        match logged::short_number(cell.as_bytes()) {
            Some(whole @ Value::I64(_)) if !is_padded(cell) => Ok(whole),
            // Among words, `1.10` is rather a version, and not `1.1`.
            Some(Value::F64(_)) if self.is_text && cell.ends_with('0') => Ok(Value::Str(cell.to_owned())),
            Some(float @ Value::F64(_)) if takes_point => Ok(float),
            _ => self.read_unusual(cell, takes_point),
        }
    }

    fn read_unusual(self, cell: &str, takes_point: bool) -> Result<Value> {
        let is_plain = |byte: u8| {
            byte.is_ascii_digit()
                || byte == b'-'
                || byte == b'.' && takes_point
                || matches!(byte, b'e' | b'E') && !self.is_text
        };
        let plain = (cell.bytes().all(is_plain) && !is_padded(cell)).then(|| logged::number(cell)).flatten();
        if let Some(number) = plain.filter(|number| number.as_str().is_none()) {
            return Ok(number);
        }
        if cell.is_empty() {
            return Ok(Value::None);
        }
        let value = match compound(cell) {
            None if self.is_text || is_padded(cell) => None,
            None if is_null(cell) => Some(Value::None),
            None if let Some(word) = keyword(cell) => Some(word),
            None => self.number(cell)?,
            compound => compound,
        };
        Ok(value.unwrap_or_else(|| Value::Str(cell.to_owned())))
    }

    fn number(self, cell: &str) -> Result<Option<Value>> {
        let [by_point, by_comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.read(cell));
        let used = if cell.contains('.') { DecimalMark::Point } else { DecimalMark::Comma };
        let plain = match (
            self.mark.or(Some(used).filter(|&used| used == self.usual_mark)),
            by_point,
            by_comma,
        ) {
            // Between points for decimals, `18,27` is rather a pair.
            (Some(DecimalMark::Point), by_point, _) => by_point,
            (Some(DecimalMark::Comma), by_point, by_comma) => by_comma.or(by_point),
            (None, Some(a), Some(b)) if a != b => {
                bail!(
                    "the number {cell:?} is ambiguous, since it could be {a} or {b}; add --decimal point or --decimal comma"
                )
            }
            (None, by_point, by_comma) => by_point.or(by_comma),
        };
        // An id such as `12e4567` is no number that has overflowed.
        Ok(plain.and_then(|plain| logged::number(&plain)).filter(|number| number.as_str().is_none()))
    }

    /// A cell of an export, in which a `'` in front marks text.
    pub fn read_exported(self, cell: &str) -> Result<Value> {
        match cell.contains('\'') {
            true if cell.starts_with('\'') => Ok(Value::Str(cell_text(cell))),
            true => self.read(&cell_text(cell)),
            false => self.read(cell),
        }
    }
}

/// Whether a value is written as its own text, and not as JSON.
pub(crate) fn is_text(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::Char(_) | Value::Actor(_) | Value::Variant(_, None))
}

/// A value as it stands in a column of text.
pub(crate) fn text(value: &Value) -> String {
    if value.is_simple_key() || value.as_f64().is_some() {
        value.as_key().into_owned()
    } else {
        serde_json::to_string(value).expect("a value has only text for keys")
    }
}

/// A value as the text of a cell. No spreadsheet takes it for a formula, and `import` reads it as it was.
pub fn csv_cell(value: &Value) -> String {
    let text = text(value);
    if value.as_f64().is_some_and(f64::is_finite) {
        return text;
    }
    let is_misread = || is_null(&text) || is_numeric(&text) || compound(&text).is_some();
    let cell = inert_cell(&text);
    match is_text(value) && !cell.starts_with('\'') && !NOT_FINITE.contains(&&*text) && is_misread() {
        true => format!("'{cell}"),
        false => cell,
    }
}

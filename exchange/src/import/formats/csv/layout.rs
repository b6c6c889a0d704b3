//! Finds a table's separator, header and way of writing numbers, from its first rows.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};

use crate::import::clock::is_time_name;
use crate::numbers::DecimalMark;
use crate::table::cells::{CellReader, is_null, is_numeric};
use crate::table::names::is_export;

const SAMPLE_ROWS: usize = 1000;
/// How far down the header may be.
const HEADER_SEARCH_ROWS: usize = 100;

type Record = Vec<String>;

pub(super) struct Layout {
    pub separator: u8,
    /// How many records stand above the header, or above the first row if there is none.
    pub title_records: usize,
    /// As it is written.
    pub header: Option<Record>,
    pub width: usize,
    /// Whether rows leave out their last cells as a habit. Otherwise one that does has been cut short.
    pub is_ragged: bool,
    pub is_export: bool,
    rows: Vec<Record>,
}

/// A cell without the spaces around it.
#[inline]
pub(super) fn trimmed(cell: &str) -> &str {
    if matches!(cell.as_bytes(), [b'#'..=b'~', .., b'#'..=b'~'] | [b'#'..=b'~']) {
        return cell;
    }
    let inner = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    // A space before a quote keeps the CSV reader from seeing the quote.
    let unquoted = inner.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(inner)
}

pub(super) fn reader_of<R: std::io::Read>(text: R, separator: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).buffer_capacity(1 << 16).from_reader(text)
}

/// Unity and Godot print a vector as `(1.5, 0, 2)`, and people log that without quotes.
pub(super) fn join_vectors<'c>(cells: impl Iterator<Item = &'c str>) -> Record {
    let cells: Vec<&str> = cells.collect();
    let mut joined = Record::new();
    let mut rest = &cells[..];
    while let Some(first) = rest.first() {
        let is_part = |cell: &&&str| cell.starts_with(' ') && is_numeric(cell.trim().trim_end_matches(')'));
        let is_start = first.trim_start().strip_prefix('(').is_some_and(is_numeric);
        let last = is_start
            .then(|| rest[1..].iter().take_while(is_part).position(|cell| cell.ends_with(')')))
            .flatten();
        let (cell, after) = rest.split_at(last.map_or(1, |last| last + 2));
        joined.push(cell.join(","));
        rest = after;
    }
    joined
}

/// pandas numbers the columns that have no names, after an empty cell for its index.
fn is_numbered(record: &Record) -> bool {
    record.len() > 2
        && record[0].is_empty()
        && record[1..].iter().zip(0..).all(|(cell, number)| cell.parse() == Ok(number))
}

fn filled(record: &Record) -> impl Iterator<Item = &str> {
    record.iter().map(|cell| trimmed(cell)).filter(|cell| !cell.is_empty())
}

fn commonest(counts: impl Iterator<Item = usize>) -> usize {
    let mut tally = BTreeMap::new();
    counts.for_each(|count| *tally.entry(count).or_insert(0) += 1);
    tally.into_iter().max_by_key(|&(count, times)| (times, count)).map_or(0, |(count, _)| count)
}

fn names_a_time(record: &Record) -> bool {
    filled(record).any(is_time_name)
}

/// The header is the first row of words that is as full as the table's own. A title has fewer.
fn find_header(records: &[Record], usual_filled: usize) -> Option<usize> {
    let is_data = |record: &Record| filled(record).count() >= usual_filled && filled(record).any(is_numeric);
    let mut best = None;
    let mut rows_above = 0;
    for (index, record) in records.iter().enumerate().take(HEADER_SEARCH_ROWS) {
        let count = filled(record).count();
        let is_words = count > 0 && !filled(record).any(is_numeric);
        let is_timed = names_a_time(record) && (count > 2 || is_words && count >= usual_filled.min(2));
        let is_candidate = match is_words {
            true => rows_above < 3 || is_timed && best.is_none(),
            false => is_timed && rows_above == 0 && is_time_name(trimmed(&record[0])),
        };
        let score =
            (count.min(usual_filled), is_timed && best.is_none_or(|(_, _, above)| above == rows_above));
        if is_candidate && best.is_none_or(|(known, ..)| score > known) {
            best = Some((score, index, rows_above));
        }
        rows_above += usize::from(!is_candidate && is_data(record));
    }
    best.filter(|&((count, is_timed), ..)| is_timed || 2 * count > usual_filled).map(|(_, index, _)| index)
}

impl Layout {
    fn with_separator(sample: &str, separator: u8) -> Self {
        let records = reader_of(sample.as_bytes(), separator).into_records().take(SAMPLE_ROWS).flatten();
        let mut records: Vec<Record> = records.map(|record| join_vectors(record.iter())).collect();
        let filled_counts = records.iter().map(|record| filled(record).count()).filter(|&count| count > 0);
        let usual_filled = commonest(filled_counts.clone().filter(|&count| count > 1)).max(1);
        let own_header = records.iter().take(HEADER_SEARCH_ROWS).position(|record| is_export(record));
        let header_at = own_header
            .or(records.first().is_some_and(is_numbered).then_some(0))
            .or_else(|| find_header(&records, usual_filled));
        let first_row = || records.iter().position(|record| filled(record).any(is_numeric)).unwrap_or(0);
        let title_records = header_at.unwrap_or_else(first_row);
        let mut rows = records.split_off(title_records);
        let header = header_at.map(|_| rows.remove(0));
        rows.retain(|row| filled(row).next().is_some() && Some(row) != header.as_ref());
        let width = header.as_ref().map_or_else(|| commonest(rows.iter().map(Vec::len)), Vec::len);
        let is_ragged = rows.iter().filter(|row| (2..width).contains(&row.len())).count() > 1;
        Self { separator, title_records, header, width, is_ragged, is_export: own_header.is_some(), rows }
    }

    /// Decimal commas also part each row evenly, but not the header.
    fn fitness(&self) -> (bool, bool, usize, usize) {
        let fitting = self.rows.iter().filter(|row| row.len() == self.width).count();
        let is_table =
            self.width > 1 && self.rows.iter().filter(|row| row.len() > 1).count() * 2 >= self.rows.len();
        (is_table, self.header.is_some(), fitting, self.width)
    }

    /// `may_be_one_column` is false unless the file is known to be CSV, since any text is a table of one column.
    pub fn of(sample: &str, may_be_one_column: bool) -> Result<Self> {
        let layouts = [b',', b'|', b'\t', b';'].map(|separator| Self::with_separator(sample, separator));
        let best = layouts.into_iter().max_by_key(Self::fitness).expect("there are four");
        let by_spaces = Self::with_separator(sample, b' ');
        let is_whole = |row: &Record| row.len() == by_spaces.width && filled(row).any(is_numeric);
        if !best.fitness().0
            && by_spaces.fitness().0
            && by_spaces.header.is_some()
            && by_spaces.rows.iter().all(is_whole)
        {
            return Ok(by_spaces);
        }
        ensure!(
            best.fitness().0 || may_be_one_column,
            "it is neither JSON nor a table with commas, semicolons, tabs or bars; write the log as one of those"
        );
        Ok(if best.fitness().0 { best } else { Self::with_separator(sample, b',') })
    }

    /// A name for each column, and what was done to get them.
    pub fn names(&self) -> (Vec<String>, Vec<String>) {
        let mut notes = Vec::from_iter(
            self.header
                .is_none()
                .then(|| "it has no header, so its columns are column_1 and so on".to_owned()),
        );
        let given = |index: usize| self.header.as_ref().map_or("", |header| trimmed(&header[index]));
        let mut taken: HashSet<String> = HashSet::new();
        let mut name_column = |index: usize| {
            let given = if index == 0 { given(0).trim_start_matches(['#', '%', ' ']) } else { given(index) };
            let mut name = if given.is_empty() { format!("column_{}", index + 1) } else { given.to_owned() };
            while !taken.insert(name.clone()) {
                name = format!("{name}_{}", index + 1);
                notes.push(format!("two columns are named {given:?}, so the later one is {name:?}"));
            }
            name
        };
        ((0..self.width).map(&mut name_column).collect(), notes)
    }

    pub fn is_unnamed(&self, column: usize) -> bool {
        self.header.as_ref().is_some_and(|header| trimmed(&header[column]).is_empty())
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| Some(trimmed(row.get(column)?))).filter(|cell| !is_null(cell))
    }

    pub fn has_numbers(&self, column: usize) -> bool {
        !self.is_text(column) && self.cells(column).next().is_some()
    }

    fn is_text(&self, column: usize) -> bool {
        let numbers = self.cells(column).filter(|cell| is_numeric(cell)).count();
        2 * numbers < self.cells(column).count()
    }

    /// The mark of the cells that can be read under one only, if they agree.
    fn mark_shown<'c>(cells: impl Iterator<Item = &'c str>) -> Option<DecimalMark> {
        let shown = |cell: &str| match [DecimalMark::Point, DecimalMark::Comma]
            .map(|mark| mark.read(cell).is_some())
        {
            [true, false] => Some(DecimalMark::Point),
            [false, true] => Some(DecimalMark::Comma),
            _ => None,
        };
        let marks: Vec<_> = cells.filter_map(shown).collect();
        marks.first().copied().filter(|first| marks.iter().all(|mark| mark == first))
    }

    pub fn readers(&self, given: Option<DecimalMark>) -> Vec<CellReader> {
        // A spreadsheet that separates by semicolons does so because it has a decimal comma.
        let usual_mark = if self.separator == b';' { DecimalMark::Comma } else { DecimalMark::Point };
        let is_text: Vec<bool> = (0..self.width).map(|column| self.is_text(column)).collect();
        let shown = |column: usize| Self::mark_shown(self.cells(column)).filter(|_| !is_text[column]);
        let marks: Vec<_> = (0..self.width).map(shown).collect();
        let of_file = marks.iter().flatten().copied().max_by_key(|&mark| mark == usual_mark);
        let has_commas_in_text = self.separator == b',' && of_file == Some(DecimalMark::Point);
        let reader = |column: usize| CellReader {
            mark: given.or(marks[column].filter(|_| !has_commas_in_text)).or(of_file),
            usual_mark,
            is_text: is_text[column] && !self.is_export,
        };
        (0..self.width).map(reader).collect()
    }
}

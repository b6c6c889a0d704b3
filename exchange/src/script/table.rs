//! The rows of a script in CSV, with any of the usual separators and whatever stands above the header.

use afteraction_core::Value;
use anyhow::{Context, Result, bail};

use super::cells::{self, Cell};
use super::records::{Record, records};
use super::row::{Row, When, without_unit};
use crate::numbers::{DecimalMark, Spelling};

/// How far down the header may be.
const HEADER_SEARCH_ROWS: usize = 100;

#[derive(Clone, PartialEq)]
enum Column {
    Tick,
    Time,
    Type,
    Actor,
    Peer,
    Field(String),
    Unnamed,
}

fn columns(header: &Record<'_>) -> Vec<Column> {
    let has_tick = header.cells().any(|cell| cell.eq_ignore_ascii_case("tick"));
    let column = |cell: &str| match cell.to_lowercase().replace([' ', '_', '(', ')', '[', ']'], "").as_str() {
        "" => Column::Unnamed,
        "tick" => Column::Tick,
        "time" | "times" | "timeseconds" | "seconds" if !has_tick => Column::Time,
        "type" => Column::Type,
        "actor" => Column::Actor,
        "peer" => Column::Peer,
        _ => Column::Field(cell.to_owned()),
    };
    header.cells().map(column).collect()
}

struct Header {
    separator: u8,
    line: usize,
    columns: Vec<Column>,
    /// The index of the tick or time.
    when: usize,
}

/// How one column writes its numbers.
#[derive(Clone, Copy)]
struct Numbers {
    spelling: Spelling,
    /// In a column that also has text, a cell which is no clear number is text.
    has_text: bool,
}

impl Header {
    fn with_separator(text: &str, separator: u8) -> Option<Self> {
        records(text, separator).take(HEADER_SEARCH_ROWS).find_map(|record| {
            let columns = columns(&record);
            let when = columns.iter().position(|column| matches!(column, Column::Tick | Column::Time))?;
            (columns.len() > 1).then_some(Self { separator, line: record.line, columns, when })
        })
    }

    fn find(text: &str) -> Result<Self> {
        let candidates = [b'|', b'\t', b';', b',']
            .into_iter()
            .filter_map(|separator| Self::with_separator(text, separator));
        let header = candidates.max_by_key(|header| header.columns.len());
        let header = header
            .context("no row has a `tick` or `time` column; start with a header such as `time,key,action`, or for JSON have one object on each line and nothing else")?;
        let is_repeated = |(index, column): (usize, &Column)| {
            *column != Column::Unnamed && header.columns[..index].contains(column)
        };
        match header.columns.iter().enumerate().position(is_repeated) {
            Some(index) => {
                bail!("line {}: column {} repeats an earlier one; remove it", header.line, index + 1)
            }
            None => Ok(header),
        }
    }

    /// A spreadsheet that separates by semicolons does so because it has a decimal comma.
    fn usual_spelling(&self) -> Spelling {
        Spelling::new(if self.separator == b';' { DecimalMark::Comma } else { DecimalMark::Point })
    }

    fn is_moment(&self, cell: &str) -> bool {
        self.usual_spelling().is_number(without_unit(cell))
    }

    /// A row with a tick or time is data, whatever its first cell starts with. So is one in which a spreadsheet
    /// has put an error such as `#REF!`, which must be reported.
    fn is_comment(&self, record: &Record<'_>) -> bool {
        let mut filled = record.cells().filter(|cell| !cell.is_empty());
        let Some(after_mark) = filled.next().and_then(|first| first.strip_prefix('#')) else { return false };
        let is_prose = after_mark.trim_start_matches('#').starts_with(' ') && record.cell(0).starts_with('#');
        let is_row_put_aside = self.when == 0 && self.is_moment(after_mark);
        !self.is_moment(record.cell(self.when)) && (is_prose || is_row_put_aside || filled.next().is_none())
    }

    /// What stands above the header is passed over, unless it is a row that sorting has put there.
    fn check_title(&self, record: &Record<'_>) -> Result<()> {
        let is_full = record.cells().filter(|cell| !cell.is_empty()).count() == self.columns.len();
        if is_full && self.is_moment(record.cell(self.when)) {
            bail!(
                "line {}: it looks like a row, but the header is in line {}; move the header above it",
                record.line,
                self.line
            );
        }
        Ok(())
    }

    fn is_data(&self, record: &Record<'_>) -> bool {
        record.cells().any(|cell| !cell.is_empty())
            && !self.is_comment(record)
            && columns(record) != self.columns
    }

    fn numbers(&self, data: &[Record<'_>]) -> Vec<Numbers> {
        let cells =
            |index: usize| data.iter().map(move |record| record.cell(index)).filter(|cell| !cell.is_empty());
        let of_moments = match self.columns[self.when] {
            Column::Tick => Spelling::of_whole_numbers(),
            _ => self.usual_spelling(),
        };
        let of_moments = of_moments.learn(cells(self.when).map(without_unit));
        let of_column = |index: usize| {
            let spelling = if index == self.when {
                of_moments
            } else {
                self.usual_spelling().learn(cells(index)).beside(of_moments)
            };
            Numbers { spelling, has_text: cells(index).any(|cell| !spelling.is_number(cell)) }
        };
        (0..self.columns.len()).map(of_column).collect()
    }
}

pub(super) fn rows(text: &str) -> Result<Vec<Row>> {
    if text.trim().is_empty() {
        bail!("it is empty; give it a header such as `time,key,action` and a row for each input");
    }
    let text = format!("{text}\n");
    let header = Header::find(&text)?;
    let mut data = Vec::new();
    for record in records(&text, header.separator) {
        if record.line < header.line {
            header.check_title(&record)?;
            continue;
        }
        record.check_quotes(header.separator, header.when, |cell| header.is_moment(cell))?;
        data.extend(header.is_data(&record).then_some(record));
    }
    let numbers = header.numbers(&data);
    let read = |record: &Record<'_>| {
        row(&header.columns, &numbers, record).with_context(|| format!("line {}", record.line))
    };
    data.iter().map(read).collect()
}

fn row(columns: &[Column], numbers: &[Numbers], record: &Record<'_>) -> Result<Row> {
    if record.cells().skip(columns.len()).any(|cell| !cell.is_empty()) {
        bail!(
            "it has {} cells, but the header has {}; put quotes around a cell that holds the separator",
            record.cells().count(),
            columns.len()
        );
    }
    let (mut when, mut type_name, mut actor, mut peer, mut fields) = (None, None, None, 0, Vec::new());
    let filled = columns.iter().zip(numbers).zip(record.cells()).filter(|(_, cell)| !cell.is_empty());
    for ((column, &Numbers { spelling, has_text }), cell) in filled {
        match column {
            Column::Tick => {
                let number = spelling.plain(cell)?.and_then(|plain| crate::json::parse(&plain));
                when = Some(When::Tick(crate::json::tick(
                    &number.unwrap_or_else(|| Value::Str(cell.to_owned())),
                )?));
            }
            Column::Time => when = Some(When::from_seconds(cell, spelling)?),
            Column::Type => type_name = Some(cell.to_owned()),
            Column::Actor => actor = Some(cell.to_owned()),
            Column::Peer => {
                peer = cell
                    .parse()
                    .ok()
                    .with_context(|| format!("the peer {cell:?} is not a whole number from 0 up"))?;
            }
            Column::Field(path) => {
                let plain = spelling
                    .plain(cell)
                    .or_else(|ambiguous| if has_text { Ok(None) } else { Err(ambiguous) })?;
                fields.push(Cell {
                    path,
                    text: cell,
                    respelled: plain.filter(|plain| plain != cell.trim_start_matches('+')),
                });
            }
            Column::Unnamed => {}
        }
    }
    let when = when.context("it has no tick or time; fill that cell in")?;
    Ok(Row { line: record.line, when, type_name, actor, peer, readings: cells::readings(&fields) })
}

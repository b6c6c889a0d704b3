//! The rows of a table as programs and spreadsheets save it.

mod layout;

use std::cell::OnceCell;
use std::io::{Cursor, Read, Take};
use std::path::PathBuf;

use afteraction_core::Value;
use afteraction_core::limits::MAX_BLOCK_BYTES;
use afteraction_core::text::cell_text;
use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use layout::{Layout, join_vectors, reader_of, trimmed};

use crate::TextEncoding;
use crate::content::{Content, TAKEN};
use crate::import::input::{Input, broken_off};
use crate::import::options::Import;
use crate::import::row::{Facts, Place, Row, Rows};
use crate::import::summary::counted;
use crate::logged::NOT_FINITE;
use crate::table::cells::{CellReader, is_numeric};
use crate::table::names::RECORDING;
use crate::table::nest::{Exported, Foreign};

const SAMPLE_BYTES: u64 = 1 << 20;
/// A line that is put after the file. If it turns up within a cell, a quote was left open.
const END: &str = "\u{10ffff}";

enum Shape {
    Log(Foreign),
    /// With whether each column is one of the envelope's text.
    Export(Exported, Vec<bool>),
}

pub(super) struct CsvRows {
    reader: csv::Reader<Take<Box<dyn Read>>>,
    path: PathBuf,
    encoding: TextEncoding,
    layout: Layout,
    /// The reader passes a line's LF with the row, unless a CR comes before it.
    line_ending: &'static str,
    readers: Vec<CellReader>,
    /// Whether each column is mostly numbers.
    is_numeric: Vec<bool>,
    stray_text: OnceCell<String>,
    names: Vec<String>,
    shape: Shape,
    record: StringRecord,
    records: u64,
    notes: Vec<String>,
    titles: u64,
    comments: u64,
    repeated_headers: u64,
}

impl CsvRows {
    pub fn open(input: &Input, options: &Import) -> Result<Self> {
        let mut text = options.encoding.decode(input.bytes()?);
        let mut start = Vec::new();
        let is_whole = text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start).map_err(broken_off)?
            < SAMPLE_BYTES as usize;
        let last_break = memchr::memrchr2(b'\n', b'\r', &start).filter(|_| !is_whole);
        let sample = String::from_utf8_lossy(&start[..last_break.unwrap_or(start.len())]).into_owned();
        let layout = Layout::of(&sample, input.is_named_as_csv() || options.format.is_some())?;
        let first_break = sample.find(['\r', '\n']).map_or("", |at| &sample[at..]);
        let line_ending =
            ["\r\n", "\r"].into_iter().find(|ending| first_break.starts_with(ending)).unwrap_or("\n");

        let (names, notes) = layout.names();
        let shape = match &layout.header {
            Some(header) if layout.is_export => {
                let names: Vec<String> = header.iter().map(|name| cell_text(name)).collect();
                let used =
                    names.iter().map(String::as_str).enumerate().filter(|(_, name)| *name != RECORDING);
                let is_text = names.iter().map(|name| ["type", "actor", "sender"].contains(&&**name));
                Shape::Export(Exported::new(used)?, is_text.collect())
            }
            _ => Shape::Log(Foreign::new(&names)),
        };
        let end = format!("{line_ending}{END}");
        let whole: Box<dyn Read> = Box::new(Cursor::new(start).chain(text).chain(Cursor::new(end)));
        Ok(Self {
            reader: reader_of(whole.take(0), layout.separator),
            path: input.path.clone(),
            encoding: options.encoding,
            line_ending,
            readers: layout.readers(options.decimal),
            is_numeric: (0..layout.width).map(|column| layout.has_numbers(column)).collect(),
            stray_text: OnceCell::new(),
            layout,
            names,
            shape,
            record: StringRecord::new(),
            records: 0,
            notes,
            titles: 0,
            comments: 0,
            repeated_headers: 0,
        })
    }

    /// Reads the next record, and returns the line that it begins in.
    fn next_record(&mut self) -> Result<Option<u64>> {
        self.reader.get_mut().set_limit(MAX_BLOCK_BYTES as u64);
        let is_text = match self.reader.read_record(&mut self.record) {
            Ok(has_read) if !has_read || self.record.as_slice() == END => return Ok(None),
            Err(error) if error.is_io_error() => return Err(broken_off(error.into())),
            read => read.is_ok(),
        };
        self.records += 1;
        let text = self.record.as_slice();
        let breaks = text.bytes().filter(|&byte| byte == b'\n').count() as u64;
        let has_end = text.strip_suffix(END).is_some_and(|text| text.ends_with(self.line_ending));
        let is_open = has_end || self.reader.get_ref().limit() == 0;
        let line = match self.line_ending {
            "\r" => self.records,
            ending => self
                .reader
                .position()
                .line()
                .saturating_sub(breaks + u64::from(ending == "\n" && !is_open))
                .max(1),
        };
        if !is_text || self.encoding.has_garbled(text.as_bytes()) {
            return Err(self.encoding.undecodable(&self.path, line).into());
        }
        if is_open || breaks > 0 && !self.layout.is_export && self.has_swallowed_a_row() {
            bail!("line {line}: a quote is opened and not closed in its row; close it, or remove it");
        }
        if self.record.len() > self.layout.width {
            self.record = join_vectors(self.record.iter()).into();
        }
        Ok(Some(line))
    }

    /// A cell may go on over several lines, but not over one that has numbers where its own row has them.
    fn has_swallowed_a_row(&self) -> bool {
        let separator = char::from(self.layout.separator);
        let mut cells = self.record.iter().enumerate();
        cells.any(|(column, cell)| {
            let is_row = |line: &str| {
                let cells: Vec<&str> = line.split(separator).map(trimmed).collect();
                let has_digit = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || c == '-');
                let own = self.record.iter().take(column).map(|cell| has_digit(trimmed(cell)));
                let is_alike = own.clone().any(|is_number| is_number)
                    && own.eq(cells.iter().take(column).map(|cell| has_digit(cell)));
                let is_whole = cells.len() == self.layout.width && cells.iter().any(|cell| is_numeric(cell));
                cells.len() > column && (is_alike || is_whole)
            };
            let has_own_rest = column == 0 && cell.contains('\n') && cell.lines().next().is_some_and(is_row);
            has_own_rest || cell.lines().skip(1).any(is_row)
        })
    }

    /// Whether the record is a row of the table. Others are counted.
    fn is_row(&mut self, line: u64) -> Result<bool> {
        let cells = || self.record.iter().map(trimmed);
        let Some(first) = cells().find(|cell| !cell.is_empty()) else { return Ok(false) };
        let is_full = || cells().filter(|cell| !cell.is_empty()).count() >= self.layout.width.max(2);
        let is_full_of = |names: &[String]| {
            first.starts_with(char::is_alphabetic)
                && names.iter().all(|name| cells().any(|cell| cell == name))
        };
        let position = self.records as usize - 1;
        if position < self.layout.title_records {
            ensure!(
                !is_full() || !is_numeric(first),
                "line {line}: it looks like a row, but the header is below it; move the header above it"
            );
            self.titles += 1;
        } else if self
            .layout
            .header
            .as_ref()
            .is_some_and(|header| cells().eq(header.iter().map(|name| trimmed(name))))
        {
            self.repeated_headers += u64::from(position > self.layout.title_records);
        } else if self.layout.header.is_some() && !self.layout.is_export && is_full_of(&self.names) {
            bail!(
                "line {line}: it is a header with the columns in another order; split the file there, and import both"
            );
        } else if first.starts_with('#') && self.layout.width > 1 && self.is_comment() {
            self.comments += 1;
        } else {
            return Ok(true);
        }
        Ok(false)
    }

    /// A cell may well start with `#`, as a colour or a spreadsheet's error does.
    fn is_comment(&self) -> bool {
        let mut cells = self.record.iter().map(trimmed);
        let is_prose =
            cells.next().is_some_and(|first| first == "#" || first.trim_start_matches('#').starts_with(' '));
        let mut rest = cells.filter(|cell| !cell.is_empty()).peekable();
        rest.peek().is_none() && (is_prose || self.record.len() == 1) || is_prose && !rest.any(is_numeric)
    }

    fn value(&self, line: u64) -> Result<Content> {
        let (count, width) = (self.record.len(), self.layout.width);
        ensure!(
            self.record.iter().skip(width).all(|cell| trimmed(cell).is_empty()),
            "it has {count} cells, but the table has {width} columns; put quotes around a cell that holds the separator"
        );
        ensure!(
            self.layout.is_ragged || (count..width).all(|column| self.layout.is_unnamed(column)),
            "it has {}, but the table has {width} columns; complete it, or remove it",
            counted(count as u64, "cell")
        );
        let cell = |column: usize| self.record.get(column).unwrap_or_default();
        let in_column = |column: usize| format!("column {:?}", self.names[column]);
        match &self.shape {
            Shape::Log(nest) => {
                nest.row(&mut |column| match self.readers[column].read(trimmed(cell(column))) {
                    // A separator at the end of each line makes no field.
                    Ok(Value::None) if self.layout.is_unnamed(column) => Ok(TAKEN),
                    Ok(Value::Str(text)) if self.is_numeric[column] && !NOT_FINITE.contains(&&*text) => {
                        self.stray_text.get_or_init(|| {
                            format!(
                                "text among numbers stays text, first {text:?} in line {line}, {}",
                                in_column(column)
                            )
                        });
                        Ok(Value::Str(text))
                    }
                    Ok(value) => Ok(value),
                    Err(error) => Err(error.context(in_column(column))),
                })
            }
            Shape::Export(exported, is_text) => exported.row(&mut |column| match cell(column) {
                "" => Ok(Value::None),
                text if is_text[column] => Ok(Value::Str(cell_text(text))),
                text => self.readers[column].read_exported(text).with_context(|| in_column(column)),
            }),
        }
    }
}

impl Rows for CsvRows {
    fn next_row(&mut self) -> Result<Option<Row>> {
        while let Some(line) = self.next_record()? {
            if self.is_row(line)? {
                let place = Place::Line(line);
                return Ok(Some(Row {
                    place,
                    value: self.value(line).map_err(|error| error.context(place))?,
                    channel: None,
                }));
            }
        }
        Ok(None)
    }

    fn facts(&self) -> Facts {
        let mut notes = self.notes.clone();
        notes.extend(self.stray_text.get().cloned());
        let passed = [
            (self.titles, "title line"),
            (self.comments, "comment"),
            (self.repeated_headers, "repeated header"),
        ];
        let passed: Vec<_> = passed
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|&(count, noun)| counted(count, noun))
            .collect();
        notes.extend((!passed.is_empty()).then(|| format!("passed over: {}", passed.join(", "))));
        Facts { step: None, notes }
    }
}

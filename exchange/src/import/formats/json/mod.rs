//! The rows of JSON Lines, of an array, or of a list within a document.

mod outline;
mod scanner;

use afteraction_core::Value;
use afteraction_core::steps::{name_of, steps};
use afteraction_core::text::join;
use anyhow::{Result, anyhow, ensure};
pub(super) use outline::only_list;
use scanner::Scanner;

use crate::content::Content;
use crate::import::input::Input;
use crate::import::options::Import;
use crate::import::row::{Facts, Place, Row, Rows};
use crate::logged;

const LISTED_KEYS: usize = 12;

pub(super) struct JsonRows {
    scanner: Scanner,
    /// The steps to the list of rows. There are none in an array, and no list in JSON Lines.
    path: Option<Vec<String>>,
    /// How many items of the list have been read, while within it.
    items: Option<u64>,
    /// Whether the rows are the values of an object, which is then taken for that list.
    is_keyed: bool,
    /// The closing bracket of each list and object around that list, with its path.
    around: Vec<(u8, String)>,
    left_out: Vec<String>,
    has_had_list: bool,
    /// Whether the list was named, and not found by its bracket.
    may_be_keyed: bool,
}

/// An entry of an object as a row, which keeps its key.
fn with_key(key: String, value: Value) -> Value {
    let mut fields = match value {
        Value::Struct(fields) if fields.iter().all(|(name, _)| **name != *"key") => fields,
        value => vec![("value".into(), value)],
    };
    fields.push(("key".into(), Value::Str(key)));
    logged::object(fields)
}

impl JsonRows {
    pub fn open(input: &Input, records: Option<&str>, options: &Import) -> Result<Self> {
        let mut scanner = Scanner::open(input, options.encoding)?;
        let path = match records.map(|path| path.trim_start_matches('.')) {
            Some("") => Some(Vec::new()),
            Some(path) => Some(steps(path).map(|step| name_of(step).into_owned()).collect()),
            None => (scanner.peek()? == Some(b'[')).then(Vec::new),
        };
        let mut rows = Self {
            scanner,
            path,
            items: None,
            is_keyed: false,
            around: Vec::new(),
            left_out: Vec::new(),
            has_had_list: false,
            may_be_keyed: records.is_some(),
        };
        if let Some(records) = records
            && !rows.enter()?
        {
            let remedy = outline::remedy(Scanner::open(input, options.encoding)?);
            return Err(anyhow!("it has no list at {records:?}; {remedy}"));
        }
        Ok(rows)
    }

    fn leave_out(&mut self, parent: &str, key: &str) -> Result<()> {
        let path = join(parent, key);
        if self.left_out.len() <= LISTED_KEYS && !self.left_out.contains(&path) {
            self.left_out.push(path);
        }
        self.scanner.skip(0)
    }

    /// Within the list or object that was opened last: the name of its next entry.
    fn next_name(&mut self, end: u8, index: usize) -> Result<Option<String>> {
        match end {
            b'}' => self.scanner.key(index == 0),
            _ => Ok(self.scanner.has_item(end, index == 0)?.then(|| index.to_string())),
        }
    }

    /// Goes from the start of a document into its list, if it has one there.
    fn enter(&mut self) -> Result<bool> {
        let mut parent = String::new();
        for step in self.path.clone().unwrap_or_default() {
            let end = match () {
                _ if self.scanner.accept(b'{')? => b'}',
                _ if self.scanner.accept(b'[')? => b']',
                _ => return Ok(false),
            };
            for index in 0.. {
                match self.next_name(end, index)? {
                    Some(name) if name == step => break,
                    Some(name) => self.leave_out(&parent, if end == b'}' { &name } else { "*" })?,
                    None => return Ok(false),
                }
            }
            self.around.push((end, parent.clone()));
            parent = join(&parent, &step);
        }
        self.is_keyed = self.may_be_keyed && self.scanner.accept(b'{')?;
        self.items = (self.is_keyed || self.scanner.accept(b'[')?).then_some(0);
        Ok(self.items.is_some())
    }

    /// Goes from the end of the list to that of its document.
    fn leave(&mut self) -> Result<()> {
        self.items = None;
        while let Some((end, parent)) = self.around.pop() {
            while let Some(name) = self.next_name(end, 1)? {
                self.leave_out(&parent, if end == b'}' { &name } else { "*" })?;
            }
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<Option<Row>> {
        if self.scanner.peek()?.is_none() {
            return Ok(None);
        }
        let place = Place::Line(self.scanner.line);
        let value = self.scanner.value()?;
        ensure!(
            matches!(value, Content::Keyed(..)),
            "{place}: it is not an object; write each row as one JSON object"
        );
        Ok(Some(Row { place, value, channel: None }))
    }

    /// The row after `count` others, unless the list ends.
    fn item(&mut self, count: u64) -> Result<Option<Row>> {
        let key = if self.is_keyed { self.scanner.key(count == 0)? } else { None };
        if key.is_none() && (self.is_keyed || !self.scanner.has_item(b']', count == 0)?) {
            return Ok(None);
        }
        self.items = Some(count + 1);
        self.scanner.peek()?;
        let place = Place::Item { line: self.scanner.line, number: count + 1 };
        let value = self.scanner.value()?;
        Ok(Some(Row {
            place,
            value: if let Some(key) = key { with_key(key, value.into_value()).into() } else { value },
            channel: None,
        }))
    }

    fn next_item(&mut self) -> Result<Option<Row>> {
        loop {
            match self.items {
                Some(count) => match self.item(count)? {
                    Some(row) => return Ok(Some(row)),
                    None => self.leave()?,
                },
                None if self.scanner.peek()?.is_none() => return Ok(None),
                None => {
                    let line = self.scanner.line;
                    let is_batch =
                        self.enter()? && (self.path != Some(Vec::new()) || self.is_first_or_of_objects()?);
                    ensure!(
                        is_batch,
                        "line {line}: it is no list of rows; write each row as one JSON object"
                    );
                }
            }
        }
    }

    /// Lines of `[1, 2]` are rows without names, and not lists of rows.
    fn is_first_or_of_objects(&mut self) -> Result<bool> {
        let is_first = !std::mem::replace(&mut self.has_had_list, true);
        Ok(is_first || matches!(self.scanner.peek()?, Some(b'{' | b']')))
    }
}

impl Rows for JsonRows {
    fn next_row(&mut self) -> Result<Option<Row>> {
        if self.path.is_some() { self.next_item() } else { self.next_line() }
    }

    fn facts(&self) -> Facts {
        let mut notes = Vec::new();
        if !self.left_out.is_empty() {
            let names: Vec<_> =
                self.left_out.iter().take(LISTED_KEYS).map(|path| format!("{path:?}")).collect();
            let more = if self.left_out.len() > LISTED_KEYS { " and more" } else { "" };
            notes.push(format!("the rest of the document is left out: {}{more}", names.join(", ")));
        }
        if let Some(key) = &self.scanner.parser.repeated_key {
            notes.push(format!("an object has the key {key:?} twice, and keeps its last value"));
        }
        Facts { step: None, notes }
    }
}

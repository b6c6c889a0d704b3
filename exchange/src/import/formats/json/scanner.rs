//! Walks through JSON of any length, with one value in memory at a time.

use std::io::Read;
use std::path::PathBuf;

use afteraction_core::Value;
use afteraction_core::limits::{MAX_BLOCK_BYTES, MAX_DEPTH};
use anyhow::{Result, bail, ensure};

use crate::TextEncoding;
use crate::content::Content;
use crate::import::input::{Input, broken_off};
use crate::json::{JsonError, Parser};

const CHUNK_BYTES: usize = 1 << 18;
/// An error this near the end of what has been read may only be a token that is cut.
const TOKEN_BYTES: usize = 64;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) struct Scanner {
    text: Box<dyn Read>,
    path: PathBuf,
    encoding: TextEncoding,
    buffer: Vec<u8>,
    /// The first byte of the buffer that has not been used.
    at: usize,
    /// How many bytes have left the buffer.
    passed: usize,
    has_ended: bool,
    pub line: u64,
    pub parser: Parser,
}

fn lines_in(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

impl Scanner {
    pub fn open(input: &Input, encoding: TextEncoding) -> Result<Self> {
        Ok(Self {
            text: encoding.decode(input.bytes()?),
            path: input.path.clone(),
            encoding,
            buffer: Vec::new(),
            at: 0,
            passed: 0,
            has_ended: false,
            line: 1,
            parser: Parser::for_logs(),
        })
    }

    /// At least doubles what is unused, so that a long value is parsed only a few times.
    fn read_more(&mut self) -> Result<()> {
        self.passed += self.at;
        self.buffer.drain(..std::mem::take(&mut self.at));
        ensure!(
            self.buffer.len() < MAX_BLOCK_BYTES,
            "line {}: one row is longer than 64 MiB; name the list of rows within it with --records",
            self.line
        );
        let wanted = self.buffer.len().max(CHUNK_BYTES);
        self.buffer.reserve(wanted);
        let read = self.text.by_ref().take(wanted as u64).read_to_end(&mut self.buffer);
        self.has_ended = read.map_err(broken_off)? < wanted;
        Ok(())
    }

    /// Whether all that has been passed is still in the buffer.
    pub fn is_near_start(&self) -> bool {
        self.passed == 0
    }

    /// The first byte of the next token.
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match &self.buffer[self.at..] {
                rest if rest.len() < TOKEN_BYTES && !self.has_ended => self.read_more()?,
                // Old Macs end lines with a lone CR.
                [b'\r', b'\n', ..] | [b' ' | b'\t', ..] => self.at += 1,
                [b'\n' | b'\r', ..] => (self.at, self.line) = (self.at + 1, self.line + 1),
                // Logs that were joined have one inside.
                rest if rest.starts_with(BYTE_ORDER_MARK) => self.at += BYTE_ORDER_MARK.len(),
                rest => return Ok(rest.first().copied()),
            }
        }
    }

    /// Passes the next token if it is this one.
    pub fn accept(&mut self, token: u8) -> Result<bool> {
        let is_there = self.peek()? == Some(token);
        self.at += usize::from(is_there);
        Ok(is_there)
    }

    pub fn value(&mut self) -> Result<Content> {
        loop {
            let unused = &self.buffer[self.at..];
            let parsed = self.parser.first(unused);
            let reached = parsed.as_ref().map_or_else(JsonError::at, |(_, length)| *length);
            if !self.has_ended && reached + TOKEN_BYTES > unused.len() {
                self.read_more()?;
                continue;
            }
            let (value, length) = parsed.map_err(|error| self.describe(&error))?;
            if self.encoding.has_garbled(&unused[..length]) {
                return Err(self.encoding.undecodable(&self.path, self.line).into());
            }
            self.line += lines_in(&unused[..length]);
            self.at += length;
            return Ok(value);
        }
    }

    /// A row that is cut short shows only in the next, so the error is that of the line where it began.
    fn describe(&self, error: &JsonError) -> anyhow::Error {
        let unused = &self.buffer[self.at..];
        let (before, after) = unused.split_at(error.at().min(unused.len()));
        let line = self.line + lines_in(before.trim_ascii_end());
        let through_line = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
        if str::from_utf8(&unused[..through_line]).is_err_and(|error| error.error_len().is_some()) {
            return self.encoding.undecodable(&self.path, line).into();
        }
        let place = if line == self.line { String::new() } else { format!(" in line {line}") };
        match error {
            JsonError::TooDeep { .. } => anyhow::anyhow!("line {}: {error}; flatten it", self.line),
            JsonError::Syntax(_) => anyhow::anyhow!(
                "line {}: {error}{place}; write each row as one JSON object, or remove it",
                self.line
            ),
        }
    }

    /// Within a list or object: whether it has another item, which is then next. If not, its end is passed.
    pub fn has_item(&mut self, end: u8, is_first: bool) -> Result<bool> {
        if self.accept(end)? {
            return Ok(false);
        }
        let is_parted = is_first || self.accept(b',')?;
        match self.peek()? {
            None => {
                bail!("line {}: the file ends before its `{}`; get a whole copy", self.line, char::from(end))
            }
            Some(_) if is_parted => Ok(!self.accept(end)?),
            Some(_) => bail!("line {}: a `,` or `{}` is missing; correct it", self.line, char::from(end)),
        }
    }

    /// Within an object: its next key, whose value is then next.
    pub fn key(&mut self, is_first: bool) -> Result<Option<String>> {
        if !self.has_item(b'}', is_first)? {
            return Ok(None);
        }
        match (self.value()?, self.accept(b':')?) {
            (Content::Whole(Value::Str(key)), true) => Ok(Some(key)),
            _ => bail!("line {}: a key in quotes and a `:` are missing; correct it", self.line),
        }
    }

    /// Passes a value of any size.
    pub fn skip(&mut self, depth: u32) -> Result<()> {
        ensure!(
            depth <= 2 * MAX_DEPTH,
            "line {}: it is nested more than {MAX_DEPTH} levels deep; flatten it",
            self.line
        );
        if self.accept(b'[')? {
            self.skip_items(true, depth)
        } else if self.accept(b'{')? {
            let mut is_first = true;
            while self.key(std::mem::take(&mut is_first))?.is_some() {
                self.skip(depth + 1)?;
            }
            Ok(())
        } else {
            self.value().map(drop)
        }
    }

    /// Passes the rest of a list.
    pub fn skip_items(&mut self, mut is_first: bool, depth: u32) -> Result<()> {
        while self.has_item(b']', std::mem::take(&mut is_first))? {
            self.skip(depth + 1)?;
        }
        Ok(())
    }
}

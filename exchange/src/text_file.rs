//! Reads the text files that people save. An encoding is never guessed, since a wrong guess garbles text without an error.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use afteraction_compare::Rules;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::ExchangeError;

/// The size of a script or rules file, which is read whole.
const MAX_WHOLE_BYTES: u64 = 256 << 20;

/// The encoding of a text file that has no byte order mark: UTF-8 by default. It parses from a name such as `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct TextEncoding(&'static Encoding);

impl Default for TextEncoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for TextEncoding {
    type Err = ExchangeError;

    fn from_str(name: &str) -> Result<Self, ExchangeError> {
        let known = Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| ExchangeError::UnknownEncoding { name: name.to_owned() })
    }
}

impl TryFrom<String> for TextEncoding {
    type Error = ExchangeError;

    fn try_from(name: String) -> Result<Self, ExchangeError> {
        name.parse()
    }
}

impl TextEncoding {
    /// Some bytes as a stream of UTF-8 without a byte order mark.
    pub(crate) fn decode(self, bytes: Box<dyn Read>) -> Box<dyn Read> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(self.0).filter(|&encoding| encoding != UTF_8));
        decoder.bom_override(true).strip_bom(true).utf8_passthru(true);
        Box::new(decoder.build(bytes))
    }

    /// Whether [`decode`](Self::decode) has left its mark for what it could not read. UTF-8 passes as it is.
    #[inline]
    pub(crate) fn has_garbled(self, decoded: &[u8]) -> bool {
        self.0 != UTF_8 && memchr::memmem::find(decoded, "\u{fffd}".as_bytes()).is_some()
    }

    pub(crate) fn undecodable(self, path: &Path, line: u64) -> ExchangeError {
        ExchangeError::Undecodable { path: path.to_owned(), line: line as usize, encoding: self.0.name() }
    }
}

pub(crate) fn cannot_read(path: &Path) -> impl FnOnce(io::Error) -> ExchangeError {
    move |cause| ExchangeError::Read { path: path.to_owned(), cause }
}

/// A file, or stdin for `-`.
pub(crate) fn open_bytes(path: &Path) -> Result<Box<dyn Read>, ExchangeError> {
    if path == "-" {
        Ok(Box::new(io::stdin()))
    } else {
        Ok(Box::new(File::open(path).map_err(cannot_read(path))?))
    }
}

/// The whole text of a file that a person has saved, with every line ending as `\n`.
pub fn read_text(path: &Path, encoding: TextEncoding) -> Result<String, ExchangeError> {
    let mut bytes = Vec::new();
    open_bytes(path)?.take(MAX_WHOLE_BYTES + 1).read_to_end(&mut bytes).map_err(cannot_read(path))?;
    if bytes.len() as u64 > MAX_WHOLE_BYTES {
        return Err(invalid(path, "it is larger than 256 MiB; split it".to_owned()));
    }
    let (text, used, has_errors) = encoding.0.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // UTF-16 without a byte order mark is valid UTF-8, with a nul after each letter.
    match text.find(|c| c == '\0' || has_errors && c == char::REPLACEMENT_CHARACTER) {
        Some(at) => Err(ExchangeError::Undecodable {
            path: path.to_owned(),
            line: line_at(&text, at),
            encoding: used.name(),
        }),
        None => Ok(text),
    }
}

fn invalid(path: &Path, problem: String) -> ExchangeError {
    ExchangeError::Invalid { path: path.to_owned(), problem }
}

/// The rules of comparison in a file.
pub fn read_rules(path: &Path, encoding: TextEncoding) -> Result<Rules, ExchangeError> {
    Rules::from_toml(&read_text(path, encoding)?).map_err(|error| invalid(path, error.to_string()))
}

/// The line that a byte is in, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Reads TOML, with the file and line in its errors.
pub fn parse_toml<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, ExchangeError> {
    toml::from_str(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        invalid(path, format!("line {line}: {}", error.message()))
    })
}

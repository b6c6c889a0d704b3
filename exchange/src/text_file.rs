//! Reads text in the encodings that editors and spreadsheets save.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use afteraction_compare::Rules;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::ExchangeError;

/// The size of a script or rules file, which is read whole.
const MAX_WHOLE_BYTES: u64 = 256 << 20;

fn wide_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        _ if let Some((encoding, _)) = Encoding::for_bom(start) => {
            Some(encoding).filter(|&encoding| encoding != UTF_8)
        }
        [0, 1..=127, ..] => Some(UTF_16BE),
        [1..=127, 0, ..] => Some(UTF_16LE),
        _ => None,
    }
}

pub(crate) fn cannot_read(path: &Path) -> impl FnOnce(io::Error) -> ExchangeError {
    move |cause| ExchangeError::Read { path: path.to_owned(), cause }
}

/// A file, or stdin for `-`, with UTF-16 turned into UTF-8 and without a byte order mark.
pub(crate) fn open(path: &Path) -> Result<impl BufRead + use<>, ExchangeError> {
    let file: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(cannot_read(path))?)
    };
    let mut file = BufReader::new(file);
    let encoding = wide_encoding(file.fill_buf().map_err(cannot_read(path))?);
    Ok(BufReader::new(
        DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(file),
    ))
}

/// Bytes that are not UTF-8 are taken for Windows-1252, as Excel saves it.
pub(crate) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Into::into)
}

/// The whole text of a file that a person has saved, with every line ending as `\n`.
pub fn read_text(path: &Path) -> Result<String, ExchangeError> {
    let mut bytes = Vec::new();
    open(path)?.take(MAX_WHOLE_BYTES + 1).read_to_end(&mut bytes).map_err(cannot_read(path))?;
    if bytes.len() as u64 > MAX_WHOLE_BYTES {
        return Err(invalid(path, "it is larger than 256 MiB; split it".to_owned()));
    }
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

fn invalid(path: &Path, problem: String) -> ExchangeError {
    ExchangeError::Invalid { path: path.to_owned(), problem }
}

/// The rules of comparison in a file.
pub fn read_rules(path: &Path) -> Result<Rules, ExchangeError> {
    Rules::from_toml(&read_text(path)?).map_err(|error| invalid(path, error.to_string()))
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

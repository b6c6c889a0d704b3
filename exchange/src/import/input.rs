//! The bytes of a log, which can be read more than once, and the format that they are in.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::options::{Import, LogFormat};
use crate::text_file::{cannot_read, open_bytes};

const GZIP: &[u8] = b"\x1f\x8b";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
/// `pzstd` begins with a frame that a decoder skips.
const SKIPPABLE_ZSTD: &[u8] = b"\x50\x2a\x4d\x18";

/// What people take for a log, by its first bytes, and what to do with it.
const OTHERS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a ZIP archive or a workbook; unpack it, or save the sheet as CSV"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or pipe it in with - for the file"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or pipe it in with - for the file"),
    (b"SQLite format", "an SQLite database; export a table as CSV, or convert a ROS bag to MCAP"),
    (b"#ROSBAG", "a ROS 1 bag; convert it to a ROS 2 bag in MCAP"),
    (b"\x89AAREC", "a recording already; give it to `diff` or `view`"),
];

pub(super) struct Input {
    pub path: PathBuf,
    /// A copy of what came through a pipe.
    copy: Option<tempfile::NamedTempFile>,
}

fn start_of(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    bytes.take(4096).read_to_end(&mut start)?;
    Ok(start)
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let mut input = Self { path: path.to_owned(), copy: None };
        if path == "-" || !path.metadata().map_err(cannot_read(path))?.is_file() {
            let mut copy = tempfile::NamedTempFile::new()?;
            io::copy(&mut open_bytes(path)?, &mut copy).map_err(cannot_read(path))?;
            input.copy = Some(copy);
        }
        Ok(input)
    }

    fn file(&self) -> Result<File> {
        let path = self.copy.as_ref().map_or(&*self.path, |copy| copy.path());
        Ok(File::open(path).map_err(cannot_read(&self.path))?)
    }

    /// From the start, decompressed.
    pub fn bytes(&self) -> Result<Box<dyn Read>> {
        let mut file = BufReader::with_capacity(1 << 16, self.file()?);
        Ok(match file.fill_buf().map_err(cannot_read(&self.path))? {
            start if start.starts_with(GZIP) => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            start if start.starts_with(ZSTD) || start.starts_with(SKIPPABLE_ZSTD) => {
                Box::new(zstd::Decoder::with_buffer(file)?)
            }
            _ => Box::new(file),
        })
    }

    /// Parquet is read from its end, so a compressed one is unpacked into a temporary file.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet needs it"))]
    pub fn seekable(&self) -> Result<File> {
        if start_of(self.file()?)? == start_of(self.bytes()?)? {
            return self.file();
        }
        let mut unpacked = tempfile::tempfile()?;
        io::copy(&mut self.bytes()?, &mut unpacked).map_err(broken_off)?;
        unpacked.rewind()?;
        Ok(unpacked)
    }

    /// Its ending, apart from that of its compression.
    pub fn is_named_as_csv(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
        name.ends_with(".csv") || name.ends_with(".tsv")
    }

    pub fn format(&self, options: &Import) -> Result<LogFormat> {
        let start = start_of(self.bytes()?).map_err(broken_off)?;
        if let Some((_, what)) = OTHERS.iter().find(|(magic, _)| start.starts_with(magic)) {
            bail!("it is {what}");
        }
        if start.starts_with(b"PAR1\x15") {
            return Ok(LogFormat::Parquet);
        }
        if start.starts_with(b"\x89MCAP") {
            return Ok(LogFormat::Mcap);
        }
        let text = start_of(options.encoding.decode(self.bytes()?)).map_err(broken_off)?;
        let first_line = text.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        // UTF-16 without a byte order mark is valid UTF-8, with a nul after each letter.
        if first_line.contains(&0) {
            return Err(options.encoding.undecodable(&self.path, 1).into());
        }
        if first_line.is_empty() && text.len() < 4096 {
            bail!("it is empty, so it has no messages; give a log with rows");
        }
        let is_json = first_line.starts_with(b"{") || first_line.starts_with(b"[") && !self.is_named_as_csv();
        let name = self.path.to_string_lossy().to_lowercase();
        let is_named_as_json = [".json", ".jsonl", ".ndjson"].iter().any(|ending| name.ends_with(ending));
        Ok(options.format.unwrap_or(if is_json || is_named_as_json {
            LogFormat::Json
        } else {
            LogFormat::Csv
        }))
    }
}

/// An error of a file that could be opened, which is mostly one of its compression.
pub(super) fn broken_off(cause: io::Error) -> anyhow::Error {
    anyhow::anyhow!("it cannot be read to its end: {cause}; get a whole copy")
}

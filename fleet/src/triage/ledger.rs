//! The file in which a triage remembers each recording: a line of JSON each, of which the last with a name counts.
//!
//! Only the places of the lines are held in memory.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use afteraction_store::{Destination, TRIAGE_LEDGER, create_folder_of};
use xxhash_rust::xxh3::xxh3_64;

use super::record::Record;
use crate::error::{FleetError, Result, at};

const LOCK: &str = "triage.lock";

pub(super) struct Ledger {
    path: PathBuf,
    /// For reading. On Windows, a file that is open for writing cannot be replaced.
    file: Mutex<File>,
    /// The offset of each earlier run's line, by the hash of its name.
    lines: HashMap<u64, u64>,
    _lock: File,
}

/// Each whole record with its offset. A run that was cut off may have left half a line, whose work is then done again.
pub(super) fn records(path: &Path) -> Result<impl Iterator<Item = Result<(u64, Record)>> + use<>> {
    let path = path.to_owned();
    let mut offset = 0;
    let lines = BufReader::new(File::open(&path).map_err(at(&path))?).split(b'\n');
    Ok(lines.filter_map(move |line| match line {
        Ok(line) => {
            let start = offset;
            offset += line.len() as u64 + 1;
            Some(Ok((start, serde_json::from_slice(&line).ok()?)))
        }
        Err(error) => Some(Err(at(&path)(error))),
    }))
}

/// Replaces a folder's ledger.
pub(super) fn rewrite(out: &Path, records: impl Iterator<Item = Result<Record>>) -> Result<()> {
    let path = out.join(TRIAGE_LEDGER);
    let mut file = BufWriter::new(Destination::new(&path).overwrite(true).private().create()?);
    for record in records {
        writeln!(file, "{}", serde_json::json!(record?)).map_err(at(&path))?;
    }
    Ok(file.into_inner().map_err(|error| at(&path)(error.into_error()))?.keep()?)
}

/// Returns the offset of the text.
fn append_to(path: &Path, text: &str) -> io::Result<u64> {
    let mut file = File::options().append(true).open(path)?;
    let offset = file.seek(SeekFrom::End(0))?;
    file.write_all(text.as_bytes()).map(|()| offset)
}

impl Ledger {
    /// Takes a report's folder for itself, which is made if need be.
    pub fn open(out: &Path) -> Result<Self> {
        let path = out.join(TRIAGE_LEDGER);
        if !path.exists() {
            if out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                return Err(FleetError::ForeignFolder { path: out.to_owned() });
            }
            create_folder_of(&path)?;
            Destination::new(&path).private().write("")?;
        }
        let lock = File::create(out.join(LOCK)).map_err(at(out))?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(FleetError::Busy { path: out.to_owned() });
        }
        let place_of = |(offset, record): (u64, Record)| (xxh3_64(record.name.as_bytes()), offset);
        let lines = records(&path)?.map(|line| line.map(place_of)).collect::<Result<_>>()?;
        // This ends any half line.
        append_to(&path, "\n").map_err(at(&path))?;
        let file = File::open(&path).map_err(at(&path))?;
        Ok(Self { path, file: Mutex::new(file), lines, _lock: lock })
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        work(&mut self.file.lock().unwrap_or_else(PoisonError::into_inner)).map_err(at(&self.path))
    }

    pub fn read(&self, offset: u64) -> Result<Record> {
        self.with_file(|file| {
            file.seek(SeekFrom::Start(offset))?;
            let mut line = String::new();
            BufReader::new(file).read_line(&mut line)?;
            Ok(serde_json::from_str(&line)?)
        })
    }

    /// What an earlier run has said of a name, with the offset of that.
    pub fn find(&self, name: &str) -> Result<Option<(u64, Record)>> {
        let Some(&offset) = self.lines.get(&xxh3_64(name.as_bytes())) else { return Ok(None) };
        Ok(Some((offset, self.read(offset)?)).filter(|(_, record)| record.name == name))
    }

    /// Returns its offset.
    pub fn append(&self, record: &Record) -> Result<u64> {
        let line = format!("{}\n", serde_json::json!(record));
        self.with_file(|_| append_to(&self.path, &line))
    }
}

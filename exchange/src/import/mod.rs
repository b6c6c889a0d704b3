//! Makes a log-only recording from another engine's log, so that it can use `diff` and the viewer.

mod line;
mod writer;

use std::collections::BTreeSet;
use std::io::{BufRead, Read};
use std::num::NonZeroU32;
use std::path::Path;

use afteraction_core::limits::MAX_BLOCK_BYTES;
use afteraction_store::Destination;
use anyhow::{Context, ensure};
pub use writer::Imported;
use writer::LogWriter;

use crate::{ExchangeError, TextEncoding, text_file};

/// What a log does not say of itself.
#[derive(Clone, Debug)]
pub struct Import {
    /// Ticks a second.
    pub rate: NonZeroU32,
    /// The game's name.
    pub game: String,
    /// The game's version.
    pub game_version: String,
    /// The log's encoding.
    pub encoding: TextEncoding,
}

impl Default for Import {
    fn default() -> Self {
        Self {
            rate: const { NonZeroU32::new(60).unwrap() },
            game: "imported".to_owned(),
            game_version: String::new(),
            encoding: TextEncoding::default(),
        }
    }
}

impl Import {
    /// Reads JSON Lines of `{tick, type, actor, value}`, from stdin if the path is `-`.
    pub fn run(&self, log: &Path, destination: &Destination) -> Result<Imported, ExchangeError> {
        let destination =
            destination.clone().apart_from(if log == "-" { Path::new("/dev/stdin") } else { log });
        destination.check()?;
        self.convert(log, &destination).map_err(ExchangeError::in_file(log))
    }

    fn convert(&self, log: &Path, destination: &Destination) -> anyhow::Result<Imported> {
        let mut writer = None;
        let mut unused_keys = BTreeSet::new();
        for_each_line(log, self.encoding, |text| {
            let line = line::parse(text, &mut unused_keys)?;
            let writer = match &mut writer {
                Some(writer) => writer,
                none => none.insert(LogWriter::create(
                    destination,
                    &self.game,
                    &self.game_version,
                    self.rate.get(),
                    line.tick,
                )?),
            };
            writer.add(line)
        })?;
        let writer = writer.context("it has no messages; give lines of {\"tick\", \"type\", \"value\"}")?;
        if !unused_keys.is_empty() {
            tracing::warn!("the keys {unused_keys:?} were left out; move them into \"value\" to keep them");
        }
        writer.finish()
    }
}

/// Visits the lines that are not blank, one in memory at a time.
fn for_each_line(
    log: &Path,
    encoding: TextEncoding,
    mut visit: impl FnMut(&str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut input = text_file::open(log, encoding)?;
    let mut bytes = Vec::new();
    for number in 1usize.. {
        bytes.clear();
        let mut bounded = input.by_ref().take(MAX_BLOCK_BYTES as u64);
        let length = bounded.read_until(b'\n', &mut bytes).map_err(text_file::cannot_read(log))?;
        ensure!(
            length < MAX_BLOCK_BYTES,
            "line {number} is longer than 64 MiB; put one JSON object on each line"
        );
        if length == 0 {
            break;
        }
        // Logs that were joined have a byte order mark inside, and old Macs end lines with a lone CR.
        let text = encoding.check_line(&bytes, log, number)?;
        let pieces = text.split('\r').map(|text| text.trim_start_matches('\u{feff}').trim());
        for text in pieces.filter(|text| !text.is_empty()) {
            visit(text).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(())
}

//! The size of real games' logs, beside the same rows in zstd, Parquet and MCAP, each at zstd's level 19.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::process::Command;

use afteraction::exchange::{Column, Import};
use afteraction::recording::Destination;
use anyhow::{Context, Result, ensure};
use mcap::WriteOptions;
use mcap::records::MessageHeader;
use serde_json::Value as Json;

use crate::measure::{Figures, figures};

const LEVEL: u8 = 19;

/// Each file, with its column of actors and its list of rows.
const LOGS: [(&str, Option<&str>, Option<&str>); 3] = [
    ("melee-match.jsonl.zst", Some("player"), None),
    ("football-tracking.jsonl", None, None),
    ("lux-replay.json", None, Some("observations")),
];

/// The rows that are imported, as JSON Lines.
fn rows_of(log: &Path, records: Option<&str>) -> Result<String> {
    let mut bytes = std::fs::read(log).with_context(|| format!("cannot read {log:?}"))?;
    if log.extension().is_some_and(|ending| ending == "zst") {
        bytes = zstd::decode_all(&bytes[..])?;
    }
    let Some(records) = records else { return Ok(String::from_utf8(bytes)?) };
    let document: Json = serde_json::from_slice(&bytes)?;
    Ok(document[records]
        .as_array()
        .context("the rows are no list")?
        .iter()
        .map(|row| format!("{row}\n"))
        .collect())
}

/// In one chunk, and with no index of its messages.
fn mcap_bytes(rows: &str, file: &Path) -> Result<u64> {
    let options =
        WriteOptions::new().compression_level(LEVEL.into()).emit_message_indexes(false).chunk_size(None);
    let mut writer = options.create(BufWriter::new(File::create(file)?))?;
    let channel_id = writer.add_channel(0, "row", "json", &BTreeMap::new())?;
    for row in rows.lines() {
        let header = MessageHeader { channel_id, sequence: 0, log_time: 0, publish_time: 0 };
        writer.write_to_known_channel(&header, row.as_bytes())?;
    }
    writer.finish()?;
    drop(writer);
    Ok(file.metadata()?.len())
}

/// None without DuckDB.
fn parquet_bytes(rows: &str, folder: &Path) -> Result<Option<u64>> {
    std::fs::write(folder.join("rows.jsonl"), rows)?;
    let query = format!(
        "COPY (FROM read_json('rows.jsonl')) TO 'rows.parquet' (COMPRESSION zstd, COMPRESSION_LEVEL {LEVEL})"
    );
    let Ok(output) = Command::new("duckdb").current_dir(folder).args(["-c", &query]).output() else {
        eprintln!("warning: `duckdb` is not on the PATH, so Parquet is left out");
        return Ok(None);
    };
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(Some(folder.join("rows.parquet").metadata()?.len()))
}

pub fn run(logs: Option<&Path>, folder: &Path) -> Result<Vec<(String, Figures)>> {
    let Some(logs) = logs else {
        eprintln!("warning: without --logs, `real-logs` is left out");
        return Ok(Vec::new());
    };
    let measure = |(name, actor, records): (&str, Option<&str>, Option<&str>)| {
        let rows = rows_of(&logs.join(name), records)?;
        let actor = actor.map_or(Column::default(), |actor| Column::Named(actor.to_owned()));
        let ours = Destination::new(folder.join("log.aarec")).overwrite(true);
        Import { actor, records: records.map(str::to_owned), ..Import::default() }
            .run(&logs.join(name), &ours)?;
        let mut sizes = figures([
            ("bytes", ours.path().metadata()?.len() as f64),
            ("text_bytes", rows.len() as f64),
            ("zstd_bytes", zstd::encode_all(rows.as_bytes(), LEVEL.into())?.len() as f64),
            ("mcap_bytes", mcap_bytes(&rows, &folder.join("rows.mcap"))? as f64),
        ]);
        sizes.extend(parquet_bytes(&rows, folder)?.map(|bytes| ("parquet_bytes".to_owned(), bytes as f64)));
        Ok((name.to_owned(), sizes))
    };
    LOGS.into_iter().map(measure).collect()
}

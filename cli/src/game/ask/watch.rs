//! `watch`: values as they change.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use afteraction_core::Value;
use afteraction_core::text::{inert_cell, printable};
use afteraction_exchange::{csv_cell, json};
use afteraction_replayer::Reading;
use serde::Serialize;

use super::{RangeFlags, report};
use crate::game::Build;
use crate::output::{Outcome, Output, Result, ignore_closed_pipe};

#[derive(clap::Args)]
pub(crate) struct Watch {
    /// The recording
    file: PathBuf,
    /// The values, such as tank.player.health; `*` stands for any item
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    range: RangeFlags,
    /// Print CSV with the columns tick, path and value
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Serialize)]
struct Line<'r> {
    tick: u64,
    path: &'r str,
    value: &'r Option<Value>,
    /// A null alone could be a `None`.
    gone: bool,
}

fn csv_line(Reading { tick, path, value, .. }: &Reading) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let value = value.as_ref().map(csv_cell).unwrap_or_default();
    writer.write_record([tick.to_string(), inert_cell(path), value])?;
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn json_line(Reading { tick, path, value, .. }: &Reading) -> io::Result<Vec<u8>> {
    let line = json::line(&Line { tick: *tick, path, value, gone: value.is_none() });
    Ok((line.map_err(io::Error::other)? + "\n").into_bytes())
}

fn text_line(Reading { tick, path, value, .. }: &Reading) -> io::Result<Vec<u8>> {
    let news = value.as_ref().map_or("is gone".to_owned(), |value| format!("= {value}"));
    Ok(format!("{tick:>6} {}\n", printable(&format!("{path} {news}"))).into_bytes())
}

impl Watch {
    pub fn run(self, build: &Build, output: Output) -> Result {
        crate::progress::clear();
        let replay = build.replay(&self.file)?;
        let ticks = self.range.ticks(replay.recording())?;
        let paths: Vec<&str> = self.paths.iter().map(String::as_str).collect();
        let line_of = match (self.csv, output.json) {
            (true, _) => csv_line,
            (_, true) => json_line,
            _ => text_line,
        };
        let mut out = BufWriter::new(io::stdout());
        let mut written = if self.csv { writeln!(out, "tick,path,value") } else { Ok(()) };
        let caveats = replay.watch(&paths, ticks.start..=ticks.end, |reading| {
            written = line_of(&reading).and_then(|line| out.write_all(&line));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        ignore_closed_pipe(written.and_then(|()| out.flush()))?;
        report(&caveats);
        Ok(Outcome::Same)
    }
}

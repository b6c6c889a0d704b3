//! Importing JSON Lines and CSV, beside DuckDB's readers.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use afteraction::Rng;
use afteraction::exchange::{Column, Import};
use afteraction::recording::Destination;
use anyhow::{Result, ensure};

use crate::measure::{Figures, Minima, peak_memory_kb};

const PLAYERS: usize = 22;
const FRAMES: u64 = 100_000;
const COLUMNS: [&str; 12] =
    ["frame", "player", "state", "x", "y", "z", "vx", "vy", "heading", "hp", "grounded", "buttons"];
const STATES: [&str; 4] = ["idle", "walk", "sprint", "tackle"];

/// Players who wander, with their `f32`s in their shortest form, as an engine logs them.
fn write(file: &Path, frames: u64) -> Result<()> {
    let is_csv = file.extension().is_some_and(|ending| ending == "csv");
    let mut out = BufWriter::new(File::create(file)?);
    if is_csv {
        writeln!(out, "{}", COLUMNS.join(","))?;
    }
    let mut rng = Rng::new(1, "logs");
    let mut players = [([0.0_f32; 2], 0.0_f32, 0); PLAYERS];
    for frame in 0..frames {
        for (id, ([x, y], heading, state)) in players.iter_mut().enumerate() {
            *heading =
                (*heading + (rng.below(2001) as f32 - 1000.0) / 10_000.0).rem_euclid(std::f32::consts::TAU);
            if rng.below(100) == 0 {
                *state = rng.below(4) as usize;
            }
            let (vy, vx) = heading.sin_cos();
            (*x, *y) = (*x + vx / 60.0, *y + vy / 60.0);
            let (state, hp, grounded, buttons) =
                (STATES[*state], 100 - frame / 600 % 100, *state != 3, rng.below(16));
            match is_csv {
                true => writeln!(
                    out,
                    "{frame},p{id},{state},{x:?},{y:?},0.0,{vx:?},{vy:?},{heading:?},{hp},{grounded},{buttons}"
                )?,
                false => writeln!(
                    out,
                    r#"{{"frame":{frame},"player":"p{id}","state":"{state}","x":{x:?},"y":{y:?},"z":0.0,"vx":{vx:?},"vy":{vy:?},"heading":{heading:?},"hp":{hp},"grounded":{grounded},"buttons":{buttons}}}"#
                )?,
            }
        }
    }
    Ok(out.flush()?)
}

/// In a process of its own, whose messages and peak memory it prints.
pub fn command(log: &Path) -> Result<()> {
    let import = Import { actor: Column::Named("player".to_owned()), ..Import::default() };
    let imported = import.run(log, &Destination::new(log.with_extension("aarec")).overwrite(true))?;
    println!("{} {}", imported.messages, peak_memory_kb(std::process::id())?);
    Ok(())
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Returns the peak memory in MB.
fn import(log: &Path, frames: u64) -> Result<f64> {
    let printed = output_of(Command::new(std::env::current_exe()?).arg("import-log").arg(log))?;
    let figures: Vec<f64> = printed.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    ensure!(figures[0] == frames as f64 * PLAYERS as f64, "every row should be a message");
    Ok(figures[1] / 1024.0)
}

pub fn run(rounds: usize, folder: &Path) -> Result<Figures> {
    let has_duckdb = Command::new("duckdb").arg("--version").output().is_ok();
    if !has_duckdb {
        eprintln!("warning: `duckdb` is not on the PATH, so its figures are left out");
    }
    let mut figures = Figures::new();
    for (format, reader) in [("jsonl", "read_json"), ("csv", "read_csv")] {
        let [short, long] = ["short", "long"].map(|name| folder.join(format!("{name}.{format}")));
        write(&short, FRAMES / 10)?;
        write(&long, FRAMES)?;
        let queries = [
            ("duckdb_table", format!("CREATE TABLE log AS FROM {reader}('long.{format}')")),
            (
                "duckdb_parquet",
                format!("COPY (FROM {reader}('long.{format}')) TO 'long.parquet' (COMPRESSION zstd)"),
            ),
        ];
        let queries = if has_duckdb { &queries[..] } else { &[] };
        let mut minima = Minima::default();
        let mut peak_mb = 0.0_f64;
        for _ in 0..rounds {
            peak_mb = peak_mb.max(minima.time("import", || import(&long, FRAMES))?);
            for (name, query) in queries {
                minima.time(name, || {
                    output_of(Command::new("duckdb").current_dir(folder).args(["-c", query]))
                })?;
            }
        }
        let megabytes = long.metadata()?.len() as f64 / 1e6;
        for name in queries.iter().map(|(name, _)| *name).chain(["import"]) {
            figures.insert(format!("{format}_{name}_mb_per_s"), megabytes / minima.of(name).wall);
        }
        figures.insert(format!("{format}_mb"), megabytes);
        figures.insert(format!("{format}_peak_mb"), peak_mb);
        figures.insert(format!("{format}_tenth_peak_mb"), import(&short, FRAMES / 10)?);
    }
    Ok(figures)
}

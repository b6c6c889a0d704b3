//! Triage of many one-minute tank recordings. Every one ends in a crash, so every one is replayed whole.

use std::path::Path;
use std::process::Command;

use afteraction::{Game, Launcher, Recorder};
use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use crate::hour::keys;
use crate::measure::{Figures, figures, milliseconds, peak_memory_kb};

const MINUTE_TICKS: u64 = 3600;
const RECORDINGS: u64 = 1000;

fn doomed_tank() -> Game {
    Game::try_new("tank", "doomed", |setup, game| {
        game.invariant("a battle is short", |state| match state.tick() {
            ..MINUTE_TICKS => Ok(()),
            tick => Err(format!("it is tick {tick}")),
        });
        tank::sim::build(setup, game)
    })
}

fn record(path: &Path, seed: u64) -> Result<()> {
    let mut bus = doomed_tank().start(seed)?;
    let _recorder = Recorder::to_writer(std::fs::File::create_new(path)?).attach(&mut bus)?;
    let mut keys = keys(seed, 2 * MINUTE_TICKS).peekable();
    loop {
        keys.next_if(|(due, _)| *due == bus.tick()).map_or(Ok(()), |(_, key)| bus.input(key))?;
        if bus.step().is_err() {
            return Ok(());
        }
    }
}

/// In a process of its own, which ends by printing its peak memory.
pub fn command() -> Result<()> {
    Launcher::new(&doomed_tank()).launch().exit_code();
    eprintln!("{}", peak_memory_kb(std::process::id())?);
    Ok(())
}

/// Returns the seconds, and the parent's peak memory in MB.
fn triage(source: &Path, count: u64, replayed: u64) -> Result<(f64, f64)> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg("triage")
        .arg(source)
        .args(["--json", "--minimize", "0", "--out"])
        .arg(source.with_extension("out"));
    let mut output = None;
    let time =
        milliseconds(|| command.output().map(|ended| output = Some(ended)).context("triage cannot be run"))?;
    let output = output.context("triage has not run")?;
    let report: Json = serde_json::from_slice(&output.stdout)?;
    ensure!(report["groups"][0]["statuses"]["recurs"] == count && report["replayed"] == replayed, "{report}");
    let said = String::from_utf8(output.stderr)?;
    Ok((time / 1e3, said.lines().last().context("no peak memory")?.parse::<f64>()? / 1024.0))
}

pub fn run(folder: &Path) -> Result<Figures> {
    let [few, many] = ["few", "many"].map(|name| folder.join(name));
    [&few, &many].into_iter().try_for_each(std::fs::create_dir)?;
    let mut bytes = 0;
    for seed in 0..RECORDINGS {
        let file = few.join(format!("{seed}.aarec"));
        record(&file, seed)?;
        bytes += file.metadata()?.len();
        // Triage goes by names, so a link costs it what a copy would.
        (0..10).try_for_each(|copy| std::fs::hard_link(&file, many.join(format!("{seed}-{copy}.aarec"))))?;
    }
    let (thousand_s, thousand_mb) = triage(&few, RECORDINGS, RECORDINGS)?;
    let (ten_thousand_s, ten_thousand_mb) = triage(&many, 10 * RECORDINGS, 10 * RECORDINGS)?;
    let (again_s, _) = triage(&many, 10 * RECORDINGS, 0)?;
    Ok(figures([
        ("recording_kb", bytes as f64 / RECORDINGS as f64 / 1e3),
        ("thousand_s", thousand_s),
        ("thousand_peak_mb", thousand_mb),
        ("ten_thousand_s", ten_thousand_s),
        ("ten_thousand_peak_mb", ten_thousand_mb),
        ("ten_thousand_again_s", again_s),
    ]))
}

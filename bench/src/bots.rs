//! The whole `playtest` command with its default plan: the survey, then stand, spiral and jump.

use std::path::Path;
use std::process::{Command, ExitCode};

use afteraction::Launcher;
use anyhow::{Context, Result, ensure};

use crate::measure::{Figures, Minima, figures};

/// Acts as the soldier's program. Findings are no failure here.
pub fn command() -> Result<()> {
    ensure!(Launcher::new(&soldier::game()).bots(soldier::bots()).launch().exit_code() != ExitCode::from(2));
    Ok(())
}

pub fn run(level: Option<&str>, rounds: usize, folder: &Path) -> Result<Figures> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["playtest", "--json", "--set", &format!("level={}", level.unwrap_or_default()), "--out"])
        .arg(folder);
    let (mut minima, mut report) = (Minima::default(), serde_json::Value::Null);
    for _ in 0..rounds {
        report = serde_json::from_slice(&minima.time("playtest", || Ok(command.output()?))?.stdout)?;
    }
    let figure = |key: &str| report[key].as_f64().with_context(|| format!("the playtest failed: {report}"));
    let seconds = minima.of("playtest").wall;
    Ok(figures([
        ("seconds", seconds),
        ("bots", figure("bots")?),
        ("bot_seconds", figure("bot_seconds")?),
        ("bot_seconds_per_second", figure("bot_seconds")? / seconds),
        ("coverage", figure("coverage")?),
    ]))
}

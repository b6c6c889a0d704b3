//! `find`: when some conditions hold.

use std::path::PathBuf;

use afteraction_compare::Conditions;
use afteraction_core::Value;
use afteraction_core::text::printable;
use afteraction_core::value::ValueTools;
use afteraction_replayer::{Found, Match};
use serde::Serialize;

use super::{RangeFlags, report};
use crate::game::Build;
use crate::output::{Outcome, Output, Result, counted};
use crate::progress::Progress;

/// How many of a match's values its line shows.
const VALUES_SHOWN: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Find {
    /// The recording
    file: PathBuf,
    /// What must hold, such as 'world.units.*.hp < 0'; a comma means "and"
    conditions: Conditions,
    #[command(flatten)]
    range: RangeFlags,
}

#[derive(Serialize)]
struct Document<'f> {
    matches: Vec<Stretch<'f>>,
    states: u64,
    #[serde(flatten)]
    caveats: serde_json::Value,
}

#[derive(Serialize)]
struct Stretch<'f> {
    tick: u64,
    until: Option<u64>,
    values: Vec<Witness<'f>>,
    more_values: usize,
}

#[derive(Serialize)]
struct Witness<'f> {
    path: &'f str,
    value: &'f Value,
}

fn stretch(found: &Match) -> Stretch<'_> {
    let values = found.values.iter().map(|it| Witness { path: &it.path, value: &it.value }).collect();
    Stretch { tick: found.tick, until: found.until, values, more_values: found.more_values }
}

fn line(found: &Match) -> String {
    let ticks = match found.until {
        Some(until) if until == found.tick + 1 => format!("tick {}", found.tick),
        Some(until) => format!("ticks {} to {}", found.tick, until - 1),
        None => format!("from tick {} on", found.tick),
    };
    let shown = found.values.iter().take(VALUES_SHOWN);
    let mut values: Vec<String> = shown.map(|it| format!("{} = {}", it.path, it.value.brief())).collect();
    let left_out = found.values.len() - values.len() + found.more_values;
    values.extend((left_out > 0).then(|| format!("and {left_out} more")));
    printable(&format!("{ticks}: {}", values.join(", "))).into_owned() + "\n"
}

fn text(found: &Found) -> String {
    let states = counted(found.states, "state");
    let summary = match found.matches.len() {
        0 => format!("it holds in none of {states}"),
        1 => format!("1 match in {states}"),
        count => format!("{count} matches in {states}"),
    };
    found.matches.iter().map(line).chain([summary]).collect()
}

impl Find {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let replay = build.replay(&self.file)?;
        let ticks = self.range.ticks(replay.recording())?;
        let progress = Progress::ticks(ticks.clone());
        let found = replay.find(&self.conditions, ticks.start..=ticks.end, |tick| progress.reach(tick))?;
        drop(progress);
        let matches = found.matches.iter().map(stretch).collect();
        let document = Document { matches, states: found.states, caveats: report(&found.caveats) };
        output.print(text(&found), document).map(|()| Outcome::Same)
    }
}

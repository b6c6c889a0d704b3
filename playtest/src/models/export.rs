//! Writes a generated test as an ordinary case: a script of inputs, and assertions.

use std::path::Path;

use afteraction_core::{Observed, Observer, Sender};
use afteraction_store::write_report_file;
use serde_json::json;

use super::model::{Expected, Model};
use super::trial::{Trial, action_text};
use crate::error::{PlaytestError, Result};

/// The inputs so far, as the lines of a script.
#[derive(Default)]
struct InputLog(Vec<serde_json::Value>);

impl Observer for InputLog {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        for message in tick.messages() {
            let envelope = message.envelope();
            let Sender::Input { peer } = envelope.sender else { continue };
            let actor = envelope.actor.map(|id| tick.name_of(id).map_or(id.to_string(), str::to_owned));
            let value = message.value().ok();
            self.0.push(json!({ "tick": envelope.tick, "type": message.type_name(), "actor": actor, "peer": peer, "value": value }));
        }
    }
}

fn assertion(tick: u64, Expected { path, value, tolerance }: Expected) -> Result<String> {
    let value = value.map_err(PlaytestError::Game)?;
    // TOML has no null, and no integer over 63 bits.
    let equals = match toml::Value::try_from(&value) {
        Ok(value) => format!("equals = {value}"),
        Err(_) => format!("equals_json = {}", toml::Value::from(value.to_string())),
    };
    let tolerance = if tolerance > 0.0 {
        format!("tolerance = {}\n", toml::Value::from(tolerance))
    } else {
        String::new()
    };
    Ok(format!("\n[[assert]]\nat = {tick}\npath = {}\n{equals}\n{tolerance}", toml::Value::from(path)))
}

/// The inputs come from the game, and what is asserted from the model alone. A crash ends the case.
pub(super) fn write_case<M: Model>(
    trial: &mut Trial<'_, M>,
    actions: &[&M::Action],
    folder: &Path,
) -> Result<()> {
    trial.runner.reset()?;
    match trial.runner.bus.observer_mut::<InputLog>() {
        Some(log) => log.0.clear(),
        None => trial.runner.bus.observe(InputLog::default()),
    }
    let (mut state, mut assertions) = (trial.model.start(), String::new());
    for action in actions {
        if let Some((_, crash)) = trial.perform(action)? {
            return Err(PlaytestError::Game(format!(
                "no cases can be written while the game crashes in one: {crash}"
            )));
        }
        trial.model.apply(&mut state, action);
        for expected in trial.model.expect(&state) {
            assertions += &assertion(trial.runner.bus.tick(), expected)?;
        }
    }
    let bus = &trial.runner.bus;
    let script: String =
        bus.observer::<InputLog>().iter().flat_map(|log| &log.0).map(|line| format!("{line}\n")).collect();
    let description =
        toml::Value::from(actions.iter().map(action_text).collect::<Result<Vec<_>>>()?.join(", "));
    let mut case = format!(
        "description = {description}\nticks = {}\nseed = {}\nmessages = false\n",
        bus.tick(),
        bus.seed()
    );
    if !script.is_empty() {
        case += "inputs = \"inputs.jsonl\"\n";
        write_report_file(&folder.join("inputs.jsonl"), script)?;
    }
    Ok(write_report_file(&folder.join("case.toml"), case + &assertions)?)
}

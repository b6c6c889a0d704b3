//! Runs one case in this process: it is recorded first, and captured second.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use afteraction_capture::{CaptureJob, JobError, new_job};
use afteraction_compare::{Rules, lost_data};
use afteraction_core::{TunedGame, Value};
use afteraction_exchange::{ScriptedRun, read_rules};
use afteraction_recorder::Recorder;
use afteraction_replayer::Replay;
use afteraction_store::{Blocks, Recording};

use crate::case::{CHECKS_NOTHING, Case};
use crate::checker::Checker;
use crate::error::{CaseError, Result};
use crate::new_case::dies_in_a_tick;
use crate::results::ACTUAL_RECORDING;
use crate::schedule::schedule;

impl Case {
    pub(crate) fn read_rules(&self) -> Result<Rules> {
        Ok(match &self.rules {
            Some(file) => read_rules(&self.folder.join(file), self.encoding)?,
            None => Rules::new(),
        })
    }

    /// The game with the case's settings, which the game's own override.
    fn tuned(&self, game: &TunedGame) -> Result<TunedGame> {
        let mut tuned = TunedGame::new(game.game());
        for (key, value) in &self.set {
            tuned = tuned.set(key, Value::of(&serde_json::json!(value))?);
        }
        Ok(game.settings().iter().fold(tuned, |tuned, (key, value)| tuned.set(key, value.clone())))
    }

    fn record(&self, game: &TunedGame, actual: &Path) -> Result<()> {
        let recorder = Recorder::to_file(actual).keep_state(true);
        let Some(file) = &self.recording else {
            let run = ScriptedRun {
                inputs: self.inputs.as_ref().map(|inputs| self.folder.join(inputs)),
                encoding: self.encoding,
                length: self.ticks.clone().map(|at| at.0),
                realtime: false,
            };
            run.record(game.start(self.seed.unwrap_or(0))?, recorder, |_, _| ControlFlow::Continue(()))?;
            return Ok(());
        };
        let path = self.folder.join(file);
        let recording = Recording::open(&path)?;
        // What is left of it would pass for the whole case.
        if let Some(loss) = lost_data(&recording, "it").first() {
            return Err(CaseError::Invalid { path, problem: format!("{}; {}", loss.reason, loss.remedy) });
        }
        if self.checks_only_survival() && !dies_in_a_tick(&recording) {
            return Err(CaseError::Invalid { path: self.folder.clone(), problem: CHECKS_NOTHING.to_owned() });
        }
        let mut replay = Replay::tuned(game, &recording);
        // A run without messages or hashes would be no use as a reference.
        if recording.header().omissions.inputs_only || recording.header().hash_every == 0 {
            replay = replay.whole();
        }
        replay.record(recorder)?;
        Ok(())
    }

    /// Records the case into a folder of results, and returns the job that captures and checks it.
    pub(crate) fn job(
        self,
        game: &TunedGame,
        out: PathBuf,
        exit: Box<dyn FnOnce(std::result::Result<(), JobError>) -> ExitCode>,
    ) -> Result<CaptureJob> {
        let actual = out.join(ACTUAL_RECORDING);
        self.record(&self.tuned(game)?, &actual)?;
        let rules = self.read_rules()?;
        let recording = Recording::open(actual)?;
        let (tasks, missed) = schedule(&self, &recording, &out)?;
        let player = Replay::new(game.game(), &recording).player()?;
        let size = self.size;
        Ok(new_job(player, size, tasks, Box::new(Checker::new(self, out, rules, missed)), exit))
    }
}

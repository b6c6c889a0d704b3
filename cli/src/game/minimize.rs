//! `minimize`: shrinks a failing recording.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use afteraction_core::text::printable;
use afteraction_playtest::{AnyModel, Minimized, Minimizer, serve_minimizer};
use afteraction_recorder::Recorder;
use afteraction_replayer::Replay;
use afteraction_store::Destination;

use super::context::{Build, own_command};
use crate::output::{Outcome, Output, Result, counted};

#[derive(clap::Args)]
pub(crate) struct Minimize {
    /// A recording with a panic, an abort, a hang, a broken invariant or a model's mismatch
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write the shortest found so far after this long
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
    /// A tick that takes longer than this hangs
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    hang: Duration,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a number of seconds over 0, such as 0.5")
}

impl Minimize {
    fn by_model(
        replay: &Replay,
        models: &[Box<dyn AnyModel>],
        destination: &Destination,
    ) -> Result<Option<Minimized>> {
        let file = destination.create()?;
        let sink = Arc::new(file.handle()?);
        let recorder = || Recorder::to_writer(sink.clone());
        let shrunk =
            models.iter().find_map(|model| model.minimize(replay, &recorder).transpose()).transpose()?;
        drop(sink);
        if shrunk.is_some() {
            file.keep()?;
        }
        Ok(shrunk)
    }

    fn by_inputs(&self, replay: &Replay, destination: &Destination) -> Result<Minimized> {
        let program = std::env::current_exe()?;
        let again = || own_command(&program);
        // A program that has made this command up, as a test does, would not get here when it is started again.
        let is_own_command = std::env::args_os().any(|argument| argument == self.file);
        let minimizer = Minimizer {
            replay,
            deadline: self.time_limit.map(|seconds| Instant::now() + Duration::from_secs(seconds.into())),
            hang: self.hang,
            program: if is_own_command { Some(&again) } else { None },
        };
        Ok(minimizer.run(destination)?)
    }

    pub fn run(self, build: &Build, models: &[Box<dyn AnyModel>], output: Output) -> Result {
        let replay = build.replay(&self.file)?;
        serve_minimizer(&replay);
        let destination = build.destination(&self.output, output).apart_from(&self.file);
        let by_model = Self::by_model(&replay, models, &destination)?;
        let shrunk = &by_model.map_or_else(|| self.by_inputs(&replay, &destination), Ok)?;
        let Minimized { failure, inputs, ticks, inputs_before, ticks_before, .. } = shrunk;
        let text = format!(
            "{}\nshrunk from {} in {} to {inputs} in {ticks}{}: {:?}",
            printable(failure),
            counted(*inputs_before as u64, "input"),
            counted(*ticks_before, "tick"),
            if shrunk.complete { "" } else { ", when time ran out" },
            self.output,
        );
        output.print(text, shrunk).map(|()| Outcome::Same)
    }
}

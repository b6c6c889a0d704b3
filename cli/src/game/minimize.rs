//! `minimize`: shrinks a failing recording.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use afteraction_core::text::printable;
use afteraction_playtest::{AnyModel, Minimized, minimize};
use afteraction_recorder::Recorder;

use super::context::Build;
use crate::output::{Outcome, Output, Result, counted};

#[derive(clap::Args)]
pub(crate) struct Minimize {
    /// A recording with a panic, a broken invariant or a model's mismatch
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write the shortest found so far after this long
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
}

impl Minimize {
    pub fn run(self, build: &Build, models: &[Box<dyn AnyModel>], output: Output) -> Result {
        let file = build.destination(&self.output, output).apart_from(&self.file).create()?;
        let sink = Arc::new(file.handle()?);
        let replay = build.replay(&self.file)?;
        let recorder = || Recorder::to_writer(sink.clone());
        let deadline = self.time_limit.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        let by_model = models.iter().find_map(|model| model.minimize(&replay, &recorder).transpose());
        let shrunk = by_model.unwrap_or_else(|| minimize(&replay, recorder(), deadline));
        let shrunk @ Minimized { failure, inputs, ticks, inputs_before, ticks_before, .. } = &shrunk?;
        drop(sink);
        file.keep()?;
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

//! `model`: generates tests from the game's models, and runs them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use afteraction_core::text::suggest;
use afteraction_playtest::{AnyModel, ModelRun};
use anyhow::ensure;
use serde_json::json;

use super::context::{Build, Jobs};
use crate::output::{Outcome, Output, Result};

const MAX_WALKED_ACTIONS: usize = 10_000_000;

#[derive(clap::Args)]
pub(crate) struct TestModels {
    /// The model; by default all
    name: Option<String>,
    /// Explore up to this many actions from the start
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Take this many random walks, in place of the suite that covers every transition
    #[arg(long, value_name = "N")]
    walks: Option<NonZeroUsize>,
    /// The actions in a walk
    #[arg(long, value_name = "N", default_value = "100", requires = "walks")]
    steps: NonZeroUsize,
    /// The seed of the game and of the walks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write a recording of each failure here
    #[arg(long, value_name = "DIR", default_value = "model-report")]
    out: PathBuf,
    /// Also write the tests here, as cases that `test` runs without the model
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

impl TestModels {
    pub fn run(self, build: &Build, models: &[Box<dyn AnyModel>], output: Output) -> Result {
        ensure!(!models.is_empty(), "this game has no models; give one to `Launcher::model`");
        let chosen: Vec<_> = models
            .iter()
            .filter(|model| self.name.as_ref().is_none_or(|name| name == model.name()))
            .collect();
        let name = self.name.unwrap_or_default();
        ensure!(
            !chosen.is_empty(),
            "there is no model {name:?}; {}",
            suggest(&name, models.iter().map(|model| model.name()))
        );
        ensure!(self.cases.as_ref() != Some(&self.out), "--cases and --out are the same folder; choose two");
        let actions = self.walks.map_or(0, |walks| walks.get().saturating_mul(self.steps.get()));
        ensure!(
            actions <= MAX_WALKED_ACTIONS,
            "those walks have over 10 million actions; take fewer, with several seeds"
        );
        let run = ModelRun {
            depth: self.depth.map(NonZeroUsize::get),
            walks: self.walks.map(|walks| (walks.get(), self.steps.get())),
            seed: self.seed,
            out: &self.out,
            cases: self.cases.as_deref(),
        };
        let reports =
            chosen.iter().map(|model| build.in_pool(self.seed, &self.jobs, |pool| model.test(pool, &run)));
        let reports = reports.collect::<std::result::Result<Vec<_>, _>>()?;
        let (passed, failed) =
            reports.iter().fold((0, 0), |sums, report| (sums.0 + report.passed, sums.1 + report.failed));
        let mut text: String = reports.iter().map(ToString::to_string).collect();
        text.extend(self.cases.map(|cases| format!("the cases are in {cases:?}")));
        output.print(text, json!({ "passed": passed, "failed": failed, "models": reports }))?;
        Ok(Outcome::of(failed == 0))
    }
}

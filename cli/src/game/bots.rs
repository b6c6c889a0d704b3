//! `playtest`: lets the game's bots loose on a level.

use std::path::PathBuf;

use afteraction_exchange::read_text;
use afteraction_playtest::{BotRun, Bots, Plan, playtest};
use anyhow::Context;

use super::context::{Build, Jobs, RunName, shard};
use crate::files::print_findings;
use crate::output::{Output, Result};

#[derive(clap::Args)]
pub(crate) struct Playtest {
    /// What bots do, and where; by default they stand, spiral and jump on the whole level
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Write the report and a recording of each finding here
    #[arg(long, value_name = "DIR", default_value = "playtest-report")]
    out: PathBuf,
    /// Also record the bots that find nothing, for `coverage`
    #[arg(long)]
    keep_play: bool,
    /// In place of the plan's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run every Nth batch, from the Ith; shards count from 1
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: (usize, usize),
    #[command(flatten)]
    run: RunName,
    #[command(flatten)]
    jobs: Jobs,
}

impl Playtest {
    pub fn run(self, build: &Build, bots: Option<&Bots>, output: Output) -> Result {
        let bots = bots.context("this game has no bots; give `Launcher::bots` an adapter")?;
        let text = self
            .plan
            .as_deref()
            .map(|plan| read_text(plan, output.encoding))
            .transpose()?
            .unwrap_or_default();
        let mut plan = Plan::parse(&text, &self.plan.unwrap_or_default(), bots)?;
        plan.seed = self.seed.unwrap_or(plan.seed);
        let provenance = &build.provenance(&self.run)?;
        let run = BotRun { shard: self.shard, out: &self.out, keeps_play: self.keep_play, provenance };
        let report = build.in_pool(plan.seed, &self.jobs, |pool| playtest(pool, bots, &plan, &run))?;
        print_findings(&report, &self.out, output)
    }
}

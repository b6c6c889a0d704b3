//! `triage`: turns a folder of recordings into a short list of bugs.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use afteraction_core::TunedGame;
use afteraction_fleet::{Triage, serve_triage};
use afteraction_store::{Recording, is_folder, is_remote};
use afteraction_viewer::Page;

use super::context::{Build, RunName, own_command, shard};
use crate::files::print_triage;
use crate::folder_flags::{FolderFlags, LimitFlags};
use crate::output::{Output, Result};
use crate::progress::Progress;

/// Five seconds at 60 Hz.
const TICKS_BEFORE_A_CRASH: u64 = 300;

#[derive(clap::Args)]
pub(crate) struct TriageFolder {
    /// A folder of recordings, or s3://BUCKET/PREFIX
    source: PathBuf,
    /// The folder of the report, which also remembers what has been done
    #[arg(short, long, alias = "output", value_name = "DIR", default_value = "triage-report")]
    out: PathBuf,
    /// Shrink each group's example for this long at most; 0 only copies it
    #[arg(long, alias = "minimise", value_name = "SECONDS", default_value_t = 60)]
    minimize: u32,
    /// The position in the state that the heat map shows, such as tank.player.pos
    #[arg(long, value_name = "PATH")]
    position: Option<String>,
    /// Replay those too that this build has replayed before
    #[arg(long)]
    rerun: bool,
    /// Take only the Ith of N shares, for `report` to merge; shards count from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    run: RunName,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

fn write_moment(
    game: &TunedGame,
    example: &Recording,
    page: &Path,
) -> std::result::Result<(), Box<dyn Error>> {
    let ticks = example.end().saturating_sub(TICKS_BEFORE_A_CRASH)..example.end();
    // A game that aborts on a panic would not live to write the page.
    let with_game = cfg!(panic = "unwind").then_some(game).into_iter().fold(Page::of(example), Page::game);
    with_game.ticks(ticks).gather()?.write(page, true)?;
    Ok(())
}

impl TriageFolder {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let program = std::env::current_exe()?;
        let again = || own_command(&program);
        serve_triage(&build.game, again, Some(&write_moment));
        anyhow::ensure!(
            !(self.source.exists() || is_remote(&self.source)) || is_folder(&self.source)?,
            "{:?} is one recording; give its folder, or `verify` and `minimize` it",
            self.source
        );
        let mut triage = Triage::new(&self.source, &self.out);
        triage.filter = self.folder.filter();
        triage.shard = self.shard.unwrap_or((1, 1));
        triage.jobs = self.folder.jobs.count();
        triage.limits = self.limits.limits();
        triage.minimize = Duration::from_secs(self.minimize.into());
        triage.position = self.position;
        triage.rerun = self.rerun;
        let bar = Progress::tasks();
        let report = triage.run(&build.game, &build.provenance(&self.run)?, again, |done, count| {
            bar.complete(done, count)
        })?;
        print_triage(&report, &self.out, output)
    }
}

//! Gets back the values that a recording holds only as hashes, from the program that made it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use afteraction_analyze::Diff;
use afteraction_store::Recording;
use anyhow::{Context, ensure};

use crate::output::Result;

#[derive(clap::Args)]
pub(super) struct BuildFlags {
    /// The program that made A, to show values that the files hold only as a hash
    #[arg(long, value_name = "PROGRAM")]
    pub old_build: Option<PathBuf>,
    /// The program that made B; in a game's own `diff`, by default that game
    #[arg(long, value_name = "PROGRAM")]
    pub new_build: Option<PathBuf>,
}

impl BuildFlags {
    pub fn are_given(&self) -> bool {
        self.old_build.is_some() || self.new_build.is_some()
    }
}

/// Has a program replay a file into `copy`, with every value. It must be the same run.
pub(super) fn with_values(program: &Path, file: &Path, copy: &Path) -> Result<Recording> {
    // A bare name would be looked up in PATH alone.
    let found = if program.is_file() { std::path::absolute(program)? } else { program.to_owned() };
    let mut command = Command::new(found);
    command.arg("replay").arg(std::path::absolute(file)?).arg("--whole").arg("-o").arg(copy);
    let ran = command.stdin(Stdio::null()).output().with_context(|| format!("cannot start {program:?}"))?;
    // A run that ends in a crash is written too, and exits with 1.
    ensure!(
        copy.exists(),
        "{program:?} could not replay {file:?}: {}",
        String::from_utf8_lossy(&ran.stderr).trim()
    );
    let again = Recording::open(copy)?;
    match Diff::new(&Recording::open(file)?, &again).run()?.first {
        Some(first) => anyhow::bail!(
            "{program:?} runs {file:?} differently from tick {}, so its values are not the recording's; give the build that made that file",
            first.tick
        ),
        None => Ok(again),
    }
}

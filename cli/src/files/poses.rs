//! `pose-diff`: compares two recordings of poses.

use std::collections::BTreeMap;
use std::path::PathBuf;

use afteraction_analyze::{JointTolerance, PoseDiff};
use afteraction_exchange::{parse_toml, read_text};
use afteraction_store::Recording;

use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct ComparePoses {
    /// The poses as they should be
    reference: PathBuf,
    /// The poses as they are
    actual: PathBuf,
    /// A TOML file with lines such as "finger*" = { degrees = 2 }
    #[arg(long, value_name = "FILE")]
    tolerances: Option<PathBuf>,
}

impl ComparePoses {
    pub fn run(self, output: Output) -> Result {
        let tolerances: BTreeMap<String, JointTolerance> = match &self.tolerances {
            Some(path) => parse_toml(&read_text(path, output.encoding)?, path)?,
            None => BTreeMap::new(),
        };
        let diff = PoseDiff::new(&Recording::open(self.reference)?, &Recording::open(self.actual)?);
        let report =
            tolerances.into_iter().fold(diff, |diff, (joints, it)| diff.tolerance(&joints, it)).run()?;
        output.print(&report, &report).map(|()| Outcome::of(report.passed))
    }
}

//! Compares two recordings, streaming, without the game's types.

mod page;
mod plots;

use afteraction_compare::{DiffReport, Event, FileComparison, Rules};
use afteraction_store::{Recording, ReplayError};

type Result<T> = std::result::Result<T, ReplayError>;

/// A comparison of two recordings, A and B.
///
/// Messages are paired by tick, type and actor. Their `seq` and `cause` are not compared.
///
/// ```no_run
/// use afteraction::{Diff, Recording, Rules};
///
/// let (before, after) = (Recording::open("before.aarec")?, Recording::open("after.aarec")?);
/// let report = Diff::new(&before, &after).rules(Rules::new().tolerance(0.001, 0.0)?).run()?;
/// assert!(report.is_same(), "{report}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until `run` is called"]
pub struct Diff {
    recordings: [Recording; 2],
    rules: Rules,
    counts_all: bool,
}

impl Diff {
    /// An exact comparison.
    pub fn new(a: &Recording, b: &Recording) -> Self {
        Self { recordings: [a.clone(), b.clone()], rules: Rules::new(), counts_all: false }
    }

    /// Tolerates, ignores, renames and lines up as the rules say.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Includes the bus's own `aa.` messages in the counts. They are compared either way.
    pub fn count_all(self) -> Self {
        Self { counts_all: true, ..self }
    }

    /// Compares the whole of both.
    pub fn run(&self) -> Result<DiffReport> {
        self.run_with_progress(|_| {})
    }

    /// One self-contained page for a report of this comparison, with a timeline and plots.
    pub fn html(&self, report: &DiffReport) -> Result<String> {
        Ok(page::render(&self.recordings, report, &plots::gather(&self.files()?, report)?))
    }

    /// Like [`run`](Self::run), reporting each tick that it reaches.
    pub fn run_with_progress(&self, mut progress: impl FnMut(u64)) -> Result<DiffReport> {
        self.files()?.run(self.counts_all, &mut |event| {
            if let Event::Reached(tick) = event {
                progress(tick);
            }
        })
    }

    fn files(&self) -> Result<FileComparison> {
        FileComparison::new(self.recordings.each_ref(), &self.rules)
    }
}

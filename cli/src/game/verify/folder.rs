//! `verify` of a folder.

use std::path::Path;

use afteraction_compare::Outcome;
use afteraction_core::text::describe;
use afteraction_fleet::child::{self, End, Limits, Next};
use afteraction_replayer::Verdict;
use afteraction_store::Listing;
use anyhow::bail;
use serde_json::json;

use super::{Job, Verify, document_of};
use crate::folder_flags::{Line, print_swept};
use crate::game::context::{Build, own_command};
use crate::output::{Output, Result};

/// What a child says of its recording.
type Answer = std::result::Result<Line, String>;

fn verify_in_child(program: &Path, file: &Path, limits: Limits) -> Result<Line> {
    let mut answer = None;
    let end = child::run(own_command(program), file, &Job::Whole, limits, |heard: Answer| {
        answer = Some(heard);
        Next::Done
    })?;
    match (answer, end) {
        (Some(answer), _) => answer.map_err(anyhow::Error::msg),
        // As with one recording, a game that dies is different.
        (None, End::Died(how)) => {
            let text = format!("the game's process ends with {how}");
            Ok(Line {
                document: json!({ "outcome": Outcome::Different.label(), "passed": false, "notes": [text] }),
                text,
            })
        }
        (None, End::TooLarge) => bail!("it takes too much memory; see --memory"),
        (None, End::Stopped(how)) => bail!("its process was ended from outside, with {how}"),
        (None, _) => bail!("it takes too long; see --timeout"),
    }
}

impl Verify {
    /// Each is replayed in a process of its own, so that an abort or a global costs only that one.
    pub(super) fn run_on_all(&self, listing: &Listing, output: Output) -> Result {
        self.rules.rules(output)?;
        let program = std::env::current_exe()?;
        let verify =
            |_: &_, name: &Path| verify_in_child(&program, &listing.path_of(name), self.limits.limits());
        let swept = self.folder.sweep(listing, verify)?;
        let count_of = |outcome: Outcome| {
            let lines = swept.results.iter().filter_map(|(_, result)| result.as_ref().ok());
            lines.filter(|line| line.document["outcome"] == outcome.label()).count()
        };
        let outcomes = [Outcome::Same, Outcome::Different, Outcome::Incomplete];
        let worst = outcomes.into_iter().filter(|&outcome| count_of(outcome) > 0).max().unwrap_or_default();
        let [same, different, incomplete] = outcomes.map(count_of);
        let summary = format!(": {same} match, {different} differ or die, {incomplete} incomplete");
        let has_passed = same == swept.results.len();
        let document =
            json!({ "passed": has_passed, "same": same, "different": different, "incomplete": incomplete });
        print_swept((listing, swept), (summary, document), worst, output)
    }

    pub(super) fn serve(&self, file: &Path, build: &Build, output: Output) -> Result {
        child::end_with_parent();
        let verdict = || anyhow::Ok(build.replay(file)?.rules(self.rules.rules(output)?).verify()?);
        let line_of = |verdict: Verdict| {
            let text = verdict.to_string();
            let lines = text.lines().enumerate();
            let telling = lines.filter(|(index, line)| *index == 0 || line.starts_with("the re"));
            Line {
                text: telling.map(|(_, line)| line).collect::<Vec<_>>().join("; "),
                document: document_of(&verdict),
            }
        };
        let answer: Answer = verdict().map(line_of).map_err(|error| describe(&*error));
        child::reply(&answer);
        Ok(Outcome::Same.into())
    }
}

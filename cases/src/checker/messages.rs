//! Holds a run's messages and state against the case's reference.

use afteraction_analyze::Diff;
use afteraction_compare::{DiffReport, Outcome, ShortfallKind};
use afteraction_store::Recording;

use super::{Checker, NO_REFERENCE};
use crate::change::Change;
use crate::error::Result;
use crate::files::copy_file;
use crate::references::MESSAGES;
use crate::results::{ACTUAL_RECORDING, Check};

const INCOMPLETE_HELP: &str =
    "help: A is the reference; on a build that you trust, `accept` replaces it with a whole one";
const NOTHING_HELP: &str = "help: leave out less, or else say `messages = false`";

impl Checker {
    /// Returns whether a new reference would help.
    fn note_incomplete(&mut self, report: &DiffReport) -> bool {
        let reasons =
            report.incomplete.iter().map(|shortfall| format!("messages: not compared: {}", shortfall.reason));
        self.result.incomplete.extend(reasons);
        let is_rules_fault = report.incomplete.iter().all(|it| it.kind == ShortfallKind::NothingToCompare);
        self.result.incomplete.push(if is_rules_fault { NOTHING_HELP } else { INCOMPLETE_HELP }.to_owned());
        !is_rules_fault
    }

    /// Returns whether a new reference would help.
    fn judge_messages(&mut self, report: &DiffReport) -> bool {
        self.result.warnings.extend(report.warnings.iter().cloned());
        match report.outcome() {
            Outcome::Same => false,
            Outcome::Incomplete => self.note_incomplete(report),
            Outcome::Different => {
                let problem = report.first.as_ref().map_or("their types have changed".to_owned(), |first| {
                    format!("they differ from tick {}, in {}", first.tick, first.type_name)
                });
                self.fail_first(
                    report.first.as_ref().map(|first| first.tick),
                    format!("messages: {problem}"),
                );
                true
            }
        }
    }

    /// A first reference with which nothing could be compared would never pass.
    fn try_as_reference(&mut self, actual: &Recording) -> Result<()> {
        let itself = Diff::new(actual, actual).rules(self.rules.clone()).run()?;
        for shortfall in itself.incomplete.iter().filter(|it| it.kind == ShortfallKind::NothingToCompare) {
            self.fault(None, format!("messages: {}\n{NOTHING_HELP}", shortfall.reason));
        }
        Ok(())
    }

    pub(super) fn messages(&mut self, actual: &Recording) -> Result<()> {
        let (reference, candidate) = self.pair(MESSAGES);
        let compared = Recording::open(&reference)
            .and_then(|known| Diff::new(&known, actual).rules(self.rules.clone()).run());
        let (text, is_replaceable) = match &compared {
            Ok(report) => (report.to_string(), self.judge_messages(report)),
            Err(error) => {
                let problem = if reference.exists() { error.to_string() } else { NO_REFERENCE.to_owned() };
                self.fail_first(None, format!("messages: {problem}"));
                self.try_as_reference(actual)?;
                (problem, true)
            }
        };
        let report = compared.ok();
        let (name, lines) = ("messages".to_owned(), text.lines().map(str::to_owned).collect::<Vec<_>>());
        if is_replaceable {
            // The run's own file is about to get its pictures, which a reference has beside it.
            copy_file(&self.out.join(ACTUAL_RECORDING), &candidate)?;
            let tick = report.as_ref().and_then(|report| Some(report.first.as_ref()?.tick));
            let change = Change { name: name.clone(), tick, lines: lines.clone(), ..Change::default() };
            self.offer(change, &[(reference, candidate)])?;
            self.result.changes.rotate_right(1);
        }
        self.result.messages =
            Some(Check { name, passed: report.is_some_and(|report| report.is_same()), lines });
        Ok(())
    }
}

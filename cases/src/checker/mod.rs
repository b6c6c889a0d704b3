//! Holds a case's captures against its references, and writes its result.

mod messages;
mod pictures;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use afteraction_capture::{JobError, Sink, Skin, Taken, Task, What};
use afteraction_compare::Rules;
use afteraction_core::Value;
use afteraction_core::events::Covered;
use afteraction_store::{Recording, file_name};
use pictures::Pictures;

use crate::attach::{attach_combinations, attach_pictures};
use crate::case::Case;
use crate::change::{Change, Replacement};
use crate::digest::file_digest;
use crate::error::{CaseError, Result};
use crate::files::{json_text, write};
use crate::poses::{POSES_ENDING, PoseCheck};
use crate::references::References;
use crate::results::{ACTUAL_RECORDING, CASE_RESULT_FILE, CaseResult, Check};

const NO_REFERENCE: &str = "it has no reference; look at it, then run `accept`";

pub(crate) struct Checker {
    case: Case,
    out: PathBuf,
    rules: Rules,
    references: References,
    result: CaseResult,
    pictures: Pictures,
    frame_ms: BTreeMap<usize, Vec<f64>>,
    has_missed: bool,
}

/// A reference, and the file among the results that stands against it.
type Pair = (PathBuf, PathBuf);

/// A value as it is after being stored as JSON.
fn stored(text: &str, path: &Path) -> Result<Value> {
    let invalid =
        |error: serde_json::Error| CaseError::Invalid { path: path.to_owned(), problem: error.to_string() };
    Ok(Value::of(
        &serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}')).map_err(invalid)?,
    )?)
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Those of the pictures that have been drawn, each with its label.
fn drawn<const N: usize>(pictures: [(&str, PathBuf); N]) -> Vec<(String, String)> {
    let drawn = pictures.into_iter().filter(|(_, file)| file.exists());
    drawn.map(|(label, file)| (label.to_owned(), name_of(&file))).collect()
}

impl Checker {
    /// `missed` are the complaints of the schedule.
    pub fn new(case: Case, out: PathBuf, rules: Rules, missed: Vec<String>) -> Self {
        Self {
            references: References::of(&case),
            has_missed: !missed.is_empty(),
            result: CaseResult { failures: missed.clone(), faults: missed, ..CaseResult::default() },
            case,
            out,
            rules,
            pictures: Pictures::default(),
            frame_ms: BTreeMap::new(),
        }
    }

    fn fail(&mut self, tick: Option<u64>, line: String) {
        self.result.failures.push(line);
        self.result.failing_tick = self.result.failing_tick.into_iter().chain(tick).min();
    }

    /// For a failure that explains those before it.
    fn fail_first(&mut self, tick: Option<u64>, line: String) {
        self.fail(tick, line);
        self.result.failures.rotate_right(1);
    }

    /// A failure that no new reference would mend.
    fn fault(&mut self, tick: Option<u64>, line: String) {
        self.result.faults.push(line.clone());
        self.fail(tick, line);
    }

    fn replacement(&self, reference: &Path, actual: Option<&Path>) -> Result<Replacement> {
        Ok(Replacement {
            reference: self.references.label(reference),
            actual: actual.map(name_of),
            before: file_digest(reference)?,
            after: actual.map_or(Ok(None), file_digest)?,
        })
    }

    /// Notes that accepting would put these files in place of their references.
    fn offer(&mut self, change: Change, files: &[Pair]) -> Result<()> {
        let files = files.iter().map(|(reference, actual)| self.replacement(reference, Some(actual)));
        let change = Change { files: files.collect::<Result<_>>()?, ..change };
        self.result.changes.push(change);
        Ok(())
    }

    fn pair(&mut self, file: &str) -> Pair {
        (self.references.path(file), self.out.join(file))
    }

    fn data(
        &mut self,
        task: &Task,
        value: &Value,
        compare: &dyn Fn(&Value, &Value) -> Vec<String>,
    ) -> Result<()> {
        let (reference, actual) = self.pair(&format!("{}.json", task.name));
        let text = json_text(value);
        write(&actual, &text)?;
        let (lines, content) =
            match std::fs::read_to_string(&reference).map(|known| stored(&known, &reference)) {
                Ok(Ok(known)) => (compare(&known, &stored(&text, &actual)?), ""),
                Ok(Err(error)) => (vec![error.to_string()], &*text),
                Err(_) => (vec![NO_REFERENCE.to_owned()], &*text),
            };
        if let Some(first) = lines.first() {
            self.fail(Some(task.tick), format!("{}: {first}", task.name));
            let lines = lines.iter().cloned().chain(excerpt(content)).collect();
            let change =
                Change { name: task.name.clone(), tick: Some(task.tick), lines, ..Change::default() };
            self.offer(change, &[(reference, actual)])?;
        }
        self.result.checks.push(Check { name: task.name.clone(), passed: lines.is_empty(), lines });
        Ok(())
    }

    fn poses(&mut self, task: &Task, skin: Option<&Skin>) -> Result<()> {
        let (reference, actual) = self.pair(&format!("{}.{POSES_ENDING}", task.name));
        let tolerances = &self.case.captures[task.spec].tolerances;
        let check = match reference.exists() {
            true => PoseCheck::of(&task.name, [&reference, &actual], tolerances, skin)?,
            false => PoseCheck::failed(&task.name, NO_REFERENCE.to_owned()),
        };
        let line = |check: &PoseCheck| format!("{}: {}", task.name, check.lines.join("\n"));
        if !check.passed {
            // Against themselves, so that what is wrong with the poses or tolerances is never accepted.
            let itself = PoseCheck::of(&task.name, [&actual; 2], tolerances, None)?;
            if !itself.passed {
                self.result.faults.push(line(&itself));
            }
            self.fail_first(check.failing_tick.or(itself.failing_tick), line(&check));
        }
        // Old fingerprints would take the blame for the next change to the code.
        if !check.passed || check.has_other_assets {
            let beside = |ending| actual.with_extension(ending);
            let pictures = drawn([
                ("Reference", beside("reference.png")),
                ("Actual", beside("actual.png")),
                ("Difference", beside("error.png")),
            ]);
            let (name, lines) = (task.name.clone(), check.lines.clone());
            let change = Change { name, tick: check.failing_tick, lines, pictures, ..Change::default() };
            self.offer(change, &[(reference, actual)])?;
        }
        self.result.poses.push(check);
        Ok(())
    }

    fn check(&mut self, name: String, tick: Option<u64>, passed: bool, line: String) {
        if !passed {
            self.fault(tick, format!("{name}: {line}"));
        }
        self.result.checks.push(Check { name, passed, lines: vec![line] });
    }

    fn assertion(&mut self, task: &Task, state: &Value) -> Result<()> {
        let assertion = &self.case.assertions[task.spec];
        let found =
            state.get(&assertion.path).map(|value| stored(&json_text(value), &self.out)).transpose()?;
        let (holds, line) = assertion.judge(found.as_ref())?;
        self.check(format!("{} at {}", assertion.path, task.name), Some(task.tick), holds, line);
        Ok(())
    }

    fn check_capture(&mut self, task: &Task, taken: Taken<'_>) -> Result<()> {
        match taken {
            Taken::Picture(picture, _) if self.case.captures[task.spec].kind() == "frame_times" => {
                self.frame_ms.entry(task.spec).or_default().push(picture.took.as_secs_f64() * 1e3);
            }
            Taken::Picture(picture, renderer) => {
                let renderer = self.result.renderer.insert(file_name(renderer)).clone();
                self.picture(task, picture, &renderer)?;
            }
            Taken::Data(state, _) if matches!(task.what, What::Assertion) => self.assertion(task, &state)?,
            Taken::Data(value, compare) => self.data(task, &value, compare)?,
            Taken::Poses(skin) => self.poses(task, skin.as_ref())?,
            Taken::Missed(reason) => {
                self.has_missed = true;
                self.fault(Some(task.tick), format!("{} was not taken: {reason}", task.name));
            }
        }
        Ok(())
    }

    fn frame_times(&mut self) {
        for (spec, mut times) in std::mem::take(&mut self.frame_ms) {
            times.sort_by(f64::total_cmp);
            let (capture, p95) = (&self.case.captures[spec], times[(times.len() * 95).div_ceil(100) - 1]);
            let budget = capture.budget_ms.unwrap_or(0.0);
            let line = format!(
                "95% of {} frames took up to {p95:.1} ms, against a budget of {budget} ms",
                times.len()
            );
            self.check(capture.name.clone(), None, p95 <= budget, line);
        }
    }

    fn unused_references(&mut self) -> Result<()> {
        for unused in self.references.unused(self.result.renderer.as_deref()) {
            let name = self.references.label(&unused);
            self.fail(None, format!("{name} is no longer captured; `accept` removes it"));
            let lines = vec!["it is no longer captured, so accepting removes it".to_owned()];
            let files = vec![self.replacement(&unused, None)?];
            self.result.changes.push(Change { name, lines, files, ..Change::default() });
        }
        Ok(())
    }

    fn conclude(&mut self) -> Result<()> {
        self.frame_times();
        self.unmatched_masks();
        let actual = Recording::open(self.out.join(ACTUAL_RECORDING))?;
        if self.case.messages {
            self.messages(&actual)?;
        }
        // A capture that was missed leaves its reference unused, but not obsolete.
        if !self.has_missed {
            self.unused_references()?;
        }
        self.result.game = actual.game().to_owned();
        self.result.passed = self.result.failures.is_empty() && self.result.incomplete.is_empty();
        drop(actual);
        if !self.pictures.files.is_empty() {
            attach_pictures(&self.out.join(ACTUAL_RECORDING), &self.pictures.files)?;
        }
        write(&self.out.join(CASE_RESULT_FILE), json_text(&self.result))
    }
}

/// The start of a new value, for whoever is to accept it.
fn excerpt(text: &str) -> impl Iterator<Item = String> {
    const LINES: usize = 200;
    let unshown = text.lines().count().saturating_sub(LINES);
    text.lines()
        .take(LINES)
        .map(str::to_owned)
        .chain((unshown > 0).then(|| format!("and {unshown} more lines")))
}

impl Sink for Checker {
    fn take(&mut self, task: &Task, taken: Taken<'_>) -> std::result::Result<(), JobError> {
        Ok(self.check_capture(task, taken)?)
    }

    fn take_combinations(&mut self, seen: Vec<Covered>) -> std::result::Result<(), JobError> {
        Ok(attach_combinations(&self.out.join(ACTUAL_RECORDING), seen)?)
    }

    fn finish(&mut self) -> std::result::Result<(), JobError> {
        Ok(self.conclude()?)
    }
}

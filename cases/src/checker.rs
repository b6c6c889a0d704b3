//! Holds a case's captures against its references, and writes its result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use afteraction_analyze::{Diff, ImageVerdict, Metrics, Region};
use afteraction_capture::{
    Image, ImageError, JobError, ObjectIds, Picture, Sink, Skin, Taken, Task, What, differences,
};
use afteraction_compare::{Outcome, Rules, ShortfallKind};
use afteraction_core::Value;
use afteraction_core::events::Covered;
use afteraction_core::value::ValueTools;
use afteraction_store::{Recording, file_name};
use serde_json::json;

use crate::attach::{attach_combinations, attach_pictures};
use crate::case::Case;
use crate::error::{CaseError, Result};
use crate::files::{json_text, read, read_json, write};
use crate::poses::{POSES_ENDING, PoseCheck};
use crate::references::{Accept, References};
use crate::results::{ACTUAL_RECORDING, CASE_RESULT_FILE, CaseResult, Check, Shot, View};

const NO_REFERENCE: &str = "it has no reference; look at it, then run `accept`";
const INCOMPLETE_HELP: &str =
    "help: A is the reference; on a build that you trust, `accept` replaces it with a whole one";
const NOTHING_HELP: &str = "help: leave out less, or else say `messages = false`";
const NAMED_OBJECTS: usize = 5;
const LOCAL_CHANGE: f64 = 0.1;

pub(crate) struct Checker {
    case: Case,
    out: PathBuf,
    rules: Rules,
    references: References,
    result: CaseResult,
    /// Those of the shot being taken, for pooling.
    verdicts: Vec<ImageVerdict>,
    frame_ms: BTreeMap<usize, Vec<f64>>,
    has_missed: bool,
    /// The tick, name and file of each picture.
    pictures: Vec<(u64, String, PathBuf)>,
}

/// A value as it is after being stored as JSON.
fn stored(text: &str, path: &Path) -> Result<Value> {
    let invalid =
        |error: serde_json::Error| CaseError::Invalid { path: path.to_owned(), problem: error.to_string() };
    Ok(Value::of(
        &serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}')).map_err(invalid)?,
    )?)
}

impl Checker {
    /// `missed` are the complaints of the schedule.
    pub fn new(case: Case, out: PathBuf, rules: Rules, accept: Accept, missed: Vec<String>) -> Self {
        let references = References::of(&case, accept);
        let has_missed = !missed.is_empty();
        let result = CaseResult { failures: missed, ..CaseResult::default() };
        Self {
            case,
            out,
            rules,
            references,
            result,
            verdicts: Vec::new(),
            frame_ms: BTreeMap::new(),
            has_missed,
            pictures: Vec::new(),
        }
    }

    fn fail(&mut self, tick: Option<u64>, line: String) {
        self.result.failures.push(line);
        self.result.failing_tick = self.result.failing_tick.into_iter().chain(tick).min();
    }

    /// A difference from a reference fails a test, and is what accepting replaces.
    fn differs(
        &mut self,
        name: &str,
        tick: Option<u64>,
        problem: &str,
        files: impl IntoIterator<Item = (PathBuf, PathBuf)>,
    ) {
        if self.references.accepts(name) {
            files.into_iter().for_each(|(reference, actual)| self.references.replace(reference, actual));
        } else if self.references.is_test() {
            self.fail(tick, format!("{name}: {problem}"));
        }
    }

    fn picture(
        &mut self,
        task: &Task,
        Picture { view, image, objects, .. }: Picture,
        renderer: &str,
    ) -> Result<()> {
        let name = view.map_or(task.name.clone(), |view| format!("{}.{view}", task.name));
        let endings = &["png", "ids.png", "ids.json"][..if objects.is_some() { 3 } else { 1 }];
        let mut both = |ending| {
            (
                self.references.path(format!("{renderer}/{name}.{ending}")),
                self.out.join(format!("{name}.{ending}")),
            )
        };
        let files: Vec<(PathBuf, PathBuf)> = endings.iter().map(&mut both).collect();
        image.save(&files[0].1)?;
        self.pictures.push((task.tick, name.clone(), files[0].1.clone()));
        if let Some(objects) = &objects {
            objects.image().save(&files[1].1)?;
            write(&files[2].1, json_text(&objects.names()))?;
        }
        if self.result.shots.last().is_none_or(|shot| shot.name != task.name) {
            self.verdicts.clear();
            self.result.shots.push(Shot {
                name: task.name.clone(),
                tick: task.tick,
                passed: true,
                ..Shot::default()
            });
        }
        let mut view =
            View { name: name.clone(), summary: format!("{NO_REFERENCE} on {renderer}"), ..View::default() };
        if files.iter().all(|(reference, _)| reference.exists()) {
            match self.compare(task, &mut view, &files, &image, objects.as_ref()) {
                Err(
                    error @ (CaseError::Invalid { .. }
                    | CaseError::Image(
                        ImageError::Read { .. }
                        | ImageError::UnequalSizes { .. }
                        | ImageError::ObjectIdSize { .. },
                    )),
                ) => {
                    view.summary = error.to_string();
                }
                compared => compared?,
            }
        }
        if !view.passed {
            self.differs(&name, Some(task.tick), &view.summary, files);
        }
        let shot = self.result.shots.last_mut().expect("a shot was just begun");
        shot.passed &= view.passed;
        shot.metrics = Metrics::pooled(&self.verdicts).map(|metrics| json!(metrics));
        shot.views.push(view);
        Ok(())
    }

    fn compare(
        &mut self,
        task: &Task,
        view: &mut View,
        files: &[(PathBuf, PathBuf)],
        actual: &Image,
        objects: Option<&ObjectIds>,
    ) -> Result<()> {
        let reference = Image::open(&files[0].0)?;
        let beside = |ending: &str| files[0].1.with_extension(ending);
        write(&beside("reference.png"), read(&files[0].0)?)?;
        view.has_reference = true;
        let known = objects
            .map(|_| Ok::<_, CaseError>(ObjectIds::new(Image::open(&files[1].0)?, read_json(&files[2].0)?)))
            .transpose()?;
        let both: Vec<&ObjectIds> = known.iter().chain(objects).collect();
        let verdict =
            self.case.captures[task.spec].comparison().run_with_objects(&reference, actual, &both)?;
        view.passed = verdict.passed;
        view.summary = verdict.to_string();
        view.verdict = Some(json!(verdict));
        if !verdict.passed {
            let Region { x, y, width, height } = verdict.worst_region;
            view.focus = [
                f64::from(x + width / 2) / f64::from(actual.width()),
                f64::from(y + height / 2) / f64::from(actual.height()),
            ];
            verdict.difference_image(&reference, actual).save(beside("difference.png"))?;
            verdict.heat_map().save(beside("heat.png"))?;
            if let [known, objects] = both[..] {
                view.objects =
                    verdict.changed_objects(known, objects).into_iter().take(NAMED_OBJECTS).collect();
                // Where the whole picture has changed, no one object is the reason.
                let is_local = verdict.metrics.flip_mean < LOCAL_CHANGE;
                if let Some((name, _)) = view.objects.first().filter(|_| is_local) {
                    view.summary = format!("{name} has changed most; {}", view.summary);
                }
            }
        }
        self.verdicts.push(verdict);
        Ok(())
    }

    fn data(
        &mut self,
        task: &Task,
        value: &Value,
        compare: &dyn Fn(&Value, &Value) -> Vec<String>,
    ) -> Result<()> {
        let file = format!("{}.json", task.name);
        let (reference, actual) = (self.references.path(&file), self.out.join(&file));
        let text = json_text(value);
        write(&actual, &text)?;
        let lines = match std::fs::read_to_string(&reference).map(|known| stored(&known, &reference)) {
            Ok(Ok(known)) => compare(&known, &stored(&text, &actual)?),
            Ok(Err(error)) => vec![error.to_string()],
            Err(_) => vec![NO_REFERENCE.to_owned()],
        };
        if let Some(first) = lines.first() {
            self.differs(&task.name, Some(task.tick), first, [(reference, actual)]);
        }
        self.result.checks.push(Check { name: task.name.clone(), passed: lines.is_empty(), lines });
        Ok(())
    }

    fn poses(&mut self, task: &Task, skin: Option<&Skin>) -> Result<()> {
        let file = format!("{}.{POSES_ENDING}", task.name);
        let (reference, actual) = (self.references.path(&file), self.out.join(&file));
        // Against themselves, so that what is wrong with the poses or tolerances is never accepted.
        let tolerances = &self.case.captures[task.spec].tolerances;
        let itself =
            (!self.references.is_test()).then(|| PoseCheck::of(&task.name, [&actual; 2], tolerances, None));
        if let Some(itself) = itself.transpose()?.filter(|itself| !itself.passed) {
            self.has_missed = true;
            self.fail(itself.failing_tick, format!("{}: {}", task.name, itself.lines.join("\n")));
            self.result.poses.push(itself);
            return Ok(());
        }
        let check = match reference.exists() {
            true => PoseCheck::of(
                &task.name,
                [&reference, &actual],
                &self.case.captures[task.spec].tolerances,
                skin,
            )?,
            false => PoseCheck::failed(&task.name, NO_REFERENCE.to_owned()),
        };
        // Old fingerprints would take the blame for the next change to the code.
        if !check.passed || (check.has_other_assets && self.references.accepts(&task.name)) {
            let before = self.result.failures.len();
            self.differs(&task.name, check.failing_tick, &check.lines.join("\n"), [(reference, actual)]);
            // Poses explain the pictures that failed before them.
            let added = self.result.failures.len() - before;
            self.result.failures.rotate_right(added);
        }
        self.result.poses.push(check);
        Ok(())
    }

    fn check(&mut self, name: String, tick: Option<u64>, passed: bool, line: String) {
        if !passed {
            self.fail(tick, format!("{name}: {line}"));
        }
        self.result.checks.push(Check { name, passed, lines: vec![line] });
    }

    fn assertion(&mut self, task: &Task, state: &Value) -> Result<()> {
        let assertion = self.case.assertions[task.spec].clone();
        let found =
            state.get(&assertion.path).map(|value| stored(&json_text(value), &self.out)).transpose()?;
        let number = found.as_ref().and_then(Value::as_f64);
        let mut wanted = Vec::new();
        if let Some(expected) = assertion.equals().map(Value::of).transpose()? {
            wanted.push((
                found
                    .as_ref()
                    .is_some_and(|found| differences(&expected, found, assertion.tolerance).is_empty()),
                expected.brief(),
            ));
        }
        wanted.extend(
            assertion.min.map(|min| (number.is_some_and(|number| number >= min), format!("at least {min}"))),
        );
        wanted.extend(
            assertion.max.map(|max| (number.is_some_and(|number| number <= max), format!("at most {max}"))),
        );
        let (holds, texts): (Vec<bool>, Vec<String>) = wanted.into_iter().unzip();
        let line = format!(
            "it is {}, and should be {}",
            found.map_or("not in the state".to_owned(), |found| found.brief()),
            texts.join(" and ")
        );
        self.check(
            format!("{} at {}", assertion.path, task.name),
            Some(task.tick),
            !holds.contains(&false),
            line,
        );
        Ok(())
    }

    /// Messages explain whatever failed before them.
    fn differs_first(&mut self, tick: Option<u64>, problem: &str, files: [(PathBuf, PathBuf); 1]) {
        self.differs("messages", tick, problem, files);
        self.result.failures.rotate_right(usize::from(self.references.is_test()));
    }

    fn messages(&mut self, actual: &Recording) -> Result<()> {
        let reference = self.references.path("messages.aarec");
        let compared = Recording::open(&reference)
            .and_then(|known| Diff::new(&known, actual).rules(self.rules.clone()).run());
        let files = [(reference.clone(), self.out.join(ACTUAL_RECORDING))];
        if let Ok(report) = &compared {
            self.result.warnings.clone_from(&report.warnings);
        }
        let (passed, text) = match compared {
            Ok(report) if report.is_same() => (true, report.to_string()),
            Ok(report) if report.outcome() == Outcome::Incomplete && self.references.is_test() => {
                let reasons = report
                    .incomplete
                    .iter()
                    .map(|shortfall| format!("messages: not compared: {}", shortfall.reason));
                self.result.incomplete.extend(reasons);
                let is_rules_fault =
                    report.incomplete.iter().all(|it| it.kind == ShortfallKind::NothingToCompare);
                self.result
                    .incomplete
                    .push(if is_rules_fault { NOTHING_HELP } else { INCOMPLETE_HELP }.to_owned());
                (false, report.to_string())
            }
            Ok(report) => {
                let problem = report.first.as_ref().map_or("their types have changed".to_owned(), |first| {
                    format!("they differ from tick {}, in {}", first.tick, first.type_name)
                });
                self.differs_first(report.first.as_ref().map(|first| first.tick), &problem, files);
                (false, report.to_string())
            }
            Err(error) => {
                let problem = if reference.exists() { error.to_string() } else { NO_REFERENCE.to_owned() };
                self.differs_first(None, &problem, files);
                (false, problem)
            }
        };
        self.result.messages = Some(Check {
            name: "messages".to_owned(),
            passed,
            lines: text.lines().map(str::to_owned).collect(),
        });
        Ok(())
    }
}

impl Checker {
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
                self.fail(Some(task.tick), format!("{} was not taken: {reason}", task.name));
            }
        }
        Ok(())
    }

    fn conclude(&mut self) -> Result<()> {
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
        let actual = Recording::open(self.out.join(ACTUAL_RECORDING))?;
        if self.case.messages {
            self.messages(&actual)?;
        }
        let renderer = self.result.renderer.clone();
        // A capture that was missed leaves its reference unused, but not obsolete.
        if self.references.is_test() && !self.has_missed {
            for stale in self.references.stale(renderer.as_deref()) {
                self.fail(
                    None,
                    format!("{} is no longer captured; `accept` removes it", self.references.label(&stale)),
                );
            }
        } else if !self.has_missed {
            self.result.accepted = self.references.commit(renderer.as_deref())?;
        }
        self.result.game = actual.game().to_owned();
        self.result.passed = self.result.failures.is_empty() && self.result.incomplete.is_empty();
        // An accepted run becomes a reference, which has the pictures beside it already.
        if self.references.is_test() && !self.pictures.is_empty() {
            drop(actual);
            attach_pictures(&self.out.join(ACTUAL_RECORDING), &self.pictures)?;
        }
        write(&self.out.join(CASE_RESULT_FILE), json_text(&self.result))
    }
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

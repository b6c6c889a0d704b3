//! `verify`: runs a recording again, and says whether the game still does what it did.

use std::path::{Path, PathBuf};

use afteraction_compare::Outcome;
use afteraction_fleet::child::{self, End, Limits, Next};
use afteraction_store::Listing;
use anyhow::bail;

use afteraction_core::FieldDifference;
use afteraction_core::text::{describe, printable};
use afteraction_exchange::json::document;
use afteraction_replayer::{Divergence, Evidence, EvidenceKind, Verdict};
use serde_json::{Value as Json, json};

use super::context::{Build, own_command};
use crate::folder_flags::{FolderFlags, LimitFlags, Line, print_swept};
use crate::output::{Output, Result};
use crate::progress::Progress;
use crate::rule_flags::RuleFlags;
use crate::verdicts;

#[derive(clap::Args)]
pub(crate) struct Verify {
    /// The recording, or a folder of them
    file: PathBuf,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten, next_help_heading = "For a folder")]
    folder: FolderFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

fn field_json(difference: Option<&FieldDifference>) -> Json {
    json!({
        "field": difference.map(|difference| &difference.field).filter(|field| !field.is_empty()),
        "recorded": document(difference.and_then(|difference| difference.a.as_ref())),
        "replayed": document(difference.and_then(|difference| difference.b.as_ref())),
    })
}

fn evidence_json(evidence: &Evidence) -> Json {
    let mut entry = field_json(evidence.difference.as_ref());
    entry["kind"] = json!(match evidence.kind {
        EvidenceKind::Message => "message",
        EvidenceKind::State => "state",
        EvidenceKind::External => "external",
        _ => "crash",
    });
    entry["name"] = json!(evidence.name);
    entry["actor"] = json!(evidence.actor);
    entry["more"] = evidence.more.iter().map(|difference| field_json(Some(difference))).collect();
    entry["candidates"] = json!(evidence.candidates);
    entry
}

fn first_json(first: &Divergence) -> Json {
    json!({
        "tick": first.tick,
        "since": first.since,
        "until": first.until,
        "part": first.part,
        "field": first.field,
        "evidence": first.evidence.iter().map(evidence_json).collect::<Vec<_>>(),
        "causes": verdicts::causes(&first.causes),
    })
}

fn document_of(verdict: &Verdict) -> Json {
    json!({
        "outcome": verdict.outcome().label(),
        "passed": verdict.passed(),
        "ticks_checked": verdict.ticks_checked,
        "first": verdict.first.as_ref().map(first_json),
        "incomplete": verdict.incomplete,
        "type_changes": verdicts::type_changes(&verdict.type_changes),
        "uncompared": verdict.uncompared,
        "crash": { "recorded": verdict.recorded_crash, "replayed": verdict.replayed_crash, "recurred": verdict.crash_recurred() },
        "notes": verdict.context,
        "left_out": verdict.notes,
        "suspects": verdict.suspects,
        "warnings": verdict.warnings,
    })
}

/// What a child says of its recording.
type Answer = std::result::Result<Line, String>;

fn verify_in_child(program: &Path, file: &Path, limits: Limits) -> Result<Line> {
    let mut answer = None;
    let end = child::run(own_command(program), file, &(), limits, |heard: Answer| {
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
    fn run_on_all(&self, listing: &Listing, output: Output) -> Result {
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

    fn serve(&self, file: &Path, build: &Build, output: Output) -> Result {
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

    pub fn run(self, build: &Build, output: Output) -> Result {
        if let Some((file, ())) = child::assignment() {
            return self.serve(&file, build, output);
        }
        if let Some(listing) = self.folder.listing(&self.file)? {
            return self.run_on_all(&listing, output);
        }
        let replay = build.replay(&self.file)?;
        let recording = replay.recording().clone();
        let progress = Progress::ticks(recording.start()..recording.end());
        let verdict =
            replay.rules(self.rules.rules(output)?).verify_with_progress(|tick| progress.reach(tick))?;
        drop(progress);
        verdict.warnings.iter().for_each(|warning| tracing::warn!("{}", printable(warning)));
        let help = "\nhelp: `replay` it into a new recording and `diff` the two to see all that changed";
        let text = format!("{verdict}{}", if verdict.first.is_some() { help } else { "" });
        output.print(text, document_of(&verdict)).map(|()| verdict.outcome().into())
    }
}

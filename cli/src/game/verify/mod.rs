//! `verify`: runs a recording again, and says whether the game still does what it did.

mod folder;
mod stretches;

use std::ops::Range;
use std::path::PathBuf;

use afteraction_compare::Outcome;
use afteraction_core::FieldDifference;
use afteraction_core::text::printable;
use afteraction_exchange::json::document;
use afteraction_fleet::child;
use afteraction_replayer::stretches::verify_later;
use afteraction_replayer::{Divergence, Evidence, EvidenceKind, Verdict};
use serde_json::{Value as Json, json};

use super::context::Build;
use crate::folder_flags::{FolderFlags, LimitFlags};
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
    #[command(flatten, next_help_heading = "Many at once")]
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

/// What a child verifies of its recording.
#[derive(serde::Serialize, serde::Deserialize)]
enum Job {
    Whole,
    Stretch(Range<u64>),
}

impl Verify {
    pub fn run(self, build: &Build, output: Output) -> Result {
        match child::assignment() {
            Some((file, Job::Whole)) => return self.serve(&file, build, output),
            Some((file, Job::Stretch(ticks))) => {
                child::end_with_parent();
                child::reply(&verify_later(&build.replay(&file)?, ticks)?);
                return Ok(Outcome::Same.into());
            }
            None => {}
        }
        if let Some(listing) = self.folder.listing(&self.file)? {
            return self.run_on_all(&listing, output);
        }
        let replay = build.replay(&self.file)?;
        let recording = replay.recording().clone();
        let progress = Progress::ticks(recording.start()..recording.end());
        let verdict =
            self.verify_on_all_cores(&replay.rules(self.rules.rules(output)?), |tick| progress.reach(tick))?;
        drop(progress);
        verdict.warnings.iter().for_each(|warning| tracing::warn!("{}", printable(warning)));
        let help = "\nhelp: `replay` it into a new recording and `diff` the two to see all that changed";
        let text = format!("{verdict}{}", if verdict.first.is_some() { help } else { "" });
        output.print(text, document_of(&verdict)).map(|()| verdict.outcome().into())
    }
}

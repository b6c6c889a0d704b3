//! `verify`: runs a recording again, and says whether the game still does what it did.

use std::path::PathBuf;

use afteraction_core::FieldDifference;
use afteraction_core::text::printable;
use afteraction_exchange::json::document;
use afteraction_replayer::{Divergence, Evidence, EvidenceKind};
use serde_json::{Value as Json, json};

use super::context::Build;
use crate::output::{Output, Result};
use crate::progress::Progress;
use crate::rule_flags::RuleFlags;
use crate::verdicts;

#[derive(clap::Args)]
pub(crate) struct Verify {
    /// The recording
    file: PathBuf,
    #[command(flatten)]
    rules: RuleFlags,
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

impl Verify {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let replay = build.replay(&self.file)?;
        let recording = replay.recording().clone();
        let progress = Progress::ticks(recording.start()..recording.end());
        let verdict =
            replay.rules(self.rules.rules(output)?).verify_with_progress(|tick| progress.reach(tick))?;
        drop(progress);
        verdict.warnings.iter().for_each(|warning| tracing::warn!("{}", printable(warning)));
        let document = json!({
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
        });
        let help = "\nhelp: `replay` it into a new recording and `diff` the two to see all that changed";
        let text = format!("{verdict}{}", if verdict.first.is_some() { help } else { "" });
        output.print(text, document).map(|()| verdict.outcome().into())
    }
}

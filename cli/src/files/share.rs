//! `share`: a copy of a recording for others.

use std::path::PathBuf;

use afteraction_analyze::Diff;
use afteraction_compare::Rules;
use afteraction_core::TunedGame;
use afteraction_core::access::Inspect;
use afteraction_core::text::printable;
use afteraction_recorder::{Recorder, quiet_panics};
use afteraction_replayer::Replay;
use afteraction_store::{Recording, ReplayError, Replayability, Shared};
use serde_json::json;

use crate::interrupt::Scratch;
use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct Share {
    /// The recording
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Leave this out too, beside what the game has marked; may be repeated
    #[arg(long, value_name = "TYPE[.FIELD]")]
    private: Vec<String>,
}

/// Whether a copy replays, if that is known, and the same in words.
type Answer = (Option<bool>, String);

/// Holds a replay of the copy against the original, since the copy has lost the hashes that would tell.
fn try_replay(game: &TunedGame, original: &Recording, shared: &Shared) -> Result<Answer> {
    let scratch = Scratch::new()?;
    let path = scratch.path().join("replayed.aarec");
    let replayed = quiet_panics(|| Replay::tuned(game, &shared.recording).record(Recorder::to_file(&path)));
    if let Some(error) = replayed.err().filter(|error| !matches!(error, ReplayError::Crashed(_))) {
        return Ok((Some(false), format!("it no longer replays: {error}")));
    }
    let left_out = shared.changed.iter().filter(|path| !path.starts_with("aa."));
    let mut rules =
        left_out.fold(Rules::new(), |rules, path| rules.ignore(path.trim_start_matches("external.")));
    if original.crash().is_some_and(|crash| !crash.in_tick)
        || shared.changed.iter().any(|path| path == "aa.crash")
    {
        // A crash in another tick still shows, as another length.
        rules = rules.ignore("aa.crash");
    }
    let report = Diff::new(original, &Recording::open(&path)?).rules(rules).run()?;
    Ok(match (&report.first, report.incomplete.first()) {
        (Some(first), _) => (
            Some(false),
            format!("it no longer replays: on this build, it leaves the original in tick {}", first.tick),
        ),
        (None, Some(shortfall)) => {
            (None, format!("it seems to replay, but this could not be compared: {}", shortfall.reason))
        }
        (None, None) => (
            Some(true),
            "it still replays: apart from what is left out, this build runs it as the original".to_owned(),
        ),
    })
}

fn replays(game: Option<&TunedGame>, original: &Recording, shared: &Shared) -> Result<Answer> {
    // A game that aborted may do so again, and take this command with it.
    Ok(match (&shared.replayability, game.filter(|_| !original.was_killed())) {
        (Replayability::LogOnly, _) => {
            (Some(false), "it is log-only, and plays back as its original does".to_owned())
        }
        (Replayability::Lacks(_), Some(game)) => try_replay(game, original, shared)?,
        (Replayability::Lacks(needed), None) => {
            (None, format!("it may no longer replay, since the game ran on {}", needed.join(", ")))
        }
        _ => (
            Some(true),
            "it replays as its original does, since it lacks nothing that the game ran on".to_owned(),
        ),
    })
}

fn describe(shared: &Shared) -> Vec<String> {
    let widened = shared.widened.iter();
    let mut lines: Vec<_> = widened
        .map(|(mark, wider)| format!("the mark {mark} fits nothing, so all of {wider} is left out"))
        .collect();
    lines.push(match shared.recording.withheld_paths() {
        [] => "nothing was left out".to_owned(),
        paths => format!("left out: {}", paths.join(", ")),
    });
    if shared.recording.private_paths().is_empty() {
        lines.push(
            "nothing is marked as private, so only absolute paths were looked for; see --private".to_owned(),
        );
    }
    if !shared.unmatched.is_empty() {
        lines.push(format!("nothing here fits the marks {}", shared.unmatched.join(", ")));
    }
    if !shared.unchecked.is_empty() {
        let paths = shared.unchecked.join(", ");
        lines.push(format!("look before you send it: {paths} may have text from before the recording; --private leaves that out"));
    }
    lines
}

impl Share {
    /// A game adds its present marks, and tries a copy that lacks some of what it ran on.
    pub fn run(self, game: Option<&TunedGame>, output: Output) -> Result {
        let original = Recording::open(&self.file)?;
        let game = game.filter(|game| game.game().name() == original.game());
        let mut marks = self.private;
        if let Some(game) = game {
            marks.extend(game.start(original.seed())?.catalog().private.iter().cloned());
        }
        let shared = original.with_private(marks).share(&self.output, output.force)?;
        let (replays, verdict) = replays(game, &original, &shared)?;
        let lines = [vec![format!("wrote {:?}", self.output)], describe(&shared), vec![verdict]].concat();
        let text: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        let document = json!({
            "withheld": shared.recording.withheld_paths(),
            "widened": shared.widened,
            "unmatched": shared.unmatched,
            "unchecked": shared.unchecked,
            "replays": replays,
        });
        output.print(text.join("\n"), document).map(|()| Outcome::Same)
    }
}

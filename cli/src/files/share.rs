//! `share`: a copy of a recording for others.

use std::path::PathBuf;

use afteraction_core::TunedGame;
use afteraction_core::text::printable;
use afteraction_recorder::quiet_panics;
use afteraction_replayer::Replay;
use afteraction_store::{Recording, Replayability};
use serde_json::json;

use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct Share {
    /// The recording
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

/// Why a copy does not run as its original did, if it does not.
fn try_replay(game: &TunedGame, copy: &Recording) -> Option<String> {
    let verdict = match quiet_panics(|| Replay::tuned(game, copy).verify()) {
        Ok(verdict) => verdict,
        Err(error) => return Some(error.to_string()),
    };
    let crashes = [&verdict.recorded_crash, &verdict.replayed_crash];
    let [recorded, replayed] =
        crashes.map(|crash| crash.as_ref().filter(|crash| crash.in_tick).map(|crash| crash.tick));
    match &verdict.first {
        Some(first) => Some(format!("on this build it diverges in tick {}", first.tick)),
        None => {
            (recorded != replayed).then(|| "on this build it does not end in the recorded crash".to_owned())
        }
    }
}

impl Share {
    /// With the game, a copy that lacks some of what it ran on is tried.
    pub fn run(self, game: Option<&TunedGame>, output: Output) -> Result {
        let original = Recording::open(&self.file)?;
        let shared = original.share(&self.output, output.force)?;
        let copy = &shared.recording;
        let mut lines = vec![format!("wrote {:?}", self.output)];
        lines.extend(
            shared
                .widened
                .iter()
                .map(|(mark, wider)| format!("the mark {mark} fits no field, so all of {wider} is left out")),
        );
        lines.push(match copy.withheld_paths() {
            [] => "nothing had to be left out".to_owned(),
            paths => format!("left out: {}", paths.join(", ")),
        });
        if original.private_paths().is_empty() {
            lines.push(
                "the game has marked nothing as private, so only absolute paths were looked for".to_owned(),
            );
        }
        // A game that aborted may do so again, and take this command with it.
        let game = game.filter(|game| game.game().name() == copy.game() && !copy.was_killed());
        let (replays, verdict) = match (&shared.replayability, game) {
            (Replayability::LogOnly, _) => {
                (Some(false), "it is log-only, and plays back as its original does".to_owned())
            }
            (Replayability::Lacks(needed), None) => {
                let lacked = needed.join(", ");
                (None, format!("it may no longer replay, since the game ran on {lacked}; its `verify` tells"))
            }
            (Replayability::Lacks(_), Some(game)) => match try_replay(game, copy) {
                None => (Some(true), "it still replays: this build matches all that it holds".to_owned()),
                Some(why) => (Some(false), format!("it no longer replays: {why}")),
            },
            _ => (Some(true), "it still replays, since it lacks nothing that the game ran on".to_owned()),
        };
        lines.push(verdict);
        let text: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        let document =
            json!({ "withheld": copy.withheld_paths(), "widened": shared.widened, "replays": replays });
        output.print(text.join("\n"), document).map(|()| Outcome::Same)
    }
}

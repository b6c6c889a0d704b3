//! Says how the game that replays is not the one that was recorded.

use std::ops::ControlFlow;

use afteraction_core::access::{Inspect, InspectBus};
use afteraction_core::value::{Missing, for_each_difference, side_text};
use afteraction_store::Blocks;

use crate::Result;
use crate::engine::Engine;

/// A line for each difference of version, platform, setup and assets.
pub(super) fn differences(engine: &Engine) -> Result<Vec<String>> {
    let recording = &engine.recording;
    let game = engine.bus.game();
    let setup = engine.bus.stored_setup();
    let mut lines = Vec::new();
    let mut compare = |what: &str, recorded: &str, replayed: &str| {
        if recorded != replayed {
            lines.push(format!("{what}: recorded {recorded}, replayed {replayed}"));
        }
    };
    compare("game version", recording.version(), game.version());
    compare("platform", recording.platform(), &afteraction_recorder::platform());
    let _ = for_each_difference(recording.setup(), setup, Missing::Differs, &mut |field, a, b| {
        compare(&format!("setup {field}"), &side_text(a), &side_text(b));
        ControlFlow::Continue(())
    });
    let first_keyframe = recording.keyframe_at(engine.bus.recorded_tick())?;
    for recorded in first_keyframe.iter().flat_map(|keyframe| &keyframe.assets) {
        let asset = engine.bus.assets().find(|asset| asset.name == recorded.name);
        let replayed = asset.map_or("nothing".to_owned(), |asset| format!("{:016x}", asset.fingerprint));
        compare(&format!("asset {}", recorded.name), &format!("{:016x}", recorded.fingerprint), &replayed);
    }
    if !recording.withheld_paths().is_empty() {
        lines.push(
            "the recording is a copy made for others, so a difference may come from what it lacks".to_owned(),
        );
    }
    Ok(lines)
}

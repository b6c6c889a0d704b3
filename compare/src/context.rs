//! Compares what was run: game, version, platform, seed, setup and assets.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use afteraction_core::Step;
use afteraction_core::text::join;
use afteraction_core::value::{Missing, for_each_difference, side_text};
use afteraction_store::{Blocks, Recording, ReplayError};

use crate::ContextChange;

/// A tick length in words.
pub fn step_text(step: Step) -> String {
    match step {
        Step::Fixed { seconds, ticks } => format!("{seconds}/{ticks} s"),
        _ => "variable".to_owned(),
    }
}

/// The fingerprints of the assets that a recording began or ended with.
pub fn assets(recording: &Recording) -> Result<BTreeMap<String, u64>, ReplayError> {
    let mut assets = BTreeMap::new();
    for tick in [recording.keyframes().next(), recording.keyframes().last()].into_iter().flatten() {
        let loaded = recording.keyframe_at(tick)?.into_iter().flat_map(|keyframe| keyframe.assets);
        assets.extend(loaded.map(|asset| (asset.name, asset.fingerprint)));
    }
    Ok(assets)
}

pub(crate) fn changes(a: &Recording, b: &Recording) -> Result<Vec<ContextChange>, ReplayError> {
    let mut changes = Vec::new();
    let mut compare = |what: &str, a: String, b: String| {
        changes.extend((a != b).then(|| ContextChange { what: what.to_owned(), a, b }))
    };
    compare("game", a.game().into(), b.game().into());
    compare("version", a.version().into(), b.version().into());
    compare("platform", a.platform().into(), b.platform().into());
    compare("seed", a.seed().to_string(), b.seed().to_string());
    compare("tick length", step_text(a.step_length()), step_text(b.step_length()));
    // An imported log has no setup of its game.
    if [a, b].iter().all(|recording| !recording.header().types.is_empty()) {
        let _ = for_each_difference(a.setup(), b.setup(), Missing::Differs, &mut |field, a, b| {
            compare(&join("setup", field), side_text(a), side_text(b));
            ControlFlow::Continue(())
        });
    }
    let (assets_a, assets_b) = (assets(a)?, assets(b)?);
    for name in assets_a.keys().chain(assets_b.keys().filter(|name| !assets_a.contains_key(*name))) {
        let text = |assets: &BTreeMap<String, u64>| {
            assets.get(name).map_or("nothing".to_owned(), |hash| format!("{hash:016x}"))
        };
        compare(&format!("asset {name}"), text(&assets_a), text(&assets_b));
    }
    Ok(changes)
}

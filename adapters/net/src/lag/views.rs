//! Replays both sides in step, and measures how far apart they have each actor.

use std::collections::BTreeMap;
use std::ops::Range;

use afteraction_core::{Game, State};
use afteraction_replayer::Replay;
use afteraction_store::Recording;

use super::ViewDeviation;
use super::clocks::Clocks;
use super::pairing::window_of;
use crate::error::Result;

/// `ticks` are the client's.
pub(super) fn errors(
    game: &Game,
    positions: Positions,
    recordings: [&Recording; 2],
    ticks: Range<u64>,
    clocks: &Clocks,
) -> Result<Vec<ViewDeviation>> {
    let [mut server, mut client] =
        [Replay::new(game, recordings[0]).player()?, Replay::new(game, recordings[1]).player()?];
    client.seek(ticks.start)?;
    let (mut errors, milliseconds) =
        (BTreeMap::<String, ViewDeviation>::new(), |state: &State| state.time().as_secs_f64() * 1e3);
    let half_tick = recordings[0].duration().as_secs_f64() * 500.0
        / (recordings[0].end() - recordings[0].start()).max(1) as f64;
    while client.tick() < ticks.end && client.step()? {
        let Some(offset_ms) = clocks.offset_ms(window_of(milliseconds(client.bus()) as i64)) else {
            continue;
        };
        let now = milliseconds(client.bus()) - offset_ms;
        while milliseconds(server.bus()) + half_tick < now && server.step()? {}
        if (milliseconds(server.bus()) - now).abs() > 2.0 * half_tick {
            continue;
        }
        let truth: BTreeMap<String, [f32; 3]> = positions(server.bus()).into_iter().collect();
        for (actor, seen) in positions(client.bus()) {
            let Some(real) = truth.get(&actor) else { continue };
            let distance = seen.iter().zip(real).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt();
            let error =
                errors.entry(actor.clone()).or_insert(ViewDeviation { actor, ..ViewDeviation::default() });
            error.ticks += 1;
            error.mean += (distance - error.mean) / error.ticks as f64;
            if distance > error.max {
                (error.max, error.worst_tick) = (distance, client.tick());
            }
        }
    }
    let mut errors: Vec<_> = errors.into_values().collect();
    errors.sort_by(|a, b| b.max.total_cmp(&a.max));
    Ok(errors)
}

pub(super) type Positions = fn(&State) -> Vec<(String, [f32; 3])>;

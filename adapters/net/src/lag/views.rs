//! Replays both sides in step, and measures how far apart they have each actor.

use std::collections::BTreeMap;

use afteraction_core::{Game, Observed, State};
use afteraction_replayer::{Recording, Replay};

use super::{Positions, ViewError};
use crate::Review;
use crate::error::{Result, refuse};

#[derive(Default)]
struct IsInReview(bool);

impl afteraction_core::Observer for IsInReview {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        self.0 = tick.messages_of::<Review>().last().map_or(self.0, |(_, review)| review.recording.is_some());
    }
}

/// `offset_ms` is the client's time less the server's. It ends at a review, which holds the server's clock.
pub(super) fn errors(
    game: &Game,
    positions: Positions,
    recordings: [&Recording; 2],
    offset_ms: f64,
) -> Result<Vec<ViewError>> {
    let [mut server, mut client] =
        [Replay::new(game, recordings[0]).player()?, Replay::new(game, recordings[1]).player()?];
    client.bus_mut().observe(IsInReview::default());
    let (mut errors, milliseconds) =
        (BTreeMap::<String, ViewError>::new(), |state: &State| state.time().as_secs_f64() * 1e3);
    let half_tick = recordings[0].duration().as_secs_f64() * 500.0
        / (recordings[0].end() - recordings[0].start()).max(1) as f64;
    while client.step()? && !client.bus().observer::<IsInReview>().is_some_and(|it| it.0) {
        let now = milliseconds(client.bus()) - offset_ms;
        while milliseconds(server.bus()) + half_tick < now && server.step()? {}
        if (milliseconds(server.bus()) - now).abs() > 2.0 * half_tick {
            continue;
        }
        let truth: BTreeMap<String, [f32; 3]> = positions(server.bus()).into_iter().collect();
        for (actor, seen) in positions(client.bus()) {
            let Some(real) = truth.get(&actor) else { continue };
            let distance = seen.iter().zip(real).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt();
            let error = errors.entry(actor.clone()).or_insert(ViewError { actor, ..ViewError::default() });
            error.ticks += 1;
            error.mean += (distance - error.mean) / error.ticks as f64;
            if distance > error.max {
                (error.max, error.worst_tick) = (distance, client.tick());
            }
        }
    }
    if errors.is_empty() && server.tick() == recordings[0].start() {
        return refuse("the two recordings have no moment in common; give those of one game");
    }
    let mut errors: Vec<_> = errors.into_values().collect();
    errors.sort_by(|a, b| b.max.total_cmp(&a.max));
    Ok(errors)
}

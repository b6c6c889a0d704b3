//! What recording adds to a tick when the state is 100,000 actors, of which 1% change.

use std::path::Path;
use std::time::Duration;

use afteraction::{ActorId, Game, Recorder, Recording, Replay, Tick};
use anyhow::{Result, ensure};

use crate::measure::{Figures, milliseconds, percentile};
use crate::swarm::{SEED, Walker};
use crate::workload::SplitMix64;

const ACTORS: usize = 100_000;
const CHANGED: usize = ACTORS / 100;
/// One keyframe's worth.
const TICKS: usize = 600;

fn game(hashes_on_change: bool) -> Game {
    Game::new("crowd", "1", move |_: &(), game| {
        let walkers = game.actor::<Walker>("walker");
        let _ = if hashes_on_change { walkers.hash_on_change() } else { walkers };
        let ids = std::rc::Rc::new(std::cell::OnceCell::<Vec<ActorId>>::new());
        let spawned = ids.clone();
        game.on_start(move |ctx| {
            let rng = &mut SplitMix64(SEED);
            spawned.get_or_init(|| (0..ACTORS).map(|_| ctx.spawn(Walker::new(rng))).collect());
        });
        game.component("director", SplitMix64(SEED)).on(move |rng, _: &Tick, ctx| {
            for _ in 0..CHANGED {
                let id = ids.get().map(|ids| ids[rng.below(ACTORS as u32) as usize]);
                id.and_then(|id| ctx.actor_mut::<Walker>(id)).map(|walker| walker.step(rng, false));
            }
        });
    })
}

/// Times each tick of a recorded bus and of an unrecorded twin, by the wall clock.
pub fn run(folder: &Path) -> Result<Figures> {
    let mut figures = Figures::new();
    for (name, hashes_on_change) in [("on_change", true), ("default", false)] {
        let path = folder.join(format!("{name}.aarec"));
        let game = game(hashes_on_change);
        let (mut recorded, mut plain) = (game.start(0)?, game.start(0)?);
        // The first tick announces every actor.
        [&mut recorded, &mut plain].into_iter().try_for_each(|bus| bus.step())?;
        let recorder = Recorder::to_file(&path).overwrite(true).attach(&mut recorded)?;
        let mut added = Vec::new();
        for _ in 0..TICKS {
            let without = milliseconds(|| Ok(plain.step()?))?;
            added.push(milliseconds(|| Ok(recorded.step()?))? - without);
            std::thread::sleep(Duration::from_millis(1));
        }
        recorder.finish(&recorded)?;
        figures.insert(format!("{name}_mean_ms"), added.iter().sum::<f64>() / TICKS as f64);
        figures.insert(format!("{name}_median_ms"), percentile(added.clone(), 50));
        figures.insert(format!("{name}_worst_ms"), percentile(added, 100));
    }
    let verdict = Replay::new(&game(true), &Recording::open(folder.join("default.aarec"))?).verify()?;
    ensure!(verdict.passed(), "{verdict}");
    Ok(figures)
}

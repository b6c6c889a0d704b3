//! What recording adds to a frame when the swarm's 1,000 actors are hashed, saved state.

use std::path::Path;
use std::time::Duration;

use afteraction::{Game, Recorder};
use anyhow::Result;

use crate::measure::{FRAME_MS, Figures, figures, milliseconds, percentile};
use crate::swarm::{ACTORS, SEED, Walker};
use crate::workload::{Damage, SplitMix64, TICKS, Transform};

const KEYFRAME_EVERY: usize = 600;

fn game() -> Game {
    Game::new("swarm", "1", |_: &(), game| {
        game.message::<Transform>("Transform").message::<Damage>("Damage").shared("rng", SplitMix64(SEED));
        game.actor::<Walker>("walker").on_tick(|walker, _, ctx| {
            let (transform, damage) = walker.step(ctx.get_mut(), false);
            ctx.send(transform);
            damage.into_iter().for_each(|damage| ctx.send(damage));
        });
        game.on_start(|ctx| {
            for _ in 0..ACTORS {
                let walker = Walker::new(ctx.get_mut());
                ctx.spawn(walker);
            }
        });
    })
}

/// What recording adds to each frame of a log-only game that publishes the same movement, in milliseconds.
fn added_to_log_only(folder: &Path) -> Result<Vec<f64>> {
    let log = Game::new("log", "1", |_: &(), game| _ = game.log_only().message::<Transform>("Transform"));
    let mut buses = [log.start(0)?, log.start(0)?];
    let recorder = Recorder::to_file(folder.join("log.aarec")).attach(&mut buses[0])?;
    let mut rng = SplitMix64(SEED);
    let mut walkers: Vec<_> = (0..ACTORS).map(|_| Walker::new(&mut rng)).collect();
    let mut added = Vec::new();
    for _ in 0..TICKS {
        let moves: Vec<_> = walkers.iter_mut().map(|walker| walker.step(&mut rng, false).0).collect();
        let [with, without] = buses.each_mut().map(|bus| {
            milliseconds(|| {
                moves.iter().try_for_each(|moved| bus.publish(moved.clone()))?;
                Ok(bus.step()?)
            })
        });
        added.push(with? - without?);
        std::thread::sleep(Duration::from_millis(1));
    }
    recorder.finish(&buses[0])?;
    Ok(added)
}

/// Times each tick of a recorded bus and of an unrecorded twin, by the wall clock.
pub fn run(folder: &Path) -> Result<Figures> {
    let (mut recorded, mut plain) = (game().start(0)?, game().start(0)?);
    let recorder = Recorder::to_file(folder.join("frame.aarec")).attach(&mut recorded)?;
    let (mut added, mut on_keyframes, mut hashing, mut saving) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for tick in 1..=TICKS {
        let without = milliseconds(|| Ok(plain.step()?))?;
        let extra = milliseconds(|| Ok(recorded.step()?))? - without;
        if tick.is_multiple_of(KEYFRAME_EVERY) { &mut on_keyframes } else { &mut added }.push(extra);
        if tick.is_multiple_of(10) {
            hashing.push(milliseconds(|| Ok(plain.hash()?))?);
            saving.push(milliseconds(|| Ok(plain.snapshot()?))?);
        }
        // A game spends most of a frame elsewhere, and the worker falls asleep meanwhile.
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(figures([
        ("waits", recorder.finish(&recorded)?.waits as f64),
        ("added_median_percent", percentile(added.clone(), 50) / FRAME_MS * 100.0),
        ("added_p99_percent", percentile(added, 99) / FRAME_MS * 100.0),
        ("keyframe_worst_percent", percentile(on_keyframes, 100) / FRAME_MS * 100.0),
        ("log_only_median_percent", percentile(added_to_log_only(folder)?, 50) / FRAME_MS * 100.0),
        ("hash_us", percentile(hashing, 50) * 1e3),
        ("keyframe_us", percentile(saving, 50) * 1e3),
    ]))
}

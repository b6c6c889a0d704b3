//! The speed of `diff`: on equal recordings, on wholly different ones, and on one huge tick.

use std::path::Path;

use afteraction::compare::DiffReport;
use afteraction::{Diff, Game, Recorder, Recording};
use anyhow::{Result, ensure};

use crate::game::{self, Causal};
use crate::measure::{Figures, Minima, figures};
use crate::swarm;
use crate::workload::{Damage, Payload, TICKS};

fn diff(a: &Path, b: &Path) -> Result<DiffReport> {
    Ok(Diff::new(&Recording::open(a)?, &Recording::open(b)?).run()?)
}

/// One tick of messages that share their type and have no actor.
fn record_burst(path: &Path, amounts: impl Iterator<Item = u32>) -> Result<()> {
    let mut bus =
        Game::new("burst", "1", |_: &(), game| _ = game.log_only().message::<Damage>("Damage")).start(0)?;
    let recorder = Recorder::to_file(path).overwrite(true).attach(&mut bus)?;
    amounts.into_iter().try_for_each(|amount| bus.publish(Damage { amount, kind: 0 }))?;
    bus.step()?;
    Ok(recorder.finish(&bus).map(drop)?)
}

pub fn run(rounds: usize, folder: &Path) -> Result<Figures> {
    let [a, same, moved, burst_a, burst_b] =
        ["a", "same", "moved", "burst_a", "burst_b"].map(|name| folder.join(name));
    let mut workload = swarm::generate(TICKS, false);
    [&a, &same].into_iter().try_for_each(|path| Causal::new(&workload).record(path))?;
    for message in workload.ticks.iter_mut().flatten() {
        match &mut message.payload {
            Payload::Transform(transform) => {
                transform
                    .pos
                    .iter_mut()
                    .chain(&mut transform.rot)
                    .chain(&mut transform.vel)
                    .for_each(|number| *number += 0.5);
            }
            Payload::Damage(damage) => damage.amount += 1,
            Payload::Key(key) => key.code += 1,
            _ => {}
        }
    }
    Causal::new(&workload).record(&moved)?;

    let mut minima = Minima::default();
    for _ in 0..rounds {
        minima.time("decode", || game::read(&a))?;
        ensure!(minima.time("equal", || diff(&a, &same))?.is_same());
        ensure!(minima.time("different", || diff(&a, &moved))?.changed == workload.messages() as u64);
        for count in [10_000, 100_000] {
            // Every third message changes, and every hundredth is missing.
            record_burst(&burst_a, 0..count)?;
            record_burst(
                &burst_b,
                (0..count).filter(|n| n % 100 != 0).map(|n| if n % 3 == 0 { n + count } else { n }),
            )?;
            ensure!(
                minima.time(&format!("burst {count}"), || diff(&burst_a, &burst_b))?.removed
                    == u64::from(count / 100)
            );
        }
    }
    Ok(figures([
        ("equal_share_of_decoding", minima.of("equal").wall / minima.of("decode").wall),
        ("equal_ms", minima.of("equal").wall * 1e3),
        ("different_million_pairs_per_s", workload.messages() as f64 / minima.of("different").wall / 1e6),
        ("tick_of_10000_ms", minima.of("burst 10000").wall * 1e3),
        ("tick_of_100000_ms", minima.of("burst 100000").wall * 1e3),
    ]))
}

//! What logging adds to a Bevy frame in which 10,000 entities move.

use std::path::Path;
use std::time::Duration;

use afteraction::{Recorder, Recording};
use afteraction_bevy::{BevyGame, LogApp};
use anyhow::{Result, ensure};
use bevy_app::{App, Startup, Update};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::measure::{Figures, figures, milliseconds, percentile};
use crate::workload::SplitMix64;

const ENTITIES: usize = 10_000;
pub const FRAMES: usize = 1800;
/// The rest of a frame, in which the recorder's thread does its share.
pub const REST: Duration = Duration::from_millis(8);
const DT: Duration = Duration::from_nanos(16_666_667);

/// Metres and radians a second.
#[derive(Component)]
struct Circling {
    speed: f32,
    turn: f32,
}

pub fn app() -> App {
    let spawn = |mut commands: Commands| {
        let mut rng = SplitMix64(1);
        for _ in 0..ENTITIES {
            let at = Transform::from_xyz(rng.range(-50.0, 50.0), 0.0, rng.range(-50.0, 50.0));
            commands.spawn((at, Circling { speed: rng.range(2.0, 8.0), turn: rng.range(-2.0, 2.0) }));
        }
    };
    let circle = |mut movers: Query<(&mut Transform, &Circling)>| {
        for (mut transform, circling) in &mut movers {
            transform.rotate_y(circling.turn * DT.as_secs_f32());
            let step = transform.forward() * circling.speed * DT.as_secs_f32();
            transform.translation += step;
        }
    };
    let mut app = App::new();
    app.add_systems(Startup, spawn).add_systems(Update, circle);
    app
}

/// Times each frame of a recorded app and of a twin without the plugin, by the wall clock.
pub fn run(folder: &Path) -> Result<Figures> {
    let game = BevyGame::new("swarm", "1", |_: &(), plugin| {
        let mut app = app();
        app.add_plugins(plugin).log_component::<Transform>("transform");
        app
    });
    let (mut recorded, mut plain, path) = (game.game().start(0)?, app(), folder.join("bevy.aarec"));
    let recorder = Recorder::to_file(&path).attach(&mut recorded)?;
    let (mut added, mut frames) = (Vec::new(), Vec::new());
    for _ in 0..FRAMES {
        let without = milliseconds(|| {
            plain.update();
            Ok(())
        })?;
        added.push(milliseconds(|| Ok(recorded.step_by(DT)?))? - without);
        frames.push(without);
        std::thread::sleep(REST);
    }
    let status = recorder.finish(&recorded)?;
    check_logged(&path)?;
    let first = added.remove(0);
    Ok(figures([
        ("added_mean_ms", added.iter().sum::<f64>() / added.len() as f64),
        ("added_median_ms", percentile(added.clone(), 50)),
        ("added_p99_ms", percentile(added.clone(), 99)),
        ("added_worst_ms", percentile(added, 100)),
        ("added_to_spawn_all_ms", first),
        ("plain_frame_ms", percentile(frames, 50)),
        ("bytes_per_change", status.bytes as f64 / (ENTITIES * FRAMES) as f64),
        ("waits", status.waits as f64),
    ]))
}

pub fn check_logged(path: &Path) -> Result<()> {
    let recording = Recording::open(path)?;
    let (mut last_frame, mut changes) = (recording.messages(recording.end() - 1..), 0);
    while let Some(message) = last_frame.next_message()? {
        changes += usize::from(message.type_name() == "transform");
    }
    ensure!(changes == ENTITIES, "only {changes} entities were logged in the last frame");
    Ok(())
}

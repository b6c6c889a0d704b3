//! Builds and records small apps.

use std::time::Duration;

use afteraction::{Launcher, Recorder, Recording, Value};
use afteraction_bevy::{AfteractionPlugin, BevyGame};
use bevy_app::{App, AppExit};
use bevy_ecs::prelude::*;
use bevy_tasks::{AsyncComputeTaskPool, ComputeTaskPool, IoTaskPool, TaskPoolBuilder};

/// With several threads each on any machine, since that is where the races are.
pub fn start_pools() {
    let pool = || TaskPoolBuilder::new().num_threads(3).build();
    ComputeTaskPool::get_or_init(pool);
    IoTaskPool::get_or_init(pool);
    AsyncComputeTaskPool::get_or_init(pool);
}

pub fn game(build: impl Fn(&mut App) + Send + Sync + 'static) -> BevyGame {
    game_with(|plugin| plugin, build)
}

pub fn game_with(
    tune: fn(AfteractionPlugin) -> AfteractionPlugin,
    build: impl Fn(&mut App) + Send + Sync + 'static,
) -> BevyGame {
    start_pools();
    BevyGame::new("test", "1", move |_: &(), plugin| {
        let mut app = App::new();
        app.add_plugins((tune(plugin), bevy_time::TimePlugin, bevy_input::InputPlugin));
        build(&mut app);
        app
    })
}

pub fn in_frame(wanted: u32) -> impl FnMut(Local<u32>) -> bool {
    move |mut frames| {
        *frames += 1;
        *frames == wanted + 1
    }
}

pub struct Take {
    pub recording: Recording,
    pub folder: tempfile::TempDir,
}

impl Take {
    /// Frames of uneven lengths, without a window.
    pub fn headless(game: &BevyGame, frames: u64) -> Self {
        Self::headless_with(game, frames, 4)
    }

    pub fn headless_with(game: &BevyGame, frames: u64, keyframe_every: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut bus) = (folder.path().join("a.aarec"), game.game().start(7).unwrap());
        let recorder = Recorder::to_file(&path).keyframe_every(keyframe_every).attach(&mut bus).unwrap();
        (0..frames).for_each(|frame| bus.step_by(Duration::from_millis(frame * 17 % 41)).unwrap());
        recorder.finish(&bus).unwrap();
        Self { recording: Recording::open(path).unwrap(), folder }
    }

    /// The game as a person would start it, to the end of its runner or to its panic.
    pub fn live(game: &BevyGame) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.aarec");
        let launch = Launcher::new(game.game()).launch_with(["test", "--record", path.to_str().unwrap()]);
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| game.run(launch)));
        Self { recording: Recording::open(path).unwrap(), folder }
    }

    /// The tick and value of each message of a type.
    pub fn values(&self, name: &str) -> Vec<(u64, Value)> {
        let (mut messages, mut values) = (self.recording.messages(..), Vec::new());
        while let Some(mut message) = messages.next_message().unwrap() {
            if message.type_name() == name {
                values.push((message.envelope().tick, message.value().unwrap()));
            }
        }
        values
    }
}

/// Stands in for a windowing backend: `before` writes each frame's events.
pub fn run_frames(app: &mut App, frames: u32, before: fn(u32, &mut World)) {
    app.add_message::<bevy_window::WindowEvent>().set_runner(move |mut app| {
        for frame in 0..frames {
            before(frame, app.world_mut());
            std::thread::sleep(Duration::from_millis(u64::from(frame * 7 % 23)));
            app.update();
        }
        AppExit::Success
    });
}

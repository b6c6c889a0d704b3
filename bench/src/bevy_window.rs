//! The same frames in a window: winit's loop runs the app, and the game is recorded as when a person plays it.
//!
//! Nothing is drawn, since a software renderer's threads would take the cores that are being measured.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use afteraction::Launcher;
use afteraction_bevy::{BevyGame, LogApp};
use anyhow::{Result, ensure};
use bevy::app::{AppLabel, PluginGroupBuilder};
use bevy::prelude::*;

use crate::bevy::{FRAMES, REST, check_logged};
use crate::measure::{Figures, figures, percentile};

/// The window opens in these, and the first spawns the entities.
const OPENING_FRAMES: usize = 10;

fn plugins() -> PluginGroupBuilder {
    MinimalPlugins
        .build()
        .disable::<bevy::app::ScheduleRunnerPlugin>()
        .add(bevy::input::InputPlugin)
        .add(WindowPlugin::default())
        .add(AssetPlugin::default())
        .add(ImagePlugin::default())
        .add(bevy::a11y::AccessibilityPlugin)
        .add(bevy::input_focus::InputFocusPlugin)
        .add(bevy::winit::WinitPlugin::default())
}

#[derive(AppLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Stopwatch;

/// It runs where a renderer would, and prints how long all the rest of each frame took, winit's share too.
fn timed(plugins: PluginGroupBuilder) -> App {
    let (mut times, mut began) = (Vec::with_capacity(OPENING_FRAMES + FRAMES), Instant::now());
    let mut stopwatch = SubApp::new();
    stopwatch.set_extract(move |world, _| {
        times.push(began.elapsed().as_secs_f64() * 1e3);
        if times.len() == OPENING_FRAMES + FRAMES {
            println!("{:?}", &times[OPENING_FRAMES..]);
            world.write_message(AppExit::Success);
        }
        std::thread::sleep(REST);
        began = Instant::now();
    });
    let mut app = crate::bevy::app();
    app.add_plugins(plugins).insert_resource(bevy::winit::WinitSettings::continuous());
    app.insert_sub_app(Stopwatch, stopwatch);
    app
}

/// A process has one event loop, so each contestant gets its own.
pub fn command(recording: Option<&Path>) -> Result<()> {
    let Some(recording) = recording else {
        ensure!(timed(plugins()).run().is_success(), "the plain app failed");
        return Ok(());
    };
    let game = BevyGame::new("swarm", "1", |_: &(), plugin| {
        let mut app = timed(plugin.with(plugins()));
        app.log_component::<Transform>("transform");
        app
    });
    let line = [Path::new("swarm"), Path::new("--record"), recording];
    ensure!(
        game.run(Launcher::new(game.game()).launch_with(line)) == ExitCode::SUCCESS,
        "the recorded app failed"
    );
    Ok(())
}

fn frame_times(recording: Option<&Path>) -> Result<Vec<f64>> {
    let mut child = Command::new(std::env::current_exe()?);
    let output = child.arg("bevy-window").args(recording).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the window's loop failed; it needs a display, such as Xvfb");
    Ok(serde_json::from_str(str::from_utf8(&output.stdout)?.lines().next().unwrap_or_default())?)
}

/// Holds each recorded frame against the plain app's median, so whatever else delays a frame counts against us.
pub fn run(folder: &Path) -> Result<Figures> {
    let path = folder.join("window.aarec");
    let (plain, recorded) = (frame_times(None)?, frame_times(Some(&path))?);
    check_logged(&path)?;
    let usual = percentile(plain.clone(), 50);
    Ok(figures([
        ("added_median_ms", percentile(recorded.clone(), 50) - usual),
        ("added_p99_ms", percentile(recorded.clone(), 99) - usual),
        ("added_worst_ms", percentile(recorded, 100) - usual),
        ("plain_frame_ms", usual),
        ("plain_p99_ms", percentile(plain.clone(), 99)),
        ("plain_worst_ms", percentile(plain, 100)),
    ]))
}

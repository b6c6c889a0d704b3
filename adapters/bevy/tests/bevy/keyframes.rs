//! Seeks and clips of a game that logs all that its play depends on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use afteraction::{Launcher, Recording, Replay};
use afteraction_bevy::{AfteractionPlugin, BevyGame, LogApp, SeededRng};
use bevy_app::{FixedUpdate, Startup, Update};
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::keyboard::KeyCode;
use bevy_state::app::{AppExtStates, StatesPlugin};
use bevy_state::prelude::*;
use bevy_time::Time;
use bevy_transform::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::game_with;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Screen {
    #[default]
    Menu,
    Playing,
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Place(f32);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Shot {
    owner: Entity,
    speed: f32,
}

/// It is not logged, so the ship has it only if a restore keeps its entity.
#[derive(Component)]
struct Ship;

/// `Space` starts the game, and fires for as long as it is held.
fn shooter(frames: Arc<AtomicU64>, has_secret: bool) -> BevyGame {
    let start = |keys: Res<ButtonInput<KeyCode>>, mut next: ResMut<NextState<Screen>>| {
        if keys.just_pressed(KeyCode::Space) {
            next.set(Screen::Playing);
        }
    };
    let fire = move |mut commands: Commands,
                     ship: Single<(Entity, &Place), With<Ship>>,
                     keys: Res<ButtonInput<KeyCode>>,
                     mut random: ResMut<SeededRng>,
                     mut fired: Local<f32>| {
        if keys.pressed(KeyCode::Space) && random.chance(0.3) {
            *fired += f32::from(has_secret);
            commands.spawn((
                Name::new("shot"),
                ship.1.clone(),
                Shot { owner: ship.0, speed: 20.0 + *fired + random.f32() },
            ));
        }
    };
    let fly =
        |mut commands: Commands, mut all: Query<(Entity, &mut Place, Option<&Shot>)>, time: Res<Time>| {
            for (entity, mut place, shot) in &mut all {
                place.0 += shot.map_or(time.elapsed_secs().sin(), |shot| shot.speed) * time.delta_secs();
                if place.0 > 10.0 {
                    commands.entity(entity).despawn();
                }
            }
        };
    game_with(AfteractionPlugin::keyframes, move |app| {
        let frames = frames.clone();
        app.add_plugins(StatesPlugin)
            .init_state::<Screen>()
            .add_systems(Startup, |mut commands: Commands| {
                _ = commands.spawn((Place(-5.0), DespawnOnExit(Screen::Menu)))
            })
            .add_systems(OnEnter(Screen::Playing), |mut commands: Commands| {
                _ = commands.spawn((Ship, Place(0.0)))
            })
            .add_systems(
                Update,
                (start.run_if(in_state(Screen::Menu)), fire, move || {
                    _ = frames.fetch_add(1, Ordering::Relaxed)
                })
                    .chain(),
            )
            .add_systems(FixedUpdate, fly)
            .log_state::<Screen>("screen")
            .log_component::<Place>("place")
            .log_component::<Shot>("shot");
    })
}

fn run(game: &BevyGame, folder: &tempfile::TempDir, line: &str) {
    let path = |word: &str| {
        if word.contains('.') { folder.path().join(word).display().to_string() } else { word.to_owned() }
    };
    let launch = Launcher::new(game.game())
        .launch_with(["test".to_owned()].into_iter().chain(line.split(' ').map(path)));
    assert_eq!(launch.exit_code(), std::process::ExitCode::SUCCESS, "{line}");
}

fn record(game: &BevyGame) -> (tempfile::TempDir, Recording) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("keys.csv"), "tick,key,state\n9,Space,Pressed\n250,Space,Released\n")
        .unwrap();
    run(game, &folder, "record -o a.aarec --inputs keys.csv --ticks 300 --keyframe-every 50");
    let recording = Recording::open(folder.path().join("a.aarec")).unwrap();
    (folder, recording)
}

fn straight_hashes(game: &BevyGame, recording: &Recording) -> Vec<u64> {
    let mut player = Replay::new(game.game(), recording).player().unwrap();
    let mut hashes = vec![player.bus().hash().unwrap()];
    while player.step().unwrap() {
        hashes.push(player.bus().hash().unwrap());
    }
    hashes
}

#[test]
fn a_seek_runs_from_a_keyframe_and_ends_in_the_state_of_a_straight_run() {
    let frames = Arc::<AtomicU64>::default();
    let game = shooter(frames.clone(), false);
    let (_folder, recording) = record(&game);
    let hashes = straight_hashes(&game, &recording);
    let mut player = Replay::new(game.game(), &recording).player().unwrap();
    for tick in [220, 110, 290, 5, 151, 0, 70] {
        frames.store(0, Ordering::Relaxed);
        player.seek(tick).unwrap();
        assert_eq!(player.bus().hash().unwrap(), hashes[tick as usize], "tick {tick}");
        assert!(frames.load(Ordering::Relaxed) < 70, "{frames:?} frames for tick {tick}");
    }
    let checkup = Replay::new(game.game(), &recording).check().unwrap();
    assert!(checkup.findings.is_empty() && checkup.notes.is_empty(), "{checkup}");
}

#[test]
fn a_clip_from_the_middle_verifies_in_a_new_app() {
    let game = shooter(Arc::default(), false);
    let (folder, _) = record(&game);
    run(&game, &folder, "clip a.aarec -o b.aarec --from 200 --to 300");
    let clip = Recording::open(folder.path().join("b.aarec")).unwrap();
    let verdict = Replay::new(game.game(), &clip).verify().unwrap();
    assert!(verdict.passed() && (clip.start(), verdict.ticks_checked) == (200, 100), "{verdict}");
    assert!(clip.duration() < Duration::from_secs(2));
}

#[test]
fn state_that_is_not_logged_costs_a_seek_its_speed_and_is_found_by_check() {
    let game = shooter(Arc::default(), true);
    let (_folder, recording) = record(&game);
    let mut player = Replay::new(game.game(), &recording).player().unwrap();
    player.seek(230).unwrap();
    assert_eq!(player.bus().hash().unwrap(), straight_hashes(&game, &recording)[230]);
    assert!(!Replay::new(game.game(), &recording).check().unwrap().findings.is_empty());
}

#[test]
fn a_restore_leaves_global_transforms_where_the_logged_ones_are() {
    let game = game_with(AfteractionPlugin::keyframes, |app| {
        let walk = |mut walker: Single<(&mut Transform, &GlobalTransform, &mut Place)>| {
            walker.2.0 = walker.1.translation().x;
            walker.0.translation.x += 1.0;
        };
        app.world_mut().spawn((Transform::default(), Place(0.0)));
        app.add_plugins(TransformPlugin)
            .add_systems(Update, walk)
            .log_component::<Transform>("transform")
            .log_component::<Place>("place");
    });
    let (folder, _) = record(&game);
    run(&game, &folder, "clip a.aarec -o b.aarec --from 200 --to 300");
    run(&game, &folder, "verify b.aarec");
}

//! A tracked task finishes in the recorded frame, and `check` tells of one that is not tracked.

use std::time::Duration;

use afteraction::Replay;
use afteraction_bevy::{BevyGame, LogApp, Tasks};
use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task, block_on};
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, run_frames};

#[derive(Component)]
struct Search(Task<u64>);

#[derive(Message, Clone, Serialize, Deserialize)]
struct Found(u64);

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Tracked,
    Polled,
    Blocked,
}

/// Starts a search in each of the first frames, and drops the second unfinished.
fn searching(style: Style, milliseconds: fn(u64) -> u64) -> BevyGame {
    let start = move |mut commands: Commands,
                      tasks: Res<Tasks>,
                      mut found: MessageWriter<Found>,
                      mut count: Local<u64>| {
        *count += 1;
        let number = *count;
        if number > 4 {
            return;
        }
        let task = AsyncComputeTaskPool::get().spawn(async move {
            std::thread::sleep(Duration::from_millis(milliseconds(number)));
            number
        });
        match style {
            Style::Tracked if number == 2 => drop(tasks.track("search", task)),
            Style::Tracked => _ = commands.spawn(Search(tasks.track("search", task))),
            Style::Polled => _ = commands.spawn(Search(task)),
            Style::Blocked => _ = found.write(Found(block_on(task))),
        }
    };
    let poll = |mut commands: Commands,
                mut searches: Query<(Entity, &mut Search)>,
                mut found: MessageWriter<Found>| {
        for (entity, mut search) in &mut searches {
            if let Some(number) = check_ready(&mut search.0) {
                found.write(Found(number));
                commands.entity(entity).despawn();
            }
        }
    };
    game(move |app| {
        app.add_message::<Found>().add_systems(Update, (poll, start).chain()).log_message::<Found>("found");
        app.set_runner(|mut app| {
            let has_work =
                |app: &mut bevy_app::App| app.world_mut().query::<&Search>().iter(app.world()).len() > 0;
            for frame in 0..20_000 {
                app.update();
                if frame > 4 && !has_work(&mut app) {
                    break;
                }
                std::thread::sleep(Duration::from_millis(2));
            }
            bevy_app::AppExit::Success
        });
    })
}

#[test]
fn a_tracked_task_finishes_in_its_frame_however_long_it_takes_now() {
    let take = Take::live(&searching(Style::Tracked, |number| 100 / number));
    assert_eq!(take.values("found").len(), 3);
    let speeds: [fn(u64) -> u64; 2] = [|_| 0, |number| number * 40];
    for speed in speeds {
        let verdict = Replay::new(searching(Style::Tracked, speed).game(), &take.recording).verify().unwrap();
        assert!(verdict.passed(), "{verdict}");
    }
}

#[test]
fn a_run_that_nobody_plays_gets_each_result_in_the_next_frame() {
    let found = Take::headless(&searching(Style::Tracked, |number| 40 / number), 6).values("found");
    assert_eq!(found.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [1, 3, 4]);
}

#[test]
fn check_blames_a_task_that_is_polled_untracked_and_no_other() {
    let findings = |style| {
        let game = searching(style, |_| 5);
        Replay::new(game.game(), &Take::headless(&game, 8).recording).check().unwrap()
    };
    let polled = findings(Style::Polled);
    assert!(polled.to_string().contains("`Tasks::track`") && polled.findings[0].tick == 1, "{polled}");
    for style in [Style::Tracked, Style::Blocked] {
        assert!(findings(style).findings.is_empty());
    }
}

#[test]
fn a_panic_in_a_tracked_task_recurs_where_the_game_met_it() {
    let game = game(|app| {
        let fail = |tasks: Res<Tasks>, mut task: Local<Option<Task<()>>>| {
            let spawn =
                || tasks.track("doomed", AsyncComputeTaskPool::get().spawn(async { panic!("no route") }));
            check_ready(task.get_or_insert_with(spawn));
        };
        run_frames(app.add_systems(Update, fail), 2000, |_, _| {});
    });
    let verdict = Replay::new(game.game(), &Take::live(&game).recording).verify().unwrap();
    assert_eq!(verdict.crash_recurred(), Some(true), "{verdict}");
}

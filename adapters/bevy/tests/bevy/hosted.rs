//! Logic on the bus, inside a Bevy app.

use std::cell::Cell;
use std::time::Duration;

use afteraction::{Game, Recorder, Recording, Replay, Session, Tick};
use afteraction_bevy::SessionPlugin;
use bevy_app::App;
use bevy_ecs::entity::Entity;
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput};
use bevy_input::{ButtonState, InputPlugin};
use bevy_time::{TimePlugin, TimeUpdateStrategy};

thread_local!(static TICKS_RUN: Cell<u64> = const { Cell::new(0) });

fn app(session: Session) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, InputPlugin, SessionPlugin::new()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .insert_non_send(session);
    app
}

#[test]
fn hosted_logic_runs_with_the_app_and_seeks_without_running_from_the_start() {
    let game = Game::new("count", "1", |_: &(), game| {
        game.component("count", 0u64).on(|count, _: &Tick, _| {
            *count += 1;
            TICKS_RUN.set(TICKS_RUN.get() + 1);
        });
    });
    let folder = tempfile::tempdir().unwrap();
    let (path, mut session) = (folder.path().join("a.aarec"), Session::from(game.start(0).unwrap()));
    session.record(Recorder::to_file(&path)).unwrap();
    let mut live = app(session);
    (0..=1000).for_each(|_| live.update());
    drop(live);

    let mut replay = app(Replay::new(&game, &Recording::open(&path).unwrap()).player().unwrap().into());
    let (state, window) = (ButtonState::Pressed, Entity::PLACEHOLDER);
    replay.world_mut().write_message(KeyboardInput {
        key_code: KeyCode::End,
        logical_key: Key::End,
        state,
        text: None,
        repeat: false,
        window,
    });
    TICKS_RUN.set(0);
    replay.update();
    assert_eq!(*replay.world().non_send::<Session>().bus().get::<u64>(), 6000);
    assert!(TICKS_RUN.get() < 60, "only the first few ticks are run, to see that this is the recorded game");
}

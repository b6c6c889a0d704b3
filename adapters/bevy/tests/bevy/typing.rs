//! What is typed stays out of a copy for others, and a password out of every file.

use std::sync::{Arc, Mutex};

use afteraction::{Recording, Replay};
use afteraction_bevy::{BevyGame, LogApp, Password, TextField};
use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_input::ButtonState::{self, Pressed, Released};
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput};
use bevy_window::{Ime, WindowEvent};
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, in_frame, run_frames};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Line(String);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Length(usize);

/// W is played, and goes up while the field is there. Q goes up only after the field has gone.
fn keys(frame: u32, world: &mut World) {
    let window = primary_window(world);
    let (key_code, text, state) = match frame {
        0 => (KeyCode::KeyW, "w", Pressed),
        2 => (KeyCode::KeyW, "w", Released),
        3 => (KeyCode::ShiftLeft, "", Pressed),
        4 => (KeyCode::KeyQ, "Q", Pressed),
        5 => {
            world.write_message(WindowEvent::Ime(Ime::Commit { window, value: "ÿÿ".into() }));
            return;
        }
        7 => (KeyCode::KeyQ, "Q", Released),
        8 => (KeyCode::ShiftLeft, "", Released),
        _ => return,
    };
    let logical_key = if text.is_empty() { Key::Shift } else { Key::Character(text.into()) };
    send_key(world, key_code, logical_key, state);
}

fn primary_window(world: &mut World) -> Entity {
    world.query_filtered::<Entity, With<bevy_window::PrimaryWindow>>().single(world).unwrap()
}

fn send_key(world: &mut World, key_code: KeyCode, logical_key: Key, state: ButtonState) {
    let text = match &logical_key {
        Key::Character(text) if state == Pressed => Some(text.clone()),
        _ => None,
    };
    let event =
        KeyboardInput { key_code, logical_key, state, text, repeat: false, window: primary_window(world) };
    world.write_message(event.clone());
    world.write_message(WindowEvent::from(event));
}

fn form(mark: impl Component + Copy) -> BevyGame {
    game(move |app| {
        let open = move |mut commands: Commands| _ = commands.spawn((Line::default(), mark));
        let close = |mut commands: Commands, field: Single<(Entity, &Line)>| {
            commands.insert_resource(Length(field.1.0.len()));
            commands.entity(field.0).despawn();
        };
        let write = |mut keys: MessageReader<KeyboardInput>, mut lines: Query<&mut Line>| {
            let text: String = keys.read().filter_map(|key| key.text.as_deref()).collect();
            lines.iter_mut().for_each(|mut line| line.0 += &text);
        };
        app.world_mut().spawn(bevy_window::PrimaryWindow);
        app.add_systems(Update, (write, open.run_if(in_frame(1)), close.run_if(in_frame(6))).chain())
            .log_component::<Line>("line")
            .mark_private("line")
            .log_resource::<Length>("length");
        run_frames(app, 10, keys);
    })
}

/// The keys that a game is given when it replays the recording.
fn heard(recording: &Recording) -> String {
    let heard = Arc::new(Mutex::new(String::new()));
    let listener = game({
        let heard = heard.clone();
        move |app| {
            let heard = heard.clone();
            app.world_mut().spawn(bevy_window::PrimaryWindow);
            app.add_systems(Update, move |mut keys: MessageReader<KeyboardInput>| {
                keys.read().for_each(|key| *heard.lock().unwrap() += &format!("{key:?}\n"));
            });
        }
    });
    Replay::new(listener.game(), recording).player().unwrap().seek(recording.end()).unwrap();
    std::mem::take(&mut heard.lock().unwrap())
}

fn everything(recording: &Recording) -> String {
    let (mut messages, mut text) = (recording.messages(..), heard(recording));
    while let Some(mut message) = messages.next_message().unwrap() {
        text += &format!("{:?}\n", message.value().unwrap());
    }
    text
}

const SECRETS: [&str; 4] = ["KeyQ", "\"Q\"", "Shift", "ÿ"];

#[test]
fn a_password_is_not_stored_and_its_run_replays() {
    let take = Take::live(&form(Password));
    let stored = everything(&take.recording);
    assert!(SECRETS.iter().all(|secret| !stored.contains(secret)), "{stored}");
    assert!(heard(&take.recording).matches("KeyW").count() == 2 && stored.contains("\"**\""), "{stored}");
    assert_eq!(take.values("length"), [(6, afteraction::Value::U64(1))]);
    let verdict = Replay::new(form(Password).game(), &take.recording).verify().unwrap();
    assert!(verdict.passed(), "{verdict}");
}

#[test]
fn typed_text_replays_from_the_recording_and_is_gone_from_a_copy() {
    let take = Take::live(&form(TextField));
    assert!(SECRETS.iter().all(|secret| everything(&take.recording).contains(secret)));
    assert!(Replay::new(form(TextField).game(), &take.recording).verify().unwrap().passed());

    let [original, copy] = ["a.aarec", "copy.aarec"].map(|name| take.folder.path().join(name));
    let arguments = ["test", "share", original.to_str().unwrap(), "-o", copy.to_str().unwrap()];
    let _ = afteraction::Launcher::new(form(TextField).game()).launch_with(arguments);
    let shared = everything(&Recording::open(copy).unwrap());
    assert!(SECRETS.iter().all(|secret| !shared.contains(secret)), "{shared}");
    assert!(shared.contains("KeyW") && !shared.contains("\"w\""), "{shared}");
}

#[test]
fn function_keys_and_shortcuts_reach_a_replay_while_a_password_is_typed() {
    let login = || {
        game(|app| {
            app.world_mut().spawn(Password);
            app.world_mut().spawn(bevy_window::PrimaryWindow);
            run_frames(app, 5, |frame, world| match frame {
                1 => send_key(world, KeyCode::F7, Key::F7, Pressed),
                2 => {
                    send_key(world, KeyCode::ControlLeft, Key::Control, Pressed);
                    send_key(world, KeyCode::KeyA, Key::Character("a".into()), Pressed);
                    send_key(world, KeyCode::ControlLeft, Key::Control, Released);
                    send_key(world, KeyCode::KeyZ, Key::Character("z".into()), Pressed);
                }
                _ => {}
            });
        })
    };
    let heard = heard(&Take::live(&login()).recording);
    assert!(heard.contains("F7") && heard.contains("KeyA") && !heard.contains("KeyZ"), "{heard}");
}

#[test]
fn a_replay_that_differs_after_a_password_names_the_stars() {
    let login = || {
        game(|app| {
            let count = |mut keys: MessageReader<KeyboardInput>, mut length: ResMut<Length>| {
                length.0 += keys.read().filter(|key| key.key_code == KeyCode::KeyQ).count();
            };
            app.world_mut().spawn(Password);
            app.world_mut().spawn(bevy_window::PrimaryWindow);
            app.init_resource::<Length>().add_systems(Update, count).log_resource::<Length>("length");
            run_frames(app, 10, keys);
        })
    };
    let verdict = Replay::new(login().game(), &Take::live(&login()).recording).verify().unwrap();
    assert!(!verdict.passed() && verdict.to_string().contains("replayed as `*`"), "{verdict}");
}

//! What is typed stays out of a copy for others, and a password out of every file.

use std::sync::{Arc, Mutex};

use afteraction::{Recording, Replay};
use afteraction_bevy::{BevyGame, LogApp, Password, TextField};
use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_input::ButtonState::{Pressed, Released};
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
    let window = world.query_filtered::<Entity, With<bevy_window::PrimaryWindow>>().single(world).unwrap();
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
    let text = Some(text.into()).filter(|_| state == Pressed && logical_key != Key::Shift);
    let event = KeyboardInput { key_code, logical_key, state, text, repeat: false, window };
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

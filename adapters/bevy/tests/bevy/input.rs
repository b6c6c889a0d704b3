//! Live play: what comes from outside is recorded, and a replay gets only that.

use afteraction::{Replay, Value};
use afteraction_bevy::{BevyGame, LogApp};
use bevy_app::{FixedUpdate, PreStartup, PreUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_input::gamepad::{
    Gamepad, GamepadButton, GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent,
    RawGamepadEvent,
};
use bevy_input::keyboard::{Key, KeyCode, KeyboardInput};
use bevy_input::mouse::{AccumulatedMouseMotion, MouseMotion};
use bevy_input::{ButtonInput, ButtonState, InputSystems};
use bevy_time::Time;
use bevy_window::WindowEvent;
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, run_frames};

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Seen {
    seconds_held: f32,
    fixed_steps_held: u32,
    presses: u32,
    aim: f32,
}

/// W goes down in frame 3 and up in frame 20.
fn hand(frame: u32, world: &mut World) {
    let state = match frame {
        3 => ButtonState::Pressed,
        20 => ButtonState::Released,
        _ => return,
    };
    let (key_code, logical_key, window) = (KeyCode::KeyW, Key::Character("w".into()), Entity::PLACEHOLDER);
    let key = KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
    let motion = MouseMotion { delta: [2.5, 0.0].into() };
    world.write_message_batch([WindowEvent::from(key.clone()), motion.into()]);
    world.write_message(key);
    world.write_message(motion);
}

fn walker(dies_at_presses: u32) -> BevyGame {
    let update = move |mut seen: ResMut<Seen>,
                       keys: Res<ButtonInput<KeyCode>>,
                       mouse: Res<AccumulatedMouseMotion>,
                       time: Res<Time>| {
        seen.seconds_held += f32::from(keys.pressed(KeyCode::KeyW)) * time.delta_secs();
        seen.presses += u32::from(keys.just_pressed(KeyCode::KeyW));
        seen.aim += mouse.delta.x;
        assert!(seen.presses != dies_at_presses, "the walker trips");
    };
    let fixed = |mut seen: ResMut<Seen>, keys: Res<ButtonInput<KeyCode>>| {
        seen.fixed_steps_held += u32::from(keys.pressed(KeyCode::KeyW));
    };
    game(move |app| {
        app.init_resource::<Seen>()
            .log_resource::<Seen>("seen")
            .add_systems(Update, update)
            .add_systems(FixedUpdate, fixed);
        run_frames(app, 24, hand);
    })
}

#[test]
fn update_and_fixed_update_both_repeat_at_an_uneven_frame_rate() {
    let take = Take::live(&walker(9));
    assert_eq!(take.values("key").iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [3, 20]);
    let seen: Seen = take.values("seen").pop().unwrap().1.decode().unwrap();
    assert!(seen.presses == 1 && seen.aim == 5.0 && seen.seconds_held > 0.1 && seen.fixed_steps_held > 5);
    let verdict = Replay::new(walker(9).game(), &take.recording).verify().unwrap();
    assert!(verdict.passed() && verdict.ticks_checked == 24, "{verdict}");
}

#[test]
fn a_panic_in_a_system_is_in_the_recording_and_recurs() {
    let take = Take::live(&walker(1));
    assert_eq!(
        take.recording.crash().map(|crash| (crash.tick, &*crash.message)),
        Some((3, "the walker trips"))
    );
    assert_eq!(Replay::new(walker(1).game(), &take.recording).verify().unwrap().crash_recurred(), Some(true));
}

/// Works as `bevy_gilrs` does, under its systems' names.
mod backend {
    use super::*;

    #[derive(Resource)]
    pub struct Pad {
        pub entity: Entity,
        pub presses_in_frame: u32,
    }

    pub fn gilrs_event_startup_system(pad: Res<Pad>, mut events: MessageWriter<GamepadConnectionEvent>) {
        let connection =
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        events.write(GamepadConnectionEvent::new(pad.entity, connection));
    }

    pub fn gilrs_event_system(
        pad: Res<Pad>,
        mut frames: Local<u32>,
        mut events: MessageWriter<RawGamepadEvent>,
    ) {
        if *frames == pad.presses_in_frame {
            events.write(RawGamepadButtonChangedEvent::new(pad.entity, GamepadButton::South, 1.0).into());
        }
        *frames += 1;
    }
}

#[test]
fn a_gamepad_is_recorded_without_delay_and_a_replay_ignores_the_real_one() {
    let jumper = |presses_in_frame| {
        game(move |app| {
            let entity = app.world_mut().spawn_empty().id();
            let jump = |mut seen: ResMut<Seen>, pads: Query<&Gamepad>| {
                seen.presses +=
                    pads.iter().filter(|pad| pad.just_pressed(GamepadButton::South)).count() as u32;
            };
            app.insert_resource(backend::Pad { entity, presses_in_frame })
                .add_systems(PreStartup, backend::gilrs_event_startup_system)
                .add_systems(PreUpdate, backend::gilrs_event_system.before(InputSystems))
                .init_resource::<Seen>()
                .log_resource::<Seen>("seen")
                .add_systems(Update, jump);
            run_frames(app, 8, |_, _| {});
        })
    };
    let take = Take::live(&jumper(5));
    let (tick, seen) = take.values("seen").pop().unwrap();
    assert_eq!((tick, seen.get("presses")), (5, Some(&Value::U64(1))));
    let verdict = Replay::new(jumper(2).game(), &take.recording).verify().unwrap();
    assert!(verdict.passed(), "{verdict}");
}

//! The inputs themselves.

use afteraction::bus::ComponentBuilder;
use afteraction::{Builder, Bus, BusError, Ctx};
use bevy_ecs::prelude::*;
use bevy_input::ButtonState;
use bevy_input::gamepad::{GamepadAxis, GamepadButton, GamepadConnection};
use bevy_input::keyboard::{Key, KeyCode};
use bevy_input::mouse::{MouseButton, MouseScrollUnit};
use bevy_input::touch::TouchPhase;
use bevy_math::Vec2;
use bevy_window::{PrimaryWindow, WindowEvent};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeyInput {
    pub key: KeyCode,
    pub state: ButtonState,
    pub logical: Option<Key>,
    pub text: Option<String>,
    #[serde(default)]
    pub repeat: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ButtonInput {
    pub button: MouseButton,
    pub state: ButtonState,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub dx: f32,
    pub dy: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wheel {
    pub unit: MouseScrollUnit,
    pub dx: f32,
    pub dy: f32,
    pub phase: Option<TouchPhase>,
}

/// In logical pixels from the window's top left.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cursor {
    pub x: f32,
    pub y: f32,
    pub delta: Option<Vec2>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Focus {
    pub focused: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GamepadInput {
    /// From 0, in the order in which they were first connected.
    pub pad: u32,
    pub change: GamepadChange,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum GamepadChange {
    Connection(GamepadConnection),
    Button(GamepadButton, f32),
    Axis(GamepadAxis, f32),
}

/// Any other event of the primary window, with a placeholder for its entity.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct OtherEvent(pub WindowEvent);

macro_rules! inputs {
    ($($name:literal => $variant:ident($type:ty),)*) => {
        #[derive(Clone)]
        pub(crate) enum Input {
            $($variant($type),)*
        }

        impl Input {
            pub fn send(self, bus: &Bus) -> Result<(), BusError> {
                match self {
                    $(Self::$variant(input) => bus.input(input),)*
                }
            }
        }

        pub(crate) fn register_types(builder: &mut Builder) {
            $(builder.input::<$type>($name);)*
            PRIVATE.into_iter().for_each(|path| _ = builder.private(path));
        }

        /// Has a component pass on all of them, in the order in which they came.
        pub(crate) fn receive<C: 'static>(component: ComponentBuilder<'_, C>, take: fn(&mut Ctx<'_>, Input)) {
            component$(.on(move |_, input: &$type, ctx| take(ctx, Input::$variant(input.clone()))))*;
        }
    };
}

inputs! {
    "key" => Key(KeyInput),
    "mouse_button" => Button(ButtonInput),
    "mouse_motion" => Motion(Motion),
    "mouse_wheel" => Wheel(Wheel),
    "cursor" => Cursor(Cursor),
    "focus" => Focus(Focus),
    "gamepad" => Gamepad(GamepadInput),
    "window" => Window(WindowState),
    "window_event" => Other(OtherEvent),
}

/// All that tells what was typed.
const PRIVATE: [&str; 5] = [
    "external.aa.timing.typed_keys",
    "key.text",
    "key.logical",
    "window_event.Ime.Commit.value",
    "window_event.Ime.Preedit.value",
];

pub(crate) fn primary_window(world: &mut World) -> Option<Entity> {
    world.query_filtered::<Entity, With<PrimaryWindow>>().iter(world).next()
}

/// An app without the plugin that adds a message has no reader for it either.
pub(super) fn write<M: Message>(world: &mut World, message: M) {
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        messages.write(message);
    }
}

/// What the backend writes into the primary `Window`, in physical pixels.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowState {
    pub width: u32,
    pub height: u32,
    pub scale_factor: f32,
    pub focused: bool,
    pub cursor: Option<Vec2>,
}

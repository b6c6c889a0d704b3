//! What comes into a frame from outside, as recordings store it.
//!
//! The common inputs have types of their own, which are short to write in a script and outlast Bevy's.

mod deliver;
mod gamepads;
#[cfg(feature = "render")]
mod held;
mod window;

use afteraction::{Builder, Bus, BusError, ComponentBuilder};
use bevy_ecs::prelude::*;
use bevy_input::ButtonState;
use bevy_input::gamepad::{GamepadAxis, GamepadButton, GamepadConnection};
use bevy_input::keyboard::{Key, KeyCode};
use bevy_input::mouse::{MouseButton, MouseScrollUnit};
use bevy_input::touch::TouchPhase;
use bevy_math::Vec2;
use bevy_window::{PrimaryWindow, WindowEvent};
pub(crate) use deliver::Devices;
pub(crate) use gamepads::{detach_gamepads, pass_gamepads_through, read_gamepads};
#[cfg(feature = "render")]
pub(crate) use held::Held;
use serde::{Deserialize, Serialize};
pub(crate) use window::WindowReader;
use window::WindowState;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeyInput {
    pub key: KeyCode,
    pub state: ButtonState,
    logical: Option<Key>,
    text: Option<String>,
    #[serde(default)]
    pub repeat: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ButtonInput {
    button: MouseButton,
    state: ButtonState,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Motion {
    dx: f32,
    dy: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wheel {
    unit: MouseScrollUnit,
    dx: f32,
    dy: f32,
    phase: Option<TouchPhase>,
}

/// In logical pixels from the window's top left.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cursor {
    x: f32,
    y: f32,
    delta: Option<Vec2>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Focus {
    focused: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GamepadInput {
    /// From 0, in the order in which they were first connected.
    pad: u32,
    change: GamepadChange,
}

#[derive(Clone, Serialize, Deserialize)]
enum GamepadChange {
    Connection(GamepadConnection),
    Button(GamepadButton, f32),
    Axis(GamepadAxis, f32),
}

/// Any other event of the primary window, with a placeholder for its entity.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct OtherEvent(WindowEvent);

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
        }

        /// Gives a component all of them, in the order in which they came.
        pub(crate) fn receive<C: 'static>(component: ComponentBuilder<'_, C>, take: fn(&mut C, Input)) {
            component$(.on(move |component, input: &$type, _| take(component, Input::$variant(input.clone()))))*;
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

pub(crate) fn primary_window(world: &mut World) -> Option<Entity> {
    world.query_filtered::<Entity, With<PrimaryWindow>>().iter(world).next()
}

/// An app without the plugin that adds a message has no reader for it either.
fn write<M: Message>(world: &mut World, message: M) {
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        messages.write(message);
    }
}

//! What comes into a frame from outside, as recordings store it.
//!
//! The common inputs have types of their own, which are short to write in a script and outlast Bevy's.

mod deliver;
mod gamepads;
#[cfg(feature = "render")]
mod held;
mod kinds;
mod window;

use afteraction::bus::ComponentBuilder;
use afteraction::{Builder, Bus, BusError};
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
use kinds::WindowState;
pub(crate) use kinds::*;
use serde::{Deserialize, Serialize};
pub(crate) use window::WindowReader;

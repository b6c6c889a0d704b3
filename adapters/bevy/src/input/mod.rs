//! What comes into a frame from outside, as recordings store it.
//!
//! The common inputs have types of their own, which are short to write in a script and outlast Bevy's.

mod deliver;
mod gamepads;
#[cfg(feature = "render")]
mod held;
mod kinds;
mod window;

pub(crate) use deliver::Devices;
pub(crate) use gamepads::{detach_gamepads, pass_gamepads_through, read_gamepads};
#[cfg(feature = "render")]
pub(crate) use held::Held;
pub(crate) use kinds::*;
pub(crate) use window::WindowReader;

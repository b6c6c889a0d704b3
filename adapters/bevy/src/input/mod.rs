//! What comes into a frame from outside, as recordings store it.
//!
//! The common inputs have types of their own, which are short to write in a script and outlast Bevy's.

mod deliver;
mod gamepads;
mod held;
mod kinds;
mod typing;
mod window;

pub(crate) use deliver::{Devices, Events};
pub(crate) use gamepads::{detach_gamepads, pass_gamepads_through, read_gamepads};
pub(crate) use held::Held;
pub(crate) use kinds::*;
pub use typing::{Password, TextField};
pub(crate) use typing::{Screened, TypedKeys, Typing, is_masked};
pub(crate) use window::WindowReader;

#![doc = include_str!("../README.md")]

mod error;
mod game;
mod notes;
mod recorder;
mod session;
mod timeline;

pub use error::Error;
pub use game::{PlayerInput, register, register_cloned};
pub use recorder::{Desync, SessionRecorder};
pub use session::Session;

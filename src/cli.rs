//! A game's command line.

pub use afteraction_cli::{Launch, Launcher, exit, finish_play, launch};

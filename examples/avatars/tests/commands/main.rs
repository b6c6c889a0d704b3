//! The world, through its command line and its recordings.

mod history;
mod network;
mod proxy;
mod rules;
#[path = "../../../../tests/shell.rs"]
mod shell;

const PROGRAM: &str = env!("CARGO_BIN_EXE_avatars");

//! The world, through its command line and its recordings.

mod accounts;
mod failover;
mod history;
mod network;
mod processes;
mod proxy;
mod rules;
#[path = "../../../../tests/shell.rs"]
mod shell;
mod voice;

const PROGRAM: &str = env!("CARGO_BIN_EXE_avatars");

//! The soldier and its bots, through the command line.

mod animation;
mod bots;
mod coverage;
mod dungeon;
mod levels;
mod marching;
mod model_files;
#[path = "../../../../tests/shell.rs"]
mod shell;

const PROGRAM: &str = env!("CARGO_BIN_EXE_soldier");

//! The command line as scripts use it: each command in a process of its own.

mod asking;
mod corpus;
mod exchange;
mod files;
mod outcomes;
#[cfg(feature = "window")]
mod readback;
mod scripts;
#[path = "../../../../tests/shell.rs"]
mod shell;
#[cfg(feature = "window")]
mod suite;
mod terminal;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tank");
const SKIRMISH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/inputs/skirmish.csv");

//! The `afteraction` command, and the subcommands that a game embeds. Not for direct use: depend on
//! `afteraction` with its `cli` feature.
//!
//! Invariant: it parses, calls and prints. Whatever a command does, a program can do through the other crates.

mod arguments;
mod files;
mod folder_flags;
mod game;
mod help;
mod interrupt;
mod launcher;
mod output;
mod progress;
mod rule_flags;
mod serving;
mod standalone;
mod verdicts;

pub use launcher::{Launcher, launch, run_any_command};
pub use standalone::main;

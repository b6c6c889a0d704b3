//! The `afteraction` program, which has the commands that need no game.

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::arguments::{begin_command, parse};
use crate::files::FileCommand;
use crate::help;
use crate::output::Output;

/// Inspect, compare and edit afteraction recordings
#[derive(Parser)]
#[command(name = "afteraction", version)]
struct Standalone {
    #[command(subcommand)]
    command: FileCommand,
    #[command(flatten)]
    output: Output,
}

/// The `afteraction` binary.
pub fn main() -> ExitCode {
    begin_command();
    let program = help::with_examples(Standalone::command());
    match parse(program.clone(), std::env::args_os().collect()) {
        Ok(Standalone { command, output }) => output.exit_code(command.run(program, output)),
        Err(code) => code,
    }
}

//! The commands of `afteraction-net` that need no game.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Control a server, or line up a client's recording with its server's
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Each has a --help of its own
    #[arg(value_parser = ["control", "lag"])]
    command: String,
}

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    match &*Arguments::parse_from(std::env::args_os().take(2)).command {
        "control" => afteraction_net::control_command(arguments),
        _ => afteraction_net::lag_command(arguments, |lag| lag),
    }
}

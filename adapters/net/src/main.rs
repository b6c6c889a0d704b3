//! The commands of `afteraction-net` that need no game.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// Control a server, line up a client's recording with its server's, or splice those of a failover
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Each has a --help of its own
    #[arg(value_parser = ["control", "lag", "splice"])]
    command: String,
}

fn main() -> ExitCode {
    let Arguments { command } = Arguments::parse_from(std::env::args_os().take(2));
    let name = OsString::from(format!("afteraction-net {command}"));
    let arguments = std::iter::once(name).chain(std::env::args_os().skip(2)).collect();
    match &*command {
        "control" => afteraction_net::control_command(arguments),
        "splice" => afteraction_net::splice_command(arguments),
        _ => afteraction_net::lag_command(arguments, |lag| lag),
    }
}

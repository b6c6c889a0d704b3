//! The game's own commands, beside those that every game gets.

mod accounts;
mod crowd;
pub mod join;
mod listen;
mod serve;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use afteraction::Launcher;
use afteraction_net::{control_command, lag_command, splice_command};
use anyhow::Result;

use crate::{game, positions};

const DEFAULT_PORT: u16 = 7777;
const DEFAULT_ACCOUNTS: &str = "accounts.sqlite";
const BOTS_PAUSE_SECONDS: u16 = 20;
/// Far shorter than a tick, so that voice and a standby's answers do not wait for the next one.
pub const POLL_EVERY: Duration = Duration::from_millis(3);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C or a request to end has come since the first call, so that recordings can be closed.
pub fn is_interrupted() -> bool {
    static LISTENING: Once = Once::new();
    // Without a handler, the signal ends the process and leaves a crash tail.
    LISTENING.call_once(|| _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Relaxed)));
    IS_INTERRUPTED.load(Relaxed)
}

fn random_seed() -> u64 {
    RandomState::new().hash_one(0)
}

/// Calls `frame` with the real time since the last call, until that or Ctrl-C says to stop.
fn in_real_time(mut frame: impl FnMut(Duration) -> Result<bool>) -> Result<()> {
    let mut last = Instant::now();
    loop {
        let now = Instant::now();
        if is_interrupted() || !frame(now - std::mem::replace(&mut last, now))? {
            return Ok(());
        }
        std::thread::sleep(POLL_EVERY.saturating_sub(now.elapsed()));
    }
}

fn exit_code(result: Result<()>, is_json: bool) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if is_json {
        println!("{}", serde_json::json!({ "error": format!("{error:#}") }));
    }
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}

fn command<T: clap::Parser>(run: fn(T) -> Result<()>) -> impl Fn(Vec<OsString>) -> ExitCode {
    move |arguments| exit_code(run(T::parse_from(&arguments)), arguments.iter().any(|it| it == "--json"))
}

/// The whole program.
pub fn main() -> ExitCode {
    run(std::env::args_os())
}

/// The same, with other arguments. The first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let launcher = Launcher::new(&game())
        .command("serve", "Run the world for others to join", command(serve::run))
        .command("join", "Play on a server", command(join::run))
        .command("crowd", "Run a server and many bots, and record them", command(crowd::run))
        .command("listen", "Render what a player heard, from the server's recording", command(listen::run))
        .command("accounts", "List a server's accounts, and keep one from logging on", command(accounts::run))
        .command("splice", "Make one recording of a server's and its standby's", splice_command)
        .command("control", "Control a server's recorder, and show its clients a review", control_command)
        .command("lag", "Line up a client's recording with the server's", |arguments| {
            lag_command(arguments, |lag| lag.views(&game(), positions))
        });
    match launcher.launch_with(arguments) {
        #[cfg(feature = "window")]
        afteraction::Launch::Play(session) if session.player().is_some() => {
            exit_code(crate::window::show(*session, None), false)
        }
        afteraction::Launch::Play(_) => {
            exit_code(Err(anyhow::anyhow!("there is nothing to show; run `serve`, and then `join`")), false)
        }
        other => other.exit_code(),
    }
}

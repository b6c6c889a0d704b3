//! The game's own commands, beside those that every game gets.

mod crowd;
pub mod join;
mod serve;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use afteraction::Launcher;
use afteraction_net::{control_command, lag_command};
use anyhow::Result;

use crate::{TICK, game, positions};

const DEFAULT_PORT: u16 = 7777;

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

/// Calls `frame` once a tick with the real time since the last call, until that or Ctrl-C says to stop.
fn in_real_time(mut frame: impl FnMut(Duration) -> Result<bool>) -> Result<()> {
    let (mut last, mut due) = (Instant::now(), Instant::now());
    while !is_interrupted() && frame(std::mem::replace(&mut last, Instant::now()).elapsed())? {
        due = (due + TICK).max(Instant::now() - TICK);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(())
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
    let launcher = Launcher::new(&game())
        .command("serve", "Run the world for others to join", command(serve::run))
        .command("join", "Play on a server", command(join::run))
        .command("crowd", "Run a server and many bots, and record them", command(crowd::run))
        .command("control", "Control a server's recorder, and show its clients a review", control_command)
        .command("lag", "Line up a client's recording with the server's", |arguments| {
            lag_command(arguments, |lag| lag.views(&game(), positions))
        });
    match launcher.launch() {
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

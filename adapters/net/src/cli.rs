//! The `control`, `lag` and `splice` commands, for the `afteraction-net` program and for games to embed.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use afteraction_core::text::printable;
use afteraction_store::Recording;
use clap::Parser;
use serde::Serialize;

use crate::error::Result;
use crate::{Controller, Fingerprint, Jump, Lag, Request, ServerStatus, Tcp};

/// Control a server's recorder, and show its clients a review
#[derive(Parser)]
#[command(name = "control")]
struct Control {
    /// The server, such as 127.0.0.1:7777
    address: String,
    #[command(subcommand)]
    action: Action,
    /// The server's control token
    #[arg(long, global = true, env = "AFTERACTION_CONTROL_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Connect only to the server with this fingerprint; by default, to the one that this address had first
    #[arg(long, global = true, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the tick, the clients, the recording and the review
    Status,
    /// Name the server's recordings
    List,
    /// Start a recording
    Start { name: String },
    /// Close the recording
    Stop,
    /// Mark the present tick
    Tag { name: String },
    /// Save the whole state
    Keyframe,
    /// Hold the live game, and show a recording, paused at its start
    Review { name: String },
    /// Run the review
    Play,
    /// Hold the review
    Pause,
    /// Set the review's speed, such as 0.25 or 4
    Speed { factor: f64 },
    /// Go to a tick, time or tag:NAME, or to next-tag, previous-tag, next-keyframe or previous-keyframe
    Jump { to: String },
    /// End the review, and go on with the live game
    Live,
}

impl Action {
    fn request(self) -> Request {
        match self {
            Self::Status => Request::Status,
            Self::List => Request::List,
            Self::Start { name } => Request::Start(name),
            Self::Stop => Request::Stop,
            Self::Tag { name } => Request::Tag(name),
            Self::Keyframe => Request::Keyframe,
            Self::Review { name } => Request::Review(name),
            Self::Play => Request::Play,
            Self::Pause => Request::Pause,
            Self::Speed { factor } => Request::Speed(factor),
            Self::Jump { to } => Request::Jump(match &*to {
                "next-tag" => Jump::NextTag,
                "previous-tag" => Jump::PreviousTag,
                "next-keyframe" => Jump::NextKeyframe,
                "previous-keyframe" => Jump::PreviousKeyframe,
                _ => Jump::To(to),
            }),
            Self::Live => Request::EndReview,
        }
    }
}

/// Line up a client's recording with the server's: delays, lost messages, and how far its view was off
#[derive(Parser)]
#[command(name = "lag")]
struct Compare {
    /// The server's recording
    server: PathBuf,
    /// A client's recording
    client: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

/// Make one recording of a server's and that of the standby which took over from it
#[derive(Parser)]
#[command(name = "splice")]
struct Splice {
    /// The server's recording
    earlier: PathBuf,
    /// The standby's
    later: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace it if it exists
    #[arg(long)]
    force: bool,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Spliced {
    start: u64,
    seam: u64,
    end: u64,
}

fn status_text(status: &ServerStatus) -> String {
    let mut lines = vec![format!("tick {}, clients: {}", status.tick, status.clients)];
    lines.extend(match (status.is_standby, status.has_standby) {
        (true, true) => Some("standing by".to_owned()),
        (true, false) => Some("catching up as a standby".to_owned()),
        (false, true) => Some("a standby is ready".to_owned()),
        (false, false) => None,
    });
    lines.push(status.recording.as_ref().map_or("not recording".to_owned(), |name| {
        format!("recording {name}: {} ticks, {} bytes", status.recorded_ticks, status.recorded_bytes)
    }));
    lines.extend(status.error.clone());
    lines.extend(status.review.iter().map(|review| {
        let (name, state) = (
            review.recording.as_deref().unwrap_or_default(),
            if review.is_paused { "paused" } else { "playing" },
        );
        format!(
            "reviewing {name}: tick {} of {}, {state}, speed {}",
            review.tick, review.ticks.end, review.speed
        )
    }));
    lines.extend(status.recordings.iter().map(|file| format!("  {}: {} bytes", file.name, file.bytes)));
    lines.iter().map(|line| printable(line).into_owned() + "\n").collect()
}

fn finish<T: Serialize>(result: Result<T>, is_json: bool, text: impl FnOnce(&T) -> String) -> ExitCode {
    // A closed pipe is no error.
    let _ = match &result {
        Ok(found) if is_json => writeln!(std::io::stdout(), "{}", serde_json::json!(found)),
        Ok(found) => write!(std::io::stdout(), "{}", text(found)),
        Err(error) if is_json => {
            writeln!(std::io::stdout(), "{}", serde_json::json!({ "error": error.to_string() }))
        }
        Err(_) => Ok(()),
    };
    result.map_or_else(
        |error| {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            ExitCode::from(2)
        },
        |_| ExitCode::SUCCESS,
    )
}

fn with_arguments<T: Parser>(arguments: Vec<OsString>, run: impl FnOnce(T) -> ExitCode) -> ExitCode {
    T::try_parse_from(arguments).map_or_else(
        |error| {
            let _ = error.print();
            ExitCode::from(if error.use_stderr() { 2 } else { 0 })
        },
        run,
    )
}

/// Runs `control ADDRESS ACTION`. The first argument is the command's own name.
pub fn control_command(arguments: Vec<OsString>) -> ExitCode {
    with_arguments(arguments, |Control { address, action, token, fingerprint, json }| {
        let token =
            token.map_or_else(|| crate::error::refuse("give the server's control token with --token"), Ok);
        let controller =
            token.and_then(|token| Controller::new(Tcp::connect_with(&address, fingerprint)?, &token));
        finish(controller.and_then(|mut controller| controller.request(&action.request())), json, status_text)
    })
}

/// Runs `lag SERVER CLIENT`. The first argument is the command's own name. A game adds
/// [`Lag::views`] in `configure`.
pub fn lag_command(arguments: Vec<OsString>, configure: impl FnOnce(Lag) -> Lag) -> ExitCode {
    with_arguments(arguments, |Compare { server, client, json }| {
        let run = || configure(Lag::new(&Recording::open(server)?, &Recording::open(client)?)).run();
        finish(run(), json, ToString::to_string)
    })
}

/// Runs `splice EARLIER LATER -o FILE`. The first argument is the command's own name.
pub fn splice_command(arguments: Vec<OsString>) -> ExitCode {
    with_arguments(arguments, |Splice { earlier, later, output, force, json }| {
        let run = || {
            let later = Recording::open(later)?;
            let whole = crate::splice(&Recording::open(earlier)?, &later, &output, force)?;
            Ok(Spliced { start: whole.start(), seam: later.start(), end: whole.end() })
        };
        finish(run(), json, |Spliced { start, seam, end }| {
            format!(
                "wrote ticks {start} to {end} to {output:?}; from {seam} on they are the second recording's\n"
            )
        })
    })
}

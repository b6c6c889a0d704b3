//! The command line of a build without the commands.

use std::io::{self, Write};
use std::process::ExitCode;

use afteraction_core::text::describe;
use afteraction_core::{Game, TunedGame};
use afteraction_store::ReplayError;
use lexopt::prelude::*;

use crate::launch::refuse;
use crate::{Launch, Play, PlayError};

const HELP: &str = "\
Options:
  --record FILE  Record the play; with --play, record what follows a take-over
  --play FILE    Show a recording
  --at T         With --play, start paused at this tick (120), time (1m30s) or tag (tag:NAME)
  --seed N       The seed of a live game; random by default
  --force        Replace an output file that exists
  -h, --help     Print help
  -V, --version  Print version

Commands such as `verify` need a build with the `cli` feature.";

enum Request {
    Play(Play),
    Print(String),
}

fn parse(game: &Game) -> Result<Request, lexopt::Error> {
    let title = format!("{} {}", game.name(), game.version());
    let mut parser = lexopt::Parser::from_env();
    let mut play = Play::default();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("record") => play.record = Some(parser.value()?.into()),
            Long("play") => play.play = Some(parser.value()?.into()),
            Long("at") => play.at = Some(parser.value()?.parse()?),
            Long("seed") => play.seed = Some(parser.value()?.parse()?),
            Long("force") => play.force = true,
            Short('h') | Long("help") => return Ok(Request::Print(format!("{title}\n\n{HELP}"))),
            Short('V') | Long("version") => return Ok(Request::Print(title)),
            other => {
                let remedy = "see --help; commands and other flags need a build with the `cli` feature";
                return Err(format!("{}; {remedy}", other.unexpected()).into());
            }
        }
    }
    match play {
        Play { at: Some(_), play: None, .. } => Err("--at needs a recording to show; add --play FILE".into()),
        Play { seed: Some(_), play: Some(_), .. } => {
            Err("a recording has its own seed; remove --seed".into())
        }
        _ => Ok(Request::Play(play)),
    }
}

/// Gives a game `--record` and `--play`. Call it at the top of `main`, before any window opens.
///
/// With the `cli` feature, the function of this name gives it every command too.
pub fn launch(game: &Game) -> Launch {
    let problem = match parse(game) {
        Ok(Request::Print(text)) => {
            let _ = writeln!(io::stdout(), "{text}");
            return Launch::Finished(ExitCode::SUCCESS);
        }
        Ok(Request::Play(play)) => match play.start(&TunedGame::new(game), |_| {}) {
            Ok(session) => return Launch::Play(session.into()),
            Err(PlayError::Replay(ReplayError::Exists { path })) => {
                format!("{path:?} exists; choose another name, or add --force to replace it")
            }
            Err(error) => describe(&error),
        },
        Err(error) => error.to_string(),
    };
    Launch::Finished(refuse(&problem))
}

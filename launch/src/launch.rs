//! What is left for a game's `main` to do.

use std::io::{self, Write};
use std::process::ExitCode;

use afteraction_core::text::describe;
use afteraction_replayer::Session;

/// What a game's `main` should do after [`launch`](crate::launch()).
#[derive(Debug)]
#[must_use = "return the exit code, or run the session"]
#[non_exhaustive]
pub enum Launch {
    /// A command has run. Return this code from `main`.
    Finished(ExitCode),
    /// Open the window and run this. `--record` and `--play` have been applied.
    Play(Box<Session>),
    /// Draw the pictures that this asks for, without a window.
    #[cfg(feature = "capture")]
    Capture(Box<afteraction_capture::CaptureJob>),
}

impl Launch {
    /// The session to play, for a game that draws no pictures for tests. After a command, it ends the process.
    pub fn session_or_exit(self) -> Session {
        match self {
            Self::Play(session) => *session,
            other => exit(other.exit_code()),
        }
    }

    /// What to return from `main` for anything that the game does not run itself.
    pub fn exit_code(self) -> ExitCode {
        match self {
            Self::Finished(code) => code,
            #[cfg(feature = "capture")]
            Self::Capture(job) => job.finish(),
            Self::Play(_) => refuse("this build has no window; give a command, or see --help"),
        }
    }
}

/// Closes the session of [`Launch::Play`], says what it recorded, and gives what `main` should return.
pub fn finish_play(session: Session) -> ExitCode {
    let status = match session.finish() {
        Ok(status) => status.unwrap_or_default(),
        Err(error) => return refuse(&describe(&error)),
    };
    let plural = if status.ticks == 1 { "" } else { "s" };
    for file in &status.files {
        // A game that was started from a desktop may have nowhere to print.
        let _ = writeln!(io::stdout(), "recorded {} tick{plural} to {file:?}", status.ticks);
    }
    ExitCode::SUCCESS
}

pub(crate) fn refuse(problem: &str) -> ExitCode {
    let _ = writeln!(io::stderr(), "error: {problem}");
    ExitCode::from(2)
}

/// Ends the process with a code that was meant for `main`, under an engine that never returns to it.
pub fn exit(code: ExitCode) -> ! {
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == code);
    std::process::exit(number.unwrap_or(2).into())
}

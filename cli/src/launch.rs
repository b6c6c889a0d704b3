//! What is left for a game's `main` to do.

use std::process::ExitCode;

use afteraction_capture::CaptureJob;
use afteraction_replayer::Session;

use crate::output::{Outcome, Output, counted};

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
    Capture(Box<CaptureJob>),
}

impl Launch {
    /// What to return from `main` for anything that the game does not run itself.
    pub fn exit_code(self) -> ExitCode {
        match self {
            Self::Finished(code) => code,
            Self::Capture(job) => job.finish(),
            Self::Play(_) => {
                eprintln!("error: this build has no window; give a command, or see --help");
                ExitCode::from(2)
            }
        }
    }
}

/// Closes the session of [`Launch::Play`], says what it recorded, and gives what `main` should return.
pub fn finish_play(session: Session) -> ExitCode {
    let output = Output::default();
    output.exit_code(session.finish().map_err(Into::into).and_then(|status| {
        let mut lines = status.iter().flat_map(|status| {
            status.files.iter().map(|file| format!("recorded {} to {file:?}", counted(status.ticks, "tick")))
        });
        lines.try_for_each(|line| output.print(line, ())).map(|()| Outcome::Same)
    }))
}

/// Ends the process with a code that was meant for `main`, under an engine that never returns to it.
pub fn exit(code: ExitCode) -> ! {
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == code);
    std::process::exit(number.unwrap_or(2).into())
}

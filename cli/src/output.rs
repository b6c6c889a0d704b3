//! Results on stdout, everything else on stderr, and the exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use afteraction_analyze::ImageFilesError;
use afteraction_cases::CaseError;
use afteraction_core::text::describe;
use afteraction_exchange::{ExchangeError, TextEncoding};
use afteraction_store::{Destination, RecordError, ReplayError};
use anyhow::Context;
use serde::Serialize;
use serde_json::json;

use crate::{interrupt, progress};

/// How a command that could do its job came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Same,
    Different,
    /// Nothing differs in what could be compared, but something could not.
    Incomplete,
    /// Ctrl-C ended it early, and what it did until then is sound.
    Interrupted,
}

impl Outcome {
    pub fn of(is_same: bool) -> Self {
        if is_same { Self::Same } else { Self::Different }
    }
}

impl From<afteraction_compare::Outcome> for Outcome {
    fn from(outcome: afteraction_compare::Outcome) -> Self {
        match outcome {
            afteraction_compare::Outcome::Same => Self::Same,
            afteraction_compare::Outcome::Different => Self::Different,
            afteraction_compare::Outcome::Incomplete => Self::Incomplete,
        }
    }
}

pub(crate) type Result<T = Outcome> = anyhow::Result<T>;

/// The flags that every command takes.
#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct Output {
    /// Print JSON instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Replace an output file that exists
    #[arg(long, global = true)]
    pub force: bool,
    /// The encoding of a script, log or other text file that is not UTF-8, such as windows-1252
    #[arg(long, global = true, value_name = "NAME", default_value = "utf-8", hide_default_value = true)]
    pub encoding: TextEncoding,
}

/// A reader that has had enough, such as `head`, is no error.
pub(crate) fn ignore_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(()),
    }
}

/// What the store has said, wherever in a command that was.
fn replay_error(error: &anyhow::Error) -> Option<&ReplayError> {
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(ExchangeError::Replay(error)), ..)
        | (_, Some(CaseError::Replay(error) | CaseError::Exchange(ExchangeError::Replay(error))), _)
        | (.., Some(ImageFilesError::Output(error))) => Some(error),
        _ => error.downcast_ref(),
    }
}

impl Output {
    /// A file that `--force` lets a command replace.
    pub fn destination(self, path: &Path) -> Destination {
        Destination::new(path).overwrite(self.force)
    }

    pub fn print(self, text: impl Display, document: impl Serialize) -> Result<()> {
        progress::clear();
        let result = if self.json { afteraction_exchange::json::line(&document)? } else { text.to_string() };
        ignore_closed_pipe(writeln!(io::stdout().lock(), "{}", result.trim_end()))
    }

    pub fn exit_code(self, result: Result) -> ExitCode {
        progress::clear();
        let error = match result {
            Ok(Outcome::Interrupted) => return ExitCode::from(interrupt::exit_code()),
            Ok(Outcome::Same) => return ExitCode::SUCCESS,
            Ok(Outcome::Different) => return ExitCode::from(1),
            Ok(Outcome::Incomplete) => return ExitCode::from(3),
            Err(error) => error,
        };
        let (message, code) = match replay_error(&error) {
            Some(ReplayError::Exists { path } | ReplayError::Record(RecordError::Exists { path })) => {
                (format!("{path:?} exists; choose another name, or add --force to replace it"), 2)
            }
            Some(ReplayError::Crashed(_)) => (describe(&*error), 1),
            _ => (describe(&*error), 2),
        };
        if self.json {
            let _ = self.print("", json!({ "error": message }));
        }
        let _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(code)
    }
}

pub(crate) fn warnings_to_stderr() -> impl tracing::Subscriber + Send + Sync {
    let format = tracing_subscriber::fmt().without_time().with_target(false).with_ansi(false);
    format.with_max_level(tracing::Level::WARN).with_writer(|| progress::AboveBar).finish()
}

/// A count with its noun.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A size as people say it.
pub(crate) fn size_text(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}

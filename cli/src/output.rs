//! Results on stdout, everything else on stderr, and the exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use afteraction_core::text::is_active;
use afteraction_store::{RecordError, ReplayError};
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

/// Escapes the control characters that JSON allows raw, but that a terminal would act on.
pub(crate) fn json_line(document: &impl Serialize) -> Result<String> {
    let line = serde_json::to_string(document)?;
    if line.bytes().all(|byte| byte < 0x7f) {
        return Ok(line);
    }
    Ok(line
        .chars()
        .map(|c| if is_active(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect())
}

impl Output {
    pub fn print(self, text: impl Display, document: impl Serialize) -> Result<()> {
        progress::clear();
        let result = if self.json { json_line(&document)? } else { text.to_string() };
        ignore_closed_pipe(writeln!(io::stdout().lock(), "{}", result.trim_end()))
    }

    pub fn exit_code(self, result: Result) -> ExitCode {
        progress::clear();
        let error = match result {
            Ok(Outcome::Interrupted) => return ExitCode::from(interrupt::EXIT_CODE),
            Ok(Outcome::Same) => return ExitCode::SUCCESS,
            Ok(Outcome::Different) => return ExitCode::from(1),
            Ok(Outcome::Incomplete) => return ExitCode::from(3),
            Err(error) => error,
        };
        let (message, code) = match error.downcast_ref() {
            Some(ReplayError::Exists { path } | ReplayError::Record(RecordError::Exists { path })) => {
                (format!("{path:?} exists; choose another name, or add --force to replace it"), 2)
            }
            Some(ReplayError::Crashed(_)) => (describe(&error), 1),
            _ => (describe(&error), 2),
        };
        if self.json {
            let _ = self.print("", json!({ "error": message }));
        }
        let _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(code)
    }
}

/// The chain of causes, without those that an error already spells out.
pub(crate) fn describe(error: &anyhow::Error) -> String {
    error.chain().map(ToString::to_string).fold(String::new(), |text, cause| match () {
        () if text.is_empty() => cause,
        () if text.contains(&cause) => text,
        () => format!("{text}: {cause}"),
    })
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

/// Writing over the file that is being read would destroy it.
pub(crate) fn check_distinct(input: &Path, output: &Path) -> Result<()> {
    let is_same = same_file::is_same_file(input, output).unwrap_or(false);
    anyhow::ensure!(!is_same, "{output:?} is the file being read; choose another name");
    Ok(())
}

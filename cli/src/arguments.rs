//! What both programs do before any command runs.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::FromArgMatches;

use crate::interrupt;
use crate::output::{Output, warnings_to_stderr};

pub(crate) fn parse<T: FromArgMatches>(
    command: clap::Command,
    arguments: Vec<OsString>,
) -> Result<T, ExitCode> {
    #[cfg(feature = "s3")]
    afteraction_fleet::enable_s3();
    let wants_json = arguments.iter().any(|argument| argument == "--json");
    command.try_get_matches_from(arguments).and_then(|matches| T::from_arg_matches(&matches)).map_err(
        |error| {
            if wants_json && error.use_stderr() {
                let text = error.render().to_string();
                let problem = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or(&text);
                let _ = Output { json: true, ..Output::default() }
                    .print("", serde_json::json!({ "error": problem }));
            }
            let _ = error.print();
            ExitCode::from(if error.use_stderr() { 2 } else { 0 })
        },
    )
}

pub(crate) fn begin_command() {
    let _ = tracing::subscriber::set_global_default(warnings_to_stderr());
    interrupt::install_for_command();
}

//! Cases as tests of `cargo test` and nextest.

use std::path::Path;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

/// The `main` of a test with `harness = false`, in which each case in a folder is one test.
///
/// `game` is the game's binary: `env!("CARGO_BIN_EXE_name")`.
pub fn run_cases_as_tests(game: impl AsRef<Path>, cases: impl AsRef<Path>) -> ExitCode {
    let trial = |(name, _): (String, std::path::PathBuf)| {
        let mut command = Command::new(game.as_ref());
        command.arg("test").arg(cases.as_ref()).arg(format!("--case={name}"));
        Trial::test(name, move || {
            let output = command.output()?;
            if output.status.success() {
                Ok(())
            } else {
                Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
            }
        })
    };
    let problem = match crate::discovery::find(cases.as_ref()) {
        Ok(found) if found.is_empty() => format!("there is no case.toml in or below {:?}", cases.as_ref()),
        Ok(found) => {
            return libtest_mimic::run(&Arguments::from_args(), found.into_iter().map(trial).collect())
                .exit_code();
        }
        Err(error) => error.to_string(),
    };
    eprintln!("error: {problem}");
    ExitCode::from(2)
}

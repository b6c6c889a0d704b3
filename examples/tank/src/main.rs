//! Drive with W, A, S and D, fire with Space, and switch the engine with E. See `tank --help`.

use std::process::ExitCode;

fn main() -> ExitCode {
    match afteraction::launch(&tank::sim::game()) {
        #[cfg(feature = "window")]
        afteraction::Launch::Play(session) => match tank::view::run(*session) {
            Ok(code) => code,
            Err(error) => {
                eprintln!("error: {error:#}");
                ExitCode::from(2)
            }
        },
        #[cfg(feature = "window")]
        afteraction::Launch::Capture(job) => tank::view::capture(*job),
        other => other.exit_code(),
    }
}

//! It has no window: see `soldier --help`, and start with `soldier playtest` or `soldier test`.

use afteraction::{Launch, Launcher};

fn main() -> std::process::ExitCode {
    match Launcher::new(&soldier::game()).bots(soldier::bots()).launch() {
        Launch::Capture(job) => soldier::capture(*job),
        other => other.exit_code(),
    }
}

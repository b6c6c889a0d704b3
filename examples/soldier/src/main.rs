//! It has no window: see `soldier --help`, and start with `soldier playtest`.

fn main() -> std::process::ExitCode {
    afteraction::Launcher::new(&soldier::game()).bots(soldier::bots()).launch().exit_code()
}

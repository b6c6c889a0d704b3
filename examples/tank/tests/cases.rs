//! Each folder in `cases` is one test, under `cargo test` and nextest alike.

fn main() -> std::process::ExitCode {
    afteraction::run_cases_as_tests(env!("CARGO_BIN_EXE_tank"), concat!(env!("CARGO_MANIFEST_DIR"), "/cases"))
}

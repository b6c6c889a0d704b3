//! Each folder in `cases` is one test.

fn main() -> std::process::ExitCode {
    afteraction::run_cases_as_tests(
        env!("CARGO_BIN_EXE_soldier"),
        concat!(env!("CARGO_MANIFEST_DIR"), "/cases"),
    )
}

//! The `afteraction` command.

fn main() -> std::process::ExitCode {
    afteraction_cli::main()
}

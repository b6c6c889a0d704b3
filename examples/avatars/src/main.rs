//! See `avatars --help`, and start with `avatars serve` and `avatars join`.

fn main() -> std::process::ExitCode {
    avatars::main()
}

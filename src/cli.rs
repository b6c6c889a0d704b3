//! A game's command line. The `launch` feature gives it `--record` and `--play`, and `cli` every command.

#[cfg(feature = "cli")]
pub use afteraction_cli::{Launcher, launch, run_any_command};
#[cfg(not(feature = "cli"))]
pub use afteraction_launch::launch;
pub use afteraction_launch::{Launch, exit, finish_play};

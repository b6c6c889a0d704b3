//! `import`: a log-only recording from another engine's log.

use std::num::NonZeroU32;
use std::path::PathBuf;

use afteraction_exchange::Import;

use crate::output::{Outcome, Output, Result, counted};

#[derive(clap::Args)]
pub(crate) struct ImportLog {
    /// Lines of {"tick", "type", "actor", "value"} in the order of their ticks, or - for stdin
    log: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value = "60")]
    rate: NonZeroU32,
    /// The game's name
    #[arg(long, value_name = "NAME", default_value = "imported")]
    game: String,
    /// The game's version
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    game_version: String,
}

impl ImportLog {
    pub fn run(self, output: Output) -> Result {
        let import = Import {
            rate: self.rate,
            game: self.game,
            game_version: self.game_version,
            encoding: output.encoding,
        };
        let imported = import.run(&self.log, &output.destination(&self.output))?;
        let text = format!(
            "imported {} in {} to {:?}",
            counted(imported.messages, "message"),
            counted(imported.ticks, "tick"),
            self.output
        );
        output.print(text, imported).map(|()| Outcome::Same)
    }
}

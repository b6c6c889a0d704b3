//! `view`: serves the page that scrubs, inspects and compares recordings.

use std::path::PathBuf;

use afteraction_capture::CaptureJob;
use afteraction_core::TunedGame;
use afteraction_store::Position;
use afteraction_viewer::{Server, Viewer};

use crate::output::{Output, Result};
use crate::rule_flags::PairFlags;
use crate::serving::ServerFlags;

#[derive(clap::Args)]
pub(crate) struct View {
    /// The recording, which may still be being written
    file: PathBuf,
    /// A second recording to compare it with
    other: Option<PathBuf>,
    /// Open at this tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T", alias = "tick")]
    at: Option<Position>,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten, next_help_heading = "Comparing")]
    rules: PairFlags,
}

impl View {
    fn open(&self, game: Option<&TunedGame>, output: Output) -> Result<(Viewer, Server)> {
        let viewer = Viewer::open(&self.file, self.other.as_deref(), self.rules.rules(output)?, game)?;
        let tick = self.at.clone().map(|at| viewer.tick_at(at)).transpose()?;
        Ok((viewer, self.server.start(tick, output)?))
    }

    /// Shows what the files hold.
    pub fn run(self, output: Output) -> Result {
        let (viewer, server) = self.open(None, output)?;
        Err(server.serve(viewer).into())
    }

    /// Seeks with the game too, and leaves the main thread to its renderer.
    pub fn run_with_game(self, game: &TunedGame, output: Output) -> Result<CaptureJob> {
        let (viewer, server) = self.open(Some(game), output)?;
        Ok(server.serve_with_frames(viewer, move |error| output.exit_code(Err(error.into())))?)
    }
}

//! `view`: serves the page that scrubs, inspects and compares recordings.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use afteraction_capture::CaptureJob;
use afteraction_core::TunedGame;
use afteraction_viewer::{Server, Viewer};
use serde_json::json;

use crate::output::{Output, Result};
use crate::rule_flags::PairFlags;

#[derive(clap::Args)]
pub(crate) struct View {
    /// The recording, which may still be being written
    file: PathBuf,
    /// A second recording to compare it with
    other: Option<PathBuf>,
    /// The port to serve on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// The address to serve on. Nothing is encrypted
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten, next_help_heading = "Comparing")]
    rules: PairFlags,
}

impl View {
    fn open(&self, game: Option<&TunedGame>, output: Output) -> Result<(Viewer, Server)> {
        let viewer = Viewer::open(&self.file, self.other.as_deref(), self.rules.rules(output)?, game)?;
        let server = Server::bind(self.host, self.port)?;
        let url = server.url();
        output.print(&url, json!({ "url": url }))?;
        if !self.no_open
            && let Err(error) = server.single_use_url().and_then(open::that_detached)
        {
            tracing::warn!("no browser could be started ({error}); open the address yourself");
        }
        Ok((viewer, server))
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

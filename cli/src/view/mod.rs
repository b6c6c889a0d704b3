//! `view`: serves the page that scrubs, inspects and compares recordings.
//!
//! Invariant: no request works for long or holds much. One that cannot finish within its time slice
//! returns what it has, with the place to go on from, and the page asks again.

mod comparison;
mod fields;
mod filter;
mod frames;
mod http;
mod map;
mod marks;
mod messages;
mod overview;
mod series;
mod simulator;
mod source;
mod state;
mod status;
mod timeline;
mod tree;

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use afteraction_replayer::Replay;
use afteraction_store::Recording;
use anyhow::Context;
use comparison::Comparison;
use frames::Frames;
use http::Server;
use serde_json::json;
use source::Source;

use crate::game::{Build, Ran};
use crate::output::{Output, Result};
use crate::rule_flags::PairFlags;

/// How long one request reads before it answers with what it has.
const TIME_SLICE: Duration = Duration::from_millis(30);
/// How often background work looks whether a file has grown.
const POLL_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct View {
    /// The recording, which may still be being written
    file: PathBuf,
    /// A second recording to compare it with
    other: Option<PathBuf>,
    /// The port to serve on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// The address to serve on. On any but a loopback address, reading needs the URL's token too
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten, next_help_heading = "Comparing")]
    rules: PairFlags,
}

/// All that requests are answered from.
struct Viewer {
    /// A, and B if there is one.
    sources: Vec<Arc<Source>>,
    comparison: Option<Arc<Comparison>>,
    frames: Frames,
}

impl Viewer {
    fn source(&self, side: usize) -> Result<&Source> {
        self.sources.get(side).map(|source| &**source).context("there is no such recording; reload the page")
    }

    /// How many ticks later than the page's a side's own are.
    fn shift_of(&self, side: usize) -> i64 {
        self.comparison.as_ref().map_or(0, |comparison| comparison.shift_of(side))
    }

    fn comparison(&self) -> Result<&Comparison> {
        self.comparison.as_deref().context("there is nothing to compare with; give `view` a second recording")
    }
}

impl View {
    fn open(&self, replay_of: impl Fn(&Recording) -> Option<Replay>) -> Result<Viewer> {
        let paths = std::iter::once(&self.file).chain(&self.other);
        let sources: Vec<_> =
            paths.map(|path| Source::open(path, &replay_of).map(Arc::new)).collect::<Result<_>>()?;
        let rules = self.rules.rules()?;
        let comparison = <[_; 2]>::try_from(sources.clone()).ok().map(|both| Comparison::start(both, rules));
        sources.iter().cloned().for_each(overview::keep_current);
        Ok(Viewer { sources, comparison, frames: Frames::without_game() })
    }

    fn announce(&self, output: Output) -> Result<Server> {
        let server = Server::bind(self.host, self.port)?;
        let url = server.url();
        output.print(&url, json!({ "url": url }))?;
        if !self.no_open
            && let Err(error) = open::that_detached(&url)
        {
            tracing::warn!("no browser could be started ({error}); open the address yourself");
        }
        Ok(server)
    }

    /// Shows what the files hold.
    pub fn run(self, output: Output) -> Result {
        let viewer = self.open(|_| None)?;
        Err(self.announce(output)?.serve(viewer))
    }

    /// Seeks with the game too, and leaves the main thread to its renderer.
    pub fn run_with_game(self, build: &Build<'_>, output: Output) -> Result<Ran> {
        let mut viewer = self.open(|recording| Some(build.replay_of(recording)))?;
        let player = match build.replay_of(&viewer.sources[0].recording()).player() {
            Ok(player) => player,
            Err(error) => {
                tracing::warn!("showing only what the file holds, since {error}");
                viewer.frames = Frames::unavailable(error.to_string());
                return Err(self.announce(output)?.serve(viewer));
            }
        };
        let (server, studio) = (self.announce(output)?, viewer.frames.connect());
        let serving = std::thread::spawn(move || server.serve(viewer));
        let keep_serving = move || {
            let error = serving.join().unwrap_or_else(|_| anyhow::anyhow!("the viewer's server has crashed"));
            output.exit_code(Err(error))
        };
        Ok(Ran::Job(studio.into_job(player, keep_serving).into()))
    }
}

/// A panic while a lock was held leaves data that is still fit to be looked at.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

//! The recordings that are shown, with all that is worked out from them.

use std::path::Path;
use std::sync::Arc;

use afteraction_compare::Rules;
use afteraction_core::TunedGame;
use afteraction_store::Position;
use anyhow::Context;

use crate::comparison::Comparison;
use crate::frames::Frames;
use crate::source::Source;
use crate::{ViewerError, scan};

/// One recording to look at, or two to compare. A [`Server`](crate::Server) shows it.
pub struct Viewer {
    /// A, and B if there is one.
    pub(crate) sources: Vec<Arc<Source>>,
    pub(crate) comparison: Option<Arc<Comparison>>,
    pub(crate) frames: Frames,
    pub(crate) game: Option<TunedGame>,
}

impl Viewer {
    /// Opens recordings, which may still be being written, and begins to read them in the background.
    ///
    /// With a game, it shows the exact state at every tick. Without one, it shows what the files hold.
    pub fn open(
        file: &Path,
        other: Option<&Path>,
        rules: Rules,
        game: Option<&TunedGame>,
    ) -> Result<Self, ViewerError> {
        let paths = std::iter::once(file).chain(other);
        let sources: Vec<_> =
            paths.map(|path| Source::open(path, game).map(Arc::new)).collect::<Result<_, _>>()?;
        let comparison = <[_; 2]>::try_from(sources.clone()).ok().map(|both| Comparison::start(both, rules));
        sources.iter().cloned().for_each(scan::keep_current);
        Ok(Self { sources, comparison, frames: Frames::without_game(), game: game.cloned() })
    }

    /// The tick that a position names in the first recording.
    pub fn tick_at(&self, position: Position) -> Result<u64, ViewerError> {
        Ok(self.sources[0].recording().tick_at(position)?)
    }

    pub(crate) fn source(&self, side: usize) -> anyhow::Result<&Source> {
        self.sources.get(side).map(|source| &**source).context("there is no such recording; reload the page")
    }

    /// How many ticks later than the page's a side's own are.
    pub(crate) fn shift_of(&self, side: usize) -> i64 {
        self.comparison.as_ref().map_or(0, |comparison| comparison.shift_of(side))
    }

    pub(crate) fn comparison(&self) -> anyhow::Result<&Comparison> {
        self.comparison.as_deref().context("there is nothing to compare with; give `view` a second recording")
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Viewer").finish_non_exhaustive()
    }
}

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
        let viewer = Self::unread(file, other, &rules, game)?;
        viewer.sources.iter().cloned().for_each(scan::keep_current);
        if let Some(comparison) = &viewer.comparison {
            comparison.clone().keep_current(rules);
        }
        Ok(viewer)
    }

    /// Reads and compares finished recordings before it returns, and leaves nothing running.
    pub(crate) fn read(file: &Path, other: Option<&Path>, rules: Rules) -> anyhow::Result<Self> {
        let viewer = Self::unread(file, other, &rules, None)?;
        viewer.sources.iter().for_each(|source| scan::read_on(source, &mut 0));
        viewer.comparison.iter().for_each(|comparison| comparison.run(rules.clone()));
        Ok(viewer)
    }

    fn unread(
        file: &Path,
        other: Option<&Path>,
        rules: &Rules,
        game: Option<&TunedGame>,
    ) -> Result<Self, ViewerError> {
        let paths = std::iter::once(file).chain(other);
        let sources: Vec<_> =
            paths.map(|path| Source::open(path, game).map(Arc::new)).collect::<Result<_, _>>()?;
        let both = <[_; 2]>::try_from(sources.clone()).ok();
        let comparison = both.map(|both| Arc::new(Comparison::new(both, rules)));
        Ok(Self { sources, comparison, frames: Frames::without_game(), game: game.cloned() })
    }

    /// The tick that a position names in the first recording.
    pub fn tick_at(&self, position: Position) -> Result<u64, ViewerError> {
        Ok(self.sources[0].recording().tick_at(position)?)
    }

    pub(crate) fn source(&self, side: usize) -> anyhow::Result<&Arc<Source>> {
        self.sources.get(side).context("there is no such recording; reload the page")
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

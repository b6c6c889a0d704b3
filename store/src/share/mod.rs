//! Makes a copy of a recording for others, without the game's private data and without absolute paths.

mod cleaner;
mod marks;
mod rewrite;
mod spelled;

use std::collections::BTreeSet;
use std::path::Path;

use afteraction_core::Value;
use afteraction_core::text::{below, join};
use afteraction_format::{Block, Header, Privacy};
use cleaner::Use;
use rewrite::Rewriter;

use crate::contents::Contents;
use crate::error::{ReplayError, Result};
use crate::{NewRecording, Recording, intact, new_id};

/// Whether a copy replays, as far as its file can tell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replayability {
    /// It lacks nothing that a replay runs on.
    AsOriginal,
    /// It lacks inputs, externals, settings or a first state at these paths. Only its game can tell whether they matter.
    Lacks(Vec<String>),
    /// It is log-only, as its original was.
    LogOnly,
}

/// What [`Recording::share`] has written, and what it has left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shared {
    /// The copy. Its [`withheld_paths`](Recording::withheld_paths) say what it lacks.
    pub recording: Recording,
    /// Whether it replays.
    pub replayability: Replayability,
    /// Each mark that fitted no field, with the wider path that was left out in its place.
    pub widened: Vec<(String, String)>,
    /// The marks that nothing in this recording fits.
    pub unmatched: Vec<String>,
    /// The paths at which values have changed. Beside these, the copy lacks only hashes.
    pub changed: Vec<String>,
    /// The paths of texts that stay, though the recording does not show where they came from. It starts from them, or loads them.
    pub unchecked: Vec<String>,
}

/// Goes through the header and every block. Returns the cleaned header.
fn pass(
    contents: &Contents,
    rewriter: &mut Rewriter<'_>,
    mut keep: impl FnMut(&Block) -> Result<()>,
) -> Result<Header> {
    let mut header = contents.header.clone();
    rewriter.cleaner.clean("setup", &mut header.setup, Use::Needs);
    header.omissions.actors.iter_mut().for_each(|name| rewriter.cleaner.clean_text("aa.ignored", name));
    for (key, text) in &mut header.labels {
        let mut value = Value::Str(std::mem::take(text));
        rewriter.cleaner.clean(&join("label", key), &mut value, Use::Other);
        value.as_str().unwrap_or_default().clone_into(text);
    }
    for entry in contents.body() {
        contents.decode(entry, |block| rewriter.rewrite(block))?.iter().try_for_each(&mut keep)?;
    }
    Ok(header)
}

impl Recording {
    /// The same recording with more paths marked as private, for one that was made before the game marked them.
    #[must_use]
    pub fn with_private(&self, paths: impl IntoIterator<Item = String>) -> Self {
        let mut contents = Contents::clone(&self.0);
        let marked = &mut contents.header.privacy.marked;
        marked.extend(paths);
        marked.sort();
        marked.dedup();
        Self(contents.into())
    }

    /// Writes a copy for others. It lacks what the game has marked as [private](afteraction_core::Builder::private),
    /// the copies of those texts elsewhere, and all absolute paths.
    pub fn share(&self, path: impl AsRef<Path>, overwrite: bool) -> Result<Shared> {
        self.write_copy(path.as_ref(), overwrite, false)
    }

    /// As [`share`](Self::share), but each private value reads `[private]`, so no game can load the copy.
    #[doc(hidden)]
    pub fn share_for_reading(&self, path: &Path) -> Result<Shared> {
        self.write_copy(path, false, true)
    }

    fn write_copy(&self, path: &Path, overwrite: bool, has_stand_ins: bool) -> Result<Shared> {
        let destination = self.destination(path).overwrite(overwrite);
        destination.check()?;
        let Recording(contents) = intact(self)?;
        contents.refuse_losses()?;
        let rewriter = &mut Rewriter::new(&contents);
        rewriter.cleaner.has_stand_ins = has_stand_ins;

        // A private text can be hunted only once it is known, and a mark is known to fit nothing only at the end.
        let mut widened = Vec::new();
        if rewriter.cleaner.has_marks() {
            pass(&contents, rewriter, |_| Ok(()))?;
            rewriter.hide_private_names();
            widened = rewriter.cleaner.widen_marks();
            if !widened.is_empty() {
                pass(&contents, rewriter, |_| Ok(()))?;
            }
            let too_much =
                ReplayError::Unsupported("it has more private text than can be searched for; share a clip");
            rewriter.cleaner.hunt_copies().map_err(|_| too_much)?;
            // This finds the places that copies go to.
            pass(&contents, rewriter, |_| Ok(()))?;
            rewriter.cleaner.unchecked.clear();
        }

        // The header lists what is left out, and comes first.
        let header = pass(&contents, rewriter, |_| Ok(()))?;
        let mut withheld: BTreeSet<String> = header.privacy.withheld.iter().cloned().collect();
        let changed = Vec::from_iter(rewriter.cleaner.withheld.iter().cloned());
        withheld.extend(changed.iter().cloned());
        for (index, part) in header.parts.iter().enumerate() {
            if rewriter.cleaner.is_marked(part) || withheld.iter().any(|path| below(path, part).is_some()) {
                rewriter.unhashed.insert(index);
                withheld.insert(part.clone());
                rewriter.cleaner.note(part, Use::Other);
            }
        }
        let privacy = Privacy { withheld: withheld.into_iter().collect(), ..header.privacy.clone() };
        let mut copy = NewRecording::create(&destination, Header { id: new_id(), privacy, ..header })?;
        pass(&contents, rewriter, |block| copy.append(block))?;
        copy.mark_ending(&contents)?;
        copy.finish()?;

        let replayability = match Vec::from_iter(std::mem::take(&mut rewriter.cleaner.needed)) {
            _ if self.is_log_only() => Replayability::LogOnly,
            needed if needed.is_empty() => Replayability::AsOriginal,
            needed => Replayability::Lacks(needed),
        };
        let unmatched = rewriter.cleaner.unmatched_marks();
        let unchecked = Vec::from_iter(std::mem::take(&mut rewriter.cleaner.unchecked));
        Ok(Shared { recording: Self::open(path)?, replayability, widened, unmatched, changed, unchecked })
    }
}

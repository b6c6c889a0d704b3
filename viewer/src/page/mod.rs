//! A stretch of a recording as one page for others, which opens from disk.
//!
//! Invariant: all that the page holds is read from a copy that [`Recording::share`] has cleaned. What the game adds,
//! exact states and shapes, goes into the recording before that. Only pictures cannot be cleaned, so they are left out
//! wherever anything is private.

mod excerpt;
mod html;
mod pictures;
mod simulated;
mod values;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use afteraction_capture::CaptureJob;
use afteraction_compare::{FileComparison, Rules};
use afteraction_core::TunedGame;
use afteraction_core::access::Inspect;
use afteraction_core::text::describe;
use afteraction_replayer::Replay;
use afteraction_store::{Blocks, Destination, Recording, ReplayError, Shared};

use crate::{Viewer, ViewerError};

type Result<T> = std::result::Result<T, ViewerError>;

/// What a page is to show.
///
/// ```
/// # let game = afteraction::Game::new("count", "1", |_: &(), game| _ = game.component("count", 0u64).on(|count, _: &afteraction::Tick, _| *count += 1));
/// # let folder = tempfile::tempdir()?;
/// # let (path, mut bus) = (folder.path().join("run.aarec"), game.start(0)?);
/// # let recorder = afteraction::Recorder::to_file(&path).attach(&mut bus)?;
/// # (0..60).try_for_each(|_| bus.step())?;
/// # recorder.finish(&bus)?;
/// let recording = afteraction::Recording::open(&path)?;
/// let contents = afteraction::viewer::Page::of(&recording).ticks(10..40).gather()?;
/// contents.write(folder.path().join("bug.html"), false)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is read until `gather` is called"]
pub struct Page {
    recordings: Vec<Recording>,
    ticks: Range<u64>,
    rules: Rules,
    game: Option<TunedGame>,
    private: Vec<String>,
    keeps_pictures: bool,
}

/// What a page holds, and what it lacks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageSummary {
    /// Its ticks, in the first recording.
    pub ticks: Range<u64>,
    /// Its size, once it has been written.
    pub bytes: u64,
    /// How many pictures the game has drawn for it.
    pub pictures: usize,
    /// The paths that are marked as private.
    pub private: Vec<String>,
    /// As in [`Shared`], for both recordings together.
    pub withheld: Vec<String>,
    /// Likewise.
    pub widened: Vec<(String, String)>,
    /// Likewise.
    pub unmatched: Vec<String>,
    /// Likewise.
    pub unchecked: Vec<String>,
    /// What else it lacks, and why.
    pub remarks: Vec<String>,
}

/// A page that is ready to be written.
#[derive(Debug)]
pub struct PageContents {
    data: serde_json::Value,
    summary: PageSummary,
    inputs: Vec<PathBuf>,
    /// The run to draw pictures of, if there may be any.
    replay: Option<Replay>,
}

fn failure(error: anyhow::Error) -> ViewerError {
    error.downcast().unwrap_or_else(|error| ViewerError::Page { reason: describe(&*error) })
}

fn merge<T: Ord + Clone>(all: &mut Vec<T>, more: &[T]) {
    all.extend_from_slice(more);
    all.sort();
    all.dedup();
}

impl PageSummary {
    fn add(&mut self, shared: &Shared, is_first: bool) {
        merge(&mut self.withheld, shared.recording.withheld_paths());
        merge(&mut self.widened, &shared.widened);
        merge(&mut self.unchecked, &shared.unchecked);
        if is_first {
            self.unmatched.clone_from(&shared.unmatched);
        }
        self.unmatched.retain(|mark| shared.unmatched.contains(mark));
    }
}

impl Page {
    /// All of a recording, as its file has it.
    pub fn of(recording: &Recording) -> Self {
        Self {
            recordings: vec![recording.clone()],
            ticks: 0..u64::MAX,
            rules: Rules::new(),
            game: None,
            private: Vec::new(),
            keeps_pictures: false,
        }
    }

    /// Compares it with a second recording.
    pub fn beside(mut self, other: &Recording, rules: Rules) -> Self {
        self.recordings.truncate(1);
        self.recordings.push(other.clone());
        Self { rules, ..self }
    }

    /// Only these ticks, as the first recording counts them.
    pub fn ticks(self, ticks: Range<u64>) -> Self {
        Self { ticks, ..self }
    }

    /// Has a game add the exact state of every tick, the shapes that it draws, and its present marks of private data.
    pub fn game(self, game: &TunedGame) -> Self {
        Self { game: Some(game.clone()), ..self }
    }

    /// Leaves out these paths too.
    pub fn private(self, paths: impl IntoIterator<Item = String>) -> Self {
        Self { private: paths.into_iter().collect(), ..self }
    }

    /// Has the game draw pictures although something is private. They may show it.
    pub fn keep_pictures(self, keeps: bool) -> Self {
        Self { keeps_pictures: keeps, ..self }
    }

    fn game_of(&self, recording: &Recording) -> Option<&TunedGame> {
        self.game.as_ref().filter(|game| game.game().name() == recording.game())
    }

    /// What is private in either recording, or to the game as it is now.
    fn marks(&self) -> Result<Vec<String>> {
        let mut marks = self.private.clone();
        for recording in &self.recordings {
            merge(&mut marks, recording.private_paths());
            if let Some(game) = self.game_of(recording) {
                let bus = game.start(recording.seed()).map_err(ReplayError::from)?;
                merge(&mut marks, &bus.catalog().private);
            }
        }
        Ok(marks)
    }

    /// The page's ticks as each recording counts them, as far as it has them.
    fn own_ticks(&self) -> Result<Vec<Range<u64>>> {
        let shift = match &self.recordings[..] {
            [a, b] => {
                FileComparison::new([a, b], &self.rules)
                    .map_err(|error| failure(error.into()))?
                    .outline()
                    .shift
            }
            _ => 0,
        };
        let within = |(recording, shift): (&Recording, i64)| {
            let own = |tick: u64| tick.saturating_add_signed(shift).clamp(recording.start(), recording.end());
            own(self.ticks.start)..own(self.ticks.end)
        };
        let ticks: Vec<_> = self.recordings.iter().zip([0, shift]).map(within).collect();
        if ticks.iter().all(Range::is_empty) { Err(ViewerError::EmptyPage) } else { Ok(ticks) }
    }

    /// Reads all that the page shows, and takes private data out of it.
    pub fn gather(mut self) -> Result<PageContents> {
        let mut ticks = self.own_ticks()?;
        let marks = self.marks()?;
        let inputs =
            self.recordings.iter().filter_map(|recording| Some(recording.file_path()?.to_owned())).collect();
        let mut summary = PageSummary { private: marks.clone(), ..PageSummary::default() };
        if let Some(absent) = ticks.iter().position(Range::is_empty) {
            ticks.remove(absent);
            let name = excerpt::name_of(&self.recordings.remove(absent));
            summary
                .remarks
                .push(format!("{name} has none of these ticks, so the page shows the other run alone"));
        }
        summary.ticks = ticks[0].clone();
        let scratch = tempfile::tempdir().map_err(|error| failure(error.into()))?;
        let mut copies = Vec::new();
        let mut replay = None;
        for (index, (original, ticks)) in self.recordings.iter().zip(&ticks).enumerate() {
            let mut recording = original.clone();
            if let Some(game) = self.game_of(original) {
                let own_replay = Replay::tuned(game, original);
                match simulated::enrich(
                    &own_replay,
                    ticks.clone(),
                    &scratch.path().join(format!("{index}-simulated")),
                )? {
                    Ok(enriched) => {
                        recording = enriched;
                        replay = replay.or((index == 0).then_some(own_replay));
                    }
                    Err(reason) => summary.remarks.push(format!(
                        "the page has only what {} holds, since {reason}",
                        excerpt::name_of(original)
                    )),
                }
            }
            let path = scratch.path().join(index.to_string());
            summary.add(&recording.with_private(marks.clone()).share_for_reading(&path)?, index == 0);
            copies.push(path);
        }
        if !marks.is_empty() && !self.keeps_pictures && replay.take().is_some() {
            summary.remarks.push(
                "pictures are left out, since they may show private data; see --keep-pictures".to_owned(),
            );
        }
        let viewer =
            Viewer::read(&copies[0], copies.get(1).map(PathBuf::as_path), self.rules).map_err(failure)?;
        let data =
            excerpt::gather(&viewer, &self.recordings, &ticks, &mut summary.remarks).map_err(failure)?;
        Ok(PageContents { data, summary, inputs, replay })
    }
}

impl PageContents {
    fn destination(&self, path: &Path, overwrite: bool) -> Destination {
        self.inputs.iter().fold(Destination::new(path).overwrite(overwrite), Destination::apart_from)
    }

    /// Writes the page, without pictures of the game's.
    pub fn write(mut self, path: impl AsRef<Path>, overwrite: bool) -> Result<PageSummary> {
        let destination = self.destination(path.as_ref(), overwrite);
        let page = html::page(&self.data).map_err(failure)?;
        destination.write(&page)?;
        self.summary.bytes = page.len() as u64;
        Ok(self.summary)
    }

    /// Whether the game may [draw pictures](Self::write_with_pictures) for it.
    pub fn takes_pictures(&self) -> bool {
        self.replay.is_some()
    }

    /// The job by which the game's renderer draws the page's pictures. At its end the page is written, without them
    /// if the game cannot draw, and `exit` is told how that went.
    pub fn write_with_pictures(
        mut self,
        path: impl AsRef<Path>,
        overwrite: bool,
        exit: impl FnOnce(Result<PageSummary>) -> ExitCode + 'static,
    ) -> Result<CaptureJob> {
        let path = path.as_ref().to_owned();
        self.destination(&path, overwrite).check()?;
        let no_game =
            ViewerError::Page { reason: "no game may draw pictures for it; call `write`".to_owned() };
        let player = self.replay.take().ok_or(no_game)?.player()?;
        Ok(pictures::job(player, self.summary.ticks.clone(), move |frames, problem| {
            self.summary.remarks.extend(problem.map(|problem| format!("pictures are missing: {problem}")));
            self.summary.pictures = frames.len();
            if !frames.is_empty() {
                self.data["status"]["frame_problem"] = serde_json::Value::Null;
                self.data["status"]["frames"] = frames.iter().map(|(tick, _)| *tick).collect();
                self.data["frames"] = serde_json::json!(frames);
            }
            exit(self.write(path, overwrite))
        }))
    }
}

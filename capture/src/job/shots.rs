//! Renders a moment of a recording to a file, or some ticks as an animation.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use afteraction_replayer::Replay;
use afteraction_store::{Destination, Position, Recording, ReplayError, create_folder_of};

use super::animation::{Animation, timetable};
use super::capture_job::{CaptureJob, RUN_UP_TICKS, new_job};
use super::error::{JobError, Result};
use super::rig_spec::RigSpec;
use super::task::{Sink, Taken, Task, What};

/// Pictures to take of a recording.
#[derive(Clone, Debug)]
pub struct Shots {
    /// The moment, or the first of them.
    pub at: Position,
    /// The last moment of an animated GIF.
    pub to: Option<Position>,
    /// The ticks from one of its frames to the next.
    pub every: NonZeroU64,
    /// In pixels.
    pub size: [u32; 2],
    /// The views to take in place of the game's own.
    pub rig: Option<RigSpec>,
    /// Where the files go.
    pub folder: PathBuf,
    /// Whether they may replace others.
    pub overwrite: bool,
}

struct Files {
    folder: PathBuf,
    overwrite: bool,
    /// How long each frame still to come lasts, if this is an animation.
    durations: VecDeque<Duration>,
    animation: Option<Animation>,
    written: Rc<RefCell<Vec<PathBuf>>>,
}

impl Files {
    fn destination(&self, name: String) -> Result<Destination> {
        let path = self.folder.join(name);
        create_folder_of(&path)?;
        self.written.borrow_mut().push(path.clone());
        Ok(Destination::new(path).overwrite(self.overwrite))
    }
}

impl Sink for Files {
    fn take(&mut self, task: &Task, taken: Taken<'_>) -> Result<()> {
        let picture = match taken {
            Taken::Picture(picture, _) => picture,
            Taken::Missed(reason) => return Err(JobError::Game(reason)),
            Taken::Data(..) | Taken::Poses(_) => return Ok(()),
        };
        let Some(duration) = self.durations.pop_front() else {
            let view = picture.view.map(|view| format!(".{view}")).unwrap_or_default();
            return Ok(self
                .destination(format!("{}{view}.png", task.name))?
                .write(picture.image.to_png())?);
        };
        let animation = match self.animation.take() {
            Some(animation) => animation,
            None => Animation::create(&self.destination(format!("{}.gif", task.name))?)?,
        };
        Ok(self.animation.insert(animation).push(picture.image, duration)?)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.animation.take().map_or(Ok(()), Animation::finish)?)
    }
}

/// The ticks that an animation shows, and how long each.
fn frames(recording: &Recording, ticks: RangeInclusive<u64>, every: u64) -> Result<Vec<(u64, Duration)>> {
    let ticks: Vec<u64> = ticks.step_by(every as usize).collect();
    let mut times = ticks.iter().map(|&tick| Ok(recording.time_of(tick)?)).collect::<Result<Vec<_>>>()?;
    // The last frame lasts as long as the one before it.
    let last = times[times.len() - 1];
    times.push(last + last.saturating_sub(times[times.len().saturating_sub(2)]));
    let shown = timetable(&times);
    if shown.len() < ticks.len() {
        tracing::warn!(
            "a GIF shows at most 50 frames a second, so {} of the {} are left out to keep its speed",
            ticks.len() - shown.len(),
            ticks.len()
        );
    }
    Ok(shown.into_iter().map(|(frame, duration)| (ticks[frame], duration)).collect())
}

impl Shots {
    /// The job that takes them. `exit` is given the files, and says what [`CaptureJob::finish`] returns.
    pub fn job(
        self,
        replay: &Replay,
        exit: impl FnOnce(Result<Vec<PathBuf>>) -> ExitCode + 'static,
    ) -> Result<CaptureJob> {
        let recording = replay.recording();
        let first = recording.tick_at(self.at)?;
        let to = self.to.map(|to| recording.tick_at(to)).transpose()?;
        let last = to.unwrap_or(first);
        if last < first {
            return Err(ReplayError::Backwards { start: first, end: last }.into());
        }
        let mut player = replay.player()?;
        // The job finishes this, after the game has set itself up for drawing.
        player.begin_seek(first.saturating_sub(RUN_UP_TICKS).max(recording.start()))?;
        let name = to.map_or(format!("tick-{first}"), |last| format!("ticks-{first}-{last}"));
        let task = |tick| Task {
            tick,
            name: name.clone(),
            spec: 0,
            what: What::Picture { rig: self.rig.clone(), object_ids: false },
        };
        let (ticks, durations): (Vec<u64>, _) = match to {
            Some(last) => frames(recording, first..=last, self.every.get())?.into_iter().unzip(),
            None => (vec![first], VecDeque::new()),
        };
        let tasks = ticks.into_iter().map(task).collect();

        let written = Rc::new(RefCell::new(Vec::new()));
        let files = Files {
            folder: self.folder,
            overwrite: self.overwrite,
            durations,
            animation: None,
            written: written.clone(),
        };
        let exit = move |ended: Result<()>| exit(ended.map(|()| written.take()));
        Ok(new_job(player, self.size, tasks, Box::new(files), Box::new(exit)))
    }
}

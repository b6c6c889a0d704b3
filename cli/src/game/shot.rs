//! `shot`: renders a moment, or some ticks as an animation.

use std::cell::RefCell;
use std::fs::File;
use std::io::BufWriter;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use afteraction_capture::Animation;
use afteraction_playtest::{CaseError, RigSpec, Sink, Taken, Task, What, new_job};
use afteraction_store::{Position, ReplayError};
use anyhow::ensure;
use serde_json::json;

use super::{Build, Ran};
use crate::output::{Outcome, Output, Result};

/// Observers are shown this many ticks before the first picture, to build up their effects.
pub(crate) const RUN_UP_TICKS: u64 = 120;

#[derive(clap::Args)]
pub(crate) struct Shot {
    /// The recording
    file: PathBuf,
    /// The tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    tick: Position,
    /// Render up to this one too, as an animated GIF
    #[arg(long, value_name = "T", conflicts_with = "rig")]
    to: Option<Position>,
    /// With --to, the ticks from one frame to the next
    #[arg(long, value_name = "TICKS", default_value = "3")]
    every: NonZeroU64,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x600", value_parser = size)]
    size: [u32; 2],
    /// A rig as a case would give it, such as 'solid="cube",around="player",radius=3,wireframe=true'
    #[arg(long, value_name = "KEYS")]
    rig: Option<RigSpec>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

fn size(text: &str) -> std::result::Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=8192).contains(side));
    text.split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("give sides from 1 to 8192, such as 960x600")
}

struct Files {
    folder: PathBuf,
    overwrite: bool,
    /// How long each frame lasts, if this is an animation.
    frame: Option<Duration>,
    animation: Option<Animation<BufWriter<File>>>,
    written: Rc<RefCell<Vec<PathBuf>>>,
}

impl Sink for Files {
    fn take(&mut self, task: &Task, taken: Taken<'_>) -> std::result::Result<(), CaseError> {
        let picture = match taken {
            Taken::Picture(picture, _) => picture,
            Taken::Missed(reason) => return Err(CaseError::Game(reason)),
            Taken::Data(..) | Taken::Poses(_) => return Ok(()),
        };
        let view = picture.view.map(|view| format!(".{view}")).unwrap_or_default();
        let path = self.folder.join(format!(
            "{}{view}.{}",
            task.name,
            if self.frame.is_some() { "gif" } else { "png" }
        ));
        let unwritable = |cause| CaseError::File { path: path.clone(), cause };
        if self.animation.is_none() {
            if path.exists() && !self.overwrite {
                return Err(ReplayError::Exists { path }.into());
            }
            std::fs::create_dir_all(&self.folder).map_err(unwritable)?;
            self.written.borrow_mut().push(path.clone());
        }
        let Some(duration) = self.frame else { return Ok(picture.image.save(path)?) };
        let animation = self
            .animation
            .take()
            .map_or_else(|| File::create(&path).and_then(|file| Animation::new(BufWriter::new(file))), Ok);
        self.animation
            .insert(animation.map_err(unwritable)?)
            .push(picture.image, duration)
            .map_err(unwritable)
    }

    fn finish(&mut self) -> std::result::Result<(), CaseError> {
        self.animation = None;
        Ok(())
    }
}

impl Shot {
    pub fn run(self, build: &Build<'_>, output: Output) -> Result<Ran> {
        let (recording, replay) = build.replay(&self.file)?;
        let (first, to) =
            (recording.tick_at(self.tick)?, self.to.map(|to| recording.tick_at(to)).transpose()?);
        let last = to.unwrap_or(first);
        ensure!(first <= last, "--to (tick {last}) is before --tick (tick {first}); swap them");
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
        let tasks: Vec<Task> = (first..=last).step_by(self.every.get() as usize).map(task).collect();
        let length = recording.time_of(last)?.saturating_sub(recording.time_of(first)?);
        let frame = to.map(|_| length.div_f64((tasks.len() - 1).max(1) as f64));

        let written = Rc::new(RefCell::new(Vec::new()));
        let files = Files {
            folder: self.output,
            overwrite: output.force,
            frame,
            animation: None,
            written: written.clone(),
        };
        let exit = move |ended: std::result::Result<(), CaseError>| {
            let text: String = written.borrow().iter().map(|path| format!("wrote {path:?}\n")).collect();
            let names: Vec<_> =
                written.borrow().iter().map(|path| path.to_string_lossy().into_owned()).collect();
            output.exit_code(
                ended
                    .map_err(Into::into)
                    .and_then(|()| output.print(text, json!({ "files": names })).map(|()| Outcome::Same)),
            )
        };
        Ok(Ran::Job(new_job(player, self.size, tasks, Box::new(files), Box::new(exit)).into()))
    }
}

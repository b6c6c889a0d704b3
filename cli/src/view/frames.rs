//! Pictures: those that the game draws on request from its main thread, and screenshots stored in notes.

use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use afteraction_capture::{Image, quick_png};
use afteraction_core::Value;
use afteraction_playtest::{CaptureJob, CaseError, Sink, Taken, Task, What, new_job};
use afteraction_replayer::Player;
use afteraction_store::{Recording, ReplayError};
use anyhow::{Context, anyhow};
use serde::Deserialize;

use super::{Viewer, lock};
use crate::game::RUN_UP_TICKS;
use crate::output::Result;

const SIZE: [u32; 2] = [960, 600];

struct Request {
    recording: Recording,
    tick: u64,
    reply: Sender<std::result::Result<Image, ReplayError>>,
}

/// The way to the game's renderer, or why there is none.
#[derive(Clone)]
pub(super) struct Frames(Arc<Mutex<std::result::Result<Sender<Request>, String>>>);

/// The main thread's end.
pub(super) struct Studio {
    frames: Frames,
    requests: Receiver<Request>,
    drawing: Option<Request>,
}

impl Frames {
    pub fn unavailable(reason: String) -> Self {
        Self(Arc::new(Mutex::new(Err(reason))))
    }

    pub fn without_game() -> Self {
        Self::unavailable("start `view` from the game's own binary to see every tick drawn".to_owned())
    }

    pub fn connect(&self) -> Studio {
        let (sender, requests) = channel();
        *lock(&self.0) = Ok(sender);
        Studio { frames: self.clone(), requests, drawing: None }
    }

    pub fn problem(&self) -> Option<String> {
        lock(&self.0).as_ref().err().cloned()
    }
}

impl Studio {
    /// The job ends only if the game cannot draw. The viewer then goes on without frames, in `keep_serving`.
    pub fn into_job(self, player: Player, keep_serving: impl FnOnce() -> ExitCode + 'static) -> CaptureJob {
        let frames = self.frames.clone();
        let exit = move |ended: std::result::Result<(), CaseError>| {
            *lock(&frames.0) = Err(ended.err().map(|error| error.to_string()).unwrap_or_default());
            keep_serving()
        };
        new_job(player, SIZE, Vec::new(), Box::new(self), Box::new(exit))
    }
}

/// Observers are shown the last ticks before it, to build up their effects.
fn approach(player: &mut Player, tick: u64) -> std::result::Result<(), ReplayError> {
    let run_up = tick.saturating_sub(RUN_UP_TICKS).max(player.recording().start());
    let mut step_there = || {
        if !(run_up..=tick).contains(&player.tick()) {
            player.seek(run_up)?;
        }
        (player.tick()..tick).try_for_each(|_| player.step().map(drop))
    };
    // The run-up may cross a gap that the tick itself lies beyond.
    step_there().or_else(|_| player.seek(tick))
}

impl Sink for Studio {
    fn asks_for_pictures(&self) -> bool {
        true
    }

    fn next_task(&mut self, player: &mut Player) -> Option<Task> {
        loop {
            let request = self.requests.recv().ok()?;
            afteraction_replayer::refresh(player, &request.recording);
            match approach(player, request.tick) {
                Ok(()) => {
                    let what = What::Picture { rig: None, object_ids: false };
                    let tick = self.drawing.insert(request).tick;
                    return Some(Task { tick, name: String::new(), spec: 0, what });
                }
                Err(error) => drop(request.reply.send(Err(error))),
            }
        }
    }

    fn take(&mut self, _: &Task, taken: Taken<'_>) -> std::result::Result<(), CaseError> {
        if let (Some(request), Taken::Picture(picture, _)) = (self.drawing.take(), taken) {
            let _ = request.reply.send(Ok(picture.image));
        }
        Ok(())
    }

    fn finish(&mut self) -> std::result::Result<(), CaseError> {
        Ok(())
    }
}

#[derive(Deserialize)]
pub(super) struct PictureQuery {
    side: usize,
    tick: u64,
    #[serde(default)]
    name: String,
}

pub(super) fn rendered(viewer: &Viewer, PictureQuery { tick, .. }: PictureQuery) -> Result<Vec<u8>> {
    let (recording, (reply, replied)) = (viewer.source(0)?.recording(), channel());
    let tick = tick.clamp(recording.start(), recording.end());
    let _ = lock(&viewer.frames.0).as_ref().map_err(|reason| anyhow!("{reason}"))?.send(Request {
        recording,
        tick,
        reply,
    });
    Ok(quick_png(&replied.recv().context("the game draws no frames")??))
}

/// The file in a note that an [`Image`] was stored as.
pub(super) fn png_in(note: &Value) -> Option<&[u8]> {
    match note.get("png")? {
        Value::Bytes(bytes) if bytes.starts_with(b"\x89PNG") => Some(bytes),
        _ => None,
    }
}

pub(super) fn stored(viewer: &Viewer, PictureQuery { side, tick, name }: PictureQuery) -> Result<Vec<u8>> {
    let notes = viewer.source(side)?.recording().notes(tick.saturating_sub(1)..tick)?;
    let png = notes.iter().filter(|note| note.name == name).find_map(|note| png_in(&note.value));
    Ok(png.with_context(|| format!("tick {tick} has no screenshot {name:?}; reload the page"))?.to_vec())
}

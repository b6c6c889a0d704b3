//! Has the game draw frames on request, from its main thread.

use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use afteraction_capture::{CaptureJob, Image, JobError, RUN_UP_TICKS, Sink, Taken, Task, What, new_job};
use afteraction_core::Value;
use afteraction_replayer::Player;
use afteraction_store::{Recording, ReplayError};
use anyhow::{Context, Result, anyhow};

use crate::pacing::lock;

const SIZE: [u32; 2] = [960, 600];

struct Request {
    recording: Recording,
    tick: u64,
    reply: Sender<std::result::Result<Image, ReplayError>>,
}

/// The way to the game's renderer, or why there is none.
#[derive(Clone)]
pub(crate) struct Frames(Arc<Mutex<std::result::Result<Sender<Request>, String>>>);

/// The main thread's end.
pub(crate) struct FrameRequests {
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

    pub fn connect(&self) -> FrameRequests {
        let (sender, requests) = channel();
        *lock(&self.0) = Ok(sender);
        FrameRequests { frames: self.clone(), requests, drawing: None }
    }

    /// Waits until the main thread has drawn a tick.
    pub fn draw(&self, recording: Recording, tick: u64) -> Result<Image> {
        let (reply, replied) = channel();
        let requests = lock(&self.0).clone().map_err(|reason| anyhow!(reason))?;
        // If the renderer has gone, the reply is dropped with the request.
        let _ = requests.send(Request { recording, tick, reply });
        Ok(replied.recv().context("the game draws no frames")??)
    }

    pub fn problem(&self) -> Option<String> {
        lock(&self.0).as_ref().err().cloned()
    }
}

impl FrameRequests {
    /// The job ends only if the game cannot draw. The viewer then goes on without frames, in `keep_serving`.
    pub fn into_job(self, player: Player, keep_serving: impl FnOnce() -> ExitCode + 'static) -> CaptureJob {
        let frames = self.frames.clone();
        let exit = move |ended: std::result::Result<(), JobError>| {
            *lock(&frames.0) = Err(ended.err().map(|error| error.to_string()).unwrap_or_default());
            keep_serving()
        };
        new_job(player, SIZE, Vec::new(), Box::new(self), Box::new(exit))
    }
}

/// Observers are shown the last ticks before it, to build up their effects.
pub(crate) fn approach(player: &mut Player, tick: u64) -> std::result::Result<(), ReplayError> {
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

impl Sink for FrameRequests {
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

    fn take(&mut self, _: &Task, taken: Taken<'_>) -> std::result::Result<(), JobError> {
        if let (Some(request), Taken::Picture(picture, _)) = (self.drawing.take(), taken) {
            let _ = request.reply.send(Ok(picture.image));
        }
        Ok(())
    }

    fn finish(&mut self) -> std::result::Result<(), JobError> {
        Ok(())
    }
}

/// The file in a note that an [`Image`] was stored as.
pub(crate) fn png_in(note: &Value) -> Option<&[u8]> {
    match note.get("png")? {
        Value::Bytes(bytes) if bytes.starts_with(b"\x89PNG") => Some(bytes),
        _ => None,
    }
}

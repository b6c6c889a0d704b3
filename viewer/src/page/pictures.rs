//! Has the game draw some of a page's ticks.

use std::cell::RefCell;
use std::ops::Range;
use std::process::ExitCode;
use std::rc::Rc;

use afteraction_capture::{CaptureJob, JobError, Sink, Taken, Task, What, new_job, small_jpeg};
use afteraction_replayer::Player;
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::frames::approach;

const SIZE: [u32; 2] = [640, 400];
/// Twelve a second for ten seconds of a game at 60 Hz.
const MAX_PICTURES: u64 = 120;

/// Each with its tick, as a JPEG file in Base64.
type Frames = Vec<(u64, String)>;

struct Album {
    ticks: std::iter::StepBy<std::ops::RangeInclusive<u64>>,
    frames: Rc<RefCell<Frames>>,
}

impl Sink for Album {
    fn asks_for_pictures(&self) -> bool {
        true
    }

    fn next_task(&mut self, player: &mut Player) -> Option<Task> {
        // There is no state to draw after a tick in which the game died.
        let tick = self.ticks.find(|&tick| approach(player, tick).is_ok())?;
        Some(Task {
            tick,
            name: String::new(),
            spec: 0,
            what: What::Picture { rig: None, object_ids: false },
        })
    }

    fn take(&mut self, task: &Task, taken: Taken<'_>) -> Result<(), JobError> {
        if let Taken::Picture(picture, _) = taken {
            self.frames.borrow_mut().push((task.tick, BASE64_STANDARD.encode(small_jpeg(&picture.image))));
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), JobError> {
        Ok(())
    }
}

/// `finish` is given the pictures, and why there are no more if the job has failed.
pub(super) fn job(
    player: Player,
    ticks: Range<u64>,
    finish: impl FnOnce(Frames, Option<JobError>) -> ExitCode + 'static,
) -> CaptureJob {
    let every = (ticks.end - ticks.start).div_ceil(MAX_PICTURES).max(1);
    let frames = Rc::new(RefCell::default());
    let album = Album { ticks: (ticks.start..=ticks.end).step_by(every as usize), frames: frames.clone() };
    let exit = move |ended: Result<(), JobError>| finish(frames.take(), ended.err());
    new_job(player, SIZE, Vec::new(), Box::new(album), Box::new(exit))
}

//! Replays into a file, so that a failure leaves no stump that looks whole.

use afteraction_recorder::{Recorder, RecorderStatus};
use afteraction_store::{Destination, ReplayError, Unfinished, tail_path};

use crate::{Replay, Result};

/// A game that dies has made a whole recording, which ends with that crash.
fn is_whole(ended: &Result<RecorderStatus>) -> bool {
    matches!(ended, Ok(_) | Err(ReplayError::Crashed(_)))
}

impl Replay {
    /// Like [`record_with_progress`](Self::record_with_progress), into a file that is left as it was if the replay fails.
    pub fn record_to(
        &self,
        destination: &Destination,
        keeps_state: bool,
        mut progress: impl FnMut(u64),
    ) -> Result<RecorderStatus> {
        let path = destination.path();
        if path.is_file() {
            let file = destination.clone().private().create()?;
            let ended = self
                .record_with_progress(Recorder::to_writer(file.handle()?).keep_state(keeps_state), progress);
            if is_whole(&ended) {
                file.keep()?;
            }
            return ended;
        }
        // A new file grows in place, where its crash tail survives a game that aborts.
        destination.check()?;
        let recorder = Recorder::to_file(path).overwrite(path.exists()).keep_state(keeps_state);
        let mut unfinished = None;
        let ended = self.record_with_progress(recorder, |tick| {
            // Only now are the files ours.
            unfinished.get_or_insert_with(|| [path, &tail_path(path)].map(Unfinished::mark));
            progress(tick);
        });
        if !is_whole(&ended) {
            unfinished.into_iter().flatten().for_each(Unfinished::discard);
        }
        ended
    }
}

//! The bounded hand-over from the game's thread to the worker.

use std::thread::JoinHandle;
use std::time::Instant;

use crossbeam_channel::{Sender, TrySendError};

use crate::error::Result;
use crate::protocol::{ToWorker, WORKER_THREAD_NAME};
use crate::status::SharedStatus;
use crate::worker::Worker;

/// Waking a thread costs more than all the rest of a tick's recording, so requests go in batches.
const BATCH_REQUESTS: usize = 16;
const BATCH_MESSAGES: usize = 8192;
/// With full batches, this is two seconds of a small game at 60 Hz.
const QUEUED_BATCHES: usize = 8;

pub(crate) enum Link {
    Inline(Box<Worker>),
    Thread { batch: Vec<ToWorker>, messages: usize, queue: Sender<Vec<ToWorker>>, thread: JoinHandle<()> },
}

impl Link {
    pub fn spawn(mut worker: Worker) -> Result<Self> {
        let (queue, batches) = crossbeam_channel::bounded::<Vec<ToWorker>>(QUEUED_BATCHES);
        let work = move || while batches.recv().is_ok_and(|batch| worker.run(batch)) {};
        let thread = std::thread::Builder::new().name(WORKER_THREAD_NAME.to_owned()).spawn(work)?;
        Ok(Self::Thread { batch: Vec::new(), messages: 0, queue, thread })
    }

    /// Waits if the worker is too far behind. Anything but a tick goes at once.
    pub fn send(&mut self, request: ToWorker, shared_status: &SharedStatus) {
        match self {
            Self::Inline(worker) => _ = worker.run([request]),
            Self::Thread { batch, messages, queue, .. } => {
                *messages += match &request {
                    ToWorker::Tick { log, .. } => log.messages,
                    _ => BATCH_MESSAGES,
                };
                batch.push(request);
                if batch.len() < BATCH_REQUESTS && *messages < BATCH_MESSAGES {
                    return;
                }
                *messages = 0;
                // A worker that has gone has reported why.
                if let Err(TrySendError::Full(batch)) =
                    queue.try_send(std::mem::replace(batch, Vec::with_capacity(BATCH_REQUESTS)))
                {
                    let since = Instant::now();
                    let _ = queue.send(batch);
                    let mut status = shared_status.edit();
                    status.waits += 1;
                    status.waited += since.elapsed();
                }
            }
        }
    }

    /// Lets the worker run out, and returns its thread to wait for.
    pub fn hang_up(self) -> Option<JoinHandle<()>> {
        match self {
            Self::Inline(_) => None,
            Self::Thread { thread, .. } => Some(thread),
        }
    }
}

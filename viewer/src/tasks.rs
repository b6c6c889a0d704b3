//! Work that outlasts a request. It goes on in the background for as long as the page keeps asking after it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::pacing::lock;

/// A hidden tab asks about once a second.
const PATIENCE: Duration = Duration::from_millis(1500);
const MAX_KEPT: usize = 8;

pub(crate) struct Task<T> {
    /// What has been worked out so far.
    pub outcome: Mutex<T>,
    last_asked: Mutex<Instant>,
    is_running: AtomicBool,
}

impl<T> Task<T> {
    pub fn is_wanted(&self) -> bool {
        lock(&self.last_asked).elapsed() < PATIENCE
    }
}

/// The tasks that were last asked after, the latest at the back.
#[derive(Default)]
pub(crate) struct Tasks<T>(Mutex<VecDeque<(String, Arc<Task<T>>)>>);

impl<T: Default + Send + 'static> Tasks<T> {
    /// The task of this name. `work` is started on it, unless it is running or done.
    pub fn pursue(
        &self,
        name: String,
        is_done: impl FnOnce(&T) -> bool,
        work: impl FnOnce(&Task<T>) + Send + 'static,
    ) -> Arc<Task<T>> {
        let task = self.find(name);
        *lock(&task.last_asked) = Instant::now();
        if !is_done(&lock(&task.outcome)) && !task.is_running.swap(true, Ordering::AcqRel) {
            let task = task.clone();
            std::thread::spawn(move || {
                work(&task);
                task.is_running.store(false, Ordering::Release);
            });
        }
        task
    }

    fn find(&self, name: String) -> Arc<Task<T>> {
        let mut tasks = lock(&self.0);
        let known = tasks.iter().position(|(known, _)| *known == name).and_then(|index| tasks.remove(index));
        let task = known.map(|(_, task)| task).unwrap_or_else(|| {
            let last_asked = Mutex::new(Instant::now());
            Arc::new(Task { outcome: Mutex::default(), last_asked, is_running: AtomicBool::new(false) })
        });
        tasks.push_back((name, task.clone()));
        if tasks.len() > MAX_KEPT {
            tasks.pop_front();
        }
        task
    }
}

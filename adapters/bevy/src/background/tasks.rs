//! Tasks whose results reach the game in the recorded frame.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

use afteraction::adapter::real_now;
use async_task::Runnable;
use bevy_ecs::prelude::*;
use bevy_tasks::Task;

use super::Pace;
use super::pools::{self, Pool, TaskDelay};

/// For a task that no recording says anything of. It may be waiting for the game.
const AWAITED_PATIENCE: Duration = Duration::from_secs(10);
const RECORDED_PATIENCE: Duration = Duration::from_secs(120);

/// A task's name, and how many of that name were tracked before it.
pub(super) type Finished = (String, u64);

/// How many tasks of each name have been tracked.
pub(crate) type TaskCounts = BTreeMap<String, u64>;

/// Records the frame in which a task finishes, and has a replay deliver its result in that frame.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_tasks::{AsyncComputeTaskPool, Task};
/// #[derive(Component)]
/// struct Route(Task<Vec<u32>>);
///
/// fn plan(mut commands: Commands, tasks: Res<afteraction_bevy::Tasks>) {
///     let task = AsyncComputeTaskPool::get().spawn(async { vec![1, 2, 3] });
///     commands.spawn(Route(tasks.track("route", task)));
/// }
/// ```
#[derive(Resource, Default)]
pub struct Tasks(Mutex<Tracker>);

struct Tracker {
    counts: TaskCounts,
    running: BTreeMap<Finished, Tracked>,
    /// Wrappers run only here, so a result cannot appear in the middle of a frame.
    queue: (Sender<Runnable>, Receiver<Runnable>),
    remarks: BTreeSet<String>,
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            counts: TaskCounts::new(),
            running: BTreeMap::new(),
            queue: channel(),
            remarks: BTreeSet::new(),
        }
    }
}

struct Tracked {
    waker: Waker,
    /// The wrapper has the other reference, until it has finished or is dropped.
    may_finish: Arc<AtomicBool>,
    is_overdue: bool,
}

impl Tracked {
    fn is_over(&self) -> bool {
        Arc::strong_count(&self.may_finish) == 1
    }
}

impl Tasks {
    /// Gives a task with the same result, to be polled in its place.
    ///
    /// It becomes ready only in `PreUpdate`, so do not block on it: a task that you block on needs no tracking.
    /// A replay runs the task again, and pairs tasks of one name in the order in which they are tracked.
    pub fn track<T: Send + 'static>(&self, name: &str, mut task: Task<T>) -> Task<T> {
        let may_finish = Arc::new(AtomicBool::new(false));
        let wrapper = std::future::poll_fn({
            let may_finish = may_finish.clone();
            move |context| match may_finish.load(Ordering::Relaxed) {
                true => Pin::new(&mut task).poll(context),
                false => Poll::Pending,
            }
        });
        let mut tracker = self.tracker();
        let queue = tracker.queue.0.clone();
        // The queue is gone only with the app.
        let schedule = move |runnable| _ = queue.send(runnable);
        let (runnable, wrapped) =
            async_task::Builder::new().propagate_panic(true).spawn(|()| wrapper, schedule);
        let count = tracker.counts.entry(name.to_owned()).or_default();
        let id = (name.to_owned(), std::mem::replace(count, *count + 1));
        tracker.running.insert(id, Tracked { waker: runnable.waker(), may_finish, is_overdue: false });
        runnable.schedule();
        wrapped
    }

    fn tracker(&self) -> MutexGuard<'_, Tracker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn counts(&self) -> TaskCounts {
        self.tracker().counts.clone()
    }

    pub(crate) fn set_counts(&self, counts: TaskCounts) {
        self.tracker().counts = counts;
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        self.tracker().remarks.iter().cloned().collect()
    }
}

impl Tracker {
    fn run_wrappers(&self) {
        self.queue.1.try_iter().for_each(|runnable| _ = runnable.run());
    }

    /// Returns whether the task has finished.
    fn wait_for(&self, task: &Tracked, patience: Duration) -> bool {
        let deadline = real_now() + patience;
        task.may_finish.store(true, Ordering::Relaxed);
        task.waker.wake_by_ref();
        self.run_wrappers();
        while !task.is_over() && real_now() < deadline {
            pools::tick_here();
            self.queue
                .1
                .recv_timeout(Duration::from_millis(1))
                .into_iter()
                .for_each(|runnable| _ = runnable.run());
        }
        task.may_finish.store(false, Ordering::Relaxed);
        task.is_over()
    }

    fn finish(&mut self, pace: &Pace<Vec<Finished>>) -> Vec<Finished> {
        let mut finished = Vec::new();
        for (id, mut task) in std::mem::take(&mut self.running) {
            let patience = match pace {
                Pace::Recorded(due) => due.contains(&id).then_some(RECORDED_PATIENCE),
                Pace::Awaited if !task.is_overdue => Some(AWAITED_PATIENCE),
                _ => Some(Duration::ZERO),
            };
            if patience.is_some_and(|patience| self.wait_for(&task, patience)) {
                finished.push(id);
                continue;
            }
            if let Some(patience) = patience.filter(|patience| !patience.is_zero()) {
                let remark =
                    format!("the task {:?} had not finished after {patience:?}, so the game went on", id.0);
                tracing::warn!("{remark}");
                self.remarks.insert(remark);
                task.is_overdue = true;
            }
            self.running.insert(id, task);
        }
        finished
    }
}

/// Gives the tasks that have finished in this frame, if any was running.
pub(super) fn finish(world: &mut World, pace: Pace<Vec<Finished>>) -> Option<Vec<Finished>> {
    let mut tracker = world.resource::<Tasks>().tracker();
    // This ends those that the game has dropped.
    tracker.run_wrappers();
    tracker.running.retain(|_, task| !task.is_over());
    if tracker.running.is_empty() {
        return None;
    }
    drop(tracker);
    if matches!(&pace, Pace::Recorded(due) if due.is_empty()) {
        return Some(Vec::new());
    }
    Some(TaskDelay::suspended(world, &Pool::ALL, |world| world.resource::<Tasks>().tracker().finish(&pace)))
}

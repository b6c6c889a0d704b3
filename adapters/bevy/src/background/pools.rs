//! Waits for Bevy's task pools, which cannot be asked whether they are idle.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_tasks::{AsyncComputeTaskPool, IoTaskPool, TaskPool};

/// Without threads, a pool runs its tasks on the thread that spawns or ticks them.
pub(super) const HAS_THREADS: bool = bevy_tasks::cfg::multi_threaded!();
/// For the rest of a pool's threads, once one is free. The game may keep one for good.
const STRAGGLERS: Duration = Duration::from_secs(1);
/// A hold ends by itself, since the game may block on a task that is behind it.
const LONGEST_HOLD: Duration = Duration::from_secs(2);
const HOLD_PATIENCE: Duration = Duration::from_secs(10);
const MOST_FAILED_HOLDS: u32 = 3;

/// Two holds that began together could each get half of the threads.
static BEGINNING: Mutex<()> = Mutex::new(());

#[derive(Default)]
struct Holding {
    threads: usize,
    has_begun: bool,
    is_over: bool,
}

/// Keeps every thread of a pool from other work.
struct Hold(Arc<(Mutex<Holding>, Condvar)>);

impl Hold {
    /// By the time that this returns, each task that was spawned before has ended or is waiting for something.
    fn begin(pool: &TaskPool, patience: Duration) -> Self {
        let _turn = BEGINNING.lock().unwrap_or_else(PoisonError::into_inner);
        let hold = Self(Arc::default());
        for _ in 0..pool.thread_num() {
            pool.spawn(Self::occupy(hold.0.clone())).detach();
        }
        let (holding, changed) = &*hold.0;
        let mut holding = holding.lock().unwrap_or_else(PoisonError::into_inner);
        for (wanted, patience) in [(1, patience), (pool.thread_num(), STRAGGLERS)] {
            let waited = changed.wait_timeout_while(holding, patience, |holding| holding.threads < wanted);
            holding = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        holding.has_begun = true;
        drop(holding);
        changed.notify_all();
        hold
    }

    async fn occupy(shared: Arc<(Mutex<Holding>, Condvar)>) {
        let (holding, changed) = &*shared;
        let mut holding = holding.lock().unwrap_or_else(PoisonError::into_inner);
        holding.threads += 1;
        changed.notify_all();
        let holding = changed.wait_while(holding, |holding| !holding.has_begun);
        let holding = holding.unwrap_or_else(PoisonError::into_inner);
        let waited = changed.wait_timeout_while(holding, LONGEST_HOLD, |holding| !holding.is_over);
        waited.unwrap_or_else(PoisonError::into_inner).0.threads -= 1;
    }

    fn has_every_thread(&self, pool: &TaskPool) -> bool {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner).threads == pool.thread_num()
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner).is_over = true;
        self.0.1.notify_all();
    }
}

/// Runs the tasks that only this thread can.
pub(super) fn tick_here() {
    if let Some(pool) = IoTaskPool::try_get().filter(|_| !HAS_THREADS) {
        pool.with_local_executor(|executor| while executor.try_tick() {});
    }
}

/// Returns when every load that has been started has come as far as it can.
pub(super) fn flush_loads(patience: Duration) {
    match IoTaskPool::try_get() {
        Some(pool) if HAS_THREADS => drop(Hold::begin(pool, patience)),
        _ => tick_here(),
    }
}

/// The pools on which a game leaves work for later frames.
#[derive(Clone, Copy)]
pub(super) enum Pool {
    AsyncCompute,
    Io,
}

impl Pool {
    pub const ALL: [Self; 2] = [Self::AsyncCompute, Self::Io];

    fn get(self) -> Option<&'static TaskPool> {
        match self {
            Self::AsyncCompute => AsyncComputeTaskPool::try_get().map(|pool| &**pool),
            Self::Io => IoTaskPool::try_get().map(|pool| &**pool),
        }
    }
}

/// Makes the tasks that start in every other frame finish one frame late, for `check`.
#[derive(Resource)]
pub(crate) struct TaskDelay {
    parity: u64,
    /// By pool.
    holds: [Option<Hold>; 2],
    /// A game that blocks on its tasks would wait out a hold in every frame.
    failed_holds: u32,
}

impl TaskDelay {
    pub fn new(parity: u64) -> Self {
        Self { parity, holds: [None, None], failed_holds: 0 }
    }

    /// Lets the tasks of the last frame run, unless they are to be late.
    pub fn begin_frame(&mut self, tick: u64) {
        if tick == 0 || (tick - 1) % 2 != self.parity {
            self.release(&Pool::ALL);
            self.hold(&Pool::ALL);
        }
    }

    fn release(&mut self, pools: &[Pool]) {
        for &pool in pools {
            let held = self.holds[pool as usize].take().zip(pool.get());
            self.failed_holds += u32::from(held.is_some_and(|(hold, pool)| !hold.has_every_thread(pool)));
        }
    }

    fn hold(&mut self, pools: &[Pool]) {
        for &pool in pools.iter().filter(|_| HAS_THREADS && self.failed_holds < MOST_FAILED_HOLDS) {
            self.holds[pool as usize] = pool.get().map(|pool| Hold::begin(pool, HOLD_PATIENCE));
        }
    }

    /// Does some work that waits for these pools.
    pub(super) fn suspended<T>(world: &mut World, pools: &[Pool], work: impl FnOnce(&mut World) -> T) -> T {
        world.get_resource_mut::<Self>().into_iter().for_each(|mut delay| delay.release(pools));
        let result = work(world);
        world.get_resource_mut::<Self>().into_iter().for_each(|mut delay| delay.hold(pools));
        result
    }
}

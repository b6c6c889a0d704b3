//! Buses that are run again and again from the start, one for each thread.

use std::sync::atomic::{AtomicUsize, Ordering};

use afteraction_core::access::{Feed, Inspect, Rerun};
use afteraction_core::{Bus, Snapshot, TunedGame};
use afteraction_format::Crash;
use afteraction_recorder::{Recorder, quiet_panics};
use afteraction_store::ReplayError;

use crate::error::Result;

pub(crate) struct Runner {
    pub bus: Bus,
    /// None if the game has a part that cannot be saved.
    first: Option<Snapshot>,
    pub ticks_run: u64,
}

/// Tells a game that died from one that could not be run.
pub(crate) fn crash_of(ran: impl FnOnce() -> std::result::Result<(), ReplayError>) -> Result<Option<Crash>> {
    match quiet_panics(ran) {
        Err(ReplayError::Crashed(crash)) => Ok(Some(crash)),
        ran => Ok(ran.map(|()| None)?),
    }
}

impl Runner {
    pub fn new(bus: Bus) -> Result<Self> {
        let is_saved = bus.unsaved_part().is_none();
        Ok(Self { first: is_saved.then(|| bus.snapshot()).transpose()?, bus, ticks_run: 0 })
    }

    pub fn can_restore(&self) -> bool {
        self.first.is_some()
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.bus.drop_inputs();
        Ok(self.bus.restore(snapshot)?)
    }

    /// Goes back to the state that it began in.
    pub fn reset(&mut self) -> Result<()> {
        self.bus.drop_inputs();
        match &self.first {
            Some(first) => Ok(self.bus.restore(first)?),
            None => Ok(self.bus.rebuild()?),
        }
    }

    /// Runs a live tick, and returns how the game died, if it did.
    pub fn step(&mut self) -> Result<Option<Crash>> {
        self.ticks_run += 1;
        crash_of(|| afteraction_replayer::step_headless(&mut self.bus))
    }

    /// Closes a recording, which a crash has sealed already.
    pub fn finish(&self, recorder: Recorder, has_crashed: bool) -> Result<()> {
        let error = match recorder.clone().finish(&self.bus) {
            Err(_) if has_crashed => recorder.status().error,
            finished => finished.err(),
        };
        error.map_or(Ok(()), |error| Err(error.into()))
    }
}

/// A game to run many times over, and how many threads may do so.
pub struct RunnerPool<'a> {
    /// The game.
    pub game: &'a TunedGame,
    /// The seed of each run.
    pub seed: u64,
    /// How many runs go on at once.
    pub threads: usize,
    /// Is told how many tasks of a round are done, and how many it has.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl RunnerPool<'_> {
    pub(crate) fn runner(&self) -> Result<Runner> {
        Runner::new(self.game.start(self.seed)?)
    }

    /// Does some numbered tasks, and gives their results in order. A bus cannot move between threads and
    /// may be slow to build, so each thread keeps one, which a work-stealing pool would not.
    pub(crate) fn map<T: Send>(
        &self,
        count: usize,
        task: impl Fn(&mut Runner, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = || {
            let mut runner = self.runner()?;
            let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < count);
            let results = indexes.map(|index| {
                let result = task(&mut runner, index).inspect_err(|_| next.store(count, Ordering::Relaxed));
                (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, count);
                Ok((index, result?))
            });
            results.collect::<Result<Vec<_>>>()
        };
        let shares: Result<Vec<_>> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads.max(1).min(count)).map(|_| scope.spawn(work)).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let mut results: Vec<_> = shares?.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

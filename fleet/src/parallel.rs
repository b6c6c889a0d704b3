//! Does one job on each recording of a folder, on several threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use afteraction_core::events::panic_message;
use afteraction_core::text::describe;
use afteraction_store::{FoundRecording, Listing, Recording, open_quietly};

use crate::error::{FleetError, Result};
use crate::{Facts, Filter};

/// The results in the order of the items. The first error ends the work.
pub(crate) fn map<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    progress: &(dyn Fn(usize, usize) + Sync),
    task: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let work = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indexes.take_while(|&index| index < items.len()).map(|index| {
            let result = task(&items[index]).inspect_err(|_| next.store(items.len(), Ordering::Relaxed));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            Ok((index, result?))
        });
        results.collect::<Result<Vec<_>>>()
    };
    let shares: Result<Vec<_>> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..threads.max(1).min(items.len())).map(|_| scope.spawn(work)).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|share| share.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    let mut results: Vec<_> = shares?.into_iter().flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Even a fault of ours in reading one file must not cost the others.
pub(crate) fn contained<T>(
    work: impl FnOnce() -> std::result::Result<T, String>,
) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(format!("reading it has panicked: {}", panic_message(&*panic))))
}

/// What came of a job on each recording of a folder.
#[derive(Debug)]
#[non_exhaustive]
pub struct Swept<T> {
    /// The path of each, by name, with its result or with why there is none.
    pub results: Vec<(PathBuf, std::result::Result<T, String>)>,
    /// How many the filter has left out.
    pub filtered_out: u64,
}

/// Does a job on each recording of a listing that a filter takes. It is given the recording, and its name there.
///
/// One that cannot be opened has no facts to be left out by, so it is always among the results.
/// `progress` is told how many are done, and how many there are.
pub fn sweep<T: Send>(
    listing: &Listing,
    filter: &Filter,
    threads: usize,
    progress: impl Fn(usize, usize) + Sync,
    job: impl Fn(&Recording, &Path) -> std::result::Result<T, String> + Sync,
) -> Result<Swept<T>> {
    let attempt = |found: &FoundRecording| {
        let path = listing.path_of(&found.name);
        let mut is_taken = false;
        let result = contained(|| {
            found.problem.clone().map_or(Ok(()), Err)?;
            let recording = open_quietly(&path).map_err(|error| describe(&error))?;
            is_taken = filter.takes(&Facts::of(&recording));
            is_taken.then(|| job(&recording, &found.name)).transpose()
        });
        Ok((is_taken, result.transpose().map(|result| (path, result))))
    };
    let all = map(&listing.recordings, threads, &progress, attempt)?;
    let filtered_out = all.iter().filter(|(_, result)| result.is_none()).count() as u64;
    if filtered_out > 0 && all.iter().all(|(is_taken, _)| !is_taken) {
        return Err(FleetError::NoneChosen { count: filtered_out });
    }
    Ok(Swept { results: all.into_iter().filter_map(|(_, result)| result).collect(), filtered_out })
}

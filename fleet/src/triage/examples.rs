//! The example of each bug, and the page of its moment. They are kept, so that a fixed bug still has the example that was shrunk for it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use afteraction_cases::{digest_of, json_text, read_json};
use afteraction_store::{create_folder_of, write_report_file};
use serde::{Deserialize, Serialize};

use super::Work;
use super::examine::{Job, Reply};
use super::groups::{Bug, Candidate};
use super::record::{self, Record};
use crate::child::{self, End, Limits, Next};
use crate::error::{FleetError, Result, at};
use crate::parallel;

pub(super) const FOLDER: &str = "examples";
/// So many groups get an example, from the top.
pub(super) const MAX_EXAMPLES: usize = 100;
/// Beside the search, the minimiser runs the whole recording up to so many times.
const WHOLE_RUNS: u32 = 6;

/// What a child says of the example that it has made.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Made {
    /// How many are left, if it was shrunk.
    pub inputs: Option<usize>,
    pub ticks: u64,
    pub tick: u64,
    pub problem: Option<String>,
}

/// What lies beside an example.
#[derive(Serialize, Deserialize)]
struct Note {
    /// The build and the time with which shrinking it was last tried.
    tried: Option<String>,
    made: Made,
}

/// A recording that shows a bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// Its file, below the report's folder.
    pub file: String,
    /// The recording that it was made of, below the source.
    pub made_of: String,
    /// Whether it has been shrunk. That takes a build which has the bug.
    pub minimized: bool,
    /// How many inputs it has, if it has been shrunk.
    pub inputs: Option<usize>,
    /// How many ticks it has.
    pub ticks: u64,
    /// The tick in which the game dies.
    pub tick: u64,
    /// A page of that moment, below the report's folder.
    pub page: Option<String>,
    /// Why it has not been shrunk, or has no page.
    pub problem: Option<String>,
}

pub(super) fn id_of(record: &Record) -> String {
    digest_of(&(&record.name, record.stamp)).chars().take(12).collect()
}

fn path_of(out: &Path, id: &str, ending: &str) -> PathBuf {
    out.join(FOLDER).join(format!("{id}.{ending}"))
}

fn note_of(out: &Path, id: &str) -> Option<Note> {
    read_json(&path_of(out, id, "json")).ok().filter(|_| path_of(out, id, "aarec").exists())
}

/// The ids of the examples in a report's folder that have been shrunk.
pub(super) fn shrunk_in(out: &Path) -> BTreeSet<String> {
    let files = out.join(FOLDER).read_dir().into_iter().flatten().flatten();
    let ids = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()));
    ids.filter(|id| note_of(out, id).is_some_and(|note| note.made.inputs.is_some())).collect()
}

pub(super) fn find(out: &Path, candidate: &Candidate) -> Option<Example> {
    let id = &candidate.example_id;
    let Made { inputs, ticks, tick, problem } = note_of(out, id)?.made;
    Some(Example {
        file: format!("{FOLDER}/{id}.aarec"),
        made_of: candidate.name.clone(),
        minimized: inputs.is_some(),
        inputs,
        ticks,
        tick,
        page: path_of(out, id, "html").exists().then(|| format!("{FOLDER}/{id}.html")),
        problem,
    })
}

/// A child's one reply, or why there is none.
fn ask(
    work: &Work<'_>,
    file: &Path,
    job: &Job,
    time: Duration,
) -> Result<std::result::Result<Reply, String>> {
    let mut heard = None;
    let limits = Limits { time, ..work.triage.limits };
    let hear = |reply| {
        heard = Some(reply);
        Next::Done
    };
    let end = child::run((work.program)(), file, job, limits, hear).map_err(FleetError::Child)?;
    Ok(match (heard, end) {
        (Some(Reply::Failed { reason, .. }), _) => Err(reason),
        (Some(reply), _) => Ok(reply),
        (None, End::Died(how) | End::Stopped(how)) => Err(format!("its process ends with {how}")),
        (None, End::TooLarge) => Err("it takes too much memory".to_owned()),
        (None, _) => Err("it takes too long".to_owned()),
    })
}

fn make_one(work: &Work<'_>, candidate: &Candidate) -> Result<()> {
    let triage = work.triage;
    let (out, id) = (&triage.out, &candidate.example_id);
    let can_shrink = !candidate.survives && !triage.minimize.is_zero();
    let tried = can_shrink.then(|| digest_of(&(&work.build, triage.minimize)));
    if note_of(out, id).is_some_and(|note| tried.is_none() || note.tried == tried && !triage.rerun) {
        return Ok(());
    }
    let Some(found) = work.listing.recordings.iter().find(|found| record::name_of(found) == candidate.name)
    else {
        return Ok(());
    };
    let source = work.listing.path_of(&found.name);
    let [file, page, note] = ["aarec", "html", "json"].map(|ending| path_of(out, id, ending));
    create_folder_of(&file)?;
    // Until the new note is written, an interrupted run must find none.
    [&note, &page]
        .into_iter()
        .try_for_each(|old| afteraction_store::disk::remove_file(old).map_err(at(old)))?;
    let make = |time: Duration| {
        let allowed = time.saturating_add(triage.limits.time.saturating_mul(WHOLE_RUNS));
        ask(work, &source, &Job::Example { file: file.clone(), time }, allowed)
    };
    let mut made = match make(if can_shrink { triage.minimize } else { Duration::ZERO })? {
        Ok(Reply::Made(made)) => made,
        failed => match make(Duration::ZERO)? {
            Ok(Reply::Made(copy)) => Made { problem: failed.err(), ..copy },
            copied => {
                tracing::warn!("no example can be made of {source:?}: {}", copied.err().unwrap_or_default());
                return Ok(());
            }
        },
    };
    let written = ask(work, &file, &Job::Moment { page }, triage.limits.time)?;
    made.problem = made.problem.or(written.err().map(|reason| format!("it has no page: {reason}")));
    Ok(write_report_file(&note, json_text(&Note { tried, made }))?)
}

pub(super) fn make(work: &Work<'_>, bugs: &[Bug], progress: &(dyn Fn(usize, usize) + Sync)) -> Result<()> {
    let candidates: Vec<_> =
        bugs.iter().take(MAX_EXAMPLES).filter_map(|bug| bug.tally.best.as_ref()).collect();
    parallel::map(&candidates, work.triage.jobs, progress, |candidate| make_one(work, candidate)).map(drop)
}

//! Turns a folder of recordings into a short list of bugs, and says which of them this build still has.
//!
//! Each recording is read, and replayed if the game died in it. Its result goes into a ledger at once, so no work is done twice.
//! The report is made from that ledger alone, which is why shards can be merged.

mod cause;
mod examine;
mod examples;
mod groups;
mod heat;
mod ledger;
mod merge;
mod place;
mod record;
mod report;
mod trial;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use afteraction_cases::{Provenance, digest_of};
use afteraction_core::TunedGame;
use afteraction_core::access::Inspect;
use afteraction_store::{FoundRecording, Listing, ReplayError, is_remote, path_word};
pub use cause::Kind;
pub use examine::{MomentWriter, serve_triage};
pub use examples::Example;
use groups::Groups;
use ledger::Ledger;
pub use merge::{is_triage_report, merge_triages};
use record::Record;
pub use record::Status;
use report::Run;
pub use report::{Group, TriageReport};
use xxhash_rust::xxh3::xxh3_64;

use crate::child::Limits;
use crate::error::{FleetError, Result, at};
use crate::{Filter, parallel};

/// Starts a process that calls [`serve_triage`] with the same game.
type Program<'a> = &'a (dyn Fn() -> Command + Sync);

/// What to triage, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Triage {
    /// A folder of recordings, or an `s3://` address.
    pub source: PathBuf,
    /// The folder of the report, which also remembers what has been done.
    pub out: PathBuf,
    /// Which of the recordings count.
    pub filter: Filter,
    /// Only the Ith of N shares, as `(I, N)`, from 1. A recording's name decides which it is in.
    pub shard: (usize, usize),
    /// How many recordings are worked on at once.
    pub jobs: usize,
    /// What each replay may take.
    pub limits: Limits,
    /// How long each group's example is shrunk for. With zero it is only copied.
    pub minimize: Duration,
    /// The path in the state of the position that the heat map shows. Without one, it is guessed.
    pub position: Option<String>,
    /// Whether to replay those too that this build has replayed before.
    pub rerun: bool,
}

/// One run of a triage.
struct Work<'a> {
    triage: &'a Triage,
    listing: Listing,
    program: Program<'a>,
    /// The game's.
    name: &'a str,
    /// Stands for its program, settings and assets.
    game: String,
    /// Stands for all that a replay's result depends on, apart from its recording.
    build: String,
    replayed: AtomicU64,
}

/// Stands for a game's program, settings and assets.
fn identify(game: &TunedGame) -> Result<String> {
    let assets = match game.start(0) {
        Ok(bus) => Vec::from_iter(bus.assets().map(|asset| asset.fingerprint)),
        // A mistyped setting is no fault of any recording's.
        Err(error) if game.game().start(0).is_ok() => return Err(ReplayError::from(error).into()),
        Err(_) => Vec::new(),
    };
    // A program that cannot be read is never taken for the last one.
    let program =
        afteraction_recorder::build_fingerprint().ok_or_else(|| afteraction_store::new_id().to_string());
    Ok(digest_of(&(program, game.settings(), assets)))
}

impl Triage {
    /// All of a source, one recording at a time.
    pub fn new(source: impl AsRef<Path>, out: impl AsRef<Path>) -> Self {
        Self {
            source: source.as_ref().to_owned(),
            out: out.as_ref().to_owned(),
            filter: Filter::default(),
            shard: (1, 1),
            jobs: 1,
            limits: Limits::default(),
            minimize: Duration::from_secs(60),
            position: None,
            rerun: false,
        }
    }

    /// Does what the report's folder does not know yet, and writes the report.
    ///
    /// `program` starts a process that calls [`serve_triage`] with the same game. `progress` is told how many
    /// recordings, and then examples, are done, and how many there are.
    pub fn run(
        &self,
        game: &TunedGame,
        provenance: &Provenance,
        program: impl Fn() -> Command + Sync,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<TriageReport> {
        let identity = identify(game)?;
        let mut listing = Listing::of(&self.source)?;
        let ledger = Ledger::open(&self.out)?;
        // Until this run has ended, the folder must not pass for a finished shard.
        let run_file = self.out.join(report::RUN_FILE);
        afteraction_store::disk::remove_file(&run_file).map_err(at(&run_file))?;
        let (index, count) = self.shard;
        let share_of =
            |found: &FoundRecording| xxh3_64(record::name_of(found).as_bytes()) % count.max(1) as u64;
        listing.recordings.retain(|found| share_of(found) + 1 == index as u64);
        let work = Work {
            triage: self,
            listing,
            program: &program,
            name: game.game().name(),
            build: digest_of(&(&identity, self.limits, &self.position)),
            game: identity,
            replayed: AtomicU64::new(0),
        };

        let lines = parallel::map(&work.listing.recordings, self.jobs, &progress, |found| {
            work.settle(&ledger, found)
        })?;
        let mut groups = Groups::new(&self.out);
        let records = lines.into_iter().map(|line| ledger.read(line)).map(|record| {
            let mut record = record?;
            record.is_counted = record.facts.as_ref().is_none_or(|facts| self.filter.takes(facts));
            groups.add(&record);
            Ok(record)
        });
        ledger::rewrite(&self.out, records)?;
        // One shard of many may well have none.
        if count == 1 {
            groups.refuse_empty_choice()?;
        }
        let (counts, bugs) = groups.finish();
        examples::make(&work, &bugs, &progress)?;

        let source =
            if is_remote(&self.source) { self.source.display().to_string() } else { path_word(&self.source) };
        let run = Run {
            game: game.game().name().to_owned(),
            work: digest_of(&(self.source.to_string_lossy(), &self.filter, self.limits, &self.position)),
            source,
            shard: self.shard,
            provenance: provenance.clone(),
            other_files: work.listing.other_files,
            replayed: work.replayed.into_inner(),
        };
        report::write(&self.out, run, counts, &bugs)
    }
}

impl Work<'_> {
    /// Brings the ledger up to date on one recording, and returns where its line is.
    fn settle(&self, ledger: &Ledger, found: &FoundRecording) -> Result<u64> {
        let path = self.listing.path_of(&found.name);
        let earlier = ledger
            .find(&record::name_of(found))?
            .filter(|(_, record)| record.still_holds_for(found, self.name));
        let (line, mut record) = match earlier {
            Some((line, record)) => (Some(line), record),
            None => (None, Record::read(found, &path, self.name)),
        };
        let is_taken = record.facts.as_ref().is_some_and(|facts| self.triage.filter.takes(facts));
        let is_known =
            record.trial.as_ref().is_some_and(|trial| trial.build == self.build) && !self.triage.rerun;
        if is_taken && record.has_died() && !is_known {
            self.replayed.fetch_add(1, Ordering::Relaxed);
            let trial = trial::run(self, &path, &record).map_err(FleetError::Child)?;
            record.take(trial, &self.game);
        } else if let Some(line) = line {
            return Ok(line);
        }
        ledger.append(&record)
    }
}

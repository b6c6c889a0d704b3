//! Makes one report of the shards of a triage.

use std::path::{Path, PathBuf};

use afteraction_cases::{CaseError, Shard, check_shards, copy_file, read_json};
use afteraction_store::TRIAGE_LEDGER;

use super::examples;
use super::groups::Groups;
use super::ledger::{self, Ledger};
use super::report::{self, RUN_FILE, Run, TriageReport};
use crate::error::{Result, at};

/// Whether a folder is one that a triage has written to.
pub fn is_triage_report(folder: &Path) -> bool {
    folder.join(TRIAGE_LEDGER).is_file()
}

fn run_of(shard: &Path, out: &Path) -> Result<Run> {
    let invalid = |problem: &str| {
        Err(CaseError::Invalid { path: shard.to_owned(), problem: problem.to_owned() }.into())
    };
    if !shard.join(RUN_FILE).exists() {
        return invalid("no triage has ended there; run that shard again");
    }
    if shard.canonicalize().ok() == out.canonicalize().ok() {
        return invalid("it is the output too; choose a new folder");
    }
    Ok(read_json(&shard.join(RUN_FILE))?)
}

fn copy_examples(shard: &Path, out: &Path) -> Result<()> {
    let folder = shard.join(examples::FOLDER);
    // A shard's plain copy must not replace an example that was shrunk while its bug was there.
    let shrunk = examples::shrunk_in(out);
    for entry in folder.read_dir().into_iter().flatten() {
        let entry = entry.map_err(at(&folder))?;
        let is_shrunk = entry.path().file_stem().is_some_and(|id| shrunk.contains(&*id.to_string_lossy()));
        if !is_shrunk && entry.file_type().map_err(at(&folder))?.is_file() {
            copy_file(&entry.path(), &out.join(examples::FOLDER).join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Merges the folders of shards into one, in which a later triage of the whole source goes on.
///
/// # Errors
/// Unless they are all the shards of one run.
pub fn merge_triages(shards: &[PathBuf], out: &Path) -> Result<TriageReport> {
    let runs = shards.iter().map(|shard| run_of(shard, out)).collect::<Result<Vec<_>>>()?;
    let described = shards.iter().zip(&runs).map(|(path, run)| Shard {
        path,
        place: run.shard,
        provenance: &run.provenance,
        work: &run.work,
    });
    check_shards(&described.collect::<Vec<_>>(), "another source, filter or limit")?;

    let _held = Ledger::open(out)?;
    shards.iter().try_for_each(|shard| copy_examples(shard, out))?;
    let ledgers =
        shards.iter().map(|shard| ledger::records(&shard.join(TRIAGE_LEDGER))).collect::<Result<Vec<_>>>()?;
    let mut groups = Groups::new(out);
    let records = ledgers.into_iter().flatten().map(|line| line.map(|(_, record)| record));
    ledger::rewrite(out, records.inspect(|record| record.iter().for_each(|record| groups.add(record))))?;
    groups.refuse_empty_choice()?;
    let (counts, bugs) = groups.finish();
    let run = Run { shard: (1, 1), replayed: runs.iter().map(|run| run.replayed).sum(), ..runs[0].clone() };
    report::write(out, run, counts, &bugs)
}

//! Makes one report of the shards of a run.

use std::path::{Path, PathBuf};

use crate::error::{CaseError, Result, at};
use crate::files::{copy_file, read_json};
use crate::provenance::{Shard, check_shards};
use crate::report::{prepare_folder, write_report};
use crate::results::{CaseResult, RESULTS_FILE, Results, case_folder};

/// The folder of a shard's results, and what they say.
fn open(shard: &Path, out: &Path) -> Result<(PathBuf, Results)> {
    let file = if shard.is_dir() { shard.join(RESULTS_FILE) } else { shard.to_owned() };
    let results = read_json(&file)?;
    let folder = file.canonicalize().map_err(at(&file))?.with_file_name("");
    if out.canonicalize().is_ok_and(|out| folder.starts_with(out.join("cases")) || out == folder) {
        let problem = "it is also the output; choose a new folder".to_owned();
        return Err(CaseError::Invalid { path: shard.to_owned(), problem });
    }
    Ok((folder, results))
}

fn copy_case(from: &Path, to: &Path) -> Result<()> {
    std::fs::create_dir_all(to).map_err(at(to))?;
    for entry in from.read_dir().map_err(at(from))? {
        let entry = entry.map_err(at(from))?;
        if entry.file_type().map_err(at(from))?.is_file() {
            copy_file(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Copies the results of shards, each a folder or its `results.json`, into one folder with one report.
///
/// # Errors
/// Unless they are all the shards of one run.
pub fn merge_results(shards: &[PathBuf], out: &Path, force: bool) -> Result<Vec<CaseResult>> {
    let opened = shards.iter().map(|shard| open(shard, out)).collect::<Result<Vec<_>>>()?;
    let described = shards.iter().zip(&opened).map(|(path, (_, Results { shard, run, .. }))| Shard {
        path,
        place: *shard,
        provenance: &run.provenance,
        work: &run.suite,
    });
    check_shards(&described.collect::<Vec<_>>(), "other cases or references, or another --filter")?;
    let run = &opened[0].1.run;
    let mut cases: Vec<CaseResult> = opened.iter().flat_map(|(_, results)| results.cases.clone()).collect();
    if cases.len() != run.cases {
        let problem =
            format!("its run had {} cases, but the shards have {}; run them again", run.cases, cases.len());
        return Err(CaseError::Invalid { path: shards[0].clone(), problem });
    }
    prepare_folder(out, force)?;
    for (folder, results) in &opened {
        for case in &results.cases {
            copy_case(&case_folder(folder, &case.name), &case_folder(out, &case.name))?;
        }
    }
    write_report(out, run, (1, 1), &mut cases)?;
    Ok(cases)
}

//! Finds the cases in a folder. Whatever looks like a case is found, or is an error.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{CaseError, Result, at};

const CASE_FILE: &str = "case.toml";
pub(crate) const REFERENCES: &str = "references";

fn invalid(path: &Path, problem: impl Into<String>) -> CaseError {
    CaseError::Invalid { path: path.to_owned(), problem: problem.into() }
}

/// Such as `cases.toml`, or the `case.toml.txt` that Notepad saves.
fn is_misspelt(name: &str) -> bool {
    let (stem, endings) = name.split_once('.').unwrap_or((name, ""));
    let is_toml = endings.split('.').any(|ending| ["toml", "tml", "tom", "yaml", "yml"].contains(&ending));
    is_toml && stem.trim().starts_with("case")
}

/// The folder's `case.toml`, in any letter case.
fn case_file(folder: &Path) -> Result<Option<PathBuf>> {
    let mut names = Vec::new();
    for entry in folder.read_dir().map_err(at(folder))? {
        let entry = entry.map_err(at(folder))?;
        names.push((entry.file_name().to_string_lossy().to_lowercase(), entry.path()));
    }
    names.sort();
    let named = |is_wanted: fn(&str) -> bool| {
        names.iter().filter(move |(name, _)| is_wanted(name)).map(|(_, path)| path)
    };
    let files: Vec<_> = named(|name| name == CASE_FILE).collect();
    match files[..] {
        [file] => return Ok(Some(file.clone())),
        [first, second, ..] => return Err(invalid(second, format!("{first:?} is beside it; keep one"))),
        [] => {}
    }
    if let Some(misspelt) = named(is_misspelt).find(|path| path.is_file()) {
        return Err(invalid(
            misspelt,
            "a case's file must be named case.toml; rename it, or move it out of the cases",
        ));
    }
    if named(|name| name == REFERENCES).any(|path| path.is_dir()) {
        return Err(invalid(folder, "it has references, but no case.toml; add that, or remove them"));
    }
    Ok(None)
}

/// The names and files of the cases in or below a folder, by name.
pub(crate) fn find(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    let whole_path = root.canonicalize().map_err(at(root))?;
    // A case's own file stands for it.
    let is_file = root.file_name().is_some_and(|name| name.eq_ignore_ascii_case(CASE_FILE)) && root.is_file();
    if is_file {
        return find(root.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")));
    }
    let own_name = case_file(root)?.and(whole_path.file_name());
    let mut found = BTreeMap::new();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| CaseError::File {
            path: error.path().unwrap_or(root).to_owned(),
            cause: error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop")),
        })?;
        let Some(file) = entry.file_type().is_dir().then(|| case_file(entry.path())).transpose()?.flatten()
        else {
            continue;
        };
        let below_root = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let steps: Vec<_> =
            own_name.into_iter().chain(below_root).map(|step| step.to_string_lossy()).collect();
        let name = steps.join("/");
        if let Some((other, _)) = found.insert(name.to_lowercase(), (name.clone(), file)) {
            let problem =
                format!("the cases {other:?} and {name:?} are one folder on Windows and macOS; rename one");
            return Err(invalid(root, problem));
        }
    }
    let mut found: Vec<_> = found.into_values().collect();
    found.sort();
    Ok(found)
}

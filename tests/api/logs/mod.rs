//! Importing other programs' logs, and exporting without loss.

#[cfg(all(feature = "mcap", feature = "parquet"))]
mod binary;
#[cfg(all(feature = "mcap", feature = "parquet"))]
mod corpus;
mod documents;
#[cfg(all(feature = "mcap", feature = "parquet"))]
mod exports;
mod order;
mod paths;
mod tables;
mod time;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use afteraction::compare::DiffReport;
use afteraction::exchange::{Column, ExchangeError, Import, Imported, Record, Selection};
use afteraction::recording::Destination;
use afteraction::{Diff, Recording, Rules};
use serde_json::Value as Json;

/// An imported log, with the folder that it lies in.
struct Log {
    folder: tempfile::TempDir,
    summary: Imported,
    recording: Recording,
}

fn named(column: &str) -> Column {
    Column::Named(column.to_owned())
}

fn import_paths(paths: &[PathBuf], options: &Import) -> Result<Log, String> {
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(folder.path().join("log.aarec"));
    match options.merge(paths, &destination) {
        Ok(summary) => Ok(Log { recording: Recording::open(destination.path()).unwrap(), folder, summary }),
        Err(error) => {
            assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0, "{error}");
            Err(error.to_string())
        }
    }
}

fn import_files(files: &[(&str, &[u8])], options: &Import) -> Result<Log, String> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.path().join(name)).collect();
    paths.iter().zip(files).for_each(|(path, (_, bytes))| std::fs::write(path, bytes).unwrap());
    import_paths(&paths, options)
}

#[track_caller]
fn import_with(bytes: impl AsRef<[u8]>, options: &Import) -> Log {
    import_files(&[("log", bytes.as_ref())], options).unwrap()
}

#[track_caller]
fn import(bytes: impl AsRef<[u8]>) -> Log {
    import_with(bytes, &Import::default())
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    let Err(error) = import_files(&[("log", bytes.as_ref())], &Import::default()) else {
        panic!("imported: {text}")
    };
    parts.iter().for_each(|part| assert!(error.contains(part), "{part:?} is not in: {error}"));
}

impl Log {
    fn records(&self) -> Vec<Record> {
        let mut records = Vec::new();
        let keep = |record| {
            records.push(record);
            Ok::<_, ExchangeError>(ControlFlow::Continue(()))
        };
        Selection::default().for_each(&self.recording, keep).unwrap();
        records
    }

    fn ticks(&self) -> Vec<u64> {
        self.records().iter().map(|record| record.tick).collect()
    }

    fn values(&self) -> Json {
        self.records().iter().map(|record| serde_json::to_value(&record.value).unwrap()).collect()
    }

    fn notes(&self) -> String {
        self.summary.logs[0].notes.join("\n")
    }

    fn diff(&self, other: &Self, rules: Rules) -> DiffReport {
        Diff::new(&self.recording, &other.recording).rules(rules).run().unwrap()
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn size(&self) -> u64 {
        self.path("log.aarec").metadata().unwrap().len()
    }
}

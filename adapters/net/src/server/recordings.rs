//! A server's folder of recordings, and the one being made.
//!
//! Invariant: a request gives a name and never a path, and no link in the folder is followed.

use std::path::PathBuf;

use afteraction_core::Bus;
use afteraction_recorder::Recorder;
use afteraction_store::{Recording, tail_path};

use crate::error::{Result, refuse};
use crate::{ServerStatus, StoredRecording};

const ENDING: &str = ".aarec";
const MAX_LISTED: usize = 10_000;

pub(super) struct Recordings {
    pub folder: Option<PathBuf>,
    pub current: Option<(String, Recorder)>,
}

fn is_plain(name: &str) -> bool {
    let device = name.trim_end_matches(|c: char| c.is_numeric()).to_ascii_lowercase();
    let is_windows_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*device);
    let is_allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    (1..=100).contains(&name.len()) && name.chars().all(is_allowed) && !is_windows_device
}

fn stem(name: &str) -> &str {
    name.strip_suffix(ENDING).unwrap_or(name)
}

impl Recordings {
    fn folder(&self) -> Result<&PathBuf> {
        self.folder
            .as_ref()
            .map_or_else(|| refuse("this server has no folder for recordings; give it one"), Ok)
    }

    fn path(&self, name: &str) -> Result<PathBuf> {
        if !is_plain(stem(name)) {
            return refuse(format!(
                "{name:?} is no name for a recording; use up to 100 letters, digits, - and _"
            ));
        }
        Ok(self.folder()?.join(format!("{}{ENDING}", stem(name))))
    }

    pub fn start(&mut self, name: &str, bus: &mut Bus) -> Result<()> {
        let path = self.path(name)?;
        if let Some((name, _)) = self.current.as_ref().filter(|(_, recorder)| recorder.status().is_recording)
        {
            return refuse(format!("{name:?} is being recorded; stop that first"));
        }
        if [&path, &tail_path(&path)].iter().any(|path| path.symlink_metadata().is_ok()) {
            return refuse(format!("there is a recording named {name:?}; choose another name"));
        }
        // One that has failed has been reported in every status since.
        let _ = self.stop(bus);
        let folder = self.folder()?;
        std::fs::create_dir_all(folder)
            .or_else(|error| refuse(format!("cannot make the folder {folder:?}: {error}; choose another")))?;
        self.current = Some((stem(name).to_owned(), Recorder::to_file(path).independent().attach(bus)?));
        Ok(())
    }

    pub fn recorder(&self) -> Result<&Recorder> {
        self.current
            .as_ref()
            .map_or_else(|| refuse("nothing is being recorded; start first"), |(_, it)| Ok(it))
    }

    pub fn stop(&mut self, bus: &Bus) -> Result<()> {
        let recorder = self.recorder()?.clone();
        self.current = None;
        Ok(recorder.finish(bus).map(drop)?)
    }

    pub fn open(&self, name: &str) -> Result<Recording> {
        let path = self.path(name)?;
        if self.current.as_ref().is_some_and(|(current, _)| current == stem(name)) {
            return refuse(format!("{name:?} is still being recorded; stop that first"));
        }
        if !path.symlink_metadata().is_ok_and(|file| file.is_file()) || tail_path(&path).is_symlink() {
            return refuse(format!("there is no recording named {name:?}; `list` names them"));
        }
        Ok(Recording::open(path)?)
    }

    pub fn list(&self) -> Result<Vec<StoredRecording>> {
        let describe = |entry: std::fs::DirEntry| {
            let name =
                entry.file_name().to_str()?.strip_suffix(ENDING).filter(|name| is_plain(name))?.to_owned();
            Some(StoredRecording { name, bytes: entry.metadata().ok().filter(|file| file.is_file())?.len() })
        };
        let entries = self.folder()?.read_dir().into_iter().flatten().flatten();
        let mut all: Vec<_> = entries.filter_map(describe).take(MAX_LISTED).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }

    pub fn status(&self) -> ServerStatus {
        let Some((name, recorder)) = &self.current else { return ServerStatus::default() };
        let status = recorder.status();
        ServerStatus {
            recording: Some(name.clone()),
            recorded_ticks: status.ticks,
            recorded_bytes: status.bytes,
            error: status.error.map(|error| error.to_string()),
            ..ServerStatus::default()
        }
    }
}

//! Begins the output of one recording: its header, its file or ring, and the place of its crash tail.

use std::path::Path;

use afteraction_core::access::Inspect;
use afteraction_core::{State, Value, time};
use afteraction_format::{FileWriter, Header, Packer, Privacy, Span};
use afteraction_store::{RecordError, host, tail_path};

use crate::error::Result;
use crate::files;
use crate::options::{RecorderBuilder, Target};
use crate::output::Output;
use crate::ring::{Ring, RingCopy, RingFolder, StoredRing, warn_of_memory_only};
use crate::status::SharedStatus;
use crate::synced::{SyncTimer, SyncedFile};
use crate::tail::TailPlace;

/// The architecture and operating system, as headers store them.
pub fn platform() -> String {
    let system = if host::IS_WEB { "web" } else { std::env::consts::OS };
    format!("{}-{system}", std::env::consts::ARCH)
}

/// What a header says of the game, which the state does not know.
pub(crate) struct GameIdentity {
    pub name: String,
    pub version: String,
    pub setup: Value,
}

pub(crate) struct Opened {
    pub output: Output,
    pub tail: Option<TailPlace>,
    /// Whether an earlier file of this recorder has the start of the run.
    pub is_later_part: bool,
}

pub(crate) fn header(options: &RecorderBuilder, game: &GameIdentity, state: &State) -> Header {
    let catalog = state.catalog();
    Header {
        id: afteraction_store::new_id_of_run(state.seed()),
        parent: options.parent,
        game: game.name.clone(),
        version: game.version.clone(),
        platform: platform(),
        created_unix_s: host::since_1970().map_or(0, |age| age.as_secs()),
        seed: state.seed(),
        step: state.step_length(),
        start: Span::at(state.recorded_tick(), time::nanos(state.recorded_time())),
        is_log_only: state.is_log_only(),
        omissions: options.omissions.clone(),
        hash_every: options.hash_every,
        parts: catalog.parts.iter().map(|part| part.name.to_string()).collect(),
        types: catalog.messages.iter().map(|message| message.name.to_string()).collect(),
        setup: game.setup.clone(),
        privacy: Privacy {
            marked: catalog.private.clone(),
            withheld: Vec::new(),
            copies: catalog.copies.clone(),
        },
        labels: options.labels.clone(),
    }
}

pub(crate) fn open(
    options: &mut RecorderBuilder,
    header: Header,
    packer: &mut Packer,
    shared_status: &SharedStatus,
) -> Result<Opened> {
    match &mut options.target {
        Target::File(path) => open_file(&path.clone(), options, header, packer, shared_status),
        Target::Writer(writer) => {
            let used =
                RecordError::Unsupported("a writer holds one recording; attach a new recorder for the next");
            let output = Output::Writer(FileWriter::new(writer.take().ok_or(used)?, header, packer)?);
            Ok(Opened { output, tail: None, is_later_part: false })
        }
        Target::Ring(path, keep) => {
            let (path, keep) = (path.clone(), *keep);
            let (copy, tail) = copy_of_ring(&path, options, &header).unzip();
            let output = Output::Ring(Ring::new(header, path, keep, copy, options.storage.clone()));
            Ok(Opened { output, tail, is_later_part: false })
        }
    }
}

fn copy_of_ring(
    path: &Path,
    options: &RecorderBuilder,
    header: &Header,
) -> Option<(Box<dyn RingCopy>, TailPlace)> {
    if options.is_in_memory {
        return None;
    }
    if let Some(storage) = &options.storage {
        let copy = StoredRing::new(storage.clone(), path, header.id);
        let tail = TailPlace::InStorage(copy.tail());
        return Some((Box::new(copy), tail));
    }
    let folder =
        RingFolder::create(path, SyncTimer::new(options.sync_every)).inspect_err(warn_of_memory_only).ok()?;
    let tail = TailPlace::InRing(folder.tail_path());
    Some((Box::new(folder), tail))
}

fn open_file(
    path: &Path,
    options: &RecorderBuilder,
    header: Header,
    packer: &mut Packer,
    shared_status: &SharedStatus,
) -> Result<Opened> {
    let earlier_files = shared_status.edit().files.len();
    let (file, path) = match earlier_files {
        0 => (files::create_first(path, options.overwrite, options.split.is_some())?, path.to_owned()),
        _ => files::under_next_name(path, earlier_files + 1, files::create)?,
    };
    // The game may change its working directory before the tail is removed.
    let tail = path.is_file().then(|| std::path::absolute(tail_path(&path))).transpose()?;
    shared_status.edit().files.push(path);
    let sink = SyncedFile { file, timer: SyncTimer::new(options.sync_every) };
    Ok(Opened {
        output: Output::File(FileWriter::new(sink, header, packer)?, tail.clone()),
        tail: tail.map(TailPlace::BesideFile),
        is_later_part: earlier_files > 0,
    })
}

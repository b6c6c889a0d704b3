//! Adds to a case's recording what only its capture job has seen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use afteraction_analyze::Coverage;
use afteraction_core::Value;
use afteraction_core::events::{Covered, Named};
use afteraction_core::limits::MAX_MESSAGE_TEXT_BYTES;
use afteraction_core::time::nanos;
use afteraction_format::Span;
use afteraction_store::{NewRecording, Recording};

use crate::error::Result;
use crate::files::read;

fn span_of(recording: &Recording, tick: u64) -> Result<Span> {
    Ok(Span { ticks: 1, ..Span::at(tick, nanos(recording.time_of(tick)?)) })
}

/// Stores them as notes, for the viewer's timeline. A note belongs to the tick before the state that it shows.
pub(crate) fn attach_pictures(file: &Path, pictures: &[(u64, String, PathBuf)]) -> Result<()> {
    let (mut copy, recording) = NewRecording::replacing(file)?;
    let start = recording.start();
    for (tick, name, picture) in pictures.iter().filter(|(tick, ..)| *tick > start) {
        let png = read(picture)?;
        if png.len() < MAX_MESSAGE_TEXT_BYTES {
            let note =
                Named { name: name.clone(), value: Value::Struct(vec![("png".into(), Value::Bytes(png))]) };
            let span = span_of(&recording, tick - 1)?;
            copy.pack(|packer| packer.pack_notes(span, &[(tick - 1, note)]))?;
        }
    }
    drop(recording);
    Ok(copy.finish()?)
}

/// Stores the combinations that the recording lacks: those of observers and the renderer.
pub(crate) fn attach_combinations(file: &Path, mut seen: Vec<Covered>) -> Result<()> {
    let recording = Recording::open(file)?;
    let mut stored = Coverage::new();
    stored.add(&recording)?;
    let known: BTreeSet<_> =
        stored.combinations().into_iter().map(|known| (&known.system, known.id)).collect();
    seen.retain(|seen| !known.contains(&(&seen.combination.system, seen.combination.id)));
    if seen.is_empty() || recording.start() == recording.end() {
        return Ok(());
    }
    let (mut copy, _) = NewRecording::replacing(file)?;
    for covered in seen {
        let tick = covered.tick.min(recording.end() - 1);
        let span = span_of(&recording, tick)?;
        copy.pack(|packer| packer.pack_coverage(span, &[Covered { tick, ..covered }]))?;
    }
    drop(recording);
    Ok(copy.finish()?)
}

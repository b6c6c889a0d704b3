//! The two things that the page can write: a tag, and a clip beside the recording.

use std::sync::Mutex;

use afteraction_core::registry::check_name;
use afteraction_store::{Recording, numbered_path};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use crate::Viewer;
use crate::pacing::lock;

/// Two requests at once would both find a tag's or a clip's name free.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Deserialize)]
pub(crate) struct Mark {
    side: usize,
    tick: u64,
    name: String,
    note: String,
}

pub(crate) fn tag(viewer: &Viewer, Mark { side, tick, name, note }: Mark) -> Result<()> {
    let (source, _writing) = (viewer.source(side)?, lock(&WRITING));
    source.refresh();
    lock(&source.problem).clone().map_or(Ok(()), |problem| Err(anyhow::anyhow!(problem)))?;
    let recording = source.recording();
    ensure!(
        recording.is_complete(),
        "a recording that is not closed cannot be tagged; save a clip, which takes the tag"
    );
    ensure!(
        recording.tags().iter().all(|tag| tag.name != name),
        "there is a tag {name:?} already; choose another name"
    );
    Recording::add_tag(&source.path, tick, &name, &note)?;
    source.refresh();
    lock(&source.overview).version += 1;
    Ok(())
}

#[derive(Deserialize)]
pub(crate) struct Clip {
    mark: Mark,
    from: u64,
    to: u64,
}

/// The server names the file and replaces none. The clip gets the mark as a tag, if it has a name or a note.
pub(crate) fn clip(viewer: &Viewer, Clip { mark, from, to }: Clip) -> Result<serde_json::Value> {
    let (source, _writing) = (viewer.source(mark.side)?, lock(&WRITING));
    let (recording, stem) =
        (source.recording(), source.path.file_stem().unwrap_or_default().to_string_lossy());
    (!mark.name.is_empty()).then(|| check_name(&mark.name)).transpose()?;
    let ticks = from.min(mark.tick).max(recording.start())..to.max(mark.tick.saturating_add(1));
    let first_choice = source.path.with_file_name(format!("{stem}-at-{}.aarec", mark.tick));
    let mut choices = std::iter::once(first_choice.clone())
        .chain((2..10_000).map(|number| numbered_path(&first_choice, number)));
    let path = choices
        .find(|path| !path.exists())
        .context("there are too many clips of this moment; remove some")?;
    let clip = recording.clip(ticks, &path, false)?;
    let tag = (!mark.name.is_empty() || !mark.note.is_empty()).then(|| free_name(&clip, &mark));
    if let Some(name) = &tag {
        Recording::add_tag(&path, mark.tick.min(clip.end()), name, &mark.note)?;
    }
    let path = std::path::absolute(&path)?;
    Ok(json!({ "path": path.to_string_lossy(), "start": clip.start(), "end": clip.end(), "tag": tag }))
}

/// The mark's own name, or the next like it that a recording does not use.
fn free_name(recording: &Recording, mark: &Mark) -> String {
    let wanted = if mark.name.is_empty() { "note" } else { &mark.name };
    let mut name = wanted.to_owned();
    for number in 2.. {
        if recording.tags().iter().all(|tag| tag.name != name) {
            break;
        }
        name = format!("{wanted}-{number}");
    }
    name
}

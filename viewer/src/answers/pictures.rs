//! Pictures: those that the game draws on request, and screenshots stored in notes.

use afteraction_capture::quick_png;
use anyhow::{Context, Result};
use serde::Deserialize;

use crate::Viewer;
use crate::frames::png_in;

#[derive(Deserialize)]
pub(crate) struct PictureQuery {
    side: usize,
    tick: u64,
    #[serde(default)]
    name: String,
}

pub(crate) fn rendered(viewer: &Viewer, PictureQuery { tick, .. }: PictureQuery) -> Result<Vec<u8>> {
    let recording = viewer.source(0)?.recording();
    let tick = tick.clamp(recording.start(), recording.end());
    Ok(quick_png(&viewer.frames.draw(recording, tick)?))
}

pub(crate) fn stored(viewer: &Viewer, PictureQuery { side, tick, name }: PictureQuery) -> Result<Vec<u8>> {
    let notes = viewer.source(side)?.recording().notes(tick.saturating_sub(1)..tick)?;
    let png = notes.iter().filter(|note| note.name == name).find_map(|note| png_in(&note.value));
    Ok(png.with_context(|| format!("tick {tick} has no screenshot {name:?}; reload the page"))?.to_vec())
}

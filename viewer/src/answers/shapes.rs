//! The shapes that show at a tick: those that the game draws now, and those that the file holds.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use afteraction_core::limits::MAX_LASTING_TICKS;
use afteraction_core::text::describe;
use afteraction_core::{Drawn, Shape, ShapeKind};
use afteraction_format::{BlockEntry, BlockKind};
use afteraction_store::{Blocks, Recording};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::Viewer;
use crate::pacing::lock;
use crate::simulator::Panel;
use crate::source::{Source, entries_of};

/// About 200 bytes each.
const MAX_CACHED_SHAPES: usize = 400_000;
const MAX_CACHED_BLOCKS: usize = 256;

type Ticks = Vec<(u64, Drawn)>;

/// The blocks of notes that were last read, the latest at the back.
#[derive(Default)]
pub(crate) struct StoredShapes(VecDeque<(BlockEntry, Arc<Ticks>)>);

impl StoredShapes {
    fn in_block(&mut self, source: &Source, recording: &Recording, entry: &BlockEntry) -> Result<Arc<Ticks>> {
        let known =
            self.0.iter().position(|(known, _)| known == entry).and_then(|index| self.0.remove(index));
        let ticks = match known {
            Some((_, ticks)) => ticks,
            None => {
                let notes = source.tolerate(entry, recording.notes_in(entry))?.into_iter().flatten();
                let drawn = notes.filter_map(|(tick, note)| {
                    Some(Drawn::from_note(&note.name, &note.value)?.map(|drawn| (tick, drawn)))
                });
                Arc::new(drawn.collect::<Result<_, _>>().context("the stored shapes cannot be read")?)
            }
        };
        self.0.push_back((*entry, ticks.clone()));
        while self.0.len() > MAX_CACHED_BLOCKS || self.0.len() > 1 && self.shapes() > MAX_CACHED_SHAPES {
            self.0.pop_front();
        }
        Ok(ticks)
    }

    fn shapes(&self) -> usize {
        self.0.iter().flat_map(|(_, ticks)| &**ticks).map(|(_, drawn)| drawn.shapes.len()).sum()
    }
}

/// What the shapes of one call have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Origin {
    layer: String,
    place: String,
    /// The one in which they were drawn.
    tick: u64,
    ticks: u16,
    is_flat: bool,
}

/// The index of its origin, its kind, its coordinates end to end, its radius, text, actor and colour.
type Packed = (usize, ShapeKind, Vec<f32>, f32, String, String, Option<[u8; 3]>);

#[derive(Default, Serialize)]
pub(crate) struct Sketch {
    origins: Vec<Origin>,
    shapes: Vec<Packed>,
    /// What is not shown, and why.
    problems: BTreeSet<String>,
    #[serde(skip)]
    index_of: BTreeMap<Origin, usize>,
}

impl Sketch {
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty() && self.problems.is_empty()
    }

    fn add(&mut self, tick: u64, shape: &Shape) {
        let Shape { layer, place, ticks, is_flat, .. } = shape;
        let coordinates = shape.points.as_flattened();
        if !coordinates.iter().chain([&shape.radius]).all(|number| number.is_finite()) {
            self.problems.insert(format!("{place} draws a shape in {layer} at NaN or infinity"));
            return;
        }
        let last = self.shapes.last().map(|packed| packed.0).filter(|&index| {
            let last = &self.origins[index];
            (&last.layer, &last.place, last.tick, last.ticks, last.is_flat)
                == (layer, place, tick, *ticks, *is_flat)
        });
        let origin = last.unwrap_or_else(|| {
            let origin =
                Origin { layer: layer.clone(), place: place.clone(), tick, ticks: *ticks, is_flat: *is_flat };
            *self.index_of.entry(origin.clone()).or_insert_with(|| {
                self.origins.push(origin);
                self.origins.len() - 1
            })
        });
        let (text, actor) = (shape.text.clone(), shape.actor.clone());
        self.shapes.push((origin, shape.kind, coordinates.to_vec(), shape.radius, text, actor, shape.color));
    }

    /// Adds what a tick has drawn, as far as it still shows at another.
    fn add_tick(&mut self, tick: u64, drawn: &Drawn, shown_at: u64, is_wanted: impl Fn(&Shape) -> bool) {
        let lasting = drawn.shapes.iter().filter(|shape| shown_at - tick < shape.ticks.into());
        lasting.filter(|shape| is_wanted(shape)).for_each(|shape| self.add(tick, shape));
        if drawn.left_out > 0 && tick == shown_at {
            self.problems.insert(format!("{} more shapes are over the limit for one tick", drawn.left_out));
        }
    }

    /// Adds the stored shapes of some ticks that show at the last of them.
    pub fn add_stored(&mut self, source: &Source, ticks: RangeInclusive<u64>) -> Result<()> {
        let recording = source.recording();
        // This build's drawing of a layer is the newer.
        let redrawn: BTreeSet<String> = self.origins.iter().map(|origin| origin.layer.clone()).collect();
        let overlaps = |entry: &&BlockEntry| {
            entry.span.first_tick <= *ticks.end() && *ticks.start() < entry.span.end_tick()
        };
        for entry in entries_of(&recording, BlockKind::NOTES).filter(overlaps) {
            let block = lock(&source.stored_shapes).in_block(source, &recording, entry)?;
            for (tick, drawn) in block.iter().filter(|(tick, _)| ticks.contains(tick)) {
                self.add_tick(*tick, drawn, *ticks.end(), |shape| !redrawn.contains(&shape.layer));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
pub(crate) struct ShapesQuery {
    pub side: usize,
    pub tick: u64,
}

pub(crate) fn at_tick(viewer: &Viewer, ShapesQuery { side, tick }: ShapesQuery) -> Result<Sketch> {
    let source = viewer.source(side)?;
    let recording = source.recording();
    let mut sketch = Sketch::default();
    if !(recording.start()..=recording.end()).contains(&tick) {
        return Ok(sketch);
    }
    match source
        .drawer
        .as_ref()
        .map(|game| game.run(Panel::Shapes, &recording, move |player| player.shapes_at(tick)))
    {
        Some(Ok(ticks)) => ticks.iter().for_each(|(at, drawn)| sketch.add_tick(*at, drawn, tick, |_| true)),
        Some(Err(error)) => {
            _ = sketch.problems.insert(format!("the game cannot draw this tick: {}", describe(&*error)))
        }
        None => {}
    }
    let overview = lock(&source.overview);
    let longest = if overview.progress < 1.0 { MAX_LASTING_TICKS } else { overview.longest_shape };
    drop(overview);
    if longest > 0 {
        sketch.add_stored(source, tick.saturating_sub(u64::from(longest) - 1)..=tick)?;
    }
    Ok(sketch)
}

//! Reads some ticks of cleaned recordings into the data of a page. `offline.js` answers the page's questions from it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use afteraction_compare::{SPAWN_SEARCH_TICKS, actor_label, sender_label};
use afteraction_core::events::Named;
use afteraction_core::registry::BUS_PART;
use afteraction_core::value::ValueTools;
use afteraction_core::{ActorId, Sender, Value};
use afteraction_format::{BlockKind, Held};
use afteraction_store::{Blocks, DetailCursor, Recording, TickCursor};
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::values::Values;
use crate::answers::map::{self, MapQuery};
use crate::answers::shapes::{self, ShapesQuery, Sketch};
use crate::answers::status::{self, StatusQuery};
use crate::answers::{differences, notes, state};
use crate::fields::{Field, named_value};
use crate::frames::png_in;
use crate::pacing::lock;
use crate::source::{Source, blocks_of, entries_of};
use crate::{Viewer, ViewerError, positions};

const MAX_MESSAGES: usize = 500_000;
const MAX_SCREENSHOTS: usize = 60;
const MAX_MAPS: usize = 8;
/// A longer page has the map of every second tick, and so on.
const MAX_MAP_TICKS: u64 = 1200;
const MAX_DIFFERING_TICKS: usize = 20_000;

/// Ticks, each with the index of a value.
type ByTick = Vec<(u64, usize)>;

pub(super) fn name_of(recording: &Recording) -> String {
    recording.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[derive(Serialize)]
struct Message {
    place: (u64, u32),
    seq: String,
    #[serde(rename = "type")]
    type_name: String,
    actor: Option<String>,
    id: Option<String>,
    sender: String,
    input: bool,
    value: usize,
    /// The index of its cause.
    cause: Option<usize>,
    /// If an actor sent it on the tick alone, the index of that actor's spawning.
    spawning: Option<usize>,
}

fn messages(recording: &Recording, ticks: Range<u64>, values: &mut Values) -> Result<Vec<Message>> {
    let mut cursor = TickCursor::new(recording);
    let mut all: Vec<Message> = Vec::new();
    let mut spawnings: BTreeMap<ActorId, usize> = BTreeMap::new();
    for tick in blocks_of(recording, ticks).flat_map(|(_, ticks)| ticks) {
        let first = all.len();
        for index in cursor.block(tick)?.messages(tick) {
            ensure!(
                all.len() < MAX_MESSAGES,
                ViewerError::PageTooLarge { limit: MAX_MESSAGES, what: "messages" }
            );
            let slot = cursor.current().slot(index);
            let value = values.add(&named_value(&mut cursor, tick, slot)?)?;
            let envelope = cursor.envelope(tick, slot);
            let block = cursor.current();
            let cause_offset = slot.offset.checked_sub(block.cause_distance(slot));
            let cause = all[first..]
                .binary_search_by_key(&cause_offset, |it| Some(it.place.1))
                .ok()
                .map(|at| first + at);
            let is_recent = |&at: &usize| (1..=SPAWN_SEARCH_TICKS).contains(&(tick - all[at].place.0));
            let spawning = match (&envelope.sender, cause) {
                (Sender::Actor(actor), Some(cause)) if all[cause].type_name == "aa.tick" => {
                    spawnings.get(actor).copied()
                }
                _ => None,
            };
            let spawning = spawning.filter(is_recent);
            let type_name = block.type_name(slot.stream).to_string();
            if type_name == "aa.spawned" && cause.is_some() {
                spawnings.extend(envelope.actor.map(|actor| (actor, all.len())));
            }
            all.push(Message {
                place: (tick, slot.offset),
                seq: envelope.seq.to_string(),
                type_name,
                actor: envelope.actor.map(|actor| actor_label(block, actor)),
                id: envelope.actor.map(|actor| actor.to_string()),
                sender: sender_label(&envelope.sender, |actor| actor_label(block, actor)),
                input: block.peer(slot).is_some(),
                value,
                cause,
                spawning,
            });
        }
    }
    Ok(all)
}

/// The state at a tick, from the values that a recording made for comparison has. `names` follows the actors' names.
fn kept_state(
    recording: &Recording,
    (cursor, detail): &mut (TickCursor, DetailCursor),
    names: &mut BTreeMap<ActorId, String>,
    tick: u64,
) -> Result<Option<Value>> {
    let mut parts = Vec::new();
    for (index, name) in recording.header().parts.iter().enumerate() {
        match detail.value(index, tick - 1)? {
            Some((values, Held::Row(row))) => {
                parts.push((name.as_str().into(), values.columns.part_value(row)?))
            }
            None if name != BUS_PART => return Ok(None),
            _ => {}
        }
    }
    names.extend(cursor.block(tick - 1)?.names().iter().map(|(actor, name)| (*actor, name.to_string())));
    let of_game = parts.iter_mut().filter(|(name, _): &&mut (std::sync::Arc<str>, _)| **name != *BUS_PART);
    of_game.for_each(|(_, part)| part.replace_actors(&|actor| names.get(&actor).cloned().map(Value::Str)));
    Ok(Some(Value::Struct(parts)).filter(|_| recording.header().parts.len() > 1))
}

/// Each state that the recording has of some ticks, beginning with the last before them.
fn states(source: &Source, ticks: Range<u64>, values: &mut Values) -> Result<ByTick> {
    let recording = source.recording();
    let has_values = entries_of(&recording, BlockKind::VALUES).next().is_some();
    let first = recording.keyframes().take_while(|&tick| tick <= ticks.start).last().unwrap_or(ticks.start);
    let mut keyframes = state::keyframes(source, &recording, first..ticks.end + 1);
    let mut next = keyframes.next().transpose()?;
    let mut cursors = (TickCursor::new(&recording), DetailCursor::new(&recording));
    let mut names = BTreeMap::new();
    let mut earlier = None;
    let mut states = Vec::new();
    let mut tick = first;
    while tick <= ticks.end {
        let state = match next.take_if(|snapshot| snapshot.recorded_tick() == tick) {
            Some(snapshot) => {
                next = keyframes.next().transpose()?;
                names = snapshot.actor_names()?;
                Some(snapshot.to_value(|_| true)?)
            }
            None if has_values && tick > recording.start() => {
                kept_state(&recording, &mut cursors, &mut names, tick)?
            }
            None => None,
        };
        match state.map(state::with_bus_last) {
            Some(state) if tick <= ticks.start => earlier = Some((tick, state)),
            Some(state) => states.push((tick, values.add(&state)?)),
            None => {}
        }
        tick = if has_values { tick + 1 } else { next.as_ref().map_or(u64::MAX, |it| it.recorded_tick()) };
    }
    if let Some((tick, state)) = earlier {
        states.insert(0, (tick, values.add(&state)?));
    }
    Ok(states)
}

/// The notes of each tick, and the screenshots among them.
fn notes_and_screenshots(
    recording: &Recording,
    ticks: Range<u64>,
    values: &mut Values,
) -> Result<(ByTick, Vec<Json>)> {
    let mut by_tick: BTreeMap<u64, Vec<Named>> = BTreeMap::new();
    let mut screenshots = Vec::new();
    let entries = entries_of(recording, BlockKind::NOTES);
    for entry in entries.filter(|it| it.span.first_tick < ticks.end && ticks.start <= it.span.end_tick()) {
        for (tick, note) in recording.notes_in(entry)? {
            match png_in(&note.value) {
                // It shows the state after its tick.
                Some(png) if (ticks.start..=ticks.end).contains(&(tick + 1)) => {
                    screenshots.push(
                        json!({ "tick": tick + 1, "name": note.name, "png": BASE64_STANDARD.encode(png) }),
                    );
                }
                None if ticks.contains(&tick) => by_tick.entry(tick).or_default().push(note),
                _ => {}
            }
        }
    }
    let listed = by_tick.into_iter().filter_map(|(tick, notes)| Some((tick, notes::as_value(notes)?)));
    Ok((listed.map(|(tick, notes)| Ok((tick, values.add(&notes)?))).collect::<Result<_>>()?, screenshots))
}

/// Where everybody is at each tick at which that changes. The page makes the trails.
fn map_of(viewer: &Viewer, side: usize, field: &Field, ticks: Range<u64>) -> Result<Vec<Json>> {
    let every = (ticks.end - ticks.start).div_ceil(MAX_MAP_TICKS).max(1);
    let mut maps: Vec<Json> = Vec::new();
    for tick in ticks.clone().step_by(every as usize).chain([ticks.end]) {
        let ask = || map::trails(viewer, MapQuery { side, field: field.clone(), tick, trail: 0 });
        let mut found = ask()?;
        while found.is_partial {
            std::thread::sleep(Duration::from_millis(5));
            found = ask()?;
        }
        let mut found = serde_json::to_value(found)?;
        if maps.last().is_none_or(|last| last["trails"] != found["trails"]) {
            found["from"] = tick.into();
            found["every"] = every.into();
            maps.push(found);
        }
    }
    Ok(maps)
}

/// What shows at the first tick, and what each later one draws.
fn sketches(viewer: &Viewer, side: usize, ticks: Range<u64>) -> Result<Vec<(u64, Sketch)>> {
    let source = viewer.source(side)?;
    if lock(&source.overview).longest_shape == 0 {
        return Ok(Vec::new());
    }
    let mut sketches = vec![(ticks.start, shapes::at_tick(viewer, ShapesQuery { side, tick: ticks.start })?)];
    for tick in ticks.start + 1..=ticks.end {
        let mut sketch = Sketch::default();
        sketch.add_stored(source, tick..=tick)?;
        sketches.push((tick, sketch));
    }
    sketches.retain(|(_, sketch)| !sketch.is_empty());
    Ok(sketches)
}

/// Returns one recording's data, and narrows its status to the page.
fn side(
    viewer: &Viewer,
    (side, ticks): (usize, Range<u64>),
    status: &mut Json,
    values: &mut Values,
    remarks: &mut Vec<String>,
) -> Result<Json> {
    let source = viewer.source(side)?;
    let recording = source.recording();
    let messages = messages(&recording, ticks.clone(), values)?;
    let states = states(source, ticks.clone(), values)?;
    let (notes, mut screenshots) = notes_and_screenshots(&recording, ticks.clone(), values)?;
    if screenshots.len() > MAX_SCREENSHOTS {
        remarks.push(format!("of {} screenshots, the page has at most {MAX_SCREENSHOTS}", screenshots.len()));
        let every = screenshots.len().div_ceil(MAX_SCREENSHOTS);
        screenshots = screenshots.into_iter().step_by(every).collect();
    }
    let mut fields = positions::offered(&lock(&source.overview).positions);
    fields.sort_by_key(|field| {
        field.name != positions::EVERYONE && positions::is_surely_a_place(field) != Some(true)
    });
    if fields.len() > MAX_MAPS {
        remarks.push(format!(
            "of {} fields that could be positions, the map has the likeliest {MAX_MAPS}",
            fields.len()
        ));
        fields.truncate(MAX_MAPS);
    }
    let maps =
        fields.iter().map(|field| map_of(viewer, side, field, ticks.clone())).collect::<Result<Vec<_>>>()?;
    let sketches = sketches(viewer, side, ticks.clone())?;

    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    messages.iter().for_each(|message| *counts.entry(&message.type_name).or_default() += 1);
    let is_within =
        |mark: &Json| mark["tick"].as_u64().is_some_and(|tick| (ticks.start..=ticks.end).contains(&tick));
    let tags: Vec<_> =
        status["tags"].as_array().into_iter().flatten().filter(|tag| is_within(tag)).cloned().collect();
    let shots = screenshots.iter().map(|shot| json!({ "tick": shot["tick"], "name": shot["name"] }));
    let keyframes_within = recording.keyframes().filter(|tick| ticks.contains(tick)).count() as u64;
    let states_within = states.iter().filter(|(tick, _)| ticks.contains(tick)).count() as u64;
    let narrowed = json!({
        "start": ticks.start,
        "end": ticks.end,
        "settled": ticks.end,
        "simulated": keyframes_within > 1 && keyframes_within == ticks.end - ticks.start,
        "has_every_state": states_within == ticks.end - ticks.start,
        "has_keyframes": !states.is_empty(),
        "types": counts.into_iter().collect::<Vec<_>>(),
        "tags": tags,
        "crash": Some(&status["crash"]).filter(|crash| is_within(crash)),
        "screenshots": shots.collect::<Vec<_>>(),
        "positions": fields,
        "has_notes": !notes.is_empty(),
        "may_have_shapes": !sketches.is_empty(),
    });
    narrowed.as_object().into_iter().flatten().for_each(|(key, value)| status[key] = value.clone());
    Ok(json!({
        "messages": messages,
        "states": states,
        "notes": notes,
        "screenshots": screenshots,
        "maps": maps,
        "sketches": sketches,
    }))
}

/// Each tick that differs, with 2 if its messages do and else 1, and with what differs in it.
fn differences(viewer: &Viewer, ticks: Range<u64>) -> Result<Vec<Json>> {
    let Some(comparison) = &viewer.comparison else { return Ok(Vec::new()) };
    let marks = comparison.differing(ticks);
    ensure!(
        marks.len() <= MAX_DIFFERING_TICKS,
        ViewerError::PageTooLarge { limit: MAX_DIFFERING_TICKS, what: "ticks that differ" }
    );
    let describe = |(tick, mark)| {
        let shown = differences::at_tick(viewer, differences::TickQuery { tick, backwards: false })?;
        Ok(json!([tick, mark, shown]))
    };
    marks.into_iter().map(describe).collect()
}

/// `originals` give their names to the cleaned copies that the viewer has open.
pub(super) fn gather(
    viewer: &Viewer,
    originals: &[Recording],
    ticks: &[Range<u64>],
    remarks: &mut Vec<String>,
) -> Result<Json> {
    let mut status = status::describe(viewer, StatusQuery { known: None })?.context("there is no status")?;
    let mut values = Values::default();
    let mut sides = Vec::new();
    for (index, original) in originals.iter().enumerate() {
        let own = &mut status["sides"][index];
        own["name"] = name_of(original).into();
        own["complete"] = original.is_complete().into();
        sides.push(side(viewer, (index, ticks[index].clone()), own, &mut values, remarks)?);
    }
    // Their commands would name the copies, which nobody has.
    let shortfalls = status.pointer_mut("/comparison/report/incomplete").and_then(Json::as_array_mut);
    shortfalls.into_iter().flatten().for_each(|shortfall| shortfall["commands"] = json!([]));
    afteraction_cases::hide_paths(&mut status);
    let on_page = |(side, own): (usize, &Range<u64>)| own.end.saturating_sub_signed(viewer.shift_of(side));
    let end = ticks.iter().enumerate().map(on_page).max().unwrap_or(0);
    let differences = differences(viewer, ticks[0].start..end + 1)?;
    Ok(
        json!({ "status": status, "sides": sides, "differences": differences, "values": values.into_json()?, "frames": [] }),
    )
}

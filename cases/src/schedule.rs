//! Turns a case's triggers into the ticks at which to capture.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use afteraction_capture::{Task, What};
use afteraction_store::{Position, Recording, ReplayError, file_name};

use crate::capture_spec::CaptureSpec;
use crate::case::Case;
use crate::error::Result;
use crate::moment::At;
use crate::poses::POSES_ENDING;

/// The ticks that a position names, each with a label. A tag that ends in `*` stands for all that start so.
fn moments(recording: &Recording, At(position): &At) -> std::result::Result<Vec<(String, u64)>, ReplayError> {
    let Position::Tag(name) = position else {
        return recording.tick_at(position.clone()).map(|tick| vec![(tick.to_string(), tick)]);
    };
    let fits = |tag: &str| name.strip_suffix('*').map_or(tag == name, |prefix| tag.starts_with(prefix));
    let tags: Vec<_> = recording
        .tags()
        .iter()
        .filter(|tag| fits(&tag.name))
        .map(|tag| (file_name(&tag.name), tag.tick))
        .collect();
    if tags.is_empty() { recording.tick_at(position.clone()).map(|_| tags) } else { Ok(tags) }
}

/// Tags and messages are labelled by name and count, so that their references survive a shift in time.
fn triggers(
    recording: &Recording,
    capture: &CaptureSpec,
    missed: &mut Vec<String>,
) -> Result<Vec<(String, u64)>> {
    let mut found = Vec::new();
    for at in &capture.at {
        match moments(recording, at) {
            Ok(moments) => found.extend(moments),
            Err(error) => missed.push(format!("{} was not taken: {error}", capture.name)),
        }
    }
    if let Some(every) = capture.every {
        let ticks =
            (recording.start().next_multiple_of(every.get())..=recording.end()).step_by(every.get() as usize);
        found.extend(ticks.map(|tick| (tick.to_string(), tick)));
    }
    if let Some(type_name) = &capture.on_message {
        let (mut messages, mut ticks) = (recording.messages(..), BTreeSet::new());
        while let Some(message) = messages.next_message()? {
            ticks.extend((message.type_name() == type_name).then(|| message.envelope().tick + 1));
        }
        missed.extend(
            ticks.is_empty().then(|| format!("{} was not taken: no {type_name:?} was sent", capture.name)),
        );
        found.extend(
            ticks
                .into_iter()
                .zip(1..)
                .map(|(tick, count)| (format!("{}-{count}", file_name(type_name)), tick)),
        );
    }
    missed.extend((found.is_empty() && missed.is_empty()).then(|| format!("{} was never due", capture.name)));
    Ok(found)
}

/// A case's tasks in the order of their ticks, and a complaint for each trigger that never fired.
pub(crate) fn schedule(case: &Case, recording: &Recording, out: &Path) -> Result<(Vec<Task>, Vec<String>)> {
    let (mut tasks, mut missed) = (Vec::new(), Vec::new());
    for (spec, capture) in case.captures.iter().enumerate() {
        if capture.kind() == "poses" {
            let name = capture.name.clone();
            let character = capture.character.clone().unwrap_or_else(|| name.clone());
            let what = What::Poses { character, file: out.join(format!("{name}.{POSES_ENDING}")) };
            tasks.push(Task { tick: recording.end(), name, spec, what });
            continue;
        }
        let (mut found, mut seen) = (triggers(recording, capture, &mut missed)?, BTreeMap::new());
        found.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        found.dedup();
        for (label, tick) in found {
            let count = seen.entry(label.to_lowercase()).and_modify(|count| *count += 1).or_insert(1);
            let name = if *count == 1 {
                format!("{}.{label}", capture.name)
            } else {
                format!("{}.{label}.{count}", capture.name)
            };
            let what = match capture.kind() {
                "screenshot" | "frame_times" => What::Picture {
                    rig: capture.rig.clone(),
                    object_ids: capture.object_ids || !capture.mask_objects.is_empty(),
                },
                kind => What::Data { kind: kind.to_owned(), tolerance: capture.tolerance },
            };
            tasks.push(Task { tick, name, spec, what });
        }
    }
    for (spec, assertion) in case.assertions.iter().enumerate() {
        match moments(recording, &assertion.at) {
            Ok(moments) => tasks.extend(moments.into_iter().map(|(name, tick)| Task {
                tick,
                name,
                spec,
                what: What::Assertion,
            })),
            Err(error) => {
                missed.push(format!("the assertion on {} was not reached: {error}", assertion.path))
            }
        }
    }
    tasks.sort_by_key(|task| task.tick);
    Ok((tasks, missed))
}

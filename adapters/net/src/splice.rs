//! Makes one recording of a server's and its standby's.

use std::path::Path;

use afteraction_format::{BlockKind, Header};
use afteraction_store::{Blocks, NewRecording, RecordError, Recording, TickCursor, new_id};

use crate::error::{Result, refuse};

/// Whether the two have different states, in the first tick for which both have hashes.
fn have_parted(earlier: &Recording, later: &Recording) -> Result<bool> {
    let mut cursors = [earlier, later].map(TickCursor::new);
    for tick in (later.start()..earlier.end().min(later.end())).take(1000) {
        let [first, second] = &mut cursors;
        if let Some((first, second)) = first.block(tick)?.hashes(tick).zip(second.block(tick)?.hashes(tick)) {
            return Ok(first != second);
        }
    }
    Ok(false)
}

fn check(earlier: &Recording, later: &Recording) -> Result<()> {
    let (first, second) = (earlier.header(), later.header());
    let world =
        |it: &Header| (it.game.clone(), it.version.clone(), it.seed, it.setup.clone(), it.parts.clone());
    let detail = |it: &Header| (it.hash_every, it.omissions.clone(), it.privacy.clone());
    if world(first) != world(second) {
        return refuse(
            "these recordings are of different worlds; give a server's, and then that of its standby",
        );
    }
    if detail(first) != detail(second) {
        return refuse(
            "these recordings leave out different things; record both alike, and splice them before sharing",
        );
    }
    if later.start() <= earlier.start() {
        return refuse(
            "the second recording does not begin after the first; give them in their order, or use the earlier one alone",
        );
    }
    if later.start() > earlier.end() {
        return refuse(format!(
            "neither recording has the ticks from {} to {}; have a standby record from its start",
            earlier.end(),
            later.start()
        ));
    }
    if later.end() < earlier.end() {
        return refuse(format!(
            "the first recording goes on to tick {}, and the second only to {}, so that standby did not take over; use the first alone",
            earlier.end(),
            later.end()
        ));
    }
    if have_parted(earlier, later)? {
        return refuse(
            "these recordings are of different runs; give a server's, and then that of its standby",
        );
    }
    Ok(())
}

/// Writes the ticks of `earlier` up to where `later` begins, and then all of `later`.
///
/// A replaced server may have run a few ticks that nobody was told of. They are left out, since the standby's recording is the one that counts.
pub fn splice(
    earlier: &Recording,
    later: &Recording,
    output: impl AsRef<Path>,
    overwrite: bool,
) -> Result<Recording> {
    check(earlier, later)?;
    let destination = earlier.destination(&output).overwrite(overwrite);
    let destination = later.file_path().into_iter().fold(destination, |it, input| it.apart_from(input));
    let mut whole = NewRecording::create(&destination, Header { id: new_id(), ..earlier.header().clone() })?;

    let scratch = tempfile::tempdir().map_err(RecordError::from)?;
    let seam = later.start();
    let head = earlier.clip(earlier.start()..seam, scratch.path().join("head"), false)?;
    let rest = later.clip(seam..later.end(), scratch.path().join("rest"), false)?;
    let ending = [BlockKind::KEYFRAME, BlockKind::CRASH, BlockKind::KILLED, BlockKind::RESTORE];
    for (part, is_head) in [(&head, true), (&rest, false)] {
        for entry in part.entries() {
            let ends_the_head = is_head && entry.span.first_tick >= seam && ending.contains(&entry.kind);
            if !ends_the_head && ![BlockKind::HEADER, BlockKind::INDEX].contains(&entry.kind) {
                whole.append(&part.block(entry)?)?;
            }
        }
    }
    whole.finish()?;
    Ok(Recording::open(output)?)
}

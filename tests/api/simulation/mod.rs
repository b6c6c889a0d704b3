//! Drives recorder and reader over a faulty disk. No tick that is promised is lost, and no wrong byte is read as data.
//!
//! `AFTERACTION_SEEDS=0..10000` runs other seeds than the quick share.

mod disk;
mod run;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use afteraction::{Extent, Recorder, Recording, Replay};
use afteraction_store::{Blocks, TickCursor, intact};
use disk::{Death, Image};
use run::{EARLIER_SEED, Message, RATE, RING_TICKS, Run, game};

use crate::support::names_in;

fn messages_of(recording: &Recording, tick: u64) -> Vec<Message> {
    let mut cursor = TickCursor::new(recording);
    let indices = cursor.block(tick).unwrap().messages(tick);
    let read = |index| {
        let block = cursor.current();
        let slot = block.slot(index);
        let name = block.actor(slot).and_then(|actor| block.name_of(actor)).map(ToString::to_string);
        (block.type_name(slot.stream).to_string(), name, cursor.value(tick, slot).unwrap())
    };
    indices.map(read).collect()
}

/// The observer knows no name for an actor that the tick has despawned.
fn is_same(read: &Message, truth: &Message) -> bool {
    (&read.0, &read.2) == (&truth.0, &truth.2) && (truth.1.is_none() || read.1 == truth.1)
}

/// Checks all that a recording holds against what happened. Returns the ticks that it has as promised: with their
/// inputs, or in a log-only game with all their messages.
fn check_contents(run: &Run, recording: &Recording) -> Vec<u64> {
    let mut kept = Vec::new();
    for tick in recording.tick_entries().iter().flat_map(|entry| entry.span.range()) {
        let (read, truth) = (messages_of(recording, tick), &run.truth[tick as usize]);
        let mut rest = truth.iter();
        assert!(
            read.iter().all(|read| rest.any(|truth| is_same(read, truth))),
            "tick {tick}: {read:?} for {truth:?}"
        );
        let is_whole = !TickCursor::new(recording).block(tick).unwrap().info(tick).lacks_derived;
        assert!(
            !is_whole || read.len() == truth.len(),
            "tick {tick} passes for whole: {read:?} for {truth:?}"
        );
        kept.extend((is_whole || !run.plan.is_log_only).then_some(tick));
    }
    let has_first_state = recording.start() == 0 || recording.keyframes().next().is_some();
    if !run.plan.is_log_only && has_first_state {
        let verdict = Replay::new(&game(), recording).verify().unwrap();
        assert!(verdict.first.is_none() && verdict.replayed_crash.is_none(), "{recording:?}: {verdict}");
    }
    kept
}

fn open(path: &Path) -> Option<Recording> {
    Recording::open(path).ok().map(|recording| intact(&recording).unwrap())
}

fn open_series(folder: &Path, stem: &str) -> Vec<Recording> {
    let names =
        names_in(folder).into_iter().filter(|name| name.starts_with(stem) && name.ends_with(".aarec"));
    names.filter_map(|name| open(&folder.join(name))).collect()
}

/// How many ticks a recorder that is running has promised.
fn promised_ticks(run: &Run, Image { death, owed, .. }: &Image) -> u64 {
    // A worker is at most its queue behind, which is more than these runs have.
    let in_blocks = |ticks: u64| if run.plan.is_threaded { 0 } else { ticks.saturating_sub(RATE + 1) };
    let ticks = owed.ticks_at_fault.map_or(owed.ticks, in_blocks);
    match death {
        Death::PowerCut if run.plan.syncs_often && run.can_sync => in_blocks(ticks),
        Death::PowerCut => 0,
        _ => ticks,
    }
}

#[track_caller]
fn assert_has(kept: &[u64], promised: Range<u64>) {
    assert!(
        promised.clone().all(|tick| kept.contains(&tick)),
        "ticks {promised:?} were promised, and {kept:?} are there"
    );
}

fn check_file(run: &Run, image: &Image) {
    let (owed, mut parts) = (&image.owed, open_series(&image.folder, "run"));
    let earlier = parts.extract_if(.., |part| part.seed() == EARLIER_SEED).count();
    assert!(earlier == 0 || parts.is_empty(), "two runs' parts are mixed");
    let kept: Vec<u64> = parts.iter().flat_map(|part| check_contents(run, part)).collect();
    let is_safe = owed.has_closed_file && (image.death != Death::PowerCut || run.can_sync);
    assert_has(&kept, 0..if is_safe { owed.ticks } else { promised_ticks(run, image) });

    let tags: usize = parts.iter().map(|part| part.tags().len()).sum();
    let has_tags_written =
        image.death == Death::Kill && owed.ticks_at_fault.is_none() && !run.plan.is_threaded;
    assert!(tags >= owed.tags || !(is_safe || has_tags_written), "{tags} of {} tags are there", owed.tags);

    // A later part may be lost whole, so only a run in one file can be held to saying that it is short.
    if let [only] = &parts[..]
        && !run.plan.is_split
        && only.end() < owed.ticks
    {
        assert!(only.has_lost_end() || only.was_killed(), "{only:?} is short, and passes for whole");
    }
}

fn check_ring(run: &Run, image: &Image) {
    let dumps = open_series(&image.folder, "crash");
    dumps.iter().for_each(|dump| _ = check_contents(run, dump));
    let left = open(&image.folder.join("crash.aarec.ring"));
    let kept = left.as_ref().map(|left| check_contents(run, left)).unwrap_or_default();
    if run.plan.has_ring && image.owed.has_begun && !image.owed.has_closed_ring {
        // After a fault, the ring may have moved on or stood still.
        let first = image.owed.ticks.saturating_sub(RING_TICKS - 1);
        assert_has(&kept, first..promised_ticks(run, image));
    }

    let next_start = Recorder::ring(image.folder.join("crash.aarec"), Extent::Bytes(1)).idle();
    let saved = next_start.attach(&mut game().start(0).unwrap()).unwrap().status().files;
    let saved: Vec<u64> = saved.iter().flat_map(|file| check_contents(run, &open(file).unwrap())).collect();
    assert_eq!(saved, kept, "the next start has not saved what was there");
}

fn simulate(seed: u64) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().canonicalize().unwrap().join("disk");
    std::fs::create_dir(&folder).unwrap();
    let run = run::run(seed, &folder);
    for image in &run.images {
        let checks = || [check_file, check_ring].into_iter().for_each(|check| check(&run, image));
        assert!(catch_unwind(AssertUnwindSafe(checks)).is_ok(), "{:?}\n{image:?}", run.plan);
    }
}

#[test]
fn no_promised_tick_is_lost_and_no_wrong_byte_is_read_on_a_faulty_disk() {
    let seeds = std::env::var("AFTERACTION_SEEDS").unwrap_or_else(|_| "0..200".to_owned());
    let (first, end) = seeds.split_once("..").expect("AFTERACTION_SEEDS is a range, such as 0..10000");
    let seeds = first.parse().unwrap()..end.parse::<u64>().unwrap();
    let failed: Vec<u64> = seeds.filter(|&seed| catch_unwind(|| simulate(seed)).is_err()).take(10).collect();
    assert!(
        failed.is_empty(),
        "the seeds {failed:?} have failed; run one alone as in AFTERACTION_SEEDS=7..8"
    );
}

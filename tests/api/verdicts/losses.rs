//! What a file has lost, or never held, is no pass.

use afteraction::compare::{Outcome, ShortfallKind};
use afteraction::{Bus, Control, Recorder, Recording, Replay, Tick};

use super::{diff, verify};
use crate::arena;
use crate::damage::blocks;
use crate::support::{assert_says, game, record, record_with, steps};

fn whole_file() -> Vec<u8> {
    let play = |bus: &mut Bus| {
        (0..25).for_each(|_| arena::step(bus, 5));
        bus.input(Control::tag("middle")).unwrap();
        (0..15).for_each(|_| arena::step(bus, 5));
    };
    record_with(&arena::game(), |recorder| recorder.keyframe_every(10), play).bytes()
}

fn open(bytes: Vec<u8>) -> Recording {
    Recording::from_bytes(bytes).unwrap()
}

#[test]
fn a_flipped_byte_costs_only_its_block_and_the_verdict_says_so() {
    let file = whole_file();
    let whole = open(file.clone());
    for block in blocks(&file).iter().filter(|block| ![*b"HEAD", *b"indx"].contains(&block.kind)) {
        let context = format!("{} at {:?}", String::from_utf8_lossy(&block.kind), block.ticks);
        let mut flipped = file.clone();
        flipped[block.bytes.end - 1] ^= 4;
        let damaged = open(flipped);
        let lost_ticks = if block.kind == *b"TICK" { block.ticks.end - block.ticks.start } else { 0 };

        let verdict = verify(&arena::game(), &damaged, "");
        assert_eq!(
            (verdict.outcome(), verdict.ticks_checked),
            (Outcome::Incomplete, 40 - lost_ticks),
            "{context}: {verdict}"
        );
        assert_eq!(verdict.incomplete[0].kind, ShortfallKind::Lost, "{context}");
        let report = diff(&whole, &damaged, "");
        assert_eq!(
            (report.outcome(), report.ticks_compared),
            (Outcome::Incomplete, 40 - lost_ticks),
            "{context}: {report}"
        );

        let changed = Replay::new(&arena::game(), &damaged).set("message", 35).verify().unwrap();
        if !(block.kind == *b"TICK" && block.ticks.contains(&35)) {
            assert_eq!(changed.first.as_ref().map(|first| first.tick), Some(35), "{context}: {changed}");
        }
    }
}

#[test]
fn a_lost_tail_is_incomplete_unless_what_is_left_differs() {
    let file = whole_file();
    let cut = blocks(&file)
        .iter()
        .find(|block| block.kind == *b"TICK" && block.ticks.start == 30)
        .unwrap()
        .bytes
        .start;
    let (whole, stump) = (open(file.clone()), open(file[..cut].to_vec()));
    assert_says(verify(&arena::game(), &stump, ""), &["incomplete", "lost its end", "tick 30"]);
    assert_eq!(diff(&whole, &stump, "").outcome(), Outcome::Incomplete);
    assert_eq!(diff(&stump, &stump, "").outcome(), Outcome::Incomplete);
    let changed = Replay::new(&arena::game(), &stump).set("state", 12).verify().unwrap();
    assert_eq!(changed.outcome(), Outcome::Different);
}

#[test]
fn a_killed_log_is_compared_up_to_its_last_message() {
    let log = game(|game| _ = game.log_only().message::<u64>("number"));
    let play = |bus: &mut Bus, odd_tick: u64| {
        for tick in 0..100 {
            bus.publish(u64::from(tick == odd_tick)).unwrap();
            bus.step().unwrap();
        }
    };
    let folder = tempfile::tempdir().unwrap();
    let mut bus = log.start(7).unwrap();
    Recorder::to_file(folder.path().join("log.aarec")).threadless().attach(&mut bus).unwrap();
    play(&mut bus, 1000);
    let unclosed = Recording::open(folder.path().join("log.aarec")).unwrap();
    let against = |odd_tick| diff(&record(&log, |bus| play(bus, odd_tick)), &unclosed, "");
    assert_eq!(against(1000).outcome(), Outcome::Same, "{}", against(1000));
    assert_eq!(against(99).first.unwrap().tick, 99);
}

#[test]
fn nothing_to_compare_is_incomplete() {
    let counter = game(|game| _ = game.component("count", 0u32).on(|count, _: &Tick, _| *count += 1));
    let (empty, some) = (record(&counter, |_| {}), record(&counter, |bus| steps(bus, 5)));
    assert_eq!(diff(&empty, &empty, "").incomplete[0].kind, ShortfallKind::NothingToCompare);
    assert_eq!(diff(&some, &some, "ignore = ['*']").incomplete[0].kind, ShortfallKind::NothingToCompare);

    let unhashed = record_with(&counter, |recorder| recorder.hash_every(0), |bus| steps(bus, 5)).open();
    assert_eq!(verify(&counter, &unhashed, "").incomplete[0].kind, ShortfallKind::NotRecorded);
}

//! Crashes, externals and peers count as differences.

use afteraction::compare::DifferenceKind;
use afteraction::{Recorder, Recording, Tick};

use super::{diff, verify};
use crate::support::{Memory, assert_says, game, record, steps};

#[test]
fn a_crash_on_one_side_is_different_though_its_fix_verifies() {
    let dying_in = |tick: u64| {
        game(move |game| {
            _ = game.component("logic", ()).on(move |_, _: &Tick, ctx| assert!(ctx.tick() != tick, "boom"))
        })
    };
    let (memory, mut bus) = (Memory::default(), dying_in(3).start(7).unwrap());
    Recorder::to_writer(memory.clone()).attach(&mut bus).unwrap();
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| steps(&mut bus, 4))).unwrap_err();
    let (crashed, healthy) = (memory.open(), record(&dying_in(99), |bus| steps(bus, 4)));

    let first = diff(&healthy, &crashed, "").first.unwrap();
    assert_eq!((first.kind, first.tick), (DifferenceKind::Crash, 3));
    assert!(diff(&crashed, &crashed, "").is_same());
    assert!(verify(&dying_in(99), &crashed, "").passed());
}

#[test]
fn another_external_is_different_though_nothing_follows_from_it() {
    let reading = |date: u32| {
        let game = game(move |game| {
            game.component("logic", ()).on(move |_, _: &Tick, ctx| {
                let now = if ctx.tick() == 2 { date } else { 0 };
                ctx.external("date", || now);
            });
        });
        record(&game, |bus| steps(bus, 4))
    };
    assert_says(diff(&reading(1), &reading(2), ""), &["tick 2", "external date", "1 -> 2"]);
    assert!(diff(&reading(1), &reading(2), "ignore = ['date']").is_same());
}

#[test]
fn an_input_from_another_peer_is_different() {
    let sent_by = |peer: u32| -> Recording {
        record(&game(|game| _ = game.input::<u8>("jump").shared("level", 1u16)), |bus| {
            bus.sender().for_peer(peer).send(1u8).unwrap();
            steps(bus, 2);
        })
    };
    assert!(diff(&sent_by(1), &sent_by(1), "").is_same());
    assert_says(diff(&sent_by(1), &sent_by(2), ""), &["tick 0", "jump", "peer", "1 -> 2"]);
}

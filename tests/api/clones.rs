//! Components that are saved by `Clone`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use afteraction::bus::BusError;
use afteraction::prelude::*;
use afteraction::replay::Scrub;

use crate::support::{Memory, game, record, steps};

/// It has no serde, and only `sum` is shown.
#[derive(Clone, Default)]
struct Counter {
    step: u64,
    sum: u64,
}

/// Also gives how many ticks it has simulated.
fn counting() -> (Game, Arc<AtomicU64>) {
    let simulated = Arc::new(AtomicU64::new(0));
    let count = simulated.clone();
    let game = game(move |game| {
        let count = count.clone();
        game.cloned_component("counter", Counter::default(), |counter| counter.sum).on(
            move |counter, _: &Tick, _| {
                count.fetch_add(1, Relaxed);
                counter.step += 1;
                counter.sum += counter.step;
            },
        );
    });
    (game, simulated)
}

#[test]
fn a_seek_to_a_tick_that_has_been_passed_and_a_step_back_are_quick() {
    let (game, simulated) = counting();
    let recording = record(&game, |bus| steps(bus, 5000));
    let mut player = Replay::new(&game, &recording).player().unwrap();
    let mut cost_of = |tick: u64| {
        simulated.store(0, Relaxed);
        player.seek(tick).unwrap();
        assert_eq!(player.bus().get::<Counter>().sum, tick * (tick + 1) / 2);
        simulated.load(Relaxed)
    };
    assert_eq!(cost_of(4900), 4900);
    assert!(cost_of(4899) < 32);
    assert!(cost_of(3000) < 1024);
    assert!(cost_of(4500) < 1024);
}

#[test]
fn a_snapshot_restores_within_a_process_but_not_from_a_file_or_into_one() {
    let (game, _) = counting();
    let mut bus = game.start(7).unwrap();
    steps(&mut bus, 3);
    let snapshot = bus.snapshot().unwrap();
    for _ in 0..2 {
        steps(&mut bus, 2);
        assert_eq!(bus.get::<Counter>().sum, 15);
        bus.restore(&snapshot).unwrap();
    }

    let recording = record(&game, |bus| {
        bus.step().unwrap();
        assert!(matches!(bus.restore(&snapshot), Err(BusError::OnlyCloned { .. })));
        bus.step().unwrap();
    });
    assert_eq!(Replay::new(&game, &recording).verify().unwrap().first, None);
    let stored = recording.snapshot(2).unwrap().unwrap();
    assert!(matches!(bus.restore(&stored), Err(BusError::OnlyCloned { .. })));
}

#[test]
fn a_take_over_is_recorded_from_the_start_so_that_it_replays() {
    let (game, _) = counting();
    let mut session =
        Session::from(Replay::new(&game, &record(&game, |bus| steps(bus, 200))).player().unwrap());
    let memory = Memory::default();
    session.record(Recorder::to_writer(memory.clone())).unwrap();
    session.player_mut().unwrap().seek(150).unwrap();
    session.player_mut().unwrap().seek(100).unwrap();
    session.scrub(Scrub::TakeOver).unwrap();
    steps(session.bus_mut(), 5);
    session.finish().unwrap();
    let verdict = Replay::new(&game, &memory.open()).verify().unwrap();
    assert_eq!((verdict.first, verdict.ticks_checked), (None, 105));
}

#[test]
fn check_tries_the_clones_and_a_seek_is_not_fooled_by_a_bad_one() {
    #[derive(Default)]
    struct Forgetful(Counter);
    impl Clone for Forgetful {
        fn clone(&self) -> Self {
            Self(Counter { step: 0, ..self.0 })
        }
    }
    let forgetful = game(|game| {
        game.cloned_component("counter", Forgetful::default(), |it| it.0.sum).on(
            |Forgetful(counter), _: &Tick, _| {
                counter.step += 1;
                counter.sum += counter.step;
            },
        );
    });
    let recording = record(&forgetful, |bus| steps(bus, 100));
    let sound = Replay::new(&counting().0, &recording).check().unwrap();
    assert!(sound.findings.is_empty() && sound.notes.is_empty(), "{sound}");
    let checkup = Replay::new(&forgetful, &recording).check().unwrap();
    assert_eq!(checkup.findings[0].part, "counter");
    assert!(checkup.to_string().contains("`Clone`"), "{checkup}");

    let mut player = Replay::new(&forgetful, &recording).player().unwrap();
    player.seek(90).unwrap();
    player.step_back().unwrap();
    assert_eq!(player.bus().get::<Forgetful>().0.sum, 89 * 90 / 2);
}

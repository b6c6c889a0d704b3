//! Invariants, and shrinking a crash.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use afteraction::{Bus, BusError, Game, Launcher, Recorder, Recording, Replay, Rng, Step, Tick};
use serde::{Deserialize, Serialize};

use crate::support::{assert_says, decode_all, game, run, steps};

#[derive(Serialize, Deserialize)]
struct Key(u32);

/// Opens for 7, 8 and 9 in that order, with anything in between.
#[derive(Default, Serialize, Deserialize)]
struct Lock {
    progress: u32,
    keys_seen: u32,
}

fn turn(lock: &mut Lock, Key(key): &Key, _: &mut afteraction::Ctx<'_>) {
    (lock.progress, lock.keys_seen) =
        (lock.progress + u32::from(*key == 7 + lock.progress), lock.keys_seen + 1);
}

fn with_lock(more: impl Fn(&mut afteraction::Builder) + Send + Sync + 'static) -> Game {
    game(move |game| {
        game.input::<Key>("message").component("lock", Lock::default()).on(turn);
        more(game);
    })
}

fn panics_when_open(game: &mut afteraction::Builder) {
    game.component("alarm", ()).on(|_, _: &Tick, ctx| {
        assert!(ctx.get::<Lock>().progress < 3, "opened after {} keys", ctx.get::<Lock>().keys_seen)
    });
}

/// 2,000 inputs over some thousand ticks, of which three are 7, 8 and 9.
fn haystack(bus: &mut Bus) {
    let mut rng = Rng::new(1, "keys");
    for index in 0..2000 {
        let needle = [211, 1234, 1999].iter().position(|&at| at == index);
        bus.input(Key(needle.map_or(rng.below(7) as u32, |needle| 7 + needle as u32))).unwrap();
        steps(bus, rng.below(4));
    }
    steps(bus, 1);
}

/// Records a run that dies, and shrinks it.
fn shrunk(game: &Game, play: impl FnOnce(&mut Bus)) -> Recording {
    let folder = tempfile::tempdir().unwrap();
    let [long, short] = ["long", "short"].map(|name| folder.path().join(name));
    let mut bus = game.start(0).unwrap();
    Recorder::to_file(&long).attach(&mut bus).unwrap();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(&mut bus))).is_err());
    drop(bus);
    let line = [Path::new("test"), "minimize".as_ref(), &long, "-o".as_ref(), &short];
    assert_eq!(run(&Launcher::new(game), line), ExitCode::SUCCESS);
    let recording = Recording::from_bytes(std::fs::read(short).unwrap()).unwrap();
    assert_eq!(Replay::new(game, &recording).verify().unwrap().crash_recurred(), Some(true));
    recording
}

fn keys(recording: &Recording) -> Vec<u32> {
    decode_all::<Key>(recording).unwrap().into_iter().map(|key| key.0).collect()
}

#[test]
fn a_panic_that_needs_three_of_2000_inputs_is_shrunk_to_those_in_one_tick() {
    let recording = shrunk(&with_lock(panics_when_open), haystack);
    assert_eq!((keys(&recording), recording.end()), (vec![7, 8, 9], 1));
}

#[test]
fn a_game_without_saved_state_is_shrunk_from_its_start() {
    let unsaved = with_lock(|game| {
        _ = game.unsaved_component("engine", 0u8, |engine: &u8| *engine);
        panics_when_open(game);
    });
    assert_eq!(keys(&shrunk(&unsaved, haystack)), [7, 8, 9]);
}

#[test]
fn a_shorter_way_to_another_failure_is_not_taken() {
    let game = with_lock(|game| {
        game.invariant("it stays shut", |state| {
            if state.get::<Lock>().progress < 3 { Ok(()) } else { Err("open".into()) }
        });
        game.component("guard", ())
            .on(|_, Key(key): &Key, ctx| assert!(*key != 9 || ctx.get::<Lock>().progress > 1));
    });
    let recording = shrunk(&game, haystack);
    assert_eq!(keys(&recording), [7, 8, 9]);
    assert_says(&recording.crash().unwrap().message, &["\"it stays shut\" is broken: open"]);
}

#[test]
fn the_ticks_that_a_crash_waits_for_are_kept_with_their_lengths() {
    let game = with_lock(|game| {
        game.step(Step::Variable).component("fuse", 0.0f32).on(|burnt, tick: &Tick, ctx| {
            *burnt += if ctx.get::<Lock>().progress > 0 { tick.dt } else { 0.0 };
            assert!(*burnt < 4.9, "boom");
        });
    });
    let recording = shrunk(&game, |bus| {
        for tick in 0..1000 {
            bus.input(Key(if tick == 300 { 7 } else { 1 })).unwrap();
            bus.step_by(Duration::from_millis(250)).unwrap();
        }
    });
    assert_eq!((keys(&recording), recording.end()), (vec![7], 20));
}

#[test]
fn inputs_that_can_go_only_together_do() {
    let game = with_lock(|game| {
        game.component("depth", 0i32).on(|depth, Key(key): &Key, _| {
            *depth += [1, -1].get(*key as usize).unwrap_or(&0);
            assert!(*key != 5 || *depth != 0);
        });
    });
    let recording = shrunk(&game, |bus| {
        [0, 2, 2, 0, 3, 1, 2, 1, 5]
            .into_iter()
            .for_each(|key| (bus.input(Key(key)).unwrap(), steps(bus, 1)).1)
    });
    assert_eq!(keys(&recording), [5]);
}

#[test]
fn a_broken_invariant_ends_the_tick_with_its_name_and_evidence() {
    let game = with_lock(|game| {
        _ = game.invariant("young", |state| if state.tick() < 2 { Ok(()) } else { Err("too old".into()) })
    });
    let mut bus = game.start(0).unwrap();
    steps(&mut bus, 2);
    let error = bus.step().unwrap_err();
    assert!(
        matches!(&error, BusError::Invariant { name, evidence, .. } if name == "young" && evidence == "too old")
    );
    assert!(matches!(bus.step(), Err(BusError::Poisoned { .. })));
}

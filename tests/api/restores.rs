//! A recording goes on through a quick-load, and every tick of it verifies.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use afteraction::compare::Outcome;
use afteraction::playtest::Minimizer;
use afteraction::recording::Destination;
use afteraction::{Bus, Buttons, Diff, Extent, Observed, Recorder, Recording, Replay, Tick};

use crate::arena::{self, Faults};
use crate::support::{Memory, assert_says, game, lines, record, record_with, steps};

/// Loads back in ticks 130 and 260, and forwards in 200. Returns the hash after each of 400 ticks.
fn play_with_loads(bus: &mut Bus) -> Vec<u64> {
    let mut saves = Vec::new();
    let play_tick = |tick: u64| {
        match tick {
            41 | 125 => saves.push(bus.snapshot().unwrap()),
            130 | 260 => bus.restore(&saves[0]).unwrap(),
            200 => [0, 1].into_iter().for_each(|save| bus.restore(&saves[save]).unwrap()),
            _ => {}
        }
        arena::step(bus, tick / 100);
        bus.hash().unwrap()
    };
    (0..400).map(play_tick).collect()
}

fn recorded_with_loads() -> (Memory, Vec<u64>) {
    let mut hashes = Vec::new();
    let memory = record_with(&arena::game(), |it| it.keyframe_every(90), |bus| hashes = play_with_loads(bus));
    (memory, hashes)
}

#[test]
fn every_tick_around_a_restore_verifies_and_can_be_sought() {
    let (memory, hashes) = recorded_with_loads();
    let recording = memory.open();
    assert_eq!((recording.end(), recording.restores().collect::<Vec<_>>()), (400, vec![130, 200, 260]));
    let replay = Replay::new(&arena::game(), &recording);
    let verdict = replay.verify().unwrap();
    assert!(verdict.passed() && verdict.ticks_checked == 400, "{verdict}");

    let mut player = replay.player().unwrap();
    for (tick, own_tick) in [(400, 181), (131, 42), (130, 130), (201, 126), (199, 110), (275, 56), (260, 185)]
    {
        player.seek(tick).unwrap();
        let reached = (player.tick(), player.bus().tick(), player.bus().hash().unwrap());
        assert_eq!(reached, (tick, own_tick, hashes[tick as usize - 1]));
    }
    assert!(replay.check().unwrap().findings.is_empty());
}

#[test]
fn a_fault_after_a_restore_is_found_in_the_recordings_tick() {
    let recording = recorded_with_loads().0.open();
    // The game's own tick 150 first runs 25 ticks after the load that goes forwards.
    let verdict = Replay::new(&arena::game(), &recording).set("state", 150).verify().unwrap();
    assert_eq!(verdict.first.unwrap().tick, 225);
}

#[test]
fn a_replay_and_a_clip_keep_the_restores() {
    let folder = tempfile::tempdir().unwrap();
    let recording = recorded_with_loads().0.open();
    let again = Memory::default();
    Replay::new(&arena::game(), &recording).record(Recorder::to_writer(again.clone())).unwrap();
    assert_eq!(Diff::new(&recording, &again.open()).run().unwrap().outcome(), Outcome::Same);
    for ticks in [130..135, 185..261, 100..130, 300..400] {
        let clip = recording.clip(ticks, folder.path().join("clip.aarec"), true).unwrap();
        let verdict = Replay::new(&arena::game(), &clip).verify().unwrap();
        assert!(verdict.passed(), "{verdict}");
    }
}

#[test]
fn a_restore_on_one_side_only_is_a_difference_even_if_it_changes_nothing() {
    let [plain, reloaded] = [false, true].map(|reloads| {
        record(&game(|_| {}), |bus| {
            steps(bus, 5);
            reloads.then(|| bus.restore(&bus.snapshot().unwrap()).unwrap());
            steps(bus, 5);
        })
    });
    let first = Diff::new(&plain, &reloaded).run().unwrap().first.unwrap();
    assert_eq!((first.tick, &*first.type_name), (5, "aa.restore"));
}

#[test]
fn a_lost_loaded_state_is_incomplete_and_no_difference() {
    let mut bytes = recorded_with_loads().0.bytes();
    let block = bytes.windows(8).position(|window| window == b"\xa5aa\x5aload").unwrap();
    bytes[block + 70] ^= 1;
    let verdict = Replay::new(&arena::game(), &Recording::from_bytes(bytes).unwrap()).verify().unwrap();
    assert_eq!((verdict.outcome(), verdict.ticks_checked), (Outcome::Incomplete, 350));
    assert_says(verdict, &["ticks 130 to 179"]);
}

#[test]
fn recording_does_not_change_what_a_game_sees_of_its_clock() {
    let clocks = |is_recorded: bool| {
        let mut bus = game(|_| {}).start(0).unwrap();
        is_recorded.then(|| Recorder::to_writer(std::io::sink()).attach(&mut bus).unwrap());
        let (sender, seen) = std::sync::mpsc::channel();
        bus.observe(move |tick: &mut Observed<'_>| {
            sender.send((tick.tick(), tick.time(), tick.messages().next().unwrap().envelope())).unwrap();
        });
        steps(&mut bus, 4);
        let save = bus.snapshot().unwrap();
        steps(&mut bus, 7);
        bus.restore(&save).unwrap();
        steps(&mut bus, 7);
        seen.try_iter().collect::<Vec<_>>()
    };
    assert_eq!(clocks(true), clocks(false));
}

#[test]
fn a_recording_that_starts_from_a_loaded_save_verifies() {
    let mut played = arena::game().start(7).unwrap();
    (0..50).for_each(|_| arena::step(&mut played, 1));
    let mut bus = arena::game().start(7).unwrap();
    let [before, after] = [Memory::default(), Memory::default()];
    Recorder::to_writer(before.clone()).attach(&mut bus).unwrap();
    bus.restore(&played.snapshot().unwrap()).unwrap();
    Recorder::to_writer(after.clone()).attach(&mut bus).unwrap();
    (0..20).for_each(|_| arena::step(&mut bus, 1));
    drop(bus);
    for recording in [before.open(), after.open()] {
        let verdict = Replay::new(&arena::game(), &recording).verify().unwrap();
        assert!(verdict.passed() && verdict.ticks_checked == 20, "{verdict}");
    }
}

#[test]
fn a_ring_catches_the_crash_after_a_restore_and_the_next_one_too() {
    let folder = tempfile::tempdir().unwrap();
    let mut bus = arena::game().start_with(&Faults { panic: Some(60), ..Faults::default() }, 0).unwrap();
    let ring = Recorder::ring(folder.path().join("crash.aarec"), Extent::Time(Duration::from_secs(5)));
    let ring = ring.attach(&mut bus).unwrap();
    steps(&mut bus, 10);
    let save = bus.snapshot().unwrap();
    steps(&mut bus, 30);
    for _ in 0..2 {
        bus.restore(&save).unwrap();
        catch_unwind(AssertUnwindSafe(|| steps(&mut bus, 99))).unwrap_err();
    }
    let dumps: Vec<_> = ring.status().files.iter().map(|file| Recording::open(file).unwrap()).collect();
    assert_eq!(dumps.iter().map(|dump| dump.start()..dump.end()).collect::<Vec<_>>(), [0..91, 10..61]);
    for dump in &dumps {
        assert_eq!(Replay::new(&arena::game(), dump).verify().unwrap().crash_recurred(), Some(true));
    }

    let folder = tempfile::tempdir().unwrap();
    let small = Destination::new(folder.path().join("small"));
    let replay = &Replay::new(&arena::game(), &dumps[0]);
    Minimizer { replay, deadline: None, hang: Duration::MAX, program: None }.run(&small).unwrap();
    let small = Recording::open(small.path()).unwrap();
    assert_eq!(Replay::new(&arena::game(), &small).verify().unwrap().crash_recurred(), Some(true));
}

#[test]
fn a_button_that_is_not_as_in_the_snapshot_is_released_or_pressed() {
    let edges = game(|game| {
        game.polled::<Buttons<char>>("buttons").component("edges", String::new()).on(
            |edges, _: &Tick, ctx| {
                let buttons = ctx.get::<Buttons<char>>();
                let edge = |key| {
                    [("+", buttons.was_pressed(&key)), ("-", buttons.was_released(&key))]
                        .map(|(sign, is)| if is { format!("{sign}{key}") } else { String::new() })
                };
                *edges = ['a', 'b', 'c'].map(edge).as_flattened().concat();
            },
        );
    });
    let recording = record(&edges, |bus| {
        let hold = |bus: &mut Bus, keys: &str| {
            bus.poll(Buttons::from_iter(keys.chars())).unwrap();
            bus.step().unwrap();
            bus.get::<String>().clone()
        };
        hold(bus, "ac");
        let save = bus.snapshot().unwrap();
        hold(bus, "bc");
        bus.restore(&save).unwrap();
        assert_eq!([hold(bus, "bc"), hold(bus, "bc")], ["-a+b", ""]);
    });
    assert!(Replay::new(&edges, &recording).verify().unwrap().passed());
}

#[test]
fn a_log_only_game_plays_back_through_a_restore() {
    let log = game(|game| _ = game.log_only().message::<u8>("message").shared("level", 0u32));
    let recording = record(&log, |bus| {
        let save = bus.snapshot().unwrap();
        bus.edit(|ctx| *ctx.get_mut::<u32>() = 5).unwrap();
        steps(bus, 3);
        bus.restore(&save).unwrap();
        bus.publish(1u8).unwrap();
        steps(bus, 3);
    });
    assert_eq!(lines(&recording).iter().find(|(name, ..)| name == "message").unwrap().1.tick, 3);
    let mut player = Replay::new(&log, &recording).player().unwrap();
    let levels = [3, 4].map(|tick| player.seek(tick).map(|()| *player.bus().get::<u32>()).unwrap());
    assert_eq!(levels, [5, 0]);
}

//! Seeking, verifying, playing and editing.

use std::time::Duration;

use afteraction::bus::Mode;
use afteraction::recording::Position;
use afteraction::replay::EvidenceKind;
use afteraction::{
    BusError, Observed, Observer, Recorder, Recording, Replay, ReplayError, Session, State, Step, Tick,
};
use proptest::prelude::*;

use crate::arena::{self, Noise, Order};
use crate::support::{Memory, assert_says, cases, game, lines, record, record_with, steps};

const TICKS: u64 = 200;
const KEYFRAME_EVERY: u64 = 70;

fn recorded(script: u64) -> (Recording, Vec<u64>) {
    let (memory, hashes) = arena::record(script, TICKS, |recorder| recorder.keyframe_every(KEYFRAME_EVERY));
    (memory.open(), hashes)
}

#[derive(Clone, Debug)]
enum Move {
    Seek(u64),
    SeekOverFrames(u64),
    Forward,
    Back,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        (0..=TICKS).prop_map(Move::Seek),
        (0..=TICKS).prop_map(Move::SeekOverFrames),
        Just(Move::Forward),
        Just(Move::Back)
    ];
    prop::collection::vec(one, 1..16)
}

/// The first and last ticks, those around a keyframe and a block's edge, and any other.
fn fault_tick() -> impl Strategy<Value = u64> {
    prop_oneof![3 => prop::sample::select(vec![0, TICKS - 1, KEYFRAME_EVERY - 1, KEYFRAME_EVERY, 59, 60]), 1 => 0..TICKS]
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn any_series_of_seeks_equals_the_straight_run(script: u64, moves in moves(), trusts_keyframes: bool) {
        let (recording, hashes) = recorded(script);
        let replay = Replay::new(&arena::game(), &recording);
        let mut player = if trusts_keyframes { replay } else { replay.set("state", None::<u64>) }.player()?;
        player.set_paused(true);
        let mut expected = 0;
        for step in moves {
            expected = match step {
                Move::Seek(tick) => player.seek(tick).map(|()| tick)?,
                Move::SeekOverFrames(tick) => player.begin_seek(tick).map(|()| tick)?,
                Move::Forward => player.step().map(|_| TICKS.min(expected + 1))?,
                Move::Back => player.step_back().map(|_| expected.saturating_sub(1))?,
            };
            while player.seek_target().is_some() {
                player.advance(Duration::ZERO)?;
            }
            prop_assert_eq!((player.tick(), player.bus().hash()?), (expected, hashes[expected as usize]));
        }
    }

    #[test]
    fn a_fresh_bus_restored_from_each_keyframe_runs_to_the_same_end_with_the_same_actor_ids(script: u64) {
        let (recording, hashes) = recorded(script);
        let original = lines(&recording);
        prop_assert!(original.iter().any(|(name, envelope, _)| name == "aa.spawned" && envelope.actor.unwrap().to_bits() >> 32 > 1));
        for keyframe in recording.keyframes() {
            let mut player = Replay::new(&arena::game(), &recording).player()?;
            player.seek(keyframe)?;
            let again = Memory::default();
            let recorder = Recorder::to_writer(again.clone()).attach(player.bus_mut())?;
            while player.step()? {}
            recorder.finish(player.bus())?;
            prop_assert_eq!(player.bus().hash()?, hashes[TICKS as usize]);
            prop_assert_eq!(lines(&again.open()), &original[original.partition_point(|line| line.1.tick < keyframe)..]);
        }
    }

    #[test]
    fn adding_an_observer_changes_no_hash(script: u64) {
        let (recording, hashes) = recorded(script);
        let mut player = Replay::new(&arena::game(), &recording).player()?;
        player.bus_mut().observe(|tick: &mut Observed<'_>| {
            let values: Vec<_> = tick.messages().map(|message| message.value().unwrap()).collect();
            tick.note("seen", &(values, tick.snapshot().unwrap().tick())).unwrap();
        });
        for hash in &hashes[1..] {
            player.step()?;
            prop_assert_eq!(player.bus().hash()?, *hash);
        }
    }
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn a_planted_fault_is_reported_at_exactly_its_tick(script: u64, tick in fault_tick(), is_in_state: bool) {
        let (fault, part) = if is_in_state { ("state", "tally") } else { ("message", "noise") };
        let verdict = Replay::new(&arena::game(), &recorded(script).0).set(fault, tick).verify()?;
        prop_assert_eq!(verdict.ticks_checked, tick + 1);
        prop_assert_eq!(verdict.first.map(|first| (first.tick, first.part)), Some((tick, part.to_owned())));
    }
}

#[test]
fn every_mode_of_recording_verifies_and_still_finds_a_fault() {
    let modes: [fn(afteraction::record::RecorderBuilder) -> afteraction::record::RecorderBuilder; 5] = [
        |recorder| recorder,
        |recorder| recorder.inputs_only(),
        |recorder| recorder.ignore_type("hurt").ignore_type("order").threadless(),
        |recorder| recorder.ignore_actor("critter"),
        |recorder| recorder.ignore_actor("elder").keyframe_every(0),
    ];
    for mode in modes {
        let replay = Replay::new(&arena::game(), &arena::record(1, TICKS, mode).0.open());
        let verdict = replay.verify().unwrap();
        assert!(
            verdict.passed() && verdict.ticks_checked == TICKS && verdict.uncompared.is_empty(),
            "{verdict}"
        );
        assert_eq!(replay.set("state", 33).verify().unwrap().first.unwrap().tick, 33);
    }
}

#[test]
fn without_hashes_a_fault_is_found_at_the_next_keyframe() {
    let recording = arena::record(1, TICKS, |recorder| recorder.hash_every(0).keyframe_every(50)).0.open();
    assert_says(
        Replay::new(&arena::game(), &recording).set("state", 33).verify().unwrap(),
        &["tick 49", "state tally: recorded"],
    );
}

#[test]
fn changed_set_up_code_and_assets_are_caught() {
    let with =
        |start: u8, map: &'static str| game(move |game| _ = game.shared("start", start).asset("map", map));
    let recording = record(&with(1, "hills"), |bus| steps(bus, 3));
    assert_says(
        Replay::new(&with(2, "hills"), &recording).verify().unwrap(),
        &["tick 0", "state start: recorded 1, replayed 2"],
    );
    assert_says(Replay::new(&with(1, "dunes"), &recording).verify().unwrap(), &["note: asset map: recorded"]);
}

#[test]
fn an_asset_loaded_in_a_tick_follows_seeks_and_a_changed_one_diverges_there() {
    let with = |fingerprint: u64| {
        game(move |game| {
            game.asset_loader("text", move |name| Ok::<_, String>((name.to_uppercase(), fingerprint)));
            game.component("loader", ()).on(|_, _: &Tick, ctx| {
                _ = (ctx.tick() == 4).then(|| ctx.load_asset::<String>("map").unwrap())
            });
        })
    };
    let recording = record(&with(1), |bus| steps(bus, 9));
    let mut player = Replay::new(&with(1), &recording).player().unwrap();
    for (tick, expected) in [(9, Some("MAP")), (4, None), (5, Some("MAP"))] {
        player.seek(tick).unwrap();
        assert_eq!(player.bus().asset::<String>("map").as_deref().map(String::as_str), expected);
    }
    assert_says(Replay::new(&with(2), &recording).verify().unwrap(), &["tick 4", "aa.asset.fingerprint"]);
}

#[test]
fn a_missing_external_diverges_in_verify_but_is_read_afresh_in_replay() {
    let asking = |calls: u32, answer: u32| {
        game(move |game| {
            _ = game.component("sum", 0u32).on(move |sum, _: &Tick, ctx| {
                (0..calls).for_each(|_| *sum += ctx.external("dice", || answer))
            })
        })
    };
    let recording = record(&asking(1, 6), |bus| steps(bus, 2));
    assert!(Replay::new(&asking(1, 100), &recording).verify().unwrap().passed());
    let replay = Replay::new(&asking(2, 100), &recording);
    assert_eq!(replay.verify().unwrap().first.unwrap().evidence[0].kind, EvidenceKind::External);
    let again = Memory::default();
    replay.record(Recorder::to_writer(again.clone())).unwrap();
    assert_eq!(
        again.open().snapshot(2).unwrap().unwrap().part("sum").unwrap().unwrap().as_integer(),
        Some(212)
    );
}

#[derive(Default)]
struct Witness {
    sees_seeks: bool,
    modes: Vec<Mode>,
    noises: usize,
    resets: Vec<u64>,
}

impl Observer for Witness {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        self.modes.push(tick.mode());
        self.noises += tick.messages_of::<Noise>().count();
    }

    fn on_reset(&mut self, state: &State) {
        self.resets.push(state.tick());
    }

    fn runs_during_seek(&self) -> bool {
        self.sees_seeks
    }
}

#[test]
fn observers_are_skipped_during_a_seek_unless_they_ask_and_are_reset_after_it() {
    for (sees_seeks, modes) in
        [(false, vec![Mode::Replaying]), (true, vec![Mode::Seeking, Mode::Seeking, Mode::Replaying])]
    {
        let mut player = Replay::new(&arena::game(), &recorded(1).0).player().unwrap();
        player.bus_mut().observe(Witness { sees_seeks, ..Witness::default() });
        player.seek(KEYFRAME_EVERY + 2).unwrap();
        player.step().unwrap();
        let witness = player.bus().observer::<Witness>().unwrap();
        assert_eq!((&witness.modes, &witness.resets), (&modes, &vec![KEYFRAME_EVERY + 2]));
    }
}

#[test]
fn playback_shows_the_stored_run_whatever_the_logic_has_become() {
    let (recording, hashes) = recorded(1);
    let mut player = Replay::new(&arena::game(), &recording).set("panic", 3).playback().player().unwrap();
    player.bus_mut().observe(Witness::default());
    while player.step().unwrap() {}
    assert_eq!(player.bus().observer::<Witness>().unwrap().noises as u64, TICKS);
    player.seek(KEYFRAME_EVERY).unwrap();
    assert_eq!(player.bus().hash().unwrap(), hashes[KEYFRAME_EVERY as usize]);
}

#[test]
fn a_player_follows_speed_pause_and_loop() {
    let mut player =
        Replay::new(&game(|_| {}), &record(&game(|_| {}), |bus| steps(bus, 100))).player().unwrap();
    // Each call is due one tick at most, so a slow machine drops none.
    let frames = |player: &mut afteraction::Player, count| {
        (0..count).for_each(|_| player.advance(Duration::from_millis(4)).unwrap())
    };
    frames(&mut player, 26);
    assert_eq!(player.tick(), 6);
    player.set_paused(true);
    frames(&mut player, 100);
    player.set_paused(false);
    player.set_speed(2.0);
    frames(&mut player, 26);
    assert_eq!(player.tick(), 18);
    player.set_loop(Some(10..20));
    frames(&mut player, 500);
    assert!((10..=20).contains(&player.tick()));
}

#[test]
fn a_take_over_goes_live_into_a_recording_that_names_its_parent_and_verifies() {
    let (recording, _) = recorded(1);
    let (mut session, branch) =
        (Session::from(Replay::new(&arena::game(), &recording).player().unwrap()), Memory::default());
    session.record(Recorder::to_writer(branch.clone())).unwrap();
    session.player_mut().unwrap().seek(90).unwrap();
    assert_eq!(session.bus().input(Order::Strike(1)), Err(BusError::Replaying));
    session.take_over().unwrap();
    (0..50).for_each(|_| arena::step(session.bus_mut(), 2));
    session.finish().unwrap();
    let branch = branch.open();
    assert_eq!((branch.parent(), branch.start(), branch.end()), (Some((recording.id(), 90)), 90, 140));
    assert!(Replay::new(&arena::game(), &branch).verify().unwrap().passed());
}

#[test]
fn a_player_stops_just_before_a_tick_that_crashes() {
    let (recording, hashes) = recorded(1);
    let mut player = Replay::new(&arena::game(), &recording).set("panic", 80).player().unwrap();
    assert!(matches!(player.seek(100), Err(ReplayError::Crashed(crash)) if crash.tick == 80));
    assert_eq!((player.tick(), player.bus().hash().unwrap(), player.is_paused()), (80, hashes[80], true));
}

#[test]
fn times_name_the_tick_that_contains_them_exactly() {
    let tick_at = |recording: &Recording, text: &str| {
        text.parse::<Position>().and_then(|position| recording.tick_at(position))
    };
    let fixed = record(&game(|_| {}), |bus| steps(bus, 5500));
    for (text, tick) in [
        ("7", 7),
        ("0.35s", 21),
        ("0.349999999s", 20),
        ("1m30s", 5400),
        ("1.5m", 5400),
        ("250ms", 15),
        ("0h0m1s", 60),
    ] {
        assert_eq!(tick_at(&fixed, text).unwrap(), tick, "{text}");
    }
    ["", "-1", "1.5", "s", "5x", "30s1m", "1e99s"]
        .iter()
        .for_each(|text| assert_says(tick_at(&fixed, text).unwrap_err(), &["1m30s"]));
    assert_says(tick_at(&fixed, "5501").unwrap_err(), &["from 0 to 5500"]);

    let stepper = game(|game| _ = game.step(Step::Variable));
    let variable = record(&stepper, |bus| {
        [700, 0, 600, 100].into_iter().for_each(|ms| bus.step_by(Duration::from_millis(ms)).unwrap())
    });
    for (text, tick) in [("0.699s", 0), ("0.7s", 2), ("1.3s", 3), ("1.4s", 4)] {
        assert_eq!(tick_at(&variable, text).unwrap(), tick, "{text}");
    }
    assert_eq!(variable.time_of(3).unwrap(), Duration::from_millis(1300));
    assert!(Replay::new(&stepper, &variable).verify().unwrap().passed());
}

#[test]
fn a_clip_starts_at_a_keyframe_keeps_its_tags_and_replays_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, clipped) = (folder.path().join("whole.aarec"), folder.path().join("clip.aarec"));
    std::fs::write(
        &whole,
        arena::record(1, TICKS, |recorder| recorder.keyframe_every(KEYFRAME_EVERY)).0.bytes(),
    )
    .unwrap();
    [(10, "before"), (100, "inside")]
        .into_iter()
        .for_each(|(tick, name)| _ = Recording::add_tag(&whole, tick, name, "").unwrap());
    let whole = Recording::open(whole).unwrap();
    let clip = whole.clip(95..131, &clipped, false).unwrap();
    assert_eq!((clip.start(), clip.end(), clip.parent()), (70, 131, Some((whole.id(), 70))));
    assert_eq!(clip.tags().iter().map(|tag| (&*tag.name, tag.tick)).collect::<Vec<_>>(), [("inside", 100)]);
    assert_eq!(
        lines(&clip),
        lines(&whole).into_iter().filter(|line| (70..131).contains(&line.1.tick)).collect::<Vec<_>>()
    );
    let verdict = Replay::new(&arena::game(), &clip).verify().unwrap();
    assert!(verdict.passed() && verdict.ticks_checked == 61, "{verdict}");
    assert!(matches!(whole.clip(0..10, &clipped, false), Err(ReplayError::Exists { .. })));
    assert_says(clip.tick_at(Position::Tag("insid".into())).unwrap_err(), &["did you mean \"inside\""]);
}

#[test]
fn what_cannot_be_verified_is_an_error_and_not_a_pass() {
    let error = |game, recording: Recording| Replay::new(&game, &recording).verify().unwrap_err();
    assert_says(error(game(|_| {}), recorded(1).0), &["\"arena\", not of \"test\""]);
    let logger = game(|game| _ = game.log_only());
    assert_says(error(logger.clone(), record(&logger, |bus| steps(bus, 1))), &["log-only"]);
    let with_input = record_with(
        &game(|game| _ = game.input::<u8>("old")),
        |recorder| recorder,
        |bus| bus.input(1u8).and_then(|()| bus.step()).unwrap(),
    );
    assert_says(
        error(game(|game| _ = game.input::<u8>("new")), with_input.open()),
        &["no input named \"old\"", "\"new\""],
    );
}

//! Drawing changes no run, is done only for someone who looks, and works on recordings older than its code.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use afteraction::bus::{Drawn, ShapeKind};
use afteraction::recording::Position;
use afteraction::viewer::Page;
use afteraction::{Game, Observed, Pen, Recorder, Recording, Replay, Tick};
use afteraction_core::TunedGame;
use serde::{Deserialize, Serialize};

use crate::support::{Memory, assert_says, game, record, steps};

#[derive(Serialize, Deserialize)]
struct Walker {
    x: f32,
    secret: String,
}

fn walkers(marks: &'static [&'static str], draw: fn(u64, &Walker, &mut Pen<'_>)) -> Game {
    game(move |game| {
        game.actor::<Walker>("walker").on_tick(move |walker, _: &Tick, ctx| {
            ctx.draw("plan", |pen| draw(ctx.tick(), walker, pen));
            walker.x += 1.0;
        });
        game.on_start(|ctx| _ = ctx.spawn_named("ada", Walker { x: 0.0, secret: "hunter-two".into() }));
        marks.iter().for_each(|mark| _ = game.private(mark));
    })
}

fn nothing(_: u64, _: &Walker, _: &mut Pen<'_>) {}

fn dots(tick: u64, walker: &Walker, pen: &mut Pen<'_>) {
    pen.point([walker.x, 0.0]);
    if tick.is_multiple_of(100) {
        pen.lasting(50).label([walker.x, 1.0, 2.0], walker.secret.to_uppercase());
    }
}

fn with_shapes(game: &Game, ticks: u64) -> Recording {
    let (memory, mut bus) = (Memory::default(), game.start(0).unwrap());
    let recorder = Recorder::to_writer(memory.clone()).keep_shapes(true).attach(&mut bus).unwrap();
    steps(&mut bus, ticks);
    recorder.finish(&bus).unwrap();
    memory.open()
}

fn stored(recording: &Recording, tick: u64) -> Vec<Drawn> {
    let notes = recording.notes(tick..=tick).unwrap();
    notes.iter().filter_map(|note| Drawn::from_note(&note.name, &note.value)).map(Result::unwrap).collect()
}

#[test]
fn a_recording_made_without_drawing_shows_the_shapes_of_a_later_build_by_any_way_to_the_tick() {
    let recording = record(&walkers(&[], nothing), |bus| steps(bus, 1400));
    let replay = Replay::new(&walkers(&[], dots), &recording);
    let mut player = replay.player().unwrap();
    for tick in [1249_u64, 1250, 3, 610, 599, 600, 601, 649, 1400, 1301, 0] {
        let shown = player.shapes_at(tick).unwrap();
        let found: Vec<_> = shown
            .iter()
            .flat_map(|(at, drawn)| {
                drawn.shapes.iter().map(|shape| (*at, shape.kind, shape.points[0][0] as u64))
            })
            .collect();
        let labelled = tick / 100 * 100;
        let mut expected = vec![(tick, ShapeKind::Point, tick)];
        expected.extend((tick % 100 < 50).then_some((labelled, ShapeKind::Label, labelled)));
        expected.retain(|(at, ..)| *at < 1400);
        expected.sort_by_key(|(at, ..)| *at);
        assert_eq!(found, expected, "at tick {tick}");
    }
    let shape = &player.shapes_at(7).unwrap()[1].1.shapes[0];
    assert_eq!((&*shape.layer, &*shape.actor, shape.is_flat), ("plan", "ada", true));
    assert!(shape.place.starts_with("tests/api/drawing.rs:"), "{}", shape.place);
    assert!(replay.verify().unwrap().passed());
}

#[test]
fn drawing_code_does_not_run_while_nobody_looks() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let game = walkers(&[], |_, _, _| _ = CALLS.fetch_add(1, Ordering::Relaxed));
    let recording = record(&game, |bus| steps(bus, 500));
    assert!(Replay::new(&game, &recording).verify().unwrap().passed());
    assert_eq!(CALLS.load(Ordering::Relaxed), 0);
    Replay::new(&game, &recording).player().unwrap().shapes_at(400).unwrap();
    assert_eq!(CALLS.load(Ordering::Relaxed), 120);
}

#[test]
fn stored_shapes_are_those_of_a_replay_and_change_no_hash() {
    let game = walkers(&[], dots);
    let recording = with_shapes(&game, 120);
    let replayed = Replay::new(&game, &recording).player().unwrap().shapes_at(100).unwrap();
    assert_eq!(stored(&recording, 100), [replayed[0].1.clone()]);
    assert!(Replay::new(&walkers(&[], nothing), &recording).verify().unwrap().passed());
}

#[test]
fn an_observer_draws_into_the_tick_that_it_is_shown() {
    let (memory, mut bus) = (Memory::default(), walkers(&[], nothing).start(0).unwrap());
    let recorder = Recorder::to_writer(memory.clone()).keep_shapes(true).attach(&mut bus).unwrap();
    bus.observe(|tick: &mut Observed<'_>| {
        tick.draw("seen", |pen| _ = pen.sphere((0.0, 0.0), tick.tick() as f32))
    });
    steps(&mut bus, 3);
    recorder.finish(&bus).unwrap();
    assert_eq!(stored(&memory.open(), 1)[0].shapes[0].radius, 2.0);
}

#[test]
fn the_games_own_drawing_shows_each_state_and_the_last_one_too() {
    let game = game(|game| {
        game.component("count", 0u8).on(|count, _: &Tick, _| *count += 1);
        game.draw("count", |state, pen| _ = pen.point([f32::from(*state.get::<u8>()), 0.0]));
    });
    let recording = record(&game, |bus| steps(bus, 9));
    let mut player = Replay::new(&game, &recording).player().unwrap();
    for tick in [4, 9] {
        assert_eq!(player.shapes_at(tick).unwrap()[0].1.shapes[0].points, [[tick as f32, 0.0, 0.0]]);
    }
}

#[test]
fn a_tick_that_dies_shows_what_it_drew_until_then() {
    let game = game(|game| {
        game.component("fuse", ()).on(|(), _: &Tick, ctx| {
            ctx.draw("last", |pen| _ = pen.point([ctx.tick() as f32, 0.0]));
            assert!(ctx.tick() < 5, "burnt");
        });
    });
    let (memory, mut bus) = (Memory::default(), game.start(0).unwrap());
    let _recorder = Recorder::to_writer(memory.clone()).attach(&mut bus).unwrap();
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| steps(&mut bus, 9))).unwrap_err();
    let recording = memory.open();
    let shown = Replay::new(&game, &recording).player().unwrap().shapes_at(5).unwrap();
    assert_eq!((shown.len(), shown[0].0), (1, 5));

    let contents = Page::of(&recording).game(&TunedGame::new(&game)).gather().unwrap();
    let page = contents.write(tempfile::tempdir().unwrap().path().join("crash.html"), false).unwrap();
    assert_eq!((page.ticks, page.remarks), (0..6, Vec::new()));
}

#[test]
fn shapes_past_the_limit_of_a_tick_are_counted_and_the_rest_are_stored() {
    let flood = |_, _: &Walker, pen: &mut Pen<'_>| (0..50_007).for_each(|_| _ = pen.aabb([0.0; 3], [1.0; 3]));
    let drawn = stored(&with_shapes(&walkers(&[], flood), 1), 0);
    assert_eq!(drawn.iter().map(|it| it.shapes.len()).sum::<usize>(), 50_000);
    assert_eq!(drawn.iter().map(|it| it.left_out).sum::<u64>(), 7);
}

#[test]
fn a_copy_for_others_lacks_the_labels_and_shapes_that_could_repeat_private_data() {
    let shared = |marks| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("copy.aarec");
        let copy = with_shapes(&walkers(marks, dots), 1).share(path, false).unwrap().recording;
        stored(&copy, 0)
            .into_iter()
            .flat_map(|drawn| drawn.shapes)
            .map(|shape| shape.text)
            .collect::<Vec<_>>()
    };
    assert_eq!(shared(&[]), ["", "HUNTER-TWO"]);
    assert_eq!(shared(&["walker.secret"]), ["", "[private]"]);
    assert_eq!(shared(&["walker.x"]), [""; 0]);
}

#[test]
fn a_page_has_nothing_of_a_build_that_does_not_reproduce_the_run_and_says_so() {
    let recording = record(&walkers(&[], nothing), |bus| steps(bus, 9));
    let other = game(|game| {
        game.actor::<Walker>("walker");
        game.on_start(|ctx| _ = ctx.spawn_named("ada", Walker { x: 0.0, secret: "hunter-two".into() }));
    });
    let contents = Page::of(&recording).game(&TunedGame::new(&other)).gather().unwrap();
    assert!(!contents.takes_pictures());
    let page = contents.write(tempfile::tempdir().unwrap().path().join("page.html"), false).unwrap();
    assert_says(page.remarks.concat(), &["does not reproduce its walker at tick 1"]);
    assert_says(Page::of(&recording).ticks(5..5).gather().unwrap_err(), &["no ticks"]);
}

#[test]
fn a_position_can_be_typed_as_the_ruler_shows_it() {
    let time = |ms| Some(Position::Time(Duration::from_millis(ms)));
    for (text, position) in [
        ("0:10", time(10_000)),
        ("1:02.350", time(62_350)),
        ("75:00", time(4_500_000)),
        ("1:02:03.5", time(3_723_500)),
        ("Tick 120", Some(Position::Tick(120))),
        ("1:75", None),
        ("1:60:00", None),
        (":10", None),
        ("1:", None),
    ] {
        assert_eq!(text.parse().ok(), position, "{text}");
    }
}

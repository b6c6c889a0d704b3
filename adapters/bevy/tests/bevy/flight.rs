//! The flight recorder, and a take-over that keeps a window alive.

use std::time::Duration;

use afteraction::{Extent, Launcher, Recorder, Recording, Replay, Session};
use afteraction_bevy::{BevyGame, Control, LogApp, RecorderControl};
use bevy_app::Update;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, in_frame, run_frames};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Place(u64);

/// It depends on a `Local`, which no keyframe could hold.
fn walking(stumbles_at: u64) -> BevyGame {
    game(move |app| {
        app.world_mut().spawn_batch((0..20).map(Place));
        let walk = move |mut places: Query<&mut Place>, mut frame: Local<u64>| {
            *frame += 1;
            let step = *frame + u64::from(*frame == stumbles_at + 1);
            places
                .iter_mut()
                .for_each(|mut place| place.0 = place.0.wrapping_mul(0x9e37_79b9).wrapping_add(step));
        };
        app.add_systems(Update, walk).log_component::<Place>("place");
    })
}

#[test]
fn a_ring_keeps_inputs_from_start_up_and_values_of_the_last_seconds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("crash.aarec");
    let mut bus = walking(9999).game().start(7).unwrap();
    let ring =
        Recorder::ring(&path, Extent::Time(Duration::from_secs(4))).threadless().attach(&mut bus).unwrap();
    for tick in 0..600 {
        if tick == 30 {
            ring.tag(&bus, "early", "").unwrap();
        }
        bus.step_by(FRAME).unwrap();
    }
    // What a kill would leave, and then the dump.
    let on_the_disk = Recording::open(&path).unwrap();
    let dump = Recording::open(ring.dump(&bus).unwrap()).unwrap();
    for recording in [on_the_disk, dump] {
        assert_eq!((recording.start(), recording.end(), recording.tags()[0].tick), (0, 600, 30));
        assert!((540..=560).contains(&recording.messages_start()), "{}", recording.messages_start());
        let verdict = Replay::new(walking(9999).game(), &recording).verify().unwrap();
        assert!(verdict.passed() && verdict.ticks_checked == 600, "{verdict}");
        let first = Replay::new(walking(123).game(), &recording).verify().unwrap().first.unwrap();
        assert_eq!((first.tick, &*first.part), (123, "place"));
    }
    let whole = Take::headless_with(&walking(9999), 600, 600);
    let sizes = [path, whole.folder.path().join("a.aarec")].map(|path| path.metadata().unwrap().len());
    assert!(sizes[0] < sizes[1] / 2, "{sizes:?}");
}

#[test]
fn a_game_in_play_dumps_its_ring_when_it_asks_to_and_when_it_dies() {
    let folder = tempfile::tempdir().unwrap();
    let game = game(|app| {
        let report =
            |mut requests: MessageWriter<RecorderControl>| _ = requests.write(RecorderControl(Control::Dump));
        app.add_systems(
            Update,
            (report.run_if(in_frame(3)), (|| -> () { panic!("out of ammo") }).run_if(in_frame(6))),
        );
        run_frames(app, 9, |_, _| {});
    });
    let game = game.flight_recorder(folder.path().join("crash.aarec"), Duration::from_secs(60));
    let launch = Launcher::new(game.game()).launch_with(["test"]);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| game.run(launch))).is_err());
    let [asked, died] =
        ["crash.aarec", "crash_0002.aarec"].map(|name| Recording::open(folder.path().join(name)).unwrap());
    assert_eq!(asked.end(), 4);
    assert_eq!(Replay::new(game.game(), &died).verify().unwrap().crash_recurred(), Some(true));
}

#[test]
fn a_take_over_goes_on_from_frame_to_frame_and_records_its_past() {
    let game = game(|app| _ = app.add_systems(Update, || std::thread::sleep(Duration::from_millis(3))));
    let take = Take::headless(&game, 20);
    let mut player = Replay::new(game.game(), &take.recording).player().unwrap();
    player.begin_seek(15).unwrap();
    let (mut session, path) = (Session::from(player), take.folder.path().join("b.aarec"));
    session.record(Recorder::to_file(&path)).unwrap();
    session.begin_take_over();
    let mut progress = Vec::new();
    while session.is_taking_over() {
        session.advance(Duration::ZERO).unwrap();
        progress.push(session.bus().tick());
    }
    assert!(progress.len() >= 5 && progress.is_sorted() && progress.ends_with(&[15]), "{progress:?}");
    session.advance(FRAME).unwrap();
    session.finish().unwrap();
    let verdict = Replay::new(game.game(), &Recording::open(path).unwrap()).verify().unwrap();
    assert!(verdict.passed() && verdict.ticks_checked == 16, "{verdict}");
}

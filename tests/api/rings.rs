//! A ring outlives its process, and records beside a file.

use std::path::Path;
use std::time::Duration;

use afteraction::compare::Outcome;
use afteraction::record::RecorderBuilder;
use afteraction::{Control, Diff, Extent, Recorder, Recording, Replay};

use crate::arena;
use crate::support::{assert_says, copy_folder, names_in, steps, warnings};

fn ring(folder: &Path) -> RecorderBuilder {
    Recorder::ring(folder.join("crash.aarec"), Extent::Time(Duration::from_secs(2)))
}

fn bytes_in(folder: &Path) -> u64 {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}

#[test]
fn a_ring_takes_bounded_room_on_the_disk_and_none_once_it_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let mut bus = arena::game().start(0).unwrap();
    ring(folder.path()).threadless().attach(&mut bus).unwrap();
    let sizes = [600, 6000].map(|ticks| {
        steps(&mut bus, ticks);
        bytes_in(&folder.path().join("crash.aarec.ring"))
    });
    assert!(sizes[1] < sizes[0] * 3 / 2, "{sizes:?}");
    drop(bus);
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn the_next_start_makes_a_dump_of_a_killed_runs_ring_but_leaves_a_running_one() {
    let [folder, after_kill] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut bus = arena::game().start(0).unwrap();
    ring(folder.path()).threadless().attach(&mut bus).unwrap();
    (0..500).for_each(|_| arena::step(&mut bus, 1));
    let mut other = arena::game().start(0).unwrap();
    assert_eq!(ring(folder.path()).attach(&mut other).unwrap().status().files.len(), 0);
    assert_eq!(names_in(folder.path()), ["crash.aarec.ring", "crash_0002.aarec.ring"]);

    copy_folder(folder.path(), after_kill.path());
    let mut files = Vec::new();
    let said = warnings(|| {
        files = ring(after_kill.path()).attach(&mut arena::game().start(0).unwrap()).unwrap().status().files;
    });
    assert_says(said, &["earlier run", "crash.aarec"]);
    assert_eq!(names_in(after_kill.path()), ["crash.aarec"]);
    let saved = Recording::open(&files[0]).unwrap();
    assert!(saved.end() == 500 && saved.start() <= 380 && saved.was_killed(), "{saved:?}");
    assert!(Replay::new(&arena::game(), &saved).verify().unwrap().passed());
}

#[test]
fn a_ring_without_a_place_on_the_disk_goes_on_in_memory_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let (missing, mut bus) = (folder.path().join("later"), arena::game().start(0).unwrap());
    let mut recorder = None;
    assert_says(warnings(|| recorder = ring(&missing).attach(&mut bus).ok()), &["in memory alone"]);
    ring(folder.path()).in_memory().attach(&mut bus).unwrap();
    steps(&mut bus, 9);
    assert_eq!(names_in(folder.path()), [""; 0]);
    std::fs::create_dir(missing).unwrap();
    assert_eq!(Recording::open(recorder.unwrap().dump(&bus).unwrap()).unwrap().end(), 9);
}

#[test]
fn a_ring_and_a_file_record_the_same_ticks_and_each_takes_its_own_requests() {
    let folder = tempfile::tempdir().unwrap();
    let mut bus = arena::game().start(0).unwrap();
    let ring = ring(folder.path()).attach(&mut bus).unwrap();
    let file = Recorder::to_file(folder.path().join("run.aarec")).attach(&mut bus).unwrap();
    let other = Recorder::to_writer(std::io::sink()).independent().attach(&mut bus).unwrap();
    (0..100).for_each(|_| arena::step(&mut bus, 1));
    for control in [Control::tag("both"), Control::Dump, Control::Stop] {
        bus.input(control).unwrap();
    }
    steps(&mut bus, 1);
    assert_eq!([&ring, &file, &other].map(|it| it.status().is_recording), [true, false, true]);
    let [dump, whole] = [ring, file].map(|it| Recording::open(&it.finish(&bus).unwrap().files[0]).unwrap());
    assert_eq!((dump.end(), dump.tags().len(), whole.tags().len()), (100, 1, 1));
    assert_eq!(Diff::new(&dump, &whole).run().unwrap().outcome(), Outcome::Same);
}

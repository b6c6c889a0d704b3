//! What becomes of files: who may read them, what replaces them, and how much they take.

use std::path::Path;
use std::time::Duration;

use afteraction::record::{RecordError, RecorderBuilder};
use afteraction::{Extent, Recorder, Recording, ReplayError};

use crate::support::{Memory, game, names_in, steps};

fn run(recorder: RecorderBuilder, seed: u64, ticks: u64) -> Result<(), RecordError> {
    let mut bus = game(|_| {}).start(seed).unwrap();
    let recorder = recorder.attach(&mut bus)?;
    steps(&mut bus, ticks);
    recorder.finish(&bus).map(drop)
}

fn split(path: &Path) -> RecorderBuilder {
    Recorder::to_file(path).split(Extent::Time(Duration::from_secs(1)))
}

#[test]
fn a_run_that_replaces_another_takes_its_later_parts_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.aarec");
    let seeds = || {
        let names = names_in(folder.path());
        names.iter().map(|name| Recording::open(folder.path().join(name)).unwrap().seed()).collect::<Vec<_>>()
    };
    run(Recorder::to_file(folder.path().join("run_2024.aarec")), 9, 1).unwrap();
    run(split(&path), 1, 200).unwrap();
    run(split(&path).overwrite(true), 2, 70).unwrap();
    assert_eq!(seeds(), [2, 2, 9]);
    run(Recorder::to_file(&path).overwrite(true), 3, 70).unwrap();
    assert_eq!(seeds(), [3, 9]);

    run(split(&path).overwrite(true), 4, 70).unwrap();
    std::fs::remove_file(&path).unwrap();
    assert!(matches!(run(split(&path), 5, 70), Err(RecordError::Exists { .. })));
    assert_eq!(seeds(), [4, 9]);
}

#[test]
fn a_split_recording_that_is_in_a_later_part_refuses_a_second_writer() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bus) = (folder.path().join("run.aarec"), game(|_| {}).start(1).unwrap());
    split(&path).threadless().attach(&mut bus).unwrap();
    steps(&mut bus, 130);
    assert!(matches!(run(split(&path).overwrite(true), 2, 1), Err(RecordError::Busy { .. })));
    assert_eq!(Recording::open(&path).unwrap().seed(), 1);
}

#[test]
fn recover_does_not_replace_what_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bus) = (folder.path().join("run.aarec"), game(|_| {}).start(0).unwrap());
    Recorder::to_file(&path).attach(&mut bus).unwrap();
    for output in ["./run.aarec", "run.aarec.tail"] {
        let recovered = Recording::recover(&path, folder.path().join(output), true);
        assert!(matches!(recovered, Err(ReplayError::OutputIsInput { .. })), "{output}");
    }
}

#[test]
fn every_tag_that_a_recorder_accepts_is_read() {
    let (memory, mut bus) = (Memory::default(), game(|_| {}).start(0).unwrap());
    let recorder = Recorder::to_writer(memory.clone()).attach(&mut bus).unwrap();
    let description = "x".repeat(65_000);
    let accepted = (0..5000).take_while(|_| recorder.tag(&bus, "long", &description).is_ok()).count();
    assert!(matches!(recorder.tag(&bus, "long", &description), Err(RecordError::TooManyTags)));
    steps(&mut bus, 1);
    recorder.finish(&bus).unwrap();
    let recording = memory.open();
    assert!(accepted > 1100);
    assert_eq!((recording.tags().len(), recording.losses().len(), recording.end()), (accepted, 0, 1));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_tail_is_found_from_either_end_of_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["run.aarec", "latest.aarec"].map(|name| folder.path().join(name));
        symlink("run.aarec", &link).unwrap();
        for written in [&link, &file] {
            let mut bus = game(|_| {}).start(0).unwrap();
            Recorder::to_file(written).overwrite(true).attach(&mut bus).unwrap();
            steps(&mut bus, 9);
            assert_eq!([&file, &link].map(|read| Recording::open(read).unwrap().end()), [9, 9]);
        }
    }

    #[test]
    fn only_its_owner_can_read_a_recording_its_tail_or_a_ring() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["run.aarec", "clip.aarec"] {
            std::fs::write(path(name), "").unwrap();
            std::fs::set_permissions(path(name), PermissionsExt::from_mode(0o644)).unwrap();
        }
        let mut bus = game(|_| {}).start(0).unwrap();
        split(&path("run.aarec")).overwrite(true).threadless().attach(&mut bus).unwrap();
        let ring = Recorder::ring(path("crash.aarec"), Extent::Bytes(9999)).attach(&mut bus).unwrap();
        steps(&mut bus, 70);
        let dump = Recording::open(ring.dump(&bus).unwrap()).unwrap();
        dump.clip(0..9, path("clip.aarec"), true).unwrap();
        dump.share(path("shared.aarec"), false).unwrap();
        Recording::recover(path("run_0002.aarec"), path("saved.aarec"), false).unwrap();
        Recording::add_tag(path("saved.aarec"), 61, "tag", "").unwrap();
        let names = names_in(folder.path());
        assert_eq!(names.len(), 8);
        for name in names {
            assert_eq!(path(&name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
        }
    }
}

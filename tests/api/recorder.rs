//! Controls, filters, rings, splitting, and sinks that misbehave.

use std::io::{self, Write};
use std::time::Duration;

use afteraction::record::RecordError;
use afteraction::{Control, Extent, Observed, Recorder, Recording, Replay, Tick};

use crate::arena;
use crate::support::{Memory, assert_says, game, lines, record, steps};

#[track_caller]
fn assert_replays(recording: &Recording) {
    let verdict = Replay::new(&arena::game(), recording).verify().unwrap();
    assert!(verdict.passed() && verdict.ticks_checked == recording.end() - recording.start(), "{verdict}");
}

#[test]
fn controls_work_by_message_and_are_neither_recorded_nor_replayed() {
    let tagger = game(|game| {
        game.component("tagger", ()).on(|_, _: &Tick, ctx| match ctx.tick() {
            4 => ctx.send(Control::Start),
            6 => {
                ctx.send(Control::Tag { name: "boss".into(), description: "at last".into(), keyframe: true })
            }
            9 => ctx.send(Control::Stop),
            _ => {}
        });
    });
    let folder = tempfile::tempdir().unwrap();
    let mut bus = tagger.start(0).unwrap();
    let recorder = Recorder::to_file(folder.path().join("run.aarec")).idle().attach(&mut bus).unwrap();
    steps(&mut bus, 12);
    assert!(!recorder.status().is_recording);
    assert!(matches!(recorder.tag(&bus, "late", ""), Err(RecordError::Idle)));
    bus.sender().send(Control::Start).unwrap();
    steps(&mut bus, 1);
    recorder.tag(&bus, "direct", "").unwrap();
    recorder.keyframe(&bus).unwrap();
    steps(&mut bus, 1);
    let status = recorder.finish(&bus).unwrap();
    assert_eq!(
        (status.ticks, &status.files),
        (7, &["run.aarec", "run_0002.aarec"].map(|name| folder.path().join(name)).into())
    );
    assert_eq!(status.bytes, status.files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2, "a clean close leaves no crash tail");

    let [first, second] = [0, 1].map(|index| Recording::open(&status.files[index]).unwrap());
    assert_eq!(
        (first.keyframes().collect::<Vec<_>>(), second.keyframes().collect::<Vec<_>>()),
        (vec![5, 7, 10], vec![12, 13, 14])
    );
    assert_eq!(
        (first.tags()[0].tick, &*first.tags()[0].description, second.tags()[0].tick),
        (7, "at last", 13)
    );
    assert!(lines(&first).iter().all(|(name, ..)| name == "aa.tick"));
    let again = Memory::default();
    Replay::new(&tagger, &first).record(Recorder::to_writer(again.clone())).unwrap();
    assert_eq!((again.open().tags(), again.open().end()), (first.tags(), 10));
}

#[test]
fn ignore_lists_drop_derived_messages_only_and_keep_sequence_numbers() {
    let all = lines(&arena::record(1, 100, |recorder| recorder).0.open());
    let elder = all[0].1.actor;
    let filtered = lines(
        &arena::record(1, 100, |recorder| {
            recorder.ignore_type("noise").ignore_type("order").ignore_actor("elder")
        })
        .0
        .open(),
    );
    assert!(all.iter().any(|(name, envelope, _)| name == "aa.spawned" && envelope.actor == elder));
    assert_eq!(
        filtered,
        all.iter()
            .filter(|(name, envelope, _)| name != "noise" && envelope.actor != elder)
            .cloned()
            .collect::<Vec<_>>()
    );
    let inputs = lines(&arena::record(1, 100, |recorder| recorder.inputs_only()).0.open());
    assert_eq!(
        inputs,
        all.into_iter().filter(|(name, ..)| name == "order" || name == "buttons").collect::<Vec<_>>()
    );
    let misspelt =
        Recorder::to_writer(io::sink()).ignore_type("nois").attach(&mut arena::game().start(0).unwrap());
    assert_says(misspelt.unwrap_err(), &["did you mean \"noise\""]);
}

#[test]
fn notes_are_stored_by_tick_and_never_verified() {
    let recording = record(&game(|_| {}), |bus| {
        bus.observe(|tick: &mut Observed<'_>| tick.note("frame_ms", &(tick.tick() * 2)).unwrap());
        steps(bus, 130);
    });
    let notes = recording.notes(59..61).unwrap();
    assert_eq!(
        notes.iter().map(|note| (note.tick, note.value.as_integer())).collect::<Vec<_>>(),
        [(59, Some(120)), (60, Some(122))]
    );
    assert!(Replay::new(&game(|_| {}), &recording).verify().unwrap().passed());
}

#[test]
fn dropping_the_bus_closes_the_file_and_no_file_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bus) = (folder.path().join("run.aarec"), arena::game().start(0).unwrap());
    Recorder::to_file(&path).attach(&mut bus).unwrap();
    steps(&mut bus, 5);
    drop(bus);
    assert!(matches!(
        Recorder::to_file(&path).attach(&mut arena::game().start(0).unwrap()),
        Err(RecordError::Exists { .. })
    ));
    let recording = Recording::open(&path).unwrap();
    assert_eq!((recording.is_complete(), recording.keyframes().last()), (true, Some(5)));
}

#[test]
fn a_file_can_be_read_up_to_its_latest_tick_while_it_is_being_written() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bus) = (folder.path().join("run.aarec"), arena::game().start(0).unwrap());
    let recorder = Recorder::to_file(&path).attach(&mut bus).unwrap();
    for _ in 0..12 {
        (0..97).for_each(|_| arena::step(&mut bus, 1));
        let recording = Recording::open(&path).unwrap();
        assert_eq!((recording.is_complete(), recording.end()), (false, bus.tick()));
        assert_replays(&recording);
    }
    recorder.finish(&bus).unwrap();
}

#[test]
fn the_crash_tail_does_not_grow_with_the_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut bus = game(|_| {}).start(0).unwrap();
    Recorder::to_file(folder.path().join("run.aarec")).attach(&mut bus).unwrap();
    steps(&mut bus, 20_000);
    assert!(folder.path().join("run.aarec.tail").metadata().unwrap().len() <= 32 << 10);
}

#[test]
fn a_ring_keeps_its_extent_and_each_dump_replays_alone() {
    for keep in [Extent::Time(Duration::from_secs(8)), Extent::Bytes(20_000)] {
        let folder = tempfile::tempdir().unwrap();
        let mut bus = arena::game().start(0).unwrap();
        let ring =
            Recorder::ring(folder.path().join("last.aarec"), keep).threadless().attach(&mut bus).unwrap();
        (0..1500).for_each(|_| arena::step(&mut bus, 1));
        bus.input(Control::Dump).unwrap();
        (0..333).for_each(|_| arena::step(&mut bus, 1));
        assert_eq!(ring.dump(&bus).unwrap(), folder.path().join("last_0002.aarec"));
        for (path, end) in ring.status().files.iter().zip([1500, 1833]) {
            let (dump, bytes) = (Recording::open(path).unwrap(), path.metadata().unwrap().len());
            assert_eq!(dump.end(), end);
            match keep {
                Extent::Time(_) => {
                    assert!((8.0..11.1).contains(&dump.duration().as_secs_f64()), "{:?}", dump.duration())
                }
                _ => assert!((10_000..21_000).contains(&bytes), "{bytes}"),
            }
            assert_replays(&dump);
        }
    }
}

#[test]
fn the_parts_of_a_split_recording_join_up_and_each_replays_alone() {
    for (extent, parts) in [(Extent::Time(Duration::from_secs(3)), 4..=4), (Extent::Bytes(6000), 3..=8)] {
        let folder = tempfile::tempdir().unwrap();
        let mut bus = arena::game().start(0).unwrap();
        let recorder = Recorder::to_file(folder.path().join("run.aarec"))
            .split(extent)
            .threadless()
            .attach(&mut bus)
            .unwrap();
        (0..610).for_each(|_| arena::step(&mut bus, 1));
        let files = recorder.finish(&bus).unwrap().files;
        assert!(parts.contains(&files.len()), "{files:?}");
        let mut previous: Option<Recording> = None;
        for part in files.iter().map(|path| Recording::open(path).unwrap()) {
            assert_eq!(part.parent(), previous.as_ref().map(|previous| (previous.id(), previous.end())));
            assert_eq!(part.start(), previous.map_or(0, |previous| previous.end()));
            assert_replays(&part);
            previous = Some(part);
        }
        assert_eq!(previous.unwrap().end(), 610);
    }
}

struct SmallDisk(Memory, usize);

impl Write for SmallDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.1 - self.0.bytes().len() {
            0 => Err(io::ErrorKind::StorageFull.into()),
            room => self.0.write(&bytes[..room.min(bytes.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_ends_the_recording_but_not_the_game_and_what_was_written_replays() {
    let (memory, mut bus) = (Memory::default(), arena::game().start(0).unwrap());
    let recorder = Recorder::to_writer(SmallDisk(memory.clone(), 6000)).attach(&mut bus).unwrap();
    (0..1500).for_each(|_| arena::step(&mut bus, 1));
    assert!(!recorder.status().is_recording);
    assert_says(recorder.status().error.unwrap(), &["storage", "free some space"]);
    assert!(matches!(recorder.finish(&bus), Err(RecordError::Write { .. })));
    let written = memory.open();
    let verdict = Replay::new(&arena::game(), &written).verify().unwrap();
    assert_eq!((written.is_complete(), verdict.ticks_checked), (false, written.end()));
    assert_says(verdict, &["incomplete", "lost its end"]);
}

struct SlowDisk(Memory);

impl Write for SlowDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        std::thread::sleep(Duration::from_millis(25));
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_slow_sink_makes_the_game_wait_is_counted_and_loses_nothing() {
    let (memory, mut bus) = (Memory::default(), game(|_| {}).start(0).unwrap());
    let recorder = Recorder::to_writer(SlowDisk(memory.clone())).attach(&mut bus).unwrap();
    steps(&mut bus, 900);
    let status = recorder.finish(&bus).unwrap();
    assert!(status.waits > 0 && !status.waited.is_zero());
    assert_eq!(lines(&memory.open()).len(), 900);
}

#[test]
fn a_message_that_cannot_be_serialized_ends_the_recording_with_its_name() {
    #[derive(serde::Serialize, serde::Deserialize)]
    enum Secretive {
        #[serde(skip)]
        Hidden,
    }
    let mut bus = game(|game| _ = game.log_only().message::<Secretive>("secret")).start(0).unwrap();
    let recorder = Recorder::to_writer(io::sink()).attach(&mut bus).unwrap();
    bus.publish(Secretive::Hidden).unwrap();
    steps(&mut bus, 1);
    assert_says(recorder.finish(&bus).unwrap_err(), &["\"secret\" of tick 0", "Hidden"]);
}

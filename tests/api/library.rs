//! What commands do, done from a program.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use afteraction::compare::Rules;
use afteraction::exchange::{ExchangeError, Import, ScriptedRun, Selection, export};
use afteraction::prelude::*;
use afteraction::recording::{Destination, RangedSource, RecordingInfo};
use afteraction::{Diff, ReplayError};

use crate::support::{game, record_with, steps};

fn till() -> Game {
    game(|game| {
        game.input::<u8>("coin").message::<u64>("total");
        game.component("till", 0u64).on(|total, coin: &u8, ctx| {
            *total += u64::from(*coin);
            ctx.send(*total);
        });
        game.shared("noise", 0.0f64)
            .component("hum", ())
            .on(|_, _: &Tick, ctx| *ctx.get_mut::<f64>() = ctx.rng().f64());
    })
}

#[test]
fn a_script_is_recorded_described_exported_and_imported_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("coins.csv"), "tick,coin\n0,5\n3,2\n").unwrap();
    let run = ScriptedRun { inputs: Some(path("coins.csv")), ..ScriptedRun::default() };
    let go_on = |_, _| ControlFlow::Continue(());
    assert_eq!(
        run.record(till().start(0).unwrap(), Recorder::to_file(path("run")), go_on).unwrap().inputs,
        2
    );

    let recording = Recording::open(path("run")).unwrap();
    assert_eq!(RecordingInfo::of(&recording, false).unwrap().types["total"].messages, 2);
    let log = Destination::new(path("log.jsonl"));
    assert_eq!(export(&recording, &Selection::default(), &log, |_| {}).unwrap(), 4);
    assert_eq!(Import::default().run(log.path(), &Destination::new(path("again"))).unwrap().ticks, 4);
    let again = Recording::open(path("again")).unwrap();
    assert!(Diff::new(&recording, &again).rules(Rules::new().messages_only()).run().unwrap().is_same());

    std::fs::write(path("broken.jsonl"), "{\"tick\":1}\n{\"tick\":}\n").unwrap();
    let refused = Import::default().run(&path("broken.jsonl"), &Destination::new(path("no")));
    assert!(matches!(refused, Err(ExchangeError::Invalid { problem, .. }) if problem.starts_with("line 2")));
}

struct Counted {
    bytes: Vec<u8>,
    read: Arc<AtomicU64>,
}

impl RangedSource for Counted {
    fn length(&self) -> std::io::Result<u64> {
        self.bytes.length()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.read.fetch_add(buffer.len() as u64, Ordering::Relaxed);
        self.bytes.read_at(offset, buffer)
    }
}

#[test]
fn a_seek_in_a_ranged_source_reads_a_small_share_of_it() {
    let bytes = record_with(&till(), |recorder| recorder, |bus| steps(bus, 12_000)).bytes();
    let (length, read) = (bytes.len() as u64, Arc::new(AtomicU64::new(0)));
    let recording = Recording::from_source("remote", Counted { bytes, read: read.clone() }).unwrap();
    Replay::new(&till(), &recording).player().unwrap().seek(9100).unwrap();
    assert!(read.load(Ordering::Relaxed) < length / 10, "{read:?} of {length}");
}

#[test]
fn a_clip_never_replaces_its_source_and_tags_that_are_added_at_once_all_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("run");
    std::fs::write(path, record_with(&till(), |recorder| recorder, |bus| steps(bus, 9)).bytes()).unwrap();
    let refused = Recording::open(path).unwrap().clip(0..5, path, true);
    assert!(matches!(refused, Err(ReplayError::OutputIsInput { .. })));

    let added = std::thread::scope(|scope| {
        let taggers: Vec<_> =
            (0..8).map(|tick| scope.spawn(move || Recording::add_tag(path, tick, "here", ""))).collect();
        taggers.into_iter().filter_map(|tagger| tagger.join().unwrap().ok()).count()
    });
    assert!(added > 1);
    assert_eq!(Recording::open(path).unwrap().tags().len(), added);
}

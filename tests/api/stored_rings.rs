//! A ring in a storage, as a browser has one, outlives a closed tab and keeps within its room.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use afteraction::record::Storage;
use afteraction::{Bus, Extent, Game, Recorder, Recording, Replay, Tick};

use crate::arena;
use crate::support::{assert_says, steps, warnings};

#[derive(Clone)]
struct Browser {
    entries: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    room: usize,
}

impl Storage for Browser {
    fn names(&self) -> Vec<String> {
        self.entries.lock().unwrap().keys().cloned().collect()
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.entries.lock().unwrap().get(name).cloned()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if self.bytes() + bytes.len() > self.room {
            return Err(io::Error::other("no room"));
        }
        self.entries.lock().unwrap().insert(name.to_owned(), bytes.to_vec());
        Ok(())
    }

    fn remove(&self, name: &str) {
        self.entries.lock().unwrap().remove(name);
    }
}

impl Browser {
    fn new() -> Self {
        Self { entries: Arc::default(), room: usize::MAX }
    }

    fn bytes(&self) -> usize {
        self.entries.lock().unwrap().values().map(Vec::len).sum()
    }

    /// What is there if all its tabs are closed now.
    fn restarted(&self) -> Self {
        Self { entries: Arc::new(Mutex::new(self.entries.lock().unwrap().clone())), room: self.room }
    }

    fn open_tab(&self, game: &Game) -> (Bus, Recorder) {
        let mut bus = game.start(0).unwrap();
        let ring = Recorder::ring("run.aarec", Extent::Time(Duration::from_secs(2)));
        let recorder = ring.stored_in(self.clone()).threadless().attach(&mut bus).unwrap();
        (bus, recorder)
    }

    fn dumps(&self) -> Vec<String> {
        self.names().into_iter().filter(|name| name.ends_with(".aarec")).collect()
    }

    fn verified(&self, game: &Game, name: &str) -> Recording {
        let recording = Recording::from_bytes(self.read(name).unwrap()).unwrap();
        let verdict = Replay::new(game, &recording).verify().unwrap();
        assert!(verdict.passed() && recording.is_complete(), "{verdict}");
        recording
    }
}

fn unsaved_game() -> Game {
    Game::new("unsaved", "1", |_: &(), game| {
        game.unsaved_component("count", 0u64, |count| *count).on(|count, _: &Tick, _| *count += 1);
    })
}

#[test]
fn a_closed_tab_loses_no_tick() {
    let browser = Browser::new();
    let (mut bus, _) = browser.open_tab(&arena::game());
    for end in 1..=500 {
        arena::step(&mut bus, 1);
        if end % 61 == 1 {
            let next_day = browser.restarted();
            let (_, recorder) = next_day.open_tab(&arena::game());
            assert_eq!(recorder.status().files, ["run_closed_0001.aarec"].map(std::path::PathBuf::from));
            let saved = next_day.verified(&arena::game(), "run_closed_0001.aarec");
            assert!(
                saved.end() == end && saved.start() <= end.saturating_sub(120) && saved.was_killed(),
                "{saved:?}"
            );
        }
    }
}

#[test]
fn a_long_run_takes_bounded_room_and_leaves_only_its_dumps() {
    let browser = Browser::new();
    let (mut bus, recorder) = browser.open_tab(&arena::game());
    let sizes = [600, 6000].map(|ticks| {
        steps(&mut bus, ticks);
        browser.bytes()
    });
    assert!(sizes[1] < sizes[0] * 3 / 2, "{sizes:?}");
    (0..2).for_each(|_| _ = recorder.dump(&bus).unwrap());
    drop(bus);
    assert_eq!(browser.names(), ["run.aarec", "run_0002.aarec"]);
    assert_eq!(browser.verified(&arena::game(), "run_0002.aarec").end(), 6600);
}

#[test]
fn only_the_last_five_closed_tabs_are_kept_and_every_dump() {
    let mut browser = Browser::new();
    for visit in 0..8 {
        let (mut bus, recorder) = browser.open_tab(&arena::game());
        steps(&mut bus, 1);
        if visit == 0 {
            recorder.dump(&bus).unwrap();
        }
        browser = browser.restarted();
    }
    let closed = (3..=7).map(|number| format!("run_closed_{number:04}.aarec"));
    assert_eq!(browser.dumps(), Vec::from_iter(["run.aarec".to_owned()].into_iter().chain(closed)));
}

#[test]
fn a_ring_that_a_second_tab_has_taken_is_whole_again_within_a_second() {
    for (game, start) in [(arena::game(), 540), (unsaved_game(), 0)] {
        let browser = Browser::new();
        let (mut first, _) = browser.open_tab(&game);
        steps(&mut first, 600);
        drop(browser.open_tab(&game));
        steps(&mut first, 61);
        let next_day = browser.restarted();
        next_day.open_tab(&game);
        let saved = next_day.verified(&game, "run_closed_0002.aarec");
        assert!(saved.start() <= start && saved.end() == 661, "{saved:?}");
    }
}

#[test]
fn a_full_storage_stops_neither_the_game_nor_the_ring() {
    let browser = Browser { room: 1000, ..Browser::new() };
    let mut tab = None;
    let said = warnings(|| steps(&mut tab.insert(browser.open_tab(&arena::game())).0, 600));
    assert_says(said, &["in memory alone", "no room"]);
    let (bus, recorder) = tab.unwrap();
    assert_says(recorder.dump(&bus).unwrap_err(), &["no room"]);
    assert!(recorder.status().is_recording);
}

#[test]
fn a_crash_that_found_no_room_for_its_dump_becomes_one_at_the_next_visit() {
    let game = Game::new("doomed", "1", |_: &(), game| {
        game.invariant(
            "it is early",
            |state| if state.tick() < 100 { Ok(()) } else { Err("late".to_owned()) },
        );
        game.shared("noise", Vec::from_iter((0..2000u64).map(|number| number.wrapping_pow(77))));
    });
    let browser = Browser { room: 30_000, ..Browser::new() };
    let (mut bus, recorder) = browser.open_tab(&game);
    steps(&mut bus, 100);
    bus.step().unwrap_err();
    assert_says(recorder.status().error.unwrap(), &["no room"]);
    let next_day = browser.restarted();
    next_day.open_tab(&game);
    assert_eq!(next_day.dumps(), ["run.aarec"]);
    assert_eq!(
        Recording::from_bytes(next_day.read("run.aarec").unwrap()).unwrap().crash().unwrap().tick,
        100
    );
}

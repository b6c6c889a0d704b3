//! A process that dies leaves a recording whose replay runs the tick that died.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use afteraction::{Extent, Observed, Recorder, Recording, Replay, Rng, Tick};

use crate::arena::{self, Faults};
use crate::support::{Memory, assert_says, game, lines, names_in, steps};

const DEATHS: [&str; 8] = [
    "kill",
    "kill in a ring",
    "abort",
    "abort in a ring",
    "panic",
    "panic then abort",
    "panic in a ring",
    "panic outside a tick",
];

fn child(role: &str, tick: u64, path: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([
        "--exact",
        "crashes::a_dying_process_leaves_a_recording_that_dies_the_same_way",
        "--nocapture",
    ]);
    command
        .env("CRASH_ROLE", role)
        .env("CRASH_TICK", tick.to_string())
        .env("CRASH_PATH", path)
        .env("RUST_BACKTRACE", "0");
    command
        .current_dir(path.parent().unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    command
}

fn play_the_child(role: &str, tick: u64, path: &Path) {
    if role == "verify" {
        return drop(
            Replay::new(&arena::game(), &Recording::open(path).unwrap())
                .verify_with_progress(|tick| println!("running {tick}")),
        );
    }
    let panics_in_tick = role.starts_with("panic") && role != "panic outside a tick";
    let faults = Faults {
        panic: panics_in_tick.then_some(tick),
        abort: role.starts_with("abort").then_some(tick),
        ..Faults::default()
    };
    let mut bus = arena::game().start_with(&faults, tick).unwrap();
    let recorder = if role.ends_with("in a ring") {
        Recorder::ring(path, Extent::Time(Duration::from_secs(1)))
    } else {
        Recorder::to_file(path)
    };
    recorder.keyframe_every(100).seal_on_any_panic(role == "panic then abort").attach(&mut bus).unwrap();
    if role == "panic then abort" {
        // This is what `panic = "abort"` does once the hooks have run. It also drops ours, as an engine's start may.
        std::panic::set_hook(Box::new(|_| std::process::abort()));
    }
    if role.starts_with("kill") {
        bus.observe(move |observed: &mut Observed<'_>| {
            if observed.tick() > tick {
                println!("ready to die");
                let _ = std::io::stdin().read(&mut [0]);
            }
        });
    }
    (0..=tick).for_each(|_| arena::step(&mut bus, tick));
    panic!("the renderer broke");
}

#[test]
fn a_dying_process_leaves_a_recording_that_dies_the_same_way() {
    if let Ok(role) = std::env::var("CRASH_ROLE") {
        let [tick, path] = ["CRASH_TICK", "CRASH_PATH"].map(|name| std::env::var(name).unwrap());
        return play_the_child(&role, tick.parse().unwrap(), path.as_ref());
    }
    let rng = &mut Rng::new(0, "crashes");
    for trial in 0..102 {
        let (death, tick) =
            (DEATHS[trial % DEATHS.len()], if trial < DEATHS.len() { 0 } else { rng.below(400) });
        let folder = tempfile::tempdir().unwrap();
        let (path, context) = (folder.path().join("run.aarec"), format!("{death} at tick {tick}"));
        let mut process = child(death, tick, &path).spawn().unwrap();
        if BufReader::new(process.stdout.as_mut().unwrap())
            .lines()
            .any(|line| line.unwrap().ends_with("ready to die"))
        {
            process.kill().unwrap();
        }
        assert!(!process.wait().unwrap().success(), "{context}");

        let recording = Recording::open(&path).unwrap();
        let is_sealed = death.starts_with("panic");
        assert_eq!((recording.end(), recording.is_complete()), (tick + 1, is_sealed), "{context}");
        let left: &[&str] = match death {
            _ if is_sealed => &["run.aarec"],
            "kill" | "abort" => &["run.aarec", "run.aarec.tail"],
            _ => &["run.aarec.ring"],
        };
        assert_eq!(names_in(folder.path()), left, "{context}");
        if death.starts_with("abort") {
            let replay = child("verify", tick, &path).output().unwrap();
            assert_eq!(replay.status, process.wait().unwrap(), "{context}");
            assert!(
                String::from_utf8(replay.stdout).unwrap().ends_with(&format!("running {tick}\n")),
                "{context}"
            );
            continue;
        }
        let verdict = Replay::new(&arena::game(), &recording).verify().unwrap();
        assert!(
            verdict.first.is_none() && verdict.ticks_checked == tick + 1 - recording.start(),
            "{context}: {verdict}"
        );
        match death {
            "kill" | "kill in a ring" => assert!(verdict.passed(), "{context}: {verdict}"),
            "panic outside a tick" => {
                assert_says(&verdict, &["outside any tick", "the renderer broke", "crashes.rs"])
            }
            _ => assert_says(
                &verdict,
                &[&format!("tick {tick} recurred: planted by {}", process.id()), "arena.rs"],
            ),
        }
    }
}

#[test]
fn a_crash_that_has_been_fixed_is_reported_as_not_recurring() {
    let with = |is_fixed: bool| {
        game(move |game| {
            _ = game
                .component("logic", ())
                .on(move |_, _: &Tick, ctx| assert!(is_fixed || ctx.tick() < 3, "boom"))
        })
    };
    let (memory, mut bus) = (Memory::default(), with(false).start(0).unwrap());
    Recorder::to_writer(memory.clone()).attach(&mut bus).unwrap();
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| steps(&mut bus, 9))).unwrap_err();
    let [broken, fixed] =
        [false, true].map(|is_fixed| Replay::new(&with(is_fixed), &memory.open()).verify().unwrap());
    assert_eq!((broken.crash_recurred(), broken.passed()), (Some(true), false));
    assert_eq!((fixed.crash_recurred(), fixed.passed()), (Some(false), true));
}

#[test]
fn recover_seals_a_tail_into_one_file_and_another_recordings_tail_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let buses = ["one.aarec", "other.aarec"].map(|name| {
        let mut bus = arena::game().start(0).unwrap();
        Recorder::to_file(path(name)).threadless().attach(&mut bus).unwrap();
        (0..100).for_each(|_| arena::step(&mut bus, 1));
        bus
    });
    let recovered = Recording::recover(path("one.aarec"), path("sealed.aarec"), false).unwrap();
    assert_eq!(
        (recovered.recording.end(), recovered.recording.is_complete(), recovered.losses),
        (100, true, vec![])
    );
    assert!(Replay::new(&arena::game(), &recovered.recording).verify().unwrap().passed());
    assert_eq!(
        Replay::new(&arena::game(), &recovered.recording)
            .set("state", 80)
            .verify()
            .unwrap()
            .first
            .unwrap()
            .tick,
        80
    );

    std::fs::copy(path("one.aarec"), path("copy.aarec")).unwrap();
    std::fs::copy(path("other.aarec.tail"), path("copy.aarec.tail")).unwrap();
    assert_eq!(Recording::open(path("copy.aarec")).unwrap().end(), 60);
    drop(buses);
}

#[test]
fn a_panic_that_a_worker_passes_on_keeps_its_message_file_and_line() {
    const LINE: u32 = line!() + 2;
    fn work(way: usize) {
        panic!("the pathfinder broke in way {way}");
    }
    let ways: [fn(); 3] = [
        || std::panic::resume_unwind(std::thread::spawn(|| work(0)).join().unwrap_err()),
        || std::thread::spawn(|| work(1)).join().unwrap(),
        || std::thread::scope(|scope| _ = scope.spawn(|| work(2))),
    ];
    for (way, pass_on) in ways.into_iter().enumerate() {
        let threaded = game(move |game| _ = game.component("paths", ()).on(move |_, _: &Tick, _| pass_on()));
        for is_in_tick in [true, false] {
            let memory = Memory::default();
            let die = || {
                let mut bus = if is_in_tick { threaded.clone() } else { game(|_| {}) }.start(0).unwrap();
                Recorder::to_writer(memory.clone()).attach(&mut bus).unwrap();
                steps(&mut bus, 1);
                pass_on();
            };
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(die)).unwrap_err();
            let recording = memory.open();
            let crash = recording.crash().unwrap();
            assert_eq!(crash.message, format!("the pathfinder broke in way {way}"));
            assert_says(crash.location.as_ref().unwrap(), &[&format!("crashes.rs:{LINE}:")]);
            let recurred = Replay::new(&threaded, &recording).verify().unwrap().crash_recurred();
            assert_eq!(recurred, is_in_tick.then_some(true));
        }
    }
}

#[test]
fn what_a_log_only_game_has_published_before_a_panic_is_its_last_tick() {
    let memory = Memory::default();
    let die = || {
        let mut bus = game(|game| _ = game.log_only().message::<u8>("message")).start(0).unwrap();
        Recorder::to_writer(memory.clone()).attach(&mut bus).unwrap();
        steps(&mut bus, 3);
        bus.publish(7u8).unwrap();
        panic!("the game broke");
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(die)).unwrap_err();
    let (name, envelope, value) = lines(&memory.open()).pop().unwrap();
    assert_eq!((&*name, envelope.tick, value.as_integer()), ("message", 3, Some(7)));
    assert_eq!(memory.open().crash().unwrap().message, "the game broke");
}

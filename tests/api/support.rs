//! Helpers that several topics share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use afteraction::bus::{Data, Envelope};
use afteraction::record::RecorderBuilder;
use afteraction::{Builder, Bus, Game, Recorder, Recording, Value};
use proptest::test_runner::{Config, RngSeed};

/// A sink whose bytes can be read while a recorder holds it.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Vec<u8>>>);

impl Memory {
    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }

    pub fn open(&self) -> Recording {
        Recording::from_bytes(self.bytes()).unwrap()
    }
}

impl Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn game(build: impl Fn(&mut Builder) + Send + Sync + 'static) -> Game {
    Game::new("test", "1", move |_: &(), game| build(game))
}

pub fn steps(bus: &mut Bus, count: u64) {
    (0..count).for_each(|_| bus.step().unwrap());
}

pub fn record_with(
    game: &Game,
    configure: impl FnOnce(RecorderBuilder) -> RecorderBuilder,
    play: impl FnOnce(&mut Bus),
) -> Memory {
    let (mut bus, memory) = (game.start(7).unwrap(), Memory::default());
    let recorder = configure(Recorder::to_writer(memory.clone())).attach(&mut bus).unwrap();
    play(&mut bus);
    recorder.finish(&bus).unwrap();
    memory
}

pub fn record(game: &Game, play: impl FnOnce(&mut Bus)) -> Recording {
    record_with(game, |recorder| recorder, play).open()
}

/// A recording of one tick in which these are published as `message`.
pub fn publish<M: Data>(messages: impl IntoIterator<Item = M>) -> Recording {
    record(&game(|game| _ = game.log_only().message::<M>("message")), |bus| {
        messages.into_iter().for_each(|message| bus.publish(message).unwrap());
        bus.step().unwrap();
    })
}

pub fn decode_all<M: Data>(recording: &Recording) -> Result<Vec<M>, afteraction::ReplayError> {
    let (mut messages, mut decoded) = (recording.messages(..), Vec::new());
    while let Some(mut message) = messages.next_message()? {
        if message.type_name() == "message" {
            decoded.push(message.decode()?);
        }
    }
    Ok(decoded)
}

pub type Line = (String, Envelope, Value);

pub fn try_lines(recording: &Recording) -> Result<Vec<Line>, afteraction::ReplayError> {
    let (mut messages, mut lines) = (recording.messages(..), Vec::new());
    while let Some(mut message) = messages.next_message()? {
        lines.push((message.type_name().to_owned(), message.envelope(), message.value()?));
    }
    Ok(lines)
}

pub fn lines(recording: &Recording) -> Vec<Line> {
    try_lines(recording).unwrap()
}

/// A fixed seed, so that a failure repeats by running the test again.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The warnings that `work` logs on this thread.
pub fn warnings(work: impl FnOnce()) -> String {
    let memory = Memory::default();
    let sink = memory.clone();
    // With only one subscriber, tracing lets whichever thread logs a line first decide that none wants it.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    tracing::subscriber::with_default(
        tracing_subscriber::fmt().with_writer(move || sink.clone()).finish(),
        work,
    );
    String::from_utf8(memory.bytes()).unwrap()
}

#[track_caller]
pub fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in: {text}"));
}

/// Runs a command in this process, where it would otherwise send every test's warnings to stderr.
pub fn run(
    launcher: &afteraction::Launcher,
    line: impl IntoIterator<Item = impl Into<std::ffi::OsString>>,
) -> std::process::ExitCode {
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::fmt().with_writer(io::sink).finish());
    launcher.launch_with(line).exit_code()
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

/// What a kill would leave of a folder, without the locks.
pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for name in names_in(from) {
        match from.join(&name) {
            folder if folder.is_dir() => copy_folder(&folder, &to.join(name)),
            file => _ = std::fs::copy(file, to.join(name)).unwrap(),
        }
    }
}

/// A file of the outside data that some tests need.
pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("AFTERACTION_CORPUS").expect("scripts/test sets AFTERACTION_CORPUS"))
        .join(path)
}

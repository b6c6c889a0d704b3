//! Has a child process run the attempts, and starts another when one aborts or hangs.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use super::child::{IS_CHILD, MARK, Reply, Request};
use super::death::{Attempts, Cause, Death};
use crate::error::{PlaytestError, Result};

/// For starting the game, and for going back to a snapshot.
const SETUP_LIMIT: Duration = Duration::from_secs(300);
/// In haste, a tick hangs once it has taken so many times as long as the slowest, and at least this long.
const HASTY_FACTOR: u32 = 20;
const HASTY_LEAST: Duration = Duration::from_millis(250);
/// How soon the end of a process is noticed, if one that it started keeps its output open.
const POLL: Duration = Duration::from_millis(50);
const MAX_LINE_BYTES: u64 = 1 << 28;
/// What Rust's runtime says before it aborts.
const LAST_WORDS: [&str; 2] = ["fatal runtime error", "memory allocation of"];

enum Heard {
    Reply(Reply),
    LastWords(String),
}

/// Why there was no reply.
enum Silence {
    Ended(String),
    TooLong,
}

struct Process {
    child: Child,
    input: ChildStdin,
    heard: Receiver<Heard>,
    last_words: Option<String>,
}

fn listen(output: PipeReader, heard: &SyncSender<Heard>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut bytes = Vec::new();
        (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
        let line = String::from_utf8_lossy(&bytes);
        if let Some(reply) = line.strip_prefix(MARK) {
            let garbled = |error| Reply::Failed(format!("the game's output has garbled a reply: {error}"));
            heard.send(Heard::Reply(serde_json::from_str(reply).unwrap_or_else(garbled))).ok()?;
        } else if LAST_WORDS.iter().any(|start| line.starts_with(start)) {
            heard.send(Heard::LastWords(line.trim().to_owned())).ok()?;
        }
    }
}

impl Process {
    fn start(mut command: Command) -> io::Result<Self> {
        let (output, writer) = io::pipe()?;
        command.env(IS_CHILD, "1").env("RUST_BACKTRACE", "0");
        let mut child = command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let (sender, heard) = sync_channel(1024);
        std::thread::spawn(move || listen(output, &sender));
        Ok(Self { input: child.stdin.take().expect("its input is a pipe"), child, heard, last_words: None })
    }

    fn next(&mut self, limit: Duration) -> io::Result<std::result::Result<Reply, Silence>> {
        let began = Instant::now();
        let mut ended = None;
        loop {
            match (self.heard.recv_timeout(POLL), ended) {
                (Ok(Heard::Reply(reply)), _) => return Ok(Ok(reply)),
                (Ok(Heard::LastWords(words)), _) => self.last_words = Some(words),
                (Err(_), Some(status)) => {
                    let words = self.last_words.take().map(|words| format!(": {words}")).unwrap_or_default();
                    return Ok(Err(Silence::Ended(format!("{status}{words}"))));
                }
                (Err(error), None) => {
                    ended = self.child.try_wait()?;
                    if ended.is_none() && began.elapsed() > limit {
                        return Ok(Err(Silence::TooLong));
                    }
                    if ended.is_none() && error == RecvTimeoutError::Disconnected {
                        std::thread::sleep(Duration::from_millis(1));
                    }
                }
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) struct Children<'a> {
    program: &'a dyn Fn() -> Command,
    process: Option<Process>,
    hang: Duration,
    is_hasty: bool,
    slowest_tick: Duration,
    ticks_run: u64,
}

fn broken(problem: impl std::fmt::Display) -> PlaytestError {
    PlaytestError::Game(format!("the game cannot be run in a process of its own: {problem}"))
}

fn unexpected(heard: std::result::Result<Reply, Silence>) -> PlaytestError {
    match heard {
        Ok(Reply::Failed(problem)) => PlaytestError::Game(problem),
        Ok(_) => broken("it has answered out of turn"),
        Err(Silence::Ended(how)) => {
            broken(format!("it ended with {how} before any tick; try `verify` on the recording"))
        }
        Err(Silence::TooLong) => broken(format!("it had not begun a tick after {} s", SETUP_LIMIT.as_secs())),
    }
}

/// Steps mostly follow each other, so this is far shorter.
fn runs_of(steps: &[usize]) -> Vec<Range<usize>> {
    steps.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

impl<'a> Children<'a> {
    pub fn new(program: &'a dyn Fn() -> Command, hang: Duration) -> Self {
        Self { program, process: None, hang, is_hasty: false, slowest_tick: Duration::ZERO, ticks_run: 0 }
    }

    /// The process, which the caller puts back if it is still of use.
    fn ask(&mut self, request: &Request) -> Result<Process> {
        let mut process =
            self.process.take().map_or_else(|| Process::start((self.program)()), Ok).map_err(broken)?;
        let line = serde_json::to_string(request).map_err(broken)? + "\n";
        // One that has ended says why in its output.
        let _ = process.input.write_all(line.as_bytes());
        Ok(process)
    }

    fn tick_limit(&self) -> Duration {
        let hasty = (self.slowest_tick * HASTY_FACTOR).max(HASTY_LEAST);
        if self.is_hasty { hasty.min(self.hang) } else { self.hang }
    }
}

impl Attempts for Children<'_> {
    fn layout(&mut self) -> Result<Vec<bool>> {
        let mut process = self.ask(&Request::Layout)?;
        match process.next(SETUP_LIMIT).map_err(broken)? {
            Ok(Reply::Layout(layout)) => {
                self.process = Some(process);
                Ok(layout)
            }
            other => Err(unexpected(other)),
        }
    }

    fn attempt(&mut self, steps: &[usize], file: Option<&Path>) -> Result<Option<Death>> {
        let mut process =
            self.ask(&Request::Attempt { steps: runs_of(steps), file: file.map(Path::to_owned) })?;
        let mut tick: Option<(usize, Instant)> = None;
        let mut panic = None;
        let mut is_reading_frames = false;
        loop {
            let limit = if tick.is_none() || is_reading_frames { SETUP_LIMIT } else { self.tick_limit() };
            let cause = match (process.next(limit).map_err(broken)?, tick) {
                (Ok(Reply::Tick(done)), _) => {
                    self.slowest_tick =
                        tick.map_or(Duration::ZERO, |(_, began)| began.elapsed()).max(self.slowest_tick);
                    self.ticks_run += 1;
                    (tick, panic) = (Some((done, Instant::now())), None);
                    continue;
                }
                (Ok(Reply::Panicking(cause)), _) => {
                    is_reading_frames = cause.is_none();
                    panic = panic.or(cause);
                    continue;
                }
                (Ok(Reply::Ended(death)), _) => {
                    self.process = Some(process);
                    return Ok(death);
                }
                (Err(Silence::Ended(how)), Some(_)) => panic.unwrap_or(Cause::Abort(how)),
                (Err(Silence::TooLong), Some(_)) => Cause::Hang,
                (other, _) => return Err(unexpected(other)),
            };
            return Ok(tick.map(|(steps, _)| Death { cause, steps }));
        }
    }

    fn ticks_run(&self) -> u64 {
        self.ticks_run
    }

    fn restart(&mut self) {
        self.process = None;
    }

    fn set_hasty(&mut self, is_hasty: bool) {
        self.is_hasty = is_hasty;
    }
}

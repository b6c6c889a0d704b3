//! Has one recording worked on in a process of its own, within limits of time and memory.
//!
//! The child finds its job in the environment. Its replies are marked lines on stderr, since a game prints to stdout.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

const FILE: &str = "AFTERACTION_CHILD_FILE";
const JOB: &str = "AFTERACTION_CHILD_JOB";
const MARK: &str = "\u{1}afteraction-child ";
const MAX_LINE_BYTES: u64 = 1 << 24;
/// What Rust's runtime says before it aborts.
const LAST_WORDS: [&str; 2] = ["fatal runtime error", OUT_OF_MEMORY];
const OUT_OF_MEMORY: &str = "memory allocation of";
/// How soon the end of a process is noticed, if one that it started keeps its output open.
const POLL: Duration = Duration::from_millis(100);

/// What one process may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limits {
    /// From its start to its end.
    pub time: Duration,
    /// Of memory that it can write to. Only Linux enforces it.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(120), memory_bytes: 4096 << 20 }
    }
}

/// What the parent does after a reply.
#[derive(Clone, Copy, Debug)]
pub enum Next {
    /// It waits for another.
    Wait,
    /// Likewise, but no longer than this.
    WaitAtMost(Duration),
    /// It has all that it wants.
    Done,
}

/// How a child ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// The parent had all that it wanted.
    Done,
    /// By itself, in this way.
    Died(String),
    /// Somebody else ended it, which says nothing of its recording.
    Stopped(String),
    /// The limit on its time ran out.
    TooSlow,
    /// So did that on its memory.
    TooLarge,
    /// It took longer than [`Next::WaitAtMost`] allowed.
    Stalled,
}

enum Heard {
    Reply(String),
    LastWords(String),
}

fn listen(output: impl Read, heard: &SyncSender<Heard>) -> Option<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut bytes = Vec::new();
        (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
        let line = String::from_utf8_lossy(&bytes);
        if let Some(reply) = line.strip_prefix(MARK) {
            heard.send(Heard::Reply(reply.to_owned())).ok()?;
        } else if LAST_WORDS.iter().any(|start| line.starts_with(start)) {
            heard.send(Heard::LastWords(line.trim().to_owned())).ok()?;
        }
    }
}

/// By a hang-up, Ctrl-C, a kill or a request to end, whether or not it has wound down first.
fn was_stopped(status: ExitStatus) -> bool {
    const SIGNALS: [i32; 4] = [1, 2, 9, 15];
    const WINDOWS_CTRL_C: i32 = 0xC000_013A_u32.cast_signed();
    if status.code() == Some(WINDOWS_CTRL_C) {
        return true;
    }
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    signal
        .or(status.code().map(|code| code.wrapping_sub(128)))
        .is_some_and(|signal| SIGNALS.contains(&signal))
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts `command`, which must come to call [`assignment`], and gives `hear` each of its replies.
pub fn run<R: DeserializeOwned>(
    mut command: Command,
    file: &Path,
    job: &impl Serialize,
    limits: Limits,
    mut hear: impl FnMut(R) -> Next,
) -> io::Result<End> {
    command
        .env(FILE, file)
        .env(JOB, serde_json::to_string(&(limits.memory_bytes, job))?)
        .env("RUST_BACKTRACE", "0");
    let mut child =
        Running(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?);
    let output = child.0.stderr.take().expect("its stderr is a pipe");
    let (sender, heard) = sync_channel(64);
    std::thread::spawn(move || listen(output, &sender));
    let started = Instant::now();
    let mut allowed = limits.time;
    let mut last_words = String::new();
    let mut ended = None;
    loop {
        match (heard.recv_timeout(POLL), ended) {
            // A line that the game's own output has garbled is as good as unsent.
            (Ok(Heard::Reply(line)), _) => match serde_json::from_str(&line).map(&mut hear) {
                Ok(Next::Done) => return Ok(End::Done),
                Ok(Next::WaitAtMost(time)) => allowed = allowed.min(started.elapsed() + time),
                Ok(Next::Wait) | Err(_) => {}
            },
            (Ok(Heard::LastWords(words)), _) => last_words = format!(": {words}"),
            (Err(_), Some(status)) if was_stopped(status) => return Ok(End::Stopped(status.to_string())),
            (Err(_), Some(_)) if last_words.contains(OUT_OF_MEMORY) => return Ok(End::TooLarge),
            (Err(_), Some(status)) => return Ok(End::Died(format!("{status}{last_words}"))),
            (Err(silence), None) => {
                ended = child.0.try_wait()?;
                if ended.is_none() && silence == RecvTimeoutError::Disconnected {
                    std::thread::sleep(Duration::from_millis(1));
                }
            }
        }
        if ended.is_none() && started.elapsed() > allowed {
            return Ok(if allowed < limits.time { End::Stalled } else { End::TooSlow });
        }
    }
}

#[cfg(unix)]
fn limit_memory(bytes: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    // The limit on data leaves out address space that is only reserved, of which every thread has much.
    for (resource, limit) in [(Resource::Data, bytes), (Resource::Core, 0)] {
        let limit = Some(getrlimit(resource).current.map_or(limit, |known| known.min(limit)));
        if let Err(error) = setrlimit(resource, Rlimit { current: limit, maximum: limit }) {
            tracing::warn!("this process cannot be limited: {error}");
        }
    }
}

#[cfg(not(unix))]
fn limit_memory(_: u64) {}

/// The recording and the job that this process was started for, if [`run`] started it. Its memory is limited from here on.
pub fn assignment<J: DeserializeOwned>() -> Option<(PathBuf, J)> {
    let file = std::env::var_os(FILE)?;
    let (memory_bytes, job) = serde_json::from_str(&std::env::var(JOB).ok()?).ok()?;
    limit_memory(memory_bytes);
    Some((file.into(), job))
}

/// Ends this process when its parent has gone, however stuck the game is.
pub fn end_with_parent() {
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(2);
    });
}

/// Tells the parent something.
pub fn reply(reply: &impl Serialize) {
    // The game may have left a line open. If the parent has gone, this process is about to end.
    let _ = io::stderr().write_all(format!("\n{MARK}{}\n", serde_json::json!(reply)).as_bytes());
}

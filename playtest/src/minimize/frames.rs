//! The game's own frames of a panic's backtrace, which tell apart two bugs that panic in one shared helper.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::thread::ThreadId;

use afteraction_core::events::panic_message;
use afteraction_core::paths::{is_foreign_source, source_place};
use afteraction_format::{Crash, crash};

/// Runaway recursion has many more, and they are all alike.
const MAX_DEPTH: usize = 1000;
const REMEMBERED: usize = 64;

/// Each is a source line or, in a build without those, a place in the program. The order and depth of calls do not count.
pub(super) type Frames = BTreeSet<String>;

/// Is called without a panic's details as soon as it begins, and then with them.
type Report = fn(Option<(Crash, Frames)>);

struct Seen {
    thread: ThreadId,
    location: Option<String>,
    addresses: Vec<usize>,
}

static WATCHERS: AtomicUsize = AtomicUsize::new(0);
static PANICS: Mutex<VecDeque<Seen>> = Mutex::new(VecDeque::new());
static NAMES: Mutex<BTreeMap<usize, Vec<String>>> = Mutex::new(BTreeMap::new());
static ON_PANIC: OnceLock<Report> = OnceLock::new();

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The innermost first.
fn addresses() -> Vec<usize> {
    let mut addresses = Vec::new();
    backtrace::trace(|frame| {
        addresses.push(frame.ip() as usize);
        addresses.len() < MAX_DEPTH
    });
    addresses
}

/// Inlining gives one address several frames.
fn own_frames_at(address: usize) -> Vec<String> {
    let mut frames = Vec::new();
    let mut has_lines = false;
    backtrace::resolve(address as *mut c_void, |symbol| {
        let Some((file, line)) = symbol.filename().zip(symbol.lineno()) else { return };
        has_lines = true;
        let file = file.to_string_lossy().replace('\\', "/");
        let is_ours = symbol
            .name()
            .is_some_and(|name| name.to_string().trim_start_matches('<').starts_with("afteraction_"));
        if !is_ours && !is_foreign_source(&file) {
            frames.push(format!("{file}:{line}:{}", symbol.colno().unwrap_or(0)));
        }
    });
    // Each process has the program at another address.
    let anchor = own_frames_at as fn(usize) -> Vec<String> as usize;
    frames.extend((!has_lines).then(|| format!("{:x}", address.wrapping_sub(anchor))));
    frames
}

fn named(addresses: &[usize]) -> Frames {
    let mut names = lock(&NAMES);
    addresses
        .iter()
        .flat_map(|&address| names.entry(address).or_insert_with(|| own_frames_at(address)).clone())
        .collect()
}

fn note_panic(info: &std::panic::PanicHookInfo<'_>) {
    let location = info.location().map(|location| source_place(&location.to_string()));
    let seen = Seen { thread: std::thread::current().id(), location, addresses: addresses() };
    if let Some(report) = ON_PANIC.get() {
        report(None);
        let crash = crash(0, true, panic_message(info.payload()), seen.location.clone());
        report(Some((crash, named(&seen.addresses))));
    }
    let mut panics = lock(&PANICS);
    panics.truncate(REMEMBERED);
    panics.push_front(seen);
}

/// Has each panic reported as it begins, since one that aborts is never caught.
pub(super) fn report_panics(report: Report) {
    let _ = ON_PANIC.set(report);
}

/// While it lives, the backtraces of panics are kept.
pub(super) struct Watch {
    /// The calls that led to it, which are no part of any bug.
    callers: Vec<usize>,
}

impl Watch {
    pub fn begin() -> Self {
        static INSTALLED: Once = Once::new();
        INSTALLED.call_once(|| {
            // That hook keeps caught panics from those before it.
            afteraction_recorder::install_panic_hook();
            let earlier = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |info| {
                if WATCHERS.load(Ordering::Relaxed) > 0 {
                    note_panic(info);
                }
                earlier(info);
            }));
        });
        WATCHERS.fetch_add(1, Ordering::Relaxed);
        Self { callers: addresses() }
    }

    /// Those of the latest panic at the crash's line, on this thread or else on one that passed it on.
    pub fn frames_of(&self, crash: &Crash) -> Frames {
        let mut panics = lock(&PANICS);
        let is_at_line = |seen: &Seen| crash.location.is_some() && seen.location == crash.location;
        let own =
            panics.iter().position(|seen| is_at_line(seen) && seen.thread == std::thread::current().id());
        let found = own.or_else(|| panics.iter().position(is_at_line)).and_then(|index| panics.remove(index));
        drop(panics);
        let addresses = found.map(|seen| seen.addresses).unwrap_or_default();
        let shared =
            addresses.iter().rev().zip(self.callers.iter().rev()).take_while(|(a, b)| a == b).count();
        named(&addresses[..addresses.len() - shared])
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHERS.fetch_sub(1, Ordering::Relaxed);
    }
}

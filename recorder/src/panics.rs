//! The panic hook, which learns where a panic happened and seals recordings that will not see it unwind.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use afteraction_core::events::panic_message;
use afteraction_core::paths::source_place;
use afteraction_format::{Crash, crash};

use crate::protocol::WORKER_THREAD_NAME;
use crate::status::lock;

#[derive(Clone)]
pub(crate) struct Panic {
    pub message: String,
    pub location: Option<String>,
}

/// Of the panics on other threads, this many are kept for a game that may be handed one.
const REMEMBERED: usize = 64;

thread_local! {
    /// This thread's latest panic, or the one that it was handed, under the message with which it unwinds here.
    static LAST_PANIC: RefCell<Option<(String, Panic)>> = const { RefCell::new(None) };
    /// How many panics other threads had had when this one's tick began. None on a thread that runs no game.
    static PANICS_BEFORE_TICK: Cell<Option<u64>> = const { Cell::new(None) };
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

static WORKER_PANIC_COUNT: AtomicU64 = AtomicU64::new(0);
/// The latest panics of threads that run no game, each with its number.
static WORKER_PANICS: Mutex<VecDeque<(u64, Panic)>> = Mutex::new(VecDeque::new());

/// A recording that the hook closes.
pub(crate) trait Seal: Send + Sync {
    fn seal(&self, panic: &Panic);
}

static TO_SEAL: Mutex<Vec<Weak<dyn Seal>>> = Mutex::new(Vec::new());

static HAS_HOOK: AtomicBool = AtomicBool::new(false);

/// Lives in our hook. Engines and crash reporters often set theirs without passing panics on, which drops it.
struct Hooked;

impl Drop for Hooked {
    fn drop(&mut self) {
        HAS_HOOK.store(false, Ordering::Relaxed);
    }
}

/// Puts our hook in front of the present one, unless it is still there or behind it.
pub fn install_panic_hook() {
    if HAS_HOOK.load(Ordering::Relaxed) || std::thread::panicking() || HAS_HOOK.swap(true, Ordering::Relaxed)
    {
        return;
    }
    let earlier = std::panic::take_hook();
    let hooked = Hooked;
    std::panic::set_hook(Box::new(move |info| {
        let _lives_here = &hooked;
        let message = panic_message(info.payload()).to_owned();
        let location = info.location().map(|location| source_place(&location.to_string()));
        let panic = Panic { message, location };
        remember(&panic);
        // A worker would wait for itself.
        if std::thread::current().name() != Some(WORKER_THREAD_NAME) {
            let controllers: Vec<_> = lock(&TO_SEAL).iter().filter_map(Weak::upgrade).collect();
            controllers.iter().for_each(|controller| controller.seal(&panic));
        }
        if IS_QUIET.try_with(Cell::get) != Ok(true) {
            earlier(info);
        }
    }));
}

pub(crate) fn seal_on_any_panic(controller: Arc<dyn Seal>) {
    let mut controllers = lock(&TO_SEAL);
    controllers.retain(|controller| controller.strong_count() > 0);
    controllers.push(Arc::downgrade(&controller));
}

fn remember(panic: &Panic) {
    let _ = LAST_PANIC.try_with(|last| last.replace(Some((panic.message.clone(), panic.clone()))));
    if PANICS_BEFORE_TICK.try_with(Cell::get) == Ok(None) {
        let mut panics = lock(&WORKER_PANICS);
        if panics.len() == REMEMBERED {
            panics.pop_front();
        }
        panics.push_back((WORKER_PANIC_COUNT.fetch_add(1, Ordering::Relaxed), panic.clone()));
    }
}

/// Call it as a tick begins, so that no panic which has been dealt with is taken for that tick's.
pub fn forget_earlier_panics() {
    LAST_PANIC.set(None);
    PANICS_BEFORE_TICK.set(Some(WORKER_PANIC_COUNT.load(Ordering::Relaxed)));
}

/// Whether a message says only that another thread has panicked, as those of `scope` and of `join().unwrap()` do.
fn is_hearsay(message: &str) -> bool {
    message == "a scoped thread panicked" || message.ends_with("Any { .. }")
}

/// Takes a fitting panic of another thread: the first since the tick began, since later ones are often its effects, or else the latest.
fn take_worker_panic(fits: impl Fn(&Panic) -> bool) -> Option<Panic> {
    let before_tick = PANICS_BEFORE_TICK.try_with(Cell::get).ok().flatten().unwrap_or(u64::MAX);
    let mut panics = lock(&WORKER_PANICS);
    let first = panics.iter().position(|(number, panic)| *number >= before_tick && fits(panic));
    let index = first.or_else(|| panics.iter().rposition(|(_, panic)| fits(panic)))?;
    panics.remove(index).map(|(_, panic)| panic)
}

/// Where the panic that unwinds on this thread began. `message` is known if it has been caught.
///
/// A panic that another thread passes on does not go through the hook again, so only its message leads back to it.
fn origin(message: Option<&str>) -> Option<Panic> {
    let last = LAST_PANIC.try_with(|last| last.borrow().clone()).ok().flatten();
    let own = last.filter(|(seen_as, _)| message.is_none_or(|message| message == seen_as));
    let (seen_as, panic) = match own {
        Some((seen_as, own)) if is_hearsay(&own.message) => {
            (seen_as, take_worker_panic(|panic| !is_hearsay(&panic.message)).unwrap_or(own))
        }
        Some(own) => own,
        None => {
            let passed_on =
                take_worker_panic(|panic| message.is_none_or(|message| message == panic.message))?;
            (passed_on.message.clone(), passed_on)
        }
    };
    // Each recorder of the bus asks, and so may a replay.
    let _ = LAST_PANIC.try_with(|last| last.replace(Some((seen_as, panic.clone()))));
    Some(panic)
}

/// The panic that is unwinding on this thread.
pub(crate) fn unwinding_panic() -> Panic {
    origin(None)
        .unwrap_or_else(|| Panic { message: "a panic that the hook did not see".to_owned(), location: None })
}

/// A panic caught in a tick, with the message and location that it began with, on whichever thread.
pub fn panic_crash(tick: u64, message: &str) -> Crash {
    match origin(Some(message)) {
        Some(panic) => crash(tick, true, &panic.message, panic.location),
        None => crash(tick, true, message, None),
    }
}

/// Keeps panics on this thread off the terminal, for work that provokes and catches many.
pub fn quiet_panics<T>(work: impl FnOnce() -> T) -> T {
    install_panic_hook();
    // A panic that aborts is never caught, so this is the only word of it.
    let was_quiet = IS_QUIET.replace(cfg!(panic = "unwind"));
    let result = work();
    IS_QUIET.set(was_quiet);
    result
}

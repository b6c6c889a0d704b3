//! The panic hook, which learns where a panic happened and seals recordings that will not see it unwind.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, Once, Weak};

use afteraction_core::events::panic_message;
use afteraction_format::{Crash, crash};

use crate::protocol::WORKER_THREAD_NAME;
use crate::status::lock;

#[derive(Clone)]
pub(crate) struct Panic {
    pub message: String,
    pub location: Option<String>,
}

thread_local! {
    static LAST_PANIC: RefCell<Option<Panic>> = const { RefCell::new(None) };
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// A recording that the hook closes.
pub(crate) trait Seal: Send + Sync {
    fn seal(&self, panic: &Panic);
}

static TO_SEAL: Mutex<Vec<Weak<dyn Seal>>> = Mutex::new(Vec::new());

/// Puts our hook in front of the present one, once.
pub fn install_panic_hook() {
    static INSTALLED: Once = Once::new();
    if std::thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            let message = panic_message(info.payload()).to_owned();
            let panic = Panic { message, location: info.location().map(ToString::to_string) };
            let _ = LAST_PANIC.try_with(|last| last.replace(Some(panic.clone())));
            // A worker would wait for itself.
            if std::thread::current().name() != Some(WORKER_THREAD_NAME) {
                let controllers: Vec<_> = lock(&TO_SEAL).iter().filter_map(Weak::upgrade).collect();
                controllers.iter().for_each(|controller| controller.seal(&panic));
            }
            if IS_QUIET.try_with(Cell::get) != Ok(true) {
                earlier(info);
            }
        }));
    });
}

pub(crate) fn seal_on_any_panic(controller: Arc<dyn Seal>) {
    let mut controllers = lock(&TO_SEAL);
    controllers.retain(|controller| controller.strong_count() > 0);
    controllers.push(Arc::downgrade(&controller));
}

pub(crate) fn last_panic() -> Option<Panic> {
    LAST_PANIC.try_with(|last| last.borrow().clone()).ok().flatten()
}

/// A panic caught in a tick, with its location if it was on this thread and the hook saw it.
pub fn panic_crash(tick: u64, message: &str) -> Crash {
    let location = last_panic().filter(|panic| panic.message == message).and_then(|panic| panic.location);
    crash(tick, true, message, location)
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

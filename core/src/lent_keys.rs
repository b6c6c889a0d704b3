//! The tick's keys as free functions, for code that was written against an engine's globals.

use std::cell::RefCell;
use std::fmt::Debug;

use crate::Keys;

thread_local! {
    static LENT: RefCell<Option<Keys>> = const { RefCell::new(None) };
}

/// Puts back the keys that were lent before, also when the work panics.
struct Loan(Option<Keys>);

impl Drop for Loan {
    fn drop(&mut self) {
        LENT.set(self.0.take());
    }
}

impl Keys {
    /// Runs `work`, in which [`is_key_down`] and its like answer from these keys, on this thread.
    pub fn lend<R>(&self, work: impl FnOnce() -> R) -> R {
        let _loan = Loan(LENT.replace(Some(self.clone())));
        work()
    }
}

#[track_caller]
fn ask(question: impl FnOnce(&Keys) -> bool) -> bool {
    let answer = LENT.with_borrow(|keys| keys.as_ref().map(question));
    answer.expect(
        "no keys are lent; call this inside `Keys::lend`, and the engine's own function outside a tick",
    )
}

/// [`Keys::is_down`] of the keys that are lent.
///
/// # Panics
/// Outside [`Keys::lend`], as the other two do.
#[track_caller]
pub fn is_key_down(key: impl Debug) -> bool {
    ask(|keys| keys.is_down(key))
}

/// [`Keys::was_pressed`] of the keys that are lent.
#[track_caller]
pub fn is_key_pressed(key: impl Debug) -> bool {
    ask(|keys| keys.was_pressed(key))
}

/// [`Keys::was_released`] of the keys that are lent.
#[track_caller]
pub fn is_key_released(key: impl Debug) -> bool {
    ask(|keys| keys.was_released(key))
}

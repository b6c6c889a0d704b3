//! Ctrl-C and SIGTERM in play: recordings that are being made are closed, and anything else half done is removed.

use std::io::{self, Write};
use std::sync::Once;

use afteraction_core::access::Inspect;
use afteraction_core::{Bus, Observed};
use afteraction_recorder::close_all_recordings;
use afteraction_store::discard_unfinished;

use crate::signals;

static INSTALLED: Once = Once::new();

/// Has `handler` called with the number of each signal to end. Only the first handler of a process counts.
pub fn handle_with(handler: fn(u8)) {
    INSTALLED.call_once(|| signals::listen(handler));
}

/// What shells report for a process that a signal has ended: 130 for Ctrl-C, and 143 for SIGTERM.
pub fn exit_code(signal: u8) -> u8 {
    128 + signal
}

/// Removes what is half done, and ends the process.
pub fn exit(signal: u8) -> ! {
    // Holding it keeps a command from reporting its vanished files as failures.
    let mut stderr = io::stderr().lock();
    discard_unfinished();
    let _ = writeln!(stderr, "interrupted");
    std::process::exit(exit_code(signal).into());
}

/// Closes every recording, and ends the process.
pub fn end_play(signal: u8) {
    for status in close_all_recordings() {
        let _ = match (&status.error, status.files.last()) {
            (Some(error), _) => writeln!(io::stderr(), "error: {error}"),
            (None, Some(file)) => writeln!(io::stderr(), "closed {file:?}"),
            (None, None) => Ok(()),
        };
    }
    exit(signal);
}

/// Takes the signals once the game is first recorded. By then, a game that wants them has taken them itself.
pub(crate) fn close_recordings_on_signal(bus: &mut Bus) {
    bus.observe(|tick: &mut Observed<'_>| {
        if !INSTALLED.is_completed() && tick.is_recorded() {
            handle_with(end_play);
        }
    });
}

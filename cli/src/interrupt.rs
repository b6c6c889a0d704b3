//! Ctrl-C and SIGTERM: recordings that are being made are closed, and anything else half done is removed.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use afteraction_core::access::Inspect;
use afteraction_core::{Bus, Observed};
use afteraction_recorder::close_all_recordings;
use afteraction_store::{Unfinished, discard_unfinished};

use crate::signals;

/// How long a command gets to wind down, after which its game is taken to hang.
const PATIENCE: Duration = Duration::from_secs(2);

const ENDS_AT_ONCE: u8 = 0;
const WINDS_DOWN: u8 = 1;
const ASKED: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(ENDS_AT_ONCE);
static LAST_SIGNAL: AtomicU8 = AtomicU8::new(0);
static INSTALLED: Once = Once::new();

/// What shells report for a process that the last signal has ended: 130 for Ctrl-C, and 143 for SIGTERM.
pub(crate) fn exit_code() -> u8 {
    128 + LAST_SIGNAL.load(SeqCst)
}

fn exit_interrupted() -> ! {
    crate::progress::clear();
    // Holding it keeps the command from reporting its vanished files as failures.
    let mut stderr = io::stderr().lock();
    discard_unfinished();
    let _ = writeln!(stderr, "interrupted");
    std::process::exit(exit_code().into());
}

fn end_command(signal: u8) {
    LAST_SIGNAL.store(signal, SeqCst);
    if STATE.compare_exchange(WINDS_DOWN, ASKED, SeqCst, SeqCst).is_ok() {
        std::thread::sleep(PATIENCE);
        if STATE.load(SeqCst) != ASKED {
            return;
        }
        end_play(signal);
    }
    exit_interrupted();
}

fn end_play(signal: u8) {
    LAST_SIGNAL.store(signal, SeqCst);
    for status in close_all_recordings() {
        let _ = match (&status.error, status.files.last()) {
            (Some(error), _) => writeln!(io::stderr(), "error: {error}"),
            (None, Some(file)) => writeln!(io::stderr(), "closed {file:?}"),
            (None, None) => Ok(()),
        };
    }
    exit_interrupted();
}

pub(crate) fn install_for_command() {
    INSTALLED.call_once(|| signals::listen(end_command));
}

/// Takes the signals once the game is first recorded. By then, a game that wants them has taken them itself.
pub(crate) fn close_recordings_on_signal(bus: &mut Bus) {
    bus.observe(|tick: &mut Observed<'_>| {
        if !INSTALLED.is_completed() && tick.is_recorded() {
            INSTALLED.call_once(|| signals::listen(end_play));
        }
    });
}

/// While this lives, the first Ctrl-C only asks the work to end.
pub(crate) struct WindDown(());

impl WindDown {
    pub fn begin() -> Self {
        STATE.store(WINDS_DOWN, SeqCst);
        Self(())
    }

    pub fn is_asked(&self) -> bool {
        STATE.load(SeqCst) == ASKED
    }
}

impl Drop for WindDown {
    fn drop(&mut self) {
        STATE.store(ENDS_AT_ONCE, SeqCst);
    }
}

/// A temporary folder that Ctrl-C removes too.
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    _unfinished: Unfinished,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self { _unfinished: Unfinished::mark(folder.path()), folder })
    }

    pub fn path(&self) -> &std::path::Path {
        self.folder.path()
    }
}

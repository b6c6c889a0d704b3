//! Ctrl-C and SIGTERM in a command, which may wind down first.

use std::io;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use afteraction_launch::interrupt;
use afteraction_store::Unfinished;

use crate::progress;

/// How long a command gets to wind down, after which its game is taken to hang.
const PATIENCE: Duration = Duration::from_secs(2);

const ENDS_AT_ONCE: u8 = 0;
const WINDS_DOWN: u8 = 1;
const ASKED: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(ENDS_AT_ONCE);
static LAST_SIGNAL: AtomicU8 = AtomicU8::new(0);

/// That of a command which has wound down.
pub(crate) fn exit_code() -> u8 {
    interrupt::exit_code(LAST_SIGNAL.load(SeqCst))
}

fn end_command(signal: u8) {
    LAST_SIGNAL.store(signal, SeqCst);
    if STATE.compare_exchange(WINDS_DOWN, ASKED, SeqCst, SeqCst).is_err() {
        progress::clear();
        interrupt::exit(signal);
    }
    std::thread::sleep(PATIENCE);
    if STATE.load(SeqCst) == ASKED {
        progress::clear();
        interrupt::end_play(signal);
    }
}

pub(crate) fn install_for_command() {
    interrupt::handle_with(end_command);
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

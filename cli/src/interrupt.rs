//! Ctrl-C: a recording that is being made is closed, and anything else half done is removed.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

use afteraction_store::{Unfinished, discard_unfinished};

/// What shells report for a process that Ctrl-C ended.
pub(crate) const EXIT_CODE: u8 = 130;

const ENDS_AT_ONCE: u8 = 0;
const WINDS_DOWN: u8 = 1;
const ASKED: u8 = 2;
static STATE: AtomicU8 = AtomicU8::new(ENDS_AT_ONCE);

/// A game that has a handler of its own keeps it.
pub(crate) fn install() {
    let _ = ctrlc::try_set_handler(|| {
        if STATE.compare_exchange(WINDS_DOWN, ASKED, SeqCst, SeqCst).is_err() {
            crate::progress::clear();
            // Holding it keeps the command from reporting its vanished files as failures.
            let mut stderr = io::stderr().lock();
            discard_unfinished();
            let _ = writeln!(stderr, "interrupted");
            std::process::exit(EXIT_CODE.into());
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

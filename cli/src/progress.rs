//! The one line on stderr that shows work going on. It is drawn only on a terminal.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Results, warnings and Ctrl-C all have to get it out of their way.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> Option<ProgressBar> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

fn replace(bar: Option<ProgressBar>) {
    let old = std::mem::replace(&mut *SHOWN.lock().unwrap_or_else(PoisonError::into_inner), bar);
    old.iter().for_each(ProgressBar::finish_and_clear);
}

pub(crate) fn clear() {
    replace(None);
}

fn show(bar: ProgressBar, template: &str) -> ProgressBar {
    let bar = bar
        .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    replace(Some(bar.clone()));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// For work of unknown length. It lasts until there is a bar or a result.
pub(crate) fn spin() {
    show(ProgressBar::new_spinner(), "{spinner} working, {elapsed}");
}

/// A bar, which clears itself.
pub(crate) struct Progress {
    bar: ProgressBar,
    start: u64,
}

impl Progress {
    pub fn ticks(ticks: Range<u64>) -> Self {
        let bar = show(ProgressBar::new(ticks.end - ticks.start), "{wide_bar} tick {pos}/{len}, {eta} left");
        Self { bar, start: ticks.start }
    }

    /// Drawing is left to a thread of its own, but telling it still costs more than a small tick.
    pub fn reach(&self, tick: u64) {
        if tick.is_multiple_of(16) {
            self.bar.set_position(tick.saturating_sub(self.start));
        }
    }

    pub fn tasks() -> Self {
        Self { bar: show(ProgressBar::no_length(), "{wide_bar} {pos}/{len}, {elapsed}"), start: 0 }
    }

    pub fn complete(&self, done: usize, count: usize) {
        self.bar.set_length(count as u64);
        self.bar.set_position(done as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Stderr, above the bar.
pub(crate) struct AboveBar;

impl Write for AboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stderr().write_all(bytes).map(|()| bytes.len());
        shown().map_or_else(write, |bar| bar.suspend(write))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

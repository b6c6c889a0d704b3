//! Where there is no shim. Neither type has a value.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::{Site, Variation};

/// The library, ready to be preloaded.
#[derive(Debug)]
pub enum Shim {}

impl Shim {
    /// Fails on this platform.
    pub fn new() -> io::Result<Self> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "the shim needs Linux with glibc"))
    }

    /// Has a command start its program with the library.
    pub fn preload(
        &self,
        _command: &mut Command,
        _variation: &Variation,
        _settings: &Path,
    ) -> io::Result<()> {
        match *self {}
    }
}

/// The library, from within a process that has it.
#[derive(Clone, Copy, Debug)]
pub enum Held {}

impl Held {
    /// None on this platform.
    pub fn here() -> Option<Self> {
        None
    }

    /// Says that the run begins.
    pub fn begin(self) {}

    /// Says that a tick begins.
    pub fn tick(self) {}

    /// Has this thread's next read of the clock give the real time.
    pub fn let_read(self) {}

    /// The sites that were noted.
    pub fn sites(self) -> Vec<Site> {
        match self {}
    }
}

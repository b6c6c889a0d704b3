//! Starts a process with the library, and calls the library from within.

use std::ffi::{OsStr, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::{Call, Site, Source, Variation, protocol};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

/// The library, ready to be preloaded. It is a file in memory, since the temporary folder may forbid running code.
#[derive(Debug)]
pub struct Shim(File);

impl Shim {
    /// Unpacks it.
    pub fn new() -> io::Result<Self> {
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"afteraction-shim".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new, so nothing else owns it.
        let mut file = unsafe { File::from_raw_fd(descriptor) };
        file.write_all(LIBRARY).map(|()| Self(file))
    }

    /// Has a command start its program with the library. `settings` is a file to write, with one name for all runs.
    pub fn preload(&self, command: &mut Command, variation: &Variation, settings: &Path) -> io::Result<()> {
        let sources = variation.sources.iter().fold(0, |bits, &source| bits | source as u64);
        let words = [sources, variation.variant, variation.notes_sites.into()]
            .into_iter()
            .chain(variation.sites.iter().copied());
        std::fs::write(settings, words.flat_map(u64::to_ne_bytes).collect::<Vec<_>>())?;
        command.env(OsStr::from_bytes(protocol::SETTINGS.to_bytes()), settings);
        command.env("LD_PRELOAD", format!("/proc/{}/fd/{}", std::process::id(), self.0.as_raw_fd()));

        // Only the kernel can place stacks and statics. A container may refuse; the check then sees its runs differ,
        // if the game depends on those addresses.
        let hold_layout = || {
            // SAFETY: it is one system call, which takes no pointer.
            unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
            Ok(())
        };
        if !variation.sources.contains(&Source::Addresses) || variation.variant <= protocol::LAST_REPEATABLE {
            // SAFETY: the closure neither allocates nor locks.
            unsafe { command.pre_exec(hold_layout) };
        }
        Ok(())
    }
}

type Entry = extern "C" fn(u32) -> *const protocol::Site;

/// The library, from within a process that has it.
#[derive(Clone, Copy, Debug)]
pub struct Held(Entry);

impl Held {
    /// None unless this process has the library.
    pub fn here() -> Option<Self> {
        // SAFETY: the name is a C string.
        let symbol = unsafe { libc::dlsym(libc::RTLD_DEFAULT, protocol::ENTRY.as_ptr()) };
        // SAFETY: only the library has that name, for a function of this type. Null becomes None.
        unsafe { std::mem::transmute::<*mut c_void, Option<Entry>>(symbol) }.map(Self)
    }

    /// Says that the run begins.
    pub fn begin(self) {
        self.0(protocol::BEGIN);
    }

    /// Says that a tick begins.
    pub fn tick(self) {
        self.0(protocol::TICK);
    }

    /// Has this thread's next read of the clock give the real time.
    pub fn let_read(self) {
        self.0(protocol::REAL_TIME);
    }

    /// The sites that were noted, in the order of their first calls. No more are noted after this.
    pub fn sites(self) -> Vec<Site> {
        let first = self.0(protocol::END);
        // SAFETY: the list is static, no longer changes, and is not read past the site with the id 0 that ends it.
        let noted = (0..).map(|index| unsafe { first.add(index).read() }).take_while(|site| site.id != 0);
        noted
            .filter_map(|site| {
                let source =
                    [Source::Clock, Source::Randomness].into_iter().find(|&it| it as u64 == site.source)?;
                let calls =
                    site.frames.into_iter().take_while(|&address| address != 0).flat_map(calls_at).collect();
                Some(Site { id: site.id, source, calls })
            })
            .collect()
    }
}

/// Inlining gives one address several calls.
fn calls_at(address: usize) -> Vec<Call> {
    let mut calls = Vec::new();
    backtrace::resolve(address as *mut c_void, |symbol| {
        let function = symbol.name().map(|name| format!("{name:#}")).unwrap_or_default();
        let file = symbol.filename().map(|file| file.to_string_lossy().into_owned());
        calls.push(Call { function, place: file.zip(symbol.lineno()) });
    });
    calls
}

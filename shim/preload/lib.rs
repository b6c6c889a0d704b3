//! The library that is preloaded into a game's process. It replaces functions of the C library, so that the clock,
//! randomness, addresses and the order of threads are alike in every run, but for those that it is told to vary.
//!
//! All of it is `unsafe` by nature: its callers promise what the manual pages ask of them. It must not allocate, or
//! use a lock of the standard library, since both would call back into it.

#![cfg(all(target_os = "linux", target_env = "gnu", any(target_arch = "x86_64", target_arch = "aarch64")))]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::undocumented_unsafe_blocks,
    reason = "each function is a C interface"
)]

mod clock;
mod heap;
#[path = "../src/protocol.rs"]
mod protocol;
mod random;
mod scheduler;
mod settings;
mod sites;
mod sys;
mod threads;

use std::ffi::{c_char, c_int, c_long};

use protocol::{BEGIN, END, REAL_TIME, Site, TICK};

const _: () = assert!(!protocol::ENTRY.is_empty());

#[unsafe(no_mangle)]
extern "C" fn afteraction_shim(request: u32) -> *const Site {
    match request {
        BEGIN => heap::start_over(),
        TICK => {
            clock::begin_tick();
            scheduler::begin_tick();
        }
        REAL_TIME => clock::make_next_read_real(),
        END => return sites::end(),
        _ => {}
    }
    std::ptr::null()
}

/// Rust's locks and some of its generators go to the kernel through this.
#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(
    number: c_long,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
) -> c_long {
    let arguments = [a, b, c, d, e, f];
    sys::with_errno(match number {
        sys::GETRANDOM => random::fill(a as *mut u8, b, c as u32),
        sys::FUTEX => threads::futex(arguments),
        _ => sys::call(number, arguments),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open64(path: *const c_char, flags: c_int, mode: u32) -> c_int {
    let name = if path.is_null() { c"" } else { std::ffi::CStr::from_ptr(path) };
    let result = match name.to_bytes() {
        b"/dev/urandom" | b"/dev/random" => random::device(),
        // A quota would put a limit on the number of cores that the game is told of.
        b"/proc/self/cgroup" => -sys::ENOENT,
        _ => sys::open(path, flags, mode),
    };
    sys::with_errno(result) as c_int
}

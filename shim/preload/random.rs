//! Randomness that is the same in every run of a variant.

use std::cell::Cell;
use std::ffi::{c_int, c_long};

use crate::protocol::{HASH_SEEDS, RANDOMNESS};
use crate::{scheduler, sites, sys};

/// Rust's standard library seeds its hash tables by asking for 16 bytes with this flag.
const INSECURE: u32 = 4;
/// How much `/dev/urandom` holds.
const DEVICE_BYTES: usize = 1 << 20;

thread_local! {
    /// Each thread has a stream of its own, so that their order does not matter here.
    static DRAWS: Cell<u64> = const { Cell::new(0) };
}

fn words(source: u64) -> impl Iterator<Item = u64> {
    let variant = sites::variant_here(source).unwrap_or(0);
    let draw = DRAWS.replace(DRAWS.get() + 1);
    let seed = sys::mix(sys::mix(variant, scheduler::own_serial()), draw);
    (0..).map(move |index| sys::mix(seed, index))
}

pub unsafe fn fill(buffer: *mut u8, length: usize, flags: u32) -> c_long {
    if length > 0 {
        let source = if length == 16 && flags & INSECURE != 0 { HASH_SEEDS } else { RANDOMNESS };
        let bytes = words(source).flat_map(u64::to_le_bytes);
        bytes.take(length).enumerate().for_each(|(index, byte)| buffer.add(index).write(byte));
    }
    length as c_long
}

/// A file in memory that stands in for `/dev/urandom`.
pub unsafe fn device() -> c_long {
    const CLOSE_ON_EXEC: usize = 1;
    let file = sys::call(sys::MEMFD_CREATE, [c"urandom".as_ptr() as usize, CLOSE_ON_EXEC]);
    let (mut words, mut page) = (words(RANDOMNESS), [0u64; 512]);
    for _ in 0..DEVICE_BYTES / size_of_val(&page) {
        page.iter_mut().zip(&mut words).for_each(|(place, word)| *place = word);
        sys::call(sys::WRITE, [file as usize, page.as_ptr() as usize, size_of_val(&page)]);
    }
    sys::call(sys::LSEEK, [file as usize]);
    file
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: u32) -> c_long {
    fill(buffer, length, flags)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getentropy(buffer: *mut u8, length: usize) -> c_int {
    fill(buffer, length, 0);
    0
}

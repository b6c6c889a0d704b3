//! What this run is to vary.

use std::ffi::{c_char, c_int};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{protocol, sys};

const MAX_SITES: usize = 4096;

/// Until they are read, nothing is varied.
static WORDS: [AtomicU64; 4 + MAX_SITES] = [const { AtomicU64::new(0) }; 4 + MAX_SITES];

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: unsafe extern "C" fn() = read;

unsafe extern "C" fn read() {
    unsafe extern "C" {
        fn getenv(name: *const c_char) -> *const c_char;
        fn unsetenv(name: *const c_char) -> c_int;
    }
    let mut words = [0; 3 + MAX_SITES];
    sys::read_file(getenv(protocol::SETTINGS.as_ptr()), &mut words);
    WORDS.iter().zip(words).for_each(|(kept, word)| kept.store(word, Relaxed));
    // Programs that the game starts are left alone.
    unsetenv(c"LD_PRELOAD".as_ptr());
}

/// The variant of a source, from 1, if it is varied.
pub fn variant_of(source: u64) -> Option<u64> {
    (WORDS[0].load(Relaxed) & source != 0).then(|| WORDS[1].load(Relaxed))
}

pub fn notes_sites() -> bool {
    WORDS[2].load(Relaxed) != 0
}

/// If there are none, all are varied.
pub fn chosen_sites() -> impl Iterator<Item = u64> {
    WORDS[3..].iter().map(|id| id.load(Relaxed)).take_while(|&id| id != 0)
}

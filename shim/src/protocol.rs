//! What the preloaded library and the program agree on. Both compile this file.

/// Names a file of native `u64`s: the bits of the sources to vary, the variant, whether to note sites, and the ids
/// of the only sites to vary. It is a file so that the environment, and with it the stack, is alike in every run.
pub const SETTINGS: &std::ffi::CStr = c"AFTERACTION_SHIM";

/// The name of the library's `extern "C" fn(request: u32) -> *const Site`.
pub const ENTRY: &std::ffi::CStr = c"afteraction_shim";

/// The run begins. Allocations start over in a fresh area, whatever came before.
pub const BEGIN: u32 = 0;
/// A tick begins.
pub const TICK: u32 = 1;
/// The run has ended. The answer is the sites, up to one whose id is 0.
pub const END: u32 = 2;
/// This thread's next read of the clock is to be real.
pub const REAL_TIME: u32 = 3;

/// Later variants leave threads and the program's address to the kernel, which differs from run to run.
pub const LAST_REPEATABLE: u64 = 24;

pub const CLOCK: u64 = 1;
pub const RANDOMNESS: u64 = 2;
pub const HASH_SEEDS: u64 = 4;
pub const ADDRESSES: u64 = 8;
pub const THREADS: u64 = 16;
pub const STACKS: u64 = 32;

/// An unoptimised thread RNG is some thirty calls away from the game.
pub const FRAMES: usize = 48;

/// A chain of calls that has read the clock or drawn randomness.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Site {
    /// The same in every process of one program.
    pub id: u64,
    pub source: u64,
    /// Return addresses, the innermost first, and then zeros.
    pub frames: [usize; FRAMES],
}

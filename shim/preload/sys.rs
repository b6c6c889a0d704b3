//! The kernel, reached without the C library's functions that are replaced here.

use std::arch::asm;
use std::cell::UnsafeCell;
use std::ffi::{c_char, c_int, c_long};
use std::sync::atomic::{AtomicBool, Ordering};

const fn number(on_x86: c_long, on_arm: c_long) -> c_long {
    if cfg!(target_arch = "x86_64") { on_x86 } else { on_arm }
}

pub const READ: c_long = number(0, 63);
pub const WRITE: c_long = number(1, 64);
pub const CLOSE: c_long = number(3, 57);
pub const LSEEK: c_long = number(8, 62);
pub const MMAP: c_long = number(9, 222);
pub const SCHED_YIELD: c_long = number(24, 124);
pub const NANOSLEEP: c_long = number(35, 101);
pub const GETPID: c_long = number(39, 172);
pub const GETTID: c_long = number(186, 178);
pub const FUTEX: c_long = number(202, 98);
pub const CLOCK_GETTIME: c_long = number(228, 113);
pub const TGKILL: c_long = number(234, 131);
pub const OPENAT: c_long = number(257, 56);
pub const GETRANDOM: c_long = number(318, 278);
pub const MEMFD_CREATE: c_long = number(319, 279);

pub const ENOENT: c_long = 2;
pub const EAGAIN: c_long = 11;
pub const ETIMEDOUT: c_long = 110;

pub const SECOND: u64 = 1_000_000_000;

#[repr(C)]
#[derive(Default)]
pub struct Timespec {
    seconds: i64,
    nanos: i64,
}

impl Timespec {
    pub fn of(nanos: u64) -> Self {
        Self { seconds: (nanos / SECOND) as i64, nanos: (nanos % SECOND) as i64 }
    }

    pub fn nanos(&self) -> u64 {
        (self.seconds as u64).saturating_mul(SECOND).saturating_add(self.nanos as u64)
    }
}

/// An error is its negated number.
pub unsafe fn call<const N: usize>(number: c_long, given: [usize; N]) -> c_long {
    let [a, b, c, d, e, f] = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
    let result;
    #[cfg(target_arch = "x86_64")]
    asm!("syscall", inlateout("rax") number => result, in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
    #[cfg(target_arch = "aarch64")]
    asm!("svc 0", in("x8") number, inlateout("x0") a => result, in("x1") b, in("x2") c, in("x3") d, in("x4") e, in("x5") f, options(nostack));
    result
}

/// Reports an error as the C library does.
pub unsafe fn with_errno(result: c_long) -> c_long {
    unsafe extern "C" {
        fn __errno_location() -> *mut c_int;
    }
    if !(-4095..0).contains(&result) {
        return result;
    }
    *__errno_location() = -result as c_int;
    -1
}

pub unsafe fn open(path: *const c_char, flags: c_int, mode: u32) -> c_long {
    const WORKING_FOLDER: isize = -100;
    call(OPENAT, [WORKING_FOLDER as usize, path as usize, flags as usize, mode as usize])
}

/// Reads the start of a file into `buffer`, and returns how many bytes that is.
pub unsafe fn read_file<T>(path: *const c_char, buffer: &mut [T]) -> usize {
    let file = open(path, 0, 0) as usize;
    let length = call(READ, [file, buffer.as_mut_ptr() as usize, size_of_val(buffer)]);
    call(CLOSE, [file]);
    length.max(0) as usize
}

pub fn real_nanos() -> u64 {
    const MONOTONIC: usize = 1;
    let mut time = Timespec::default();
    unsafe { call(CLOCK_GETTIME, [MONOTONIC, &raw mut time as usize]) };
    time.nanos()
}

pub fn really_sleep(nanos: u64) {
    let time = Timespec::of(nanos);
    unsafe { call(NANOSLEEP, [&raw const time as usize]) };
}

pub fn really_yield() {
    unsafe { call(SCHED_YIELD, []) };
}

/// The finaliser of SplitMix64, over two words.
pub fn mix(a: u64, b: u64) -> u64 {
    let mut x = a.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ b.wrapping_add(0x632b_e59b_d9b4_e019).rotate_left(29);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A spin lock.
pub struct Locked<T>(AtomicBool, UnsafeCell<T>);

unsafe impl<T> Sync for Locked<T> {}

impl<T> Locked<T> {
    pub const fn new(value: T) -> Self {
        Self(AtomicBool::new(false), UnsafeCell::new(value))
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        while self.0.swap(true, Ordering::Acquire) {
            really_yield();
        }
        let result = work(unsafe { &mut *self.1.get() });
        self.0.store(false, Ordering::Release);
        result
    }
}

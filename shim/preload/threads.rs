//! The functions through which threads start, wait and end, which bring them to the [scheduler](crate::scheduler).

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_long, c_void};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::protocol::{LAST_REPEATABLE, STACKS, THREADS};
use crate::scheduler::{self, State, Timeout};
use crate::sys::{self, Timespec};
use crate::{clock, settings};

type Routine = unsafe extern "C" fn(*mut c_void) -> *mut c_void;
type Create = unsafe extern "C" fn(*mut usize, *const c_void, Routine, *mut c_void) -> c_int;

/// How many cores the game is told of: held, and in each variant.
const CORES: (usize, [usize; 5]) = (2, [1, 3, 8, 2, 5]);
/// The C library calls the destructors of a thread's keys in up to four rounds.
const LAST_ROUND: usize = 4;

const LAST_WITHOUT_ALLOCATIONS: u64 = 6;

static EXIT_KEY: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// The new thread has a place, and could not take its turn yet.
    static IS_STARTING: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" {
    fn dlsym(library: isize, name: *const c_char) -> *mut c_void;
    fn pthread_key_create(key: *mut u32, destructor: unsafe extern "C" fn(usize)) -> c_int;
    fn pthread_setspecific(key: u32, value: usize) -> c_int;
}

/// The C library's function of a name that is replaced here.
pub unsafe fn original<F>(name: &CStr) -> F {
    const NEXT: isize = -1;
    std::mem::transmute_copy(&dlsym(NEXT, name.as_ptr()))
}

struct Start {
    place: usize,
    routine: Routine,
    argument: *mut c_void,
}

unsafe extern "C" fn begin(start: *mut c_void) -> *mut c_void {
    let start = start.cast::<Start>();
    scheduler::enter((*start).place);
    pthread_setspecific(EXIT_KEY.load(Ordering::Relaxed), 1);
    let Start { routine, argument, .. } = *Box::from_raw(start);
    further_down(settings::variant_of(STACKS).unwrap_or(0) * 5, routine, argument)
}

/// Calls a routine below so many frames.
#[inline(never)]
unsafe fn further_down(frames: u64, routine: Routine, argument: *mut c_void) -> *mut c_void {
    // What comes after the call keeps it from becoming a jump.
    std::hint::black_box(if frames == 0 {
        routine(argument)
    } else {
        further_down(frames - 1, routine, argument)
    })
}

/// Keeps the turn until the thread's other destructors have run.
unsafe extern "C" fn end(round: usize) {
    match round {
        LAST_ROUND => scheduler::leave(),
        _ => _ = pthread_setspecific(EXIT_KEY.load(Ordering::Relaxed), round + 1),
    }
}

unsafe extern "C" fn patrol(_: *mut c_void) -> *mut c_void {
    scheduler::patrol()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(
    handle: *mut usize,
    attributes: *const c_void,
    routine: Routine,
    argument: *mut c_void,
) -> c_int {
    let create: Create = original(c"pthread_create");
    if run_free() {
        return create(handle, attributes, routine, argument);
    }
    IS_STARTING.set(true);
    let error = start(create, handle, attributes, routine, argument);
    IS_STARTING.set(false);
    scheduler::offer_turn();
    error
}

unsafe fn start(
    create: Create,
    handle: *mut usize,
    attributes: *const c_void,
    routine: Routine,
    argument: *mut c_void,
) -> c_int {
    if scheduler::start() {
        pthread_key_create(EXIT_KEY.as_ptr(), end);
        create(&mut 0, null(), patrol, null_mut());
    }
    let Some(place) = scheduler::add() else { return create(handle, attributes, routine, argument) };
    let error =
        create(handle, attributes, begin, Box::into_raw(Box::new(Start { place, routine, argument })).cast());
    scheduler::confirm(place, (error == 0).then(|| *handle));
    error
}

/// Workers that share a queue never wait for each other, so the later variants may change places wherever one allocates.
pub fn before_allocating() {
    if settings::variant_of(THREADS).is_some_and(|variant| variant > LAST_WITHOUT_ALLOCATIONS)
        && !IS_STARTING.get()
    {
        scheduler::offer_turn();
    }
}

fn run_free() -> bool {
    settings::variant_of(THREADS).is_some_and(|variant| variant > LAST_REPEATABLE)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_join(handle: usize, result: *mut c_void) -> c_int {
    scheduler::join(handle);
    original::<unsafe extern "C" fn(usize, *mut c_void) -> c_int>(c"pthread_join")(handle, result)
}

pub unsafe fn futex(arguments: [usize; 6]) -> c_long {
    const WAIT: usize = 0;
    const WAIT_BITSET: usize = 9;
    const PRIVATE: usize = 128;
    let [word, operation, value, timeout, ..] = arguments;
    let (word, operation, value) = (word as *const AtomicU32, operation & 0x7f, value as u32);
    if operation != WAIT && operation != WAIT_BITSET {
        let result = sys::call(sys::FUTEX, arguments);
        scheduler::offer_turn();
        return result;
    }
    let timeout = (timeout as *const Timespec).as_ref().map(Timespec::nanos);
    let nanos = timeout.map(|time| if operation == WAIT { time } else { clock::until(time) });
    let has_changed = || (*word).load(Ordering::SeqCst) != value;
    if has_changed() {
        return -sys::EAGAIN;
    }
    match nanos {
        _ if scheduler::is_managed() => {
            let timeout =
                nanos.map(|nanos| Timeout { nanos, real_deadline: sys::real_nanos().saturating_add(nanos) });
            scheduler::pause(State::Waiting { word, value, timeout });
        }
        Some(nanos) => {
            let time = Timespec::of(nanos);
            let result = sys::call(
                sys::FUTEX,
                [word as usize, WAIT | arguments[1] & PRIVATE, value as usize, &raw const time as usize],
            );
            clock::pass(if result == -sys::ETIMEDOUT { nanos } else { 0 });
            return result;
        }
        None => return sys::call(sys::FUTEX, arguments),
    }
    if nanos.is_some() && !has_changed() { -sys::ETIMEDOUT } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn sched_yield() -> c_int {
    match scheduler::is_managed() {
        true => scheduler::pause(State::Ready),
        false => sys::really_yield(),
    }
    0
}

/// A sleep promises no order, so it only gives up the turn. It takes real time where that helps a thread that is away.
#[unsafe(no_mangle)]
unsafe extern "C" fn nanosleep(time: *const Timespec, _left: *mut Timespec) -> c_int {
    if run_free() || scheduler::is_anyone_away() {
        sys::really_sleep((*time).nanos().min(sys::SECOND / 1000));
    }
    sched_yield()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_nanosleep(
    _clock: c_int,
    _flags: c_int,
    time: *const Timespec,
    left: *mut Timespec,
) -> c_int {
    nanosleep(time, left)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sched_getaffinity(_process: c_int, size: usize, mask: *mut u8) -> c_int {
    let (held, varied) = CORES;
    let cores =
        settings::variant_of(THREADS).map_or(held, |variant| varied[(variant as usize - 1) % varied.len()]);
    mask.write_bytes(0, size);
    *mask = u8::MAX >> (8 - cores);
    0
}

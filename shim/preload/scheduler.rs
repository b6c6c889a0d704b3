//! Lets one thread run at a time, so that their order is a choice and no race.
//!
//! A thread keeps its turn until it waits, sleeps, yields or ends. Variant 1 of the threads then takes the next in the
//! opposite order. Later variants choose at random, and also whenever a thread starts or wakes another.
//!
//! A thread that blocks where the shim does not see it, or spins, is sent away: it runs beside the others until it
//! next comes here.

use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::protocol::THREADS;
use crate::sys::{self, Locked, SECOND};
use crate::{clock, settings};

const MAX_THREADS: usize = 512;
const PATROL_EVERY: u64 = SECOND / 1000;
/// After how many patrols a thread that is blocked is sent away.
const BLOCKED_PATIENCE: u32 = 10;
/// And one that keeps others from running. A game that has spun once will do so again, and is not waited for.
const SPINNING_PATIENCE: (u32, u32) = (500, 1);

#[derive(Clone, Copy)]
pub struct Timeout {
    pub nanos: u64,
    pub real_deadline: u64,
}

impl Timeout {
    /// Whether it may end while other threads can run. Real time must seldom decide that, or no run would repeat.
    fn may_cut_in(self) -> bool {
        const SHORT: u64 = SECOND / 50;
        const GRACE: u64 = SECOND / 2;
        let is_a_race =
            self.nanos <= SHORT && settings::variant_of(THREADS).is_some_and(|variant| variant > 1);
        is_a_race || sys::real_nanos() >= self.real_deadline.saturating_add(GRACE)
    }
}

#[derive(Clone, Copy)]
pub enum State {
    Unused,
    Ready,
    /// For a word to lose a value. Rust's locks change it before they wake anyone.
    Waiting {
        word: *const AtomicU32,
        value: u32,
        timeout: Option<Timeout>,
    },
    /// For the thread with this serial number to end.
    Joining(u64),
    Away,
}

#[derive(Clone, Copy)]
struct Thread {
    state: State,
    /// Counts the threads in the order of their starts.
    serial: u64,
    handle: usize,
    kernel_id: usize,
}

struct Table {
    threads: [Thread; MAX_THREADS],
    /// How many places have ever been used.
    length: usize,
    running: Option<usize>,
    turns: u64,
    serials: u64,
    draws: u64,
    /// A thread that has ended its turn for good, but still frees memory.
    leaving: usize,
}

const UNUSED: Thread = Thread { state: State::Unused, serial: 0, handle: 0, kernel_id: 0 };
static TABLE: Locked<Table> = Locked::new(Table {
    threads: [UNUSED; MAX_THREADS],
    length: 0,
    running: None,
    turns: 0,
    serials: 0,
    draws: 0,
    leaving: 0,
});
static HAS_TURN: [AtomicU32; MAX_THREADS] = [const { AtomicU32::new(0) }; MAX_THREADS];

thread_local! {
    static OWN_PLACE: Cell<Option<usize>> = const { Cell::new(None) };
    static OWN_SERIAL: Cell<u64> = const { Cell::new(0) };
}

impl Table {
    fn can_run(&self, place: usize) -> bool {
        match self.threads[place].state {
            State::Ready => true,
            State::Waiting { word, value, timeout } => {
                timeout.is_some_and(Timeout::may_cut_in) || unsafe { &*word }.load(Ordering::SeqCst) != value
            }
            State::Joining(serial) => !self.living().any(|thread| thread.serial == serial),
            State::Unused | State::Away => false,
        }
    }

    fn living(&self) -> impl Iterator<Item = &Thread> {
        self.threads[..self.length].iter().filter(|thread| !matches!(thread.state, State::Unused))
    }

    /// If every thread waits and none is away, only time can help, and there is no need to let it pass for real.
    fn first_to_time_out(&self) -> Option<usize> {
        let is_anyone_away = self.is_anyone_away();
        let timed = (0..self.length).filter_map(|place| match self.threads[place].state {
            State::Waiting { timeout: Some(timeout), .. } => Some((timeout, place)),
            _ => None,
        });
        let due = timed.filter(|(timeout, _)| !is_anyone_away || sys::real_nanos() >= timeout.real_deadline);
        due.min_by_key(|(timeout, _)| timeout.nanos).map(|(_, place)| place)
    }

    fn is_anyone_away(&self) -> bool {
        self.living().any(|thread| matches!(thread.state, State::Away))
    }

    fn choose(&mut self, last: usize) -> Option<usize> {
        self.draws += 1;
        let mut able =
            (1..=self.length).map(|step| (last + step) % self.length).filter(|&place| self.can_run(place));
        let chosen = match settings::variant_of(THREADS) {
            None => able.next(),
            Some(1) => able.clone().rfind(|&place| place != last).or(able.next()),
            Some(variant) => able.min_by_key(|&place| sys::mix(sys::mix(variant, self.draws), place as u64)),
        };
        chosen.or_else(|| self.first_to_time_out())
    }

    fn pass_turn(&mut self, last: usize) {
        const WAKE_PRIVATE: usize = 129;
        self.running = self.choose(last);
        self.turns += 1;
        if let Some(place) = self.running {
            self.threads[place].state = State::Ready;
            HAS_TURN[place].store(1, Ordering::SeqCst);
            unsafe { sys::call(sys::FUTEX, [HAS_TURN[place].as_ptr() as usize, WAKE_PRIVATE, 1]) };
        }
    }

    fn leave_turn(&mut self, place: usize, state: State) {
        self.threads[place].state = state;
        if self.running.is_none_or(|running| running == place) {
            self.pass_turn(place);
        }
    }

    fn add(&mut self) -> Option<usize> {
        let place = self.threads.iter().position(|thread| matches!(thread.state, State::Unused))?;
        self.threads[place] = Thread { state: State::Ready, serial: self.serials, ..UNUSED };
        self.length = self.length.max(place + 1);
        self.serials += 1;
        Some(place)
    }
}

fn await_turn(place: usize) {
    const WAIT_PRIVATE: usize = 128;
    while HAS_TURN[place].swap(0, Ordering::SeqCst) == 0 {
        unsafe { sys::call(sys::FUTEX, [HAS_TURN[place].as_ptr() as usize, WAIT_PRIVATE]) };
    }
    let leaving = TABLE.with(|table| std::mem::take(&mut table.leaving));
    // Signal 0 only asks whether the thread is there.
    while leaving != 0
        && unsafe { sys::call(sys::TGKILL, [sys::call(sys::GETPID, []) as usize, leaving]) } == 0
    {
        sys::really_yield();
    }
}

fn settle_in(place: usize) {
    OWN_PLACE.set(Some(place));
    TABLE.with(|table| {
        table.threads[place].kernel_id = unsafe { sys::call(sys::GETTID, []) } as usize;
        OWN_SERIAL.set(table.threads[place].serial);
    });
}

/// Gives the turn to the thread that is about to start the first other. Returns false from the second time on.
pub fn start() -> bool {
    let first = TABLE.with(|table| {
        table.running = (table.length == 0).then(|| table.add()).flatten().or(table.running);
        table.running.filter(|_| table.serials == 1 && OWN_PLACE.get().is_none())
    });
    first.map(settle_in).is_some()
}

/// A place for a thread that is about to be started, unless there are too many.
pub fn add() -> Option<usize> {
    TABLE.with(Table::add)
}

/// `handle` is None if it could not be started after all.
pub fn confirm(place: usize, handle: Option<usize>) {
    TABLE.with(|table| match handle {
        Some(handle) => table.threads[place].handle = handle,
        None => table.leave_turn(place, State::Unused),
    });
}

pub fn enter(place: usize) {
    settle_in(place);
    await_turn(place);
}

pub fn leave() {
    let Some(place) = OWN_PLACE.take() else { return };
    TABLE.with(|table| {
        table.leaving = table.threads[place].kernel_id;
        table.leave_turn(place, State::Unused);
    });
}

pub fn own_serial() -> u64 {
    OWN_SERIAL.get()
}

pub fn is_managed() -> bool {
    OWN_PLACE.get().is_some()
}

/// Lets the others run, and returns in this thread's next turn.
pub fn pause(state: State) {
    let Some(place) = OWN_PLACE.get() else { return };
    TABLE.with(|table| table.leave_turn(place, state));
    await_turn(place);
    if let State::Waiting { word, value, timeout: Some(timeout) } = state
        && unsafe { &*word }.load(Ordering::SeqCst) == value
    {
        clock::pass(timeout.nanos);
    }
}

pub fn join(handle: usize) {
    let serial =
        TABLE.with(|table| table.living().find(|thread| thread.handle == handle).map(|thread| thread.serial));
    serial.into_iter().for_each(|serial| pause(State::Joining(serial)));
}

/// Another thread has just become able to run.
pub fn offer_turn() {
    if settings::variant_of(THREADS).is_some_and(|variant| variant > 1) {
        pause(State::Ready);
    }
}

/// Threads in the background get on with their work between ticks, in variant 1 only when the game waits for them.
pub fn begin_tick() {
    if settings::variant_of(THREADS) != Some(1) {
        pause(State::Ready);
    }
}

pub fn is_anyone_away() -> bool {
    TABLE.with(|table| table.is_anyone_away())
}

fn is_blocked(kernel_id: usize) -> bool {
    let (mut path, mut status) = ([0u8; 64], [0u8; 128]);
    let _ = write!(&mut path[..], "/proc/self/task/{kernel_id}/stat");
    let length = unsafe { sys::read_file(path.as_ptr().cast(), &mut status) };
    // The state follows the thread's name, which is in brackets.
    status[..length].rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" S"))
}

/// Keeps the game going when nobody has the turn, or its holder does not give it back.
pub fn patrol() -> ! {
    let (mut turn, mut blocked, mut patrols) = (0, 0, 0);
    let mut patience = SPINNING_PATIENCE.0;
    loop {
        sys::really_sleep(PATROL_EVERY);
        TABLE.with(|table| {
            let Some(place) = table.running else { return table.pass_turn(0) };
            if std::mem::replace(&mut turn, table.turns) != table.turns {
                (blocked, patrols) = (0, 0);
                return;
            }
            patrols += u32::from((0..table.length).any(|other| other != place && table.can_run(other)));
            blocked = if is_blocked(table.threads[place].kernel_id) { blocked + 1 } else { 0 };
            if patrols >= patience {
                patience = SPINNING_PATIENCE.1;
            }
            if blocked >= BLOCKED_PATIENCE || patrols >= patience {
                table.leave_turn(place, State::Away);
            }
        });
    }
}

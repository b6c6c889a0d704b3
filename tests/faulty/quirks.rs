//! Sources of non-determinism to plant in a game. Each yields a number, which the game's logic then grinds down.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use afteraction::{Builder, Session, Tick};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Nothing goes wrong before this tick.
pub const FIRST_TICK: u64 = 12;
pub const TICKS: u64 = 40;

#[derive(Default, Serialize, Deserialize)]
pub struct Planner {
    /// Only ever looked up.
    prices: HashMap<u64, u64>,
    #[serde(skip)]
    remembered: u64,
    #[serde(skip)]
    drawn: Cell<u64>,
}

/// The lane that a planner has chosen for one of the two walkers.
#[derive(Serialize, Deserialize)]
struct Order(usize, u64);

#[derive(Default, Serialize, Deserialize)]
struct World {
    west: u64,
    east: u64,
}

fn in_order(numbers: impl Iterator<Item = u64>) -> u64 {
    numbers.fold(0, |sum, number| sum.wrapping_mul(31).wrapping_add(number))
}

fn first_to_finish() -> u64 {
    let (sender, results) = mpsc::channel();
    std::thread::scope(|scope| {
        for (worker, sender) in (0..4).zip(std::iter::repeat(sender)) {
            scope.spawn(move || sender.send(worker).unwrap());
        }
    });
    in_order(results.iter())
}

fn spin_for_a_worker() -> u64 {
    let (sender, result) = mpsc::channel();
    std::thread::spawn(move || sender.send(7));
    std::iter::repeat_with(|| result.try_recv().ok()).flatten().next().unwrap()
}

fn wait_briefly() -> u64 {
    let (sender, result) = mpsc::channel();
    std::thread::spawn(move || sender.send(7));
    result.recv_timeout(Duration::from_millis(2)).unwrap_or(0) // timeout
}

fn work_within_budget() -> u64 {
    let started = Instant::now();
    let has_time = || started.elapsed() < Duration::from_millis(2); // budget
    (0..50).take_while(|_| has_time()).count() as u64
}

fn from_the_device() -> u64 {
    let mut bytes = [0; 8];
    let mut device = std::fs::File::open("/dev/urandom").unwrap(); // device
    device.read_exact(&mut bytes).unwrap();
    u64::from_le_bytes(bytes)
}

fn by_address(order: impl Fn(usize) -> usize) -> u64 {
    let things: Vec<Box<u64>> = (0..8).map(Box::new).collect();
    let sorted: BTreeMap<usize, u64> =
        things.iter().map(|thing| (order(&raw const **thing as usize), **thing)).collect();
    in_order(sorted.into_values())
}

/// What a handler's closure owns.
struct Captured {
    built: Instant,
    calls: Cell<u64>,
}

fn number(quirk: &str, planner: &mut Planner, captured: &Captured) -> u64 {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let sum = || (1..5000).into_par_iter().map(|n| 1.0 / n as f32).sum::<f32>();
    match quirk {
        "local-set" => in_order(HashSet::<u64>::from_iter(0..6).into_iter()),
        "hashbrown" => in_order(hashbrown::HashSet::<u64>::from_iter(0..6).into_iter()),
        "saved-map" => in_order(planner.prices.keys().copied()),
        "finish-order" => first_to_finish(),
        "shared-queue" => {
            in_order((0..8u64).par_bridge().map(Box::new).collect::<Vec<_>>().into_iter().map(|it| *it))
        }
        "spinning" => spin_for_a_worker(),
        "timeout" => wait_briefly(),
        "float-sum" => sum().to_bits().into(),
        "pool-size" => rayon::current_num_threads() as u64,
        "address-sort" => by_address(|address| address),
        "address-hash" => by_address(|address| address.wrapping_mul(0x9e37_79b9).rotate_left(7)),
        "budget" => work_within_budget(),
        "cooldown" => u64::from(captured.built.elapsed() > Duration::from_secs(3600)), // cooldown
        "date" => UNIX_EPOCH.elapsed().unwrap().as_secs() / 86_400,                    // date
        "device" => from_the_device(),
        "thread-rng" => fastrand::u64(..), // thread-rng
        "closure" => captured.calls.replace(captured.calls.get() + 1),
        "skipped" => {
            planner.remembered += 1;
            planner.remembered
        }
        "drawn" => planner.drawn.get(),
        "static" => CALLS.fetch_add(1, Ordering::Relaxed),
        "seeded-global" => fastrand::u64(..),
        "pid" => std::process::id().into(),
        "file" => std::fs::read("level.txt").map_or(0, |bytes| bytes.len() as u64),
        "ordered-sum" => in_order((0..100u64).into_par_iter().map(|n| n * n).collect::<Vec<_>>().into_iter()),
        _ => 0,
    }
}

/// The line of a quirk's mark in this file.
pub fn line_of(quirk: &str) -> usize {
    1 + include_str!("quirks.rs").lines().position(|line| line.ends_with(&format!("// {quirk}"))).unwrap()
}

/// Plants one or two quirks, such as `budget+local-set`, beside a table that is only looked up and a clock that is only logged.
pub fn build(quirks: &str, game: &mut Builder) {
    let quirks: Vec<String> = quirks.split('+').map(str::to_owned).collect();
    if quirks[0] == "seeded-global" {
        fastrand::seed(7);
    }
    let captured = Captured { built: Instant::now(), calls: Cell::new(0) };
    let planner =
        Planner { prices: (0..16).map(|lane| (lane, lane * lane + 1)).collect(), ..Planner::default() };
    game.message::<Order>("order").component("planner", planner).on(move |planner, _: &Tick, ctx| {
        let started = Instant::now();
        for (walker, quirk) in
            quirks.iter().enumerate().filter(|_| ctx.tick() >= FIRST_TICK).collect::<Vec<_>>()
        {
            let number = number(quirk, planner, &captured).wrapping_add(ctx.tick());
            let lane = number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60;
            ctx.send(Order(walker, planner.prices[&lane]));
        }
        eprintln!("planned in {:?}", started.elapsed());
    });
    game.component("world", World::default()).on(|world, &Order(walker, price): &Order, _| {
        tracing::debug!(walker, "walks");
        let walked = if walker == 0 { &mut world.west } else { &mut world.east };
        *walked = (*walked * 3 + price) % 1009;
    });
}

pub fn are_planted(session: &Session) -> bool {
    session.bus().snapshot().unwrap().parts().any(|(name, _)| name == "planner")
}

/// The game's own loop, in which drawing fills a cache.
pub fn play(mut session: Session) -> std::process::ExitCode {
    while session.bus().tick() < TICKS {
        session.advance(Duration::from_micros(16_667)).unwrap();
        session.bus().get::<Planner>().drawn.set(session.bus().tick());
    }
    afteraction::finish_play(session)
}

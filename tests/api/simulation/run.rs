//! One seed's run: a small game with quick-loads and tags, recorded to a file and a ring on a faulty disk.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use afteraction::{Bus, Control, Extent, Game, Observed, Recorder, Recording, Rng, Tick, Value};
use afteraction_store::disk::Mount;
use serde::{Deserialize, Serialize};

use super::disk::{Death, FaultyDisk, Image};

/// Ticks a second, and so in a block.
pub const RATE: u64 = 6;
pub const RING_TICKS: u64 = 2 * RATE;
/// The seed of the game whose files are replaced.
pub const EARLIER_SEED: u64 = u64::MAX;

#[derive(Serialize, Deserialize)]
struct Push(u64);

#[derive(Serialize, Deserialize)]
struct Moved(u64);

#[derive(Serialize, Deserialize)]
struct Marker;

/// A message's type, the name of its actor, and its value.
pub type Message = (String, Option<String>, Value);

thread_local!(static OUTSIDE: Cell<u64> = const { Cell::new(0) });

pub fn game() -> Game {
    Game::new("simulated", "1", |&is_log_only: &bool, game| {
        if is_log_only {
            game.log_only();
        }
        game.tick_rate(RATE as u32)
            .input::<Push>("push")
            .input::<String>("bulk")
            .message::<Moved>("moved")
            .actor::<Marker>("marker");
        game.component("place", 0u64).on(|place, _: &Tick, ctx| *place ^= ctx.tick()).on(
            |place, push: &Push, ctx| {
                // A replay that lacked the recorded one would get another.
                let outside = ctx.external("outside", || OUTSIDE.replace(OUTSIDE.get() + 1));
                *place = place.wrapping_mul(31).wrapping_add(push.0 ^ outside);
                let name = format!("marker {}", push.0 % 3);
                let marker = ctx.find(&name).unwrap_or_else(|| ctx.spawn_named(&name, Marker));
                ctx.send_about(marker, Moved(*place));
                if push.0.is_multiple_of(5) {
                    ctx.despawn(marker);
                }
            },
        );
    })
}

#[derive(Debug)]
pub struct Plan {
    pub is_log_only: bool,
    /// Its inputs fill the crash tail, whose room is then used again.
    pub is_bulky: bool,
    pub has_ring: bool,
    pub is_split: bool,
    /// With a worker thread, the order of steps is left to chance, and the file lags behind the game.
    pub is_threaded: bool,
    /// After every block, or else only on closing.
    pub syncs_often: bool,
    pub replaces_earlier_run: bool,
}

pub struct Run {
    pub plan: Plan,
    pub can_sync: bool,
    /// Each tick's messages, as an observer saw them.
    pub truth: Vec<Vec<Message>>,
    pub images: Vec<Image>,
}

fn watch(bus: &mut Bus) -> Rc<RefCell<Vec<Vec<Message>>>> {
    let truth = Rc::new(RefCell::new(Vec::new()));
    let seen = truth.clone();
    bus.observe(move |tick: &mut Observed<'_>| {
        let messages = tick.messages().map(|message| {
            let name = message.envelope().actor.and_then(|actor| tick.name_of(actor)).map(str::to_owned);
            (message.type_name().to_owned(), name, message.value().unwrap())
        });
        seen.borrow_mut().push(messages.collect());
    });
    truth
}

fn record_earlier_run(path: &Path) {
    let mut bus = game().start(EARLIER_SEED).unwrap();
    Recorder::to_file(path).split(Extent::Time(Duration::from_secs(1))).attach(&mut bus).unwrap();
    (0..3 * RATE).for_each(|_| bus.step().unwrap());
}

pub fn run(seed: u64, folder: &Path) -> Run {
    let rng = &mut Rng::new(seed, "run");
    let plan = Plan {
        is_log_only: rng.chance(0.3),
        has_ring: rng.chance(0.6),
        is_split: rng.chance(0.4),
        is_threaded: rng.chance(0.1),
        syncs_often: rng.chance(0.6),
        replaces_earlier_run: rng.chance(0.2),
        is_bulky: rng.chance(0.25),
    };
    OUTSIDE.set(0);
    let path = folder.join("run.aarec");
    plan.replaces_earlier_run.then(|| record_earlier_run(&path));
    let disk = Arc::new(FaultyDisk::new(folder, seed));
    let _mount = Mount::new(folder, disk.clone());

    let mut bus = game().start_with(&plan.is_log_only, seed).unwrap();
    let truth = watch(&mut bus);
    // This one never fails, so ticks keep their numbers whatever becomes of the others.
    Recorder::to_writer(std::io::sink()).threadless().hash_every(0).independent().attach(&mut bus).unwrap();
    let keyframe_every = *rng.pick(&[0, 7, 20]).unwrap();
    let mut attach = |recorder: afteraction::record::RecorderBuilder| {
        let interval = if plan.syncs_often { Duration::ZERO } else { Duration::MAX };
        let recorder = recorder.keyframe_every(keyframe_every).sync_every(interval);
        if plan.is_threaded { recorder } else { recorder.threadless() }.attach(&mut bus).ok()
    };
    let file = Recorder::to_file(&path).overwrite(true);
    let file = attach(if plan.is_split { file.split(Extent::Time(Duration::from_secs(3))) } else { file });
    let keep = Extent::Time(Duration::from_secs(RING_TICKS / RATE));
    let ring = plan.has_ring.then(|| attach(Recorder::ring(folder.join("crash.aarec"), keep))).flatten();
    disk.platter().owed.has_begun = true;

    let mut saves = vec![bus.snapshot().unwrap()];
    for _ in 0..1 + rng.below(60) {
        for _ in 0..rng.below(4) {
            match rng.below(24) {
                0 => saves.push(bus.snapshot().unwrap()),
                1 => bus.restore(rng.pick(&saves).unwrap()).unwrap(),
                2 if file.as_ref().is_some_and(|file| file.tag(&bus, "moment", "").is_ok()) => {
                    disk.platter().owed.tags += 1
                }
                3 if rng.chance(0.3) => bus.input(Control::Dump).unwrap(),
                4..12 if plan.is_log_only => bus.publish(Push(rng.below(1000))).unwrap(),
                _ => bus.input(Push(rng.below(1000))).unwrap(),
            }
        }
        if plan.is_bulky {
            bus.input("x".repeat(rng.below(5000) as usize)).unwrap();
        }
        bus.step().unwrap();
        disk.platter().owed.ticks += 1;
    }

    // A closed ring is meant to go, from the moment that it is told to.
    disk.platter().owed.has_closed_ring = true;
    ring.map(|ring| ring.finish(&bus));
    if file.is_some_and(|file| file.finish(&bus).is_ok()) {
        disk.platter().owed.has_closed_file = true;
        if Recording::add_tag(&path, 0, "afterwards", "").is_ok() {
            disk.platter().owed.tags += 1;
        }
    }
    let mut platter = disk.platter();
    [Death::None, Death::PowerCut].into_iter().for_each(|death| platter.take_image(death));
    Run { plan, can_sync: platter.can_sync, truth: truth.take(), images: std::mem::take(&mut platter.images) }
}

//! Within one process, the check finds the tick, part and field of each fault, and names no cause that it has not shown.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Instant, UNIX_EPOCH};

use afteraction::bus::Saved;
use afteraction::replay::{Checkup, Diagnosis};
use afteraction::{Ctx, Replay, Tick};
use serde::{Deserialize, Serialize};

use crate::arena;
use crate::support::{assert_says, game, record, steps};

const FAULTY_TICK: u64 = 25;

/// Checks a game whose one suspect component does `setup` in tick 3 and `fault` in the faulty tick.
fn check<C: Saved + Default>(setup: fn(&mut C), fault: fn(&mut C, &mut Ctx<'_>)) -> Checkup {
    let game = game(move |game| {
        game.message::<u32>("visit").shared("total", 0i64);
        game.component("bystander", 0u8).on(|count, _: &Tick, _| *count += 1);
        game.component("suspect", C::default()).on(move |suspect, _: &Tick, ctx| match ctx.tick() {
            3 => setup(suspect),
            FAULTY_TICK => fault(suspect, ctx),
            _ => {}
        });
    });
    Replay::new(&game, &record(&game, |bus| steps(bus, 40))).check().unwrap()
}

#[track_caller]
fn assert_finds(checkup: &Checkup, diagnosis: Diagnosis, tick: u64, part: &str, field: Option<&str>) {
    let found: Vec<_> = checkup
        .findings
        .iter()
        .map(|f| (f.diagnosis, f.tick, &*f.part, f.difference.as_ref().map(|d| &*d.field)))
        .collect();
    assert_eq!(found, [(diagnosis, tick, part, field)], "{checkup}");
    assert_says(checkup, &[diagnosis.cause(), diagnosis.remedy()]);
}

#[derive(Default, Serialize, Deserialize)]
struct Plain {
    steady: u8,
    value: u64,
}

fn check_value(fault: fn(&mut Plain, &mut Ctx<'_>)) {
    let checkup = check(|_| {}, fault);
    assert_finds(&checkup, Diagnosis::Unknown, FAULTY_TICK, "suspect", Some("value"));
    assert_says(checkup, &["ruled out: unrecorded"]);
}

#[test]
fn a_clean_game_has_no_findings() {
    let checkup =
        Replay::new(&arena::game(), &arena::record(3, 300, |recorder| recorder).0.open()).check().unwrap();
    assert_eq!((checkup.ticks_checked, checkup.findings, checkup.notes), (300, vec![], vec![]));
}

#[test]
fn a_hash_map_in_the_state_is_found_only_if_its_order_matters() {
    #[derive(Default, Serialize, Deserialize)]
    struct Inventory {
        items: HashMap<u32, u32>,
        listed: Vec<u32>,
    }
    let fill: fn(&mut Inventory) = |inventory| inventory.items.extend((0..20).zip(0..));
    assert_eq!(check(fill, |inventory, _| inventory.listed.push(inventory.items[&7])).findings, []);
    let checkup = check(fill, |inventory, _| inventory.listed.extend(inventory.items.keys()));
    let finding = &checkup.findings[0];
    assert_eq!((finding.diagnosis, finding.tick), (Diagnosis::Unknown, FAULTY_TICK), "{checkup}");
    assert_says(&checkup, &["suspect.listed"]);
}

#[test]
fn iterating_a_hash_set_that_is_not_in_the_state_is_found() {
    let checkup = check(
        |_: &mut ()| {},
        |_, ctx| HashSet::<u32>::from_iter(0..20).into_iter().for_each(|id| ctx.send(id)),
    );
    let finding = &checkup.findings[0];
    assert_eq!((finding.diagnosis, finding.tick, &*finding.part), (Diagnosis::Unknown, FAULTY_TICK, "visit"));
}

#[test]
fn a_skipped_field_that_matters_is_blamed_on_its_part_wherever_it_shows() {
    #[derive(Default, Serialize, Deserialize)]
    struct Cached {
        #[serde(skip)]
        bonus: u64,
        value: u64,
    }
    let here = check(|cached: &mut Cached| cached.bonus = 5, |cached, _| cached.value += cached.bonus);
    assert_finds(&here, Diagnosis::UnsavedField, FAULTY_TICK, "suspect", Some("value"));
    let elsewhere = check(
        |cached: &mut Cached| cached.bonus = 5,
        |cached, ctx| *ctx.get_mut::<i64>() += cached.bonus as i64,
    );
    assert_finds(&elsewhere, Diagnosis::UnsavedField, FAULTY_TICK, "suspect", None);
    assert_says(elsewhere, &["shows first in `total`"]);
    assert_eq!(check(|cached: &mut Cached| cached.bonus = 5, |_, _| {}).findings, []);
}

#[test]
fn a_plain_slot_map_is_found() {
    #[derive(Default, Serialize, Deserialize)]
    struct Pool {
        slots: slotmap::SlotMap<slotmap::DefaultKey, u8>,
    }
    let churn = |pool: &mut Pool| {
        let keys = [0, 1, 2].map(|n| pool.slots.insert(n));
        [2, 0].into_iter().for_each(|index| _ = pool.slots.remove(keys[index]));
    };
    let checkup = check(churn, |pool, _| _ = pool.slots.insert(9));
    assert_finds(&checkup, Diagnosis::SlotMap, FAULTY_TICK, "suspect", Some("slots.1.value"));
    assert_says(checkup, &["`suspect.slots`"]);
}

#[test]
fn a_fine_wall_clock_is_found() {
    check_value(|plain, _| plain.value = UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64);
}

#[test]
fn a_wall_clock_in_whole_seconds_is_found() {
    check_value(|plain, _| plain.value = UNIX_EPOCH.elapsed().unwrap().as_secs());
}

#[test]
fn real_time_measured_within_a_run_is_found() {
    let game = game(|game| {
        let built = Instant::now();
        game.component("suspect", 0f64).on(move |age, _: &Tick, _| *age = built.elapsed().as_secs_f64());
    });
    let checkup = Replay::new(&game, &record(&game, |bus| steps(bus, 5))).check().unwrap();
    assert_finds(&checkup, Diagnosis::Unknown, 0, "suspect", Some(""));
}

#[test]
fn a_thread_rng_is_found() {
    check_value(|plain, _| plain.value = RandomState::new().hash_one(0) % 1_000_000);
}

#[test]
fn a_static_counter_is_found() {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    check_value(|plain, _| plain.value = NEXT_ID.fetch_add(1, Ordering::Relaxed));
}

#[test]
fn a_value_that_does_not_survive_its_round_trip_is_found() {
    #[derive(Default, Serialize, Deserialize)]
    struct Rounded {
        #[serde(deserialize_with = "rounded")]
        speed: f32,
    }
    fn rounded<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
        f32::deserialize(deserializer).map(f32::round)
    }
    assert_finds(
        &check(|_| {}, |rounded: &mut Rounded, _| rounded.speed = 0.25),
        Diagnosis::RoundTrip,
        28,
        "suspect",
        Some("speed"),
    );

    #[derive(Default, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        #[default]
        Empty,
        Wide {
            id: u128,
        },
    }
    let unreadable = check(|_| {}, |tagged: &mut Tagged, _| *tagged = Tagged::Wide { id: u128::MAX });
    assert_finds(&unreadable, Diagnosis::RoundTrip, 28, "suspect", None);
}

#[test]
fn an_input_that_loses_a_field_in_the_recording_is_found() {
    #[derive(Serialize, Deserialize)]
    struct Click(#[serde(skip)] u8, ());
    let game = game(|game| {
        _ = game.input::<Click>("click").component("suspect", 0u8).on(|sum, click: &Click, _| *sum += click.0)
    });
    let recording = record(&game, |bus| bus.input(Click(4, ())).and_then(|()| bus.step()).unwrap());
    assert_finds(
        &Replay::new(&game, &recording).check().unwrap(),
        Diagnosis::Unrecorded,
        0,
        "suspect",
        Some(""),
    );
}

#[test]
fn a_table_that_is_only_looked_up_does_not_get_the_blame_for_a_skipped_field() {
    #[derive(Default, Serialize, Deserialize)]
    struct Shop {
        prices: HashMap<u32, u32>,
        #[serde(skip)]
        bonus: u32,
        total: u32,
    }
    let stock = |shop: &mut Shop| (shop.prices, shop.bonus) = ((0..20).zip(1..).collect(), 5);
    let checkup = check(stock, |shop, _| shop.total += shop.prices[&7] + shop.bonus);
    assert_finds(&checkup, Diagnosis::UnsavedField, FAULTY_TICK, "suspect", Some("total"));
}

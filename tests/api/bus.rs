//! Delivery, actors, timers, inputs and time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use afteraction::bus::{Rejected, Sender};
use afteraction::{
    ActorId, Bus, BusError, Buttons, Ctx, Despawned, Observed, Rng, StableMap, Step, Tick, Timer, Value,
};
use serde::{Deserialize, Serialize};

use crate::support::{assert_says, game, steps, warnings};

#[derive(Serialize, Deserialize)]
struct Ping(u32);

#[derive(Serialize, Deserialize)]
struct Pong;

#[derive(Serialize, Deserialize)]
struct Part<const N: u8>;

#[derive(Default, Serialize, Deserialize)]
struct Trace(Vec<String>);

fn trace(ctx: &mut Ctx<'_>, text: impl ToString) {
    ctx.get_mut::<Trace>().0.push(text.to_string());
}

fn traced(bus: &Bus) -> String {
    bus.get::<Trace>().0.join(" ")
}

fn watch_types(bus: &mut Bus) -> Rc<RefCell<Vec<(String, afteraction::bus::Envelope, bool)>>> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let sink = seen.clone();
    bus.observe(move |tick: &mut Observed<'_>| {
        sink.borrow_mut()
            .extend(tick.messages().map(|m| (m.type_name().to_owned(), m.envelope(), m.was_consumed())));
    });
    seen
}

#[test]
fn a_tick_runs_inputs_then_timers_then_the_tick_message_then_effects_then_despawns() {
    let game = game(|game| {
        game.input::<Ping>("ping").message::<Pong>("pong").actor::<Part<0>>("thing");
        game.component("logic", Part::<1>).on(|_, _: &Ping, ctx| {
            ctx.despawn(ctx.find("thing").unwrap());
            ctx.send(Pong);
        });
        game.on_start(|ctx| {
            ctx.spawn_named("thing", Part::<0>);
            ctx.set_timer("now", None, Duration::ZERO);
        });
    });
    let mut bus = game.start(0).unwrap();
    let seen = watch_types(&mut bus);
    bus.sender().for_peer(3).send(Ping(0)).unwrap();
    bus.step().unwrap();
    let seen = seen.borrow();
    let types: Vec<&str> = seen.iter().map(|(name, ..)| &**name).collect();
    assert_eq!(types, ["aa.spawned", "ping", "aa.timer", "aa.tick", "pong", "aa.despawned"]);
    let (ping, pong) = (&seen[1].1, &seen[4].1);
    assert_eq!((ping.seq, &ping.sender, ping.cause), (1, &Sender::Input { peer: 3 }, None));
    assert_eq!((pong.seq, &pong.sender, pong.cause), (4, &Sender::Component("logic".into()), Some(1)));
    assert_eq!(bus.find("thing"), None);
}

#[test]
fn a_message_reaches_components_by_priority_then_its_actor_then_watchers_until_consumed() {
    let game = game(|game| {
        game.input::<Ping>("ping").shared("trace", Trace::default());
        game.component("first tie", Part::<0>).on(|_, _: &Ping, ctx| trace(ctx, "tie1"));
        game.component("second tie", Part::<1>)
            .on(|_, ping: &Ping, ctx| if ping.0 == 1 { ctx.consume() } else { trace(ctx, "tie2") });
        game.component("urgent", Part::<2>).on(|_, _: &Ping, ctx| trace(ctx, "urgent")).priority(5);
        game.actor::<Part<3>>("thing")
            .on_watched(|_, _: &Ping, ctx| trace(ctx, "watcher"))
            .on(|_, _: &Ping, ctx| trace(ctx, "subject"));
        game.on_start(|ctx| {
            let (watcher, subject) = (ctx.spawn(Part::<3>), ctx.spawn_named("subject", Part::<3>));
            ctx.watch(watcher, subject);
        });
    });
    let mut bus = game.start(0).unwrap();
    let seen = watch_types(&mut bus);
    [0, 1].into_iter().for_each(|n| bus.input_about(bus.find("subject").unwrap(), Ping(n)).unwrap());
    bus.step().unwrap();
    assert_eq!(traced(&bus), "urgent tie1 tie2 subject watcher urgent tie1");
    let consumed: Vec<bool> =
        seen.borrow().iter().filter(|(name, ..)| name == "ping").map(|seen| seen.2).collect();
    assert_eq!(consumed, [false, true]);
}

#[test]
fn a_rejection_returns_to_the_sender_alone() {
    let game = game(|game| {
        game.input::<Ping>("ping").shared("trace", Trace::default());
        game.component("asker", Part::<0>).on(|_, _: &Tick, ctx| ctx.send(Ping(0))).on(
            |_, rejected: &Rejected, ctx| trace(ctx, format!("{}:{}", rejected.message, rejected.reason)),
        );
        game.component("guard", Part::<1>).on(|_, ping: &Ping, ctx| ctx.reject(format!("no{}", ping.0)));
        game.component("bystander", Part::<2>)
            .on(|_, _: &Rejected, ctx| trace(ctx, "overheard"))
            .on(|_, _: &Ping, ctx| trace(ctx, "late"));
    });
    let mut bus = game.start(0).unwrap();
    bus.input(Ping(1)).unwrap();
    bus.step().unwrap();
    assert_eq!(traced(&bus), "ping:no0");
    assert_eq!(bus.rejected_inputs().iter().map(|rejected| &*rejected.reason).collect::<Vec<_>>(), ["no1"]);
}

#[test]
fn components_come_and_go_at_the_end_of_the_tick() {
    let game = game(|game| {
        game.shared("trace", Trace::default());
        game.component("switch", Part::<0>).on(|_, _: &Tick, ctx| match ctx.tick() {
            1 => ctx.add_component(Part::<1>),
            3 => ctx.remove_component::<Part<1>>(),
            _ => {}
        });
        game.dormant_component::<Part<1>>("guest").on(|_, _: &Tick, ctx| trace(ctx, ctx.tick()));
    });
    let mut bus = game.start(0).unwrap();
    steps(&mut bus, 6);
    assert_eq!(traced(&bus), "2 3");
}

#[test]
fn a_despawned_actor_is_readable_until_the_tick_ends_and_its_id_never_returns() {
    let game = game(|game| {
        game.input::<Ping>("ping").shared("trace", Trace::default());
        game.actor::<Ping>("thing").on(|thing, _: &Despawned, ctx| trace(ctx, thing.0));
        game.component("cycle", Part::<0>).on(|_, ping: &Ping, ctx| {
            ctx.find("only").into_iter().for_each(|old| ctx.despawn(old));
            ctx.spawn_named("only", Ping(ping.0));
        });
    });
    let (mut bus, mut ids) = (game.start(0).unwrap(), Vec::<ActorId>::new());
    for n in 0..4 {
        bus.input(Ping(n)).unwrap();
        bus.step().unwrap();
        assert!(ids.iter().all(|&old| bus.actor::<Ping>(old).is_none()));
        ids.push(bus.find("only").unwrap());
    }
    assert_eq!(traced(&bus), "0 1 2");
    assert_eq!(ids.iter().map(ActorId::to_string).collect::<Vec<_>>(), ["1v1", "2v1", "1v3", "2v3"]);
}

#[test]
fn timers_fire_on_exact_ticks_and_end_with_their_actor() {
    let game = game(|game| {
        game.shared("trace", Trace::default()).actor::<Part<0>>("thing");
        game.component("clock", Part::<1>).on(|_, timer: &Timer, ctx| {
            trace(ctx, format!("{}@{}", timer.name, ctx.tick()));
            ctx.find("thing")
                .filter(|_| timer.name == "once")
                .into_iter()
                .for_each(|thing| ctx.despawn(thing));
        });
        game.on_start(|ctx| {
            let thing = ctx.spawn_named("thing", Part::<0>);
            ctx.set_repeating_timer("beat", Some(thing), Duration::from_millis(350));
            ctx.set_timer("once", None, Duration::from_secs(9));
            ctx.set_timer("once", None, Duration::from_secs(1));
            ctx.set_timer("cancelled", None, Duration::from_millis(1));
            ctx.cancel_timer("cancelled", None);
        });
    });
    let mut bus = game.start(0).unwrap();
    steps(&mut bus, 600);
    assert_eq!(traced(&bus), "beat@21 beat@42 once@60");
}

#[test]
fn a_press_reaches_exactly_one_tick_however_many_ticks_a_frame_runs() {
    let game = game(|game| {
        game.polled::<Buttons<u8>>("buttons").shared("trace", Trace::default());
        game.component("logic", Part::<0>).on(|_, _: &Tick, ctx| {
            let buttons = ctx.get::<Buttons<u8>>();
            trace(ctx, format!("{}{}", u8::from(buttons.was_pressed(&1)), u8::from(buttons.is_down(&1))));
        });
    });
    let mut bus = game.start(0).unwrap();
    for (is_down, ticks) in [(true, 0), (false, 2), (true, 3)] {
        bus.poll(Buttons::from_iter(is_down.then_some(1u8))).unwrap();
        steps(&mut bus, ticks);
    }
    assert_eq!(traced(&bus), "10 00 11 01 01");
}

#[test]
fn inputs_from_another_thread_arrive_in_order() {
    let game = game(|game| {
        game.input::<Ping>("ping").shared("trace", Trace::default());
        game.component("logic", Part::<0>).on(|_, ping: &Ping, ctx| trace(ctx, ping.0));
    });
    let mut bus = game.start(0).unwrap();
    let sender = bus.sender();
    std::thread::spawn(move || (0..4).for_each(|n| sender.send(Ping(n)).unwrap())).join().unwrap();
    bus.step().unwrap();
    assert_eq!(traced(&bus), "0 1 2 3");
}

#[test]
fn the_accumulator_never_drifts_and_a_variable_step_may_be_zero() {
    let mut fixed = game(|_| {}).start(0).unwrap();
    let ticks: u32 = (0..10_000).map(|_| fixed.advance(Duration::from_millis(7)).unwrap()).sum();
    assert_eq!((ticks, fixed.time()), (4200, Duration::from_secs(70)));
    assert_eq!(fixed.advance(Duration::from_secs(100)).unwrap(), 15);
    assert_says(fixed.step_by(Duration::ZERO).unwrap_err(), &["fixed step"]);

    let mut variable = game(|game| _ = game.step(Step::Variable)).start(0).unwrap();
    [5, 0, 7].into_iter().for_each(|ns| variable.step_by(Duration::from_nanos(ns)).unwrap());
    assert_eq!((variable.tick(), variable.time()), (3, Duration::from_nanos(12)));
}

#[test]
fn a_storm_stops_with_its_cycle_and_a_restore_revives_the_bus() {
    let game = game(|game| {
        game.storm_limit(1000).input::<Ping>("ping").message::<Pong>("pong");
        game.component("echo", Part::<0>)
            .on(|_, _: &Ping, ctx| ctx.send(Pong))
            .on(|_, _: &Pong, ctx| ctx.send(Ping(0)));
    });
    let mut bus = game.start(0).unwrap();
    let before = bus.snapshot().unwrap();
    bus.input(Ping(0)).unwrap();
    assert_says(bus.step().unwrap_err(), &["more than 1000 messages", "ping -> pong", "pong -> ping"]);
    assert_eq!(bus.step(), Err(BusError::Poisoned { tick: 0 }));
    bus.restore(&before).unwrap();
    bus.step().unwrap();
}

#[test]
fn registration_mistakes_are_errors_with_a_remedy() {
    let error = |build: fn(&mut afteraction::Builder)| {
        game(build).start(0).and_then(|mut bus| bus.step()).unwrap_err()
    };
    assert_says(
        error(|game| _ = game.component("a", Pong).on(|_, _: &Ping, _| {})),
        &["Ping` is not registered", "Builder::message"],
    );
    assert_says(
        error(|game| _ = game.component("a", Pong).on(|_, _: &Tick, ctx| ctx.send(Ping(0)))),
        &["Ping` is not registered"],
    );
    assert_says(error(|game| _ = game.on_start(|ctx| _ = ctx.spawn(Pong))), &["Builder::actor"]);
    assert_says(error(|game| _ = game.message::<Ping>("aa.mine")), &["reserved"]);
    assert_says(
        error(|game| _ = game.message::<Ping>("a").message::<Pong>("a")),
        &["\"a\" is registered twice"],
    );
    assert_says(
        error(|game| _ = game.message::<Ping>("a").input::<Ping>("b")),
        &["Ping` is registered twice"],
    );
    assert_says(error(|game| _ = game.tick_rate(0)), &["tick rate"]);
    let mut bus = game(|game| _ = game.message::<Ping>("ping")).start(0).unwrap();
    assert_says(bus.input(Ping(0)).unwrap_err(), &["Builder::input"]);
    assert_eq!(bus.publish(Ping(0)), Err(BusError::NotLogOnly));
}

#[test]
fn random_streams_are_pinned() {
    // The first outputs of the reference xoshiro256++ from the state 1, 2, 3, 4.
    let mut reference: Rng = Value::of(&[1u64, 2, 3, 4]).unwrap().decode().unwrap();
    assert_eq!([(); 3].map(|()| reference.next_u64()), [41943041, 58720359, 3588806011781223]);

    let (mut rng, mut cards) = (Rng::new(42, "dice"), [0, 1, 2, 3, 4]);
    rng.shuffle(&mut cards);
    let drawn = (cards, rng.below(1000), rng.range(-5..5), rng.f32(), rng.f64(), rng.between(2.0, 3.0));
    assert_eq!(format!("{drawn:?}"), "([1, 4, 2, 3, 0], 13, -2, 0.38086116, 0.14281888337112425, 2.935832)");
    assert_ne!(Rng::new(42, "dice"), Rng::new(42, "loot"));
}

#[test]
fn a_restored_stable_map_hands_out_the_same_keys() {
    for seed in 0..100 {
        let (rng, mut map) = (&mut Rng::new(seed, ""), StableMap::new());
        let mut keys: Vec<_> = (0..20).map(|n| map.insert(n)).collect();
        rng.shuffle(&mut keys);
        keys[..10].iter().for_each(|&key| assert!(map.remove(key).is_some()));
        let mut restored: StableMap<i32> = Value::of(&map).unwrap().decode().unwrap();
        (0..15).for_each(|n| assert_eq!(restored.insert(n), map.insert(n), "seed {seed}"));
        assert_eq!(restored.len(), 25);
    }
}

#[test]
fn a_container_that_does_not_survive_a_restore_draws_one_warning() {
    #[derive(Default, Serialize, Deserialize)]
    struct Risky {
        by_name: HashMap<String, u8>,
        slots: slotmap::SlotMap<slotmap::DefaultKey, u8>,
        safe: StableMap<u8>,
    }
    let bus = game(|game| _ = game.shared("risky", Risky::default())).start(0).unwrap();
    let logged = warnings(|| (0..3).for_each(|_| _ = bus.snapshot().unwrap()));
    assert_says(&logged, &["`risky.slots`", "StableMap"]);
    assert_eq!(logged.lines().count(), 1);
}

#[test]
fn components_change_actors_and_end_watches() {
    let game = game(|game| {
        game.message::<Pong>("pong")
            .actor::<Ping>("counter")
            .on_watched(|counter, _: &Pong, _| counter.0 += 100);
        game.component("logic", Part::<0>).on(|_, _: &Tick, ctx| {
            let [watcher, subject] = ["watcher", "subject"].map(|name| ctx.find(name).unwrap());
            if ctx.tick() == 0 {
                ctx.watch(watcher, subject)
            } else {
                ctx.unwatch(watcher, subject)
            }
            ctx.actors_mut::<Ping>().for_each(|(_, counter)| counter.0 += 1);
            ctx.actor_mut::<Ping>(subject).unwrap().0 += 10;
            ctx.send_about(subject, Pong);
        });
        game.on_start(|ctx| {
            ["watcher", "subject"].into_iter().for_each(|name| _ = ctx.spawn_named(name, Ping(0)))
        });
    });
    let mut bus = game.start(0).unwrap();
    steps(&mut bus, 2);
    assert_eq!(bus.actors::<Ping>().map(|(_, counter)| counter.0).collect::<Vec<_>>(), [102, 22]);
}

#[test]
fn a_frame_can_read_its_overstep_and_its_observer_and_a_release_is_seen_once() {
    struct Releases(u32);
    impl afteraction::Observer for Releases {
        fn on_tick(&mut self, tick: &mut Observed<'_>) {
            self.0 +=
                tick.messages_of::<Buttons<u8>>().filter(|(_, buttons)| buttons.was_released(&1)).count()
                    as u32;
        }
    }
    let mut bus = game(|game| _ = game.polled::<Buttons<u8>>("buttons")).start(0).unwrap();
    bus.observe(Releases(0));
    bus.observer_mut::<Releases>().unwrap().0 = 10;
    [Some(1u8), None].into_iter().for_each(|down| bus.poll(Buttons::from_iter(down)).unwrap());
    assert_eq!((bus.advance(Duration::from_millis(75)).unwrap(), bus.overstep()), (4, 0.5));
    assert_eq!(bus.observer::<Releases>().unwrap().0, 11);
}

//! A small game that uses every kind of state: actors, watches, timers, random streams, a polled
//! input, an external, shared state and a component that comes and goes.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use afteraction::record::RecorderBuilder;
use afteraction::{ActorId, Bus, Buttons, Despawned, Game, Rng, StableMap, Tick, Timer};
use serde::{Deserialize, Serialize};

use crate::support::{Memory, record_with};

/// Each is the tick in which a fault is planted.
#[derive(Default, Serialize, Deserialize)]
pub struct Faults {
    pub state: Option<u64>,
    pub message: Option<u64>,
    pub panic: Option<u64>,
    pub abort: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Spawn { health: i32 },
    Strike(u8),
    Storm(bool),
}

#[derive(Serialize, Deserialize)]
pub struct Hurt(i32);

#[derive(Serialize, Deserialize)]
pub struct Noise(u64);

#[derive(Serialize, Deserialize)]
pub struct Critter {
    x: f32,
    health: i32,
    grudge: Option<ActorId>,
}

#[derive(Default, Serialize, Deserialize)]
struct Keeper {
    graves: StableMap<u64>,
}

#[derive(Default, Serialize, Deserialize)]
struct Weather(u32);

#[derive(Default, Serialize, Deserialize)]
pub struct Tally(u64);

static OUTSIDE: AtomicU64 = AtomicU64::new(0);

pub fn game() -> Game {
    Game::new("arena", "1", |_: &Faults, game| {
        game.input::<Order>("order")
            .polled::<Buttons<u8>>("buttons")
            .message::<Hurt>("hurt")
            .message::<Noise>("noise");
        game.shared("tally", Tally::default());
        game.dormant_component::<Weather>("weather")
            .on(|weather, _: &Tick, ctx| weather.0 += ctx.rng().below(3) as u32);
        game.component("keeper", Keeper::default())
            .on(|_, order: &Order, ctx| {
                let critters: Vec<ActorId> = ctx.actors::<Critter>().map(|(id, _)| id).collect();
                let other = ctx.rng().pick(&critters).copied();
                match *order {
                    Order::Spawn { health } => {
                        let critter = ctx.spawn(Critter { x: 0.0, health, grudge: other });
                        other.into_iter().for_each(|other| ctx.watch(critter, other));
                        ctx.set_repeating_timer("hunger", Some(critter), Duration::from_millis(130));
                    }
                    Order::Strike(force) => {
                        other.into_iter().for_each(|other| ctx.send_about(other, Hurt(force.into())))
                    }
                    Order::Storm(true) => ctx.add_component(Weather::default()),
                    Order::Storm(false) => ctx.remove_component::<Weather>(),
                }
            })
            .on(|keeper, _: &Despawned, ctx| {
                let grave =
                    keeper.graves.insert(ctx.external("clock", || OUTSIDE.fetch_add(1, Ordering::Relaxed)));
                if ctx.rng().chance(0.5) {
                    keeper.graves.remove(grave);
                }
            })
            .on(|_, _: &Tick, ctx| {
                let (&Faults { state, message, panic, abort }, now) = (ctx.setup(), Some(ctx.tick()));
                let presses = u64::from(ctx.get::<Buttons<u8>>().was_pressed(&1));
                ctx.get_mut::<Tally>().0 += presses + u64::from(state == now);
                ctx.send(Noise(u64::from(message == now)));
                if panic == now || abort == now {
                    let last_words = ctx.external("last words", std::process::id);
                    assert!(abort == now, "planted by {last_words}");
                    std::process::abort();
                }
            });
        game.actor::<Critter>("critter")
            .on_tick(|critter, tick, ctx| critter.x += ctx.rng().between(-1.0, 2.0) * tick.dt)
            .on(|_, _: &Timer, ctx| ctx.send(Hurt(1)))
            .on_watched(|critter, _: &Hurt, _| critter.x *= 0.5)
            .on(|critter, hurt: &Hurt, ctx| {
                critter.health -= hurt.0;
                ctx.me().filter(|_| critter.health <= 0).into_iter().for_each(|me| ctx.despawn(me));
            });
        game.on_start(|ctx| _ = ctx.spawn_named("elder", Critter { x: 0.0, health: 40, grudge: None }));
    })
}

/// Runs a tick on inputs that depend only on the script's seed and the tick.
pub fn step(bus: &mut Bus, script: u64) {
    let rng = &mut Rng::new(script, &bus.tick().to_string());
    match rng.below(12) {
        0 | 1 => bus.input(Order::Spawn { health: rng.range(1..9) as i32 }).unwrap(),
        2 => bus.input(Order::Strike(rng.below(5) as u8)).unwrap(),
        3 => bus.input(Order::Storm(rng.chance(0.5))).unwrap(),
        4 => bus.poll(Buttons::from_iter(rng.chance(0.5).then_some(1u8))).unwrap(),
        _ => {}
    }
    bus.step().unwrap();
}

/// A recording, and the hash of each of its states.
pub fn record(
    script: u64,
    ticks: u64,
    configure: impl FnOnce(RecorderBuilder) -> RecorderBuilder,
) -> (Memory, Vec<u64>) {
    let mut hashes = Vec::new();
    let memory = record_with(&game(), configure, |bus| {
        hashes.push(bus.hash().unwrap());
        for _ in 0..ticks {
            step(bus, script);
            hashes.push(bus.hash().unwrap());
        }
    });
    (memory, hashes)
}

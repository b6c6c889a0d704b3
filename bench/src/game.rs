//! Puts a workload on the bus, through the public API.

use std::cell::{OnceCell, RefCell};
use std::hint::black_box;
use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use afteraction::{ActorId, Builder, Bus, Ctx, Game, Observed, Recorder, Recording, Tick};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::workload::{Key, Message, Payload, Workload, for_each_type, with_payload};

#[derive(Serialize, Deserialize)]
struct Source;

#[derive(Default, Serialize, Deserialize)]
struct Director {
    sent: usize,
    handled: usize,
}

#[derive(Serialize, Deserialize)]
struct Listener<const N: usize>;

/// A tick's derived messages in the order in which a bus delivers them: first those that the tick
/// causes, then what each of those causes. Each has the number of its direct effects.
struct Wave {
    roots: usize,
    messages: Vec<(Message, usize)>,
}

/// A cause in an earlier tick has no place on the bus, so the tick stands in for it.
fn wave(tick: &[Message]) -> Wave {
    let (mut order, mut effects) = (Vec::new(), vec![Vec::new(); tick.len()]);
    for (index, message) in
        tick.iter().enumerate().filter(|(_, message)| !matches!(message.payload, Payload::Key(_)))
    {
        match message.cause.and_then(|distance| index.checked_sub(distance as usize)) {
            Some(cause) => effects[cause].push(index),
            None => order.push(index),
        }
    }
    let (roots, mut messages) = (order.len(), Vec::new());
    while let Some(&index) = order.get(messages.len()) {
        order.extend(&effects[index]);
        messages.push((tick[index].clone(), effects[index].len()));
    }
    Wave { roots, messages }
}

/// Registers the types, and returns where the actors' ids will be.
fn register(game: &mut Builder, actors: u32) -> Rc<OnceCell<Vec<ActorId>>> {
    for_each_type!(|M, name| if name == "Key" { game.input::<M>(name) } else { game.message::<M>(name) });
    game.actor::<Source>("source");
    let ids = Rc::new(OnceCell::new());
    let spawned = ids.clone();
    game.on_start(move |ctx| _ = spawned.set((0..actors).map(|_| ctx.spawn(Source)).collect()));
    ids
}

#[inline]
fn send(message: &Message, ids: &[ActorId], ctx: &mut Ctx<'_>) {
    with_payload!(&message.payload, |payload, _name| match ids.get(message.source as usize) {
        Some(&source) => ctx.send_about(source, payload.clone()),
        None => ctx.send(payload.clone()),
    });
}

/// Where a game finds the wave of a tick: among all of them, or in the one that is kept.
trait Waves: Clone + Send + Sync + 'static {
    fn of(&self, tick: u64) -> impl Deref<Target = Wave>;
}

impl Waves for Arc<Vec<Wave>> {
    fn of(&self, tick: u64) -> impl Deref<Target = Wave> {
        &self[tick as usize]
    }
}

impl Waves for Arc<Mutex<Wave>> {
    fn of(&self, _: u64) -> impl Deref<Target = Wave> {
        self.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn directed(name: &str, actors: u32, waves: impl Waves) -> Game {
    Game::new(name, "1", move |_: &(), game| {
        let (ids, waves) = (register(game, actors), waves.clone());
        let send_next = Rc::new(move |director: &mut Director, is_root: bool, ctx: &mut Ctx<'_>| {
            let wave = waves.of(ctx.tick());
            let count = if is_root { wave.roots } else { wave.messages[director.handled].1 };
            *director = if is_root {
                Director::default()
            } else {
                Director { handled: director.handled + 1, ..*director }
            };
            let ids = ids.get().map_or(&[][..], Vec::as_slice);
            wave.messages[director.sent..][..count].iter().for_each(|(message, _)| send(message, ids, ctx));
            director.sent += count;
        });
        let on_tick = send_next.clone();
        let mut director = game
            .component("director", Director::default())
            .on(move |director, _: &Tick, ctx| on_tick(director, true, ctx));
        for_each_type!(|M, name| if name != "Key" {
            let send_next = send_next.clone();
            director = director.on(move |director, _: &M, ctx| send_next(director, false, ctx));
        });
        let _ = director;
    })
}

fn key(tick: &[Message]) -> Option<Key> {
    if let Payload::Key(key) = &tick.first()?.payload { Some(key.clone()) } else { None }
}

/// Records as [`Causal`] does a workload that is too long to hold in memory.
pub fn record_streamed(actors: u32, ticks: impl Iterator<Item = Vec<Message>>, path: &Path) -> Result<()> {
    let current = Arc::new(Mutex::new(wave(&[])));
    let mut bus = directed("streamed", actors, current.clone()).start(0)?;
    let recorder = Recorder::to_file(path).overwrite(true).attach(&mut bus)?;
    for tick in ticks {
        *current.lock().unwrap_or_else(PoisonError::into_inner) = wave(&tick);
        key(&tick).map_or(Ok(()), |key| bus.input(key))?;
        bus.step()?;
    }
    Ok(recorder.finish(&bus).map(drop)?)
}

/// A workload as a game in which keys are inputs, and a message with a cause is sent by that cause's handler.
pub struct Causal {
    game: Game,
    keys: Vec<Option<Key>>,
}

/// A message with the envelope that the bus gave it, for the peers.
pub struct Stamped {
    pub tick: u32,
    pub seq: u64,
    pub source: u32,
    pub cause: Option<u64>,
    pub payload: Payload,
}

impl Causal {
    pub fn new(workload: &Workload) -> Self {
        let waves: Arc<Vec<Wave>> = Arc::new(workload.ticks.iter().map(|tick| wave(tick)).collect());
        Self {
            game: directed(workload.name, workload.actors, waves),
            keys: workload.ticks.iter().map(|tick| key(tick)).collect(),
        }
    }

    fn play(&self, bus: &mut Bus) -> Result<()> {
        for key in &self.keys {
            key.clone().map_or(Ok(()), |key| bus.input(key))?;
            bus.step()?;
        }
        Ok(())
    }

    pub fn run(&self) -> Result<()> {
        self.play(&mut self.game.start(0)?)
    }

    pub fn record(&self, path: &Path) -> Result<()> {
        let mut bus = self.game.start(0)?;
        let recorder = Recorder::to_file(path).overwrite(true).attach(&mut bus)?;
        self.play(&mut bus)?;
        Ok(recorder.finish(&bus).map(drop)?)
    }

    pub fn stamped(&self) -> Result<Vec<Stamped>> {
        let (mut bus, stamped) = (self.game.start(0)?, Rc::new(RefCell::new(Vec::new())));
        let seen = stamped.clone();
        bus.observe(move |tick: &mut Observed<'_>| {
            for message in tick.messages() {
                let payload = (message.get().cloned().map(Payload::Transform))
                    .or_else(|| message.get().cloned().map(Payload::Key))
                    .or_else(|| message.get().cloned().map(Payload::Damage))
                    .or_else(|| message.get().cloned().map(Payload::Chat))
                    .or_else(|| message.get().cloned().map(Payload::Item))
                    .or_else(|| message.get().cloned().map(Payload::Ability))
                    .or_else(|| message.get().cloned().map(Payload::State));
                let afteraction::bus::Envelope { tick, seq, actor, cause, .. } = message.envelope();
                let source = actor.map_or(0, |actor| actor.to_bits() as u32);
                seen.borrow_mut().extend(payload.map(|payload| Stamped {
                    tick: tick as u32,
                    seq,
                    source,
                    cause,
                    payload,
                }));
            }
        });
        self.play(&mut bus)?;
        Ok(stamped.take())
    }
}

/// Decodes every envelope and value into the game's types, and returns how many there were.
pub fn read(path: &Path) -> Result<usize> {
    let (mut messages, mut count) = (Recording::open(path)?.messages(..), 0);
    while let Some(mut message) = messages.next_message()? {
        for_each_type!(|M, name| if message.type_name() == name {
            black_box((message.envelope(), message.decode::<M>()?));
            count += 1;
            continue;
        });
    }
    Ok(count)
}

fn listen<const N: usize>(game: &mut Builder) {
    let mut listener = game.component(&format!("listener-{N}"), Listener::<N>);
    for_each_type!(|M, _name| listener = listener.on(|_, message: &M, _| _ = black_box(message)));
    let _ = listener;
}

/// A bus that sends every message of a workload to one handler, or to four.
pub fn dispatcher(workload: &Arc<Workload>, handlers: usize) -> Result<Bus> {
    let workload = workload.clone();
    let game = Game::new("dispatch", "1", move |_: &(), game| {
        let (ids, workload) = (register(game, workload.actors), workload.clone());
        game.component("director", Director::default()).on(move |_, _: &Tick, ctx| {
            let ids = ids.get().map_or(&[][..], Vec::as_slice);
            workload.ticks[ctx.tick() as usize].iter().for_each(|message| send(message, ids, ctx));
        });
        [listen::<1>, listen::<2>, listen::<3>, listen::<4>][..handlers]
            .iter()
            .for_each(|listen| listen(game));
    });
    Ok(game.start(0)?)
}

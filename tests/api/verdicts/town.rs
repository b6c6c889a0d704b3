//! A game that is one big part, in many versions of its types. All of them run the same logic.

use std::collections::HashMap;
use std::marker::PhantomData;

use afteraction::bus::Data;
use afteraction::{Game, Recording, Tick};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::{game, record_with, steps};

pub const TICKS: u64 = 90;
const KEYFRAME_EVERY: u64 = 40;

/// What the logic runs on. It is never stored, and reads every version.
#[derive(Serialize, Deserialize)]
struct Town {
    #[serde(alias = "coins")]
    gold: u32,
    wind: f32,
    units: Vec<Person>,
    prices: HashMap<String, u32>,
    #[serde(default)]
    fame: u32,
}

#[derive(Serialize, Deserialize)]
struct Person {
    id: u8,
    #[serde(alias = "health")]
    hp: i32,
    pos: [f32; 2],
    mood: Temper,
    #[serde(default)]
    age: u32,
}

#[derive(Serialize, Deserialize)]
enum Temper {
    #[serde(alias = "Idle")]
    Calm,
    #[serde(alias = "Furious")]
    Angry(u32),
}

/// Each refactor of a type, as a module with a type of the same name.
macro_rules! versions {
    ($($version:ident: $definition:item)*) => {
        $(pub mod $version {
            #[derive(serde::Serialize, serde::Deserialize)]
            $definition
        })*
    };
}

mod world {
    type Prices = std::collections::HashMap<String, u32>;
    versions! {
        first: pub struct World<U> { gold: u32, wind: f32, units: Vec<U>, prices: super::Prices }
        added: pub struct World<U> { #[serde(default)] fame: u32, gold: u32, wind: f32, units: Vec<U>, prices: super::Prices }
        renamed: pub struct World<U> { #[serde(alias = "gold")] coins: u32, wind: f32, units: Vec<U>, prices: super::Prices }
        optional: pub struct World<U> { prices: super::Prices, gold: Option<u32>, wind: Option<f32>, units: Vec<U> }
    }
}

mod unit {
    versions! {
        first: pub struct Unit<M> { id: u8, hp: i32, pos: [f32; 2], mood: M }
        added: pub struct Unit<M> { id: u8, hp: i32, #[serde(default)] age: u32, pos: [f32; 2], mood: M }
        renamed: pub struct Unit<M> { id: u8, #[serde(alias = "hp")] health: i32, pos: [f32; 2], mood: M }
        optional: pub struct Unit<M> { id: u8, hp: Option<i32>, pos: Option<[f32; 2]>, mood: M }
    }
}

mod mood {
    versions! {
        first: pub enum Mood { Calm, Angry(u32) }
        renamed: pub enum Mood { #[serde(alias = "Calm")] Idle, #[serde(alias = "Angry")] Furious(u32) }
    }
}

/// A town that is saved as `W`.
struct Stored<W>(Town, PhantomData<fn() -> W>);

fn convert<To: Data>(from: &impl Serialize) -> serde_json::Result<To> {
    serde_json::from_value(serde_json::to_value(from)?)
}

impl<W: Data> Serialize for Stored<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        convert::<W>(&self.0).unwrap().serialize(serializer)
    }
}

impl<'de, W: Data> Deserialize<'de> for Stored<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let town = convert(&W::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
        Ok(Self(town, PhantomData))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Edit {
    #[default]
    None,
    Added,
    Renamed,
    Optional,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Refactor {
    pub world: Edit,
    pub unit: Edit,
    pub renames_variants: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    Gold,
    Wind,
    Health(usize),
    Height(usize),
    Price,
}

impl Spot {
    /// Its path in the world after a refactor.
    pub fn path(self, refactor: Refactor) -> String {
        match self {
            Self::Gold if refactor.world == Edit::Renamed => "coins".to_owned(),
            Self::Gold => "gold".to_owned(),
            Self::Wind => "wind".to_owned(),
            Self::Health(unit) if refactor.unit == Edit::Renamed => format!("units.{unit}.health"),
            Self::Health(unit) => format!("units.{unit}.hp"),
            Self::Height(unit) => format!("units.{unit}.pos.1"),
            Self::Price => "prices.salt".to_owned(),
        }
    }
}

/// One number is too large after each of some ticks. Nothing else follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub spot: Spot,
    pub tick: u64,
    pub ticks: u64,
    pub by: f32,
}

impl Town {
    fn after(tick: u32) -> Self {
        let person = |id: u8| Person {
            id,
            hp: 100 - (tick / (3 + u32::from(id))) as i32,
            pos: [tick as f32 * 0.25, f32::from(id)],
            mood: if (tick / 7 + u32::from(id)).is_multiple_of(2) {
                Temper::Calm
            } else {
                Temper::Angry(tick)
            },
            age: tick,
        };
        let goods = ["salt", "iron", "wool", "wine", "silk"].map(String::from);
        Self {
            gold: 3 * tick,
            wind: (tick % 16) as f32 / 8.0,
            units: (0..3).map(person).collect(),
            prices: goods.into_iter().zip(tick / 20..).collect(),
            fame: tick / 2,
        }
    }

    fn suffer(&mut self, Fault { spot, by, .. }: Fault) {
        match spot {
            Spot::Gold => self.gold += by as u32,
            Spot::Wind => self.wind += by,
            Spot::Health(unit) => self.units[unit].hp += by as i32,
            Spot::Height(unit) => self.units[unit].pos[1] += by,
            Spot::Price => *self.prices.get_mut("salt").unwrap() += by as u32,
        }
    }
}

fn stored_as<W: Data>(fault: Option<Fault>) -> Game {
    game(move |game| {
        game.component("world", Stored::<W>(Town::after(0), PhantomData)).on(move |world, _: &Tick, ctx| {
            world.0 = Town::after(ctx.tick() as u32 + 1);
            let is_due = |fault: &Fault| (fault.tick..fault.tick + fault.ticks).contains(&ctx.tick());
            fault.filter(is_due).into_iter().for_each(|fault| world.0.suffer(fault));
        });
    })
}

fn with_unit<U: Data>(refactor: Refactor, fault: Option<Fault>) -> Game {
    match refactor.world {
        Edit::None => stored_as::<world::first::World<U>>(fault),
        Edit::Added => stored_as::<world::added::World<U>>(fault),
        Edit::Renamed => stored_as::<world::renamed::World<U>>(fault),
        Edit::Optional => stored_as::<world::optional::World<U>>(fault),
    }
}

fn with_mood<M: Data>(refactor: Refactor, fault: Option<Fault>) -> Game {
    match refactor.unit {
        Edit::None => with_unit::<unit::first::Unit<M>>(refactor, fault),
        Edit::Added => with_unit::<unit::added::Unit<M>>(refactor, fault),
        Edit::Renamed => with_unit::<unit::renamed::Unit<M>>(refactor, fault),
        Edit::Optional => with_unit::<unit::optional::Unit<M>>(refactor, fault),
    }
}

pub fn town(refactor: Refactor, fault: Option<Fault>) -> Game {
    match refactor.renames_variants {
        false => with_mood::<mood::first::Mood>(refactor, fault),
        true => with_mood::<mood::renamed::Mood>(refactor, fault),
    }
}

pub fn first_version() -> Game {
    town(Refactor::default(), None)
}

pub fn record(game: &Game, keeps_state: bool) -> Recording {
    let configure = |recorder: afteraction::record::RecorderBuilder| {
        recorder.keyframe_every(KEYFRAME_EVERY).keep_state(keeps_state)
    };
    record_with(game, configure, |bus| steps(bus, TICKS)).open()
}

//! All that crosses the network.

#![allow(missing_docs, reason = "the names say it")]

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_net::Protocol;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::client::Figure;
use crate::server;

/// How near a thing must be to be picked up, and an avatar to be traded with or hit.
pub const REACH: f32 = 2.0;
pub const TRADE_RANGE: f32 = 8.0;
pub const RIFLE_RANGE: f32 = 20.0;
pub const FULL_HEALTH: u8 = 100;
/// The first version of the protocol that has voice.
pub const VOICE_VERSION: u32 = 2;
pub const MASTERY: u8 = 100;
/// It begins the name of an account's avatar, so that no guest can pose as one.
pub const ACCOUNT_MARK: &str = "@";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// It is needed to fire.
    Rifle,
    /// It halves the damage taken.
    Armour,
    /// It trebles the communication radius.
    Radio,
}

impl Item {
    pub const ALL: [Self; 3] = [Self::Rifle, Self::Armour, Self::Radio];

    pub fn price(self) -> u32 {
        match self {
            Self::Rifle => 30,
            Self::Armour => 20,
            Self::Radio => 25,
        }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Purse {
    pub money: u32,
    pub items: BTreeMap<Item, u32>,
}

/// An item for sale. `with` names the other party.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Deal {
    pub with: String,
    pub item: Item,
    pub price: u32,
}

/// Something to pick up, which is the same actor on both sides.
#[derive(Clone, Serialize, Deserialize)]
pub struct Loot {
    pub pos: Vec2,
    pub money: u32,
    pub item: Option<Item>,
}

/// The way to walk, in 127ths.
#[derive(Serialize, Deserialize)]
pub struct Steer(pub [i8; 2]);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    LogOn(String),
    Create { hue: u8 },
    Collect,
    Buy(Item),
    Offer(Deal),
    Accept(Deal),
    Fire(String),
    Ignore(String),
    Forgive(String),
    Leave,
    ChooseVoice(Filter),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speech {
    Chat(String),
}

/// What an avatar's voice sounds like. The speaker's client applies it, so nobody else gets the real voice.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    #[default]
    Natural,
    Radio,
    Robot,
    Giant,
    Pixie,
}

/// 20 ms of speech. Its number counts the speaker's time, silence included.
#[derive(Clone, Serialize, Deserialize)]
pub struct Voice {
    pub number: u32,
    #[serde(with = "serde_bytes")]
    pub opus: Vec<u8>,
}

/// What one avatar has said in one tick.
#[derive(Serialize, Deserialize)]
pub struct Said {
    pub from: String,
    pub frames: Vec<Voice>,
}

fn write_shared<S: Serializer>(said: &Arc<Said>, serializer: S) -> Result<S::Ok, S::Error> {
    Said::serialize(said, serializer)
}

fn read_shared<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Said>, D::Error> {
    Said::deserialize(deserializer).map(Arc::new)
}

/// It is about the listener's avatar.
#[derive(Clone, Serialize, Deserialize)]
pub struct HeardVoice {
    /// All its listeners share it.
    #[serde(serialize_with = "write_shared", deserialize_with = "read_shared")]
    pub said: Arc<Said>,
    /// From 1 beside the speaker to 0 at the edge of its radius.
    pub gain: f32,
    /// Towards the speaker, in 127ths.
    pub way: [i8; 2],
}

/// Each grows with use, from 0 to `MASTERY`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skills {
    /// By hitting. A master misses half as often.
    pub aim: u8,
    /// By collecting. A master walks a fifth faster.
    pub pace: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub voice: Filter,
    pub skills: Skills,
}

#[derive(Serialize, Deserialize)]
pub struct Heard {
    pub from: String,
    pub speech: Speech,
    /// From 1 beside the speaker to 0 at the edge of its radius.
    pub gain: f32,
    /// A unit vector towards the speaker, with Y up.
    pub direction: [f32; 3],
}

/// A course to reckon from, in tenths of a metre and tenths of a metre a second.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Moved {
    pos: [i16; 2],
    vel: [i8; 2],
}

impl Moved {
    pub fn new(pos: Vec2, vel: Vec2) -> Self {
        let tenths = |vector: Vec2| (vector * 10.0).round().to_array();
        Self { pos: tenths(pos).map(|it| it as i16), vel: tenths(vel).map(|it| it as i8) }
    }

    pub fn course(self) -> (Vec2, Vec2) {
        (Vec2::from(self.pos.map(f32::from)) / 10.0, Vec2::from(self.vel.map(f32::from)) / 10.0)
    }
}

/// A direction in 127ths. It names no target, whom some of the viewers may not see.
#[derive(Serialize, Deserialize)]
pub struct Fired(pub [i8; 2]);

#[derive(Serialize, Deserialize)]
pub struct Health(pub u8);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The account has no avatar yet.
    CreateOne,
    Entered {
        side: f32,
        visual_range: f32,
    },
    Purse(Purse),
    Offered(Deal),
    Leaving {
        seconds: f32,
    },
}

pub fn packed(direction: Vec2) -> [i8; 2] {
    (direction.normalize_or_zero() * 127.0).round().to_array().map(|it| it as i8)
}

pub fn unpacked(direction: [i8; 2]) -> Vec2 {
    (Vec2::from(direction.map(f32::from)) / 127.0).clamp_length_max(1.0)
}

/// What a copy of a recording for others leaves out.
pub fn mark_private(game: &mut afteraction::Builder) {
    game.private("speech").private("heard").private("voice").private("heard_voice");
    game.private("setup.has_voice");
}

/// What the server and its clients may say.
pub fn protocol() -> Protocol {
    Protocol::new("avatars", 2)
        .to_server::<Steer>("steer")
        .to_server::<Request>("request")
        .to_server::<Speech>("speech")
        .to_server_unreliably::<Voice>("voice")
        .to_clients_unreliably::<HeardVoice>("heard_voice")
        .to_clients::<Profile>("profile")
        .to_clients::<Moved>("moved")
        .to_clients::<Health>("health")
        .to_clients::<Heard>("heard")
        .to_clients::<Notice>("notice")
        .to_clients_and_review::<Fired>("fired")
        .remote_actor::<Figure>("figure", server::reckoned_figures)
        .remote_actor::<Loot>("loot", |state| {
            state.actors::<Loot>().map(|(id, loot)| (id, loot.clone())).collect()
        })
}

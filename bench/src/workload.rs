//! What the workloads have in common: their generator, their messages, and a tick's worth of them.

use serde::{Deserialize, Serialize};

pub const TICKS: usize = 3600;

#[derive(Clone, Serialize, Deserialize)]
pub struct SplitMix64(pub u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        (self.next() % u64::from(bound)) as u32
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.next() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn skew(&mut self, bound: u32) -> u32 {
        self.below(bound).min(self.below(bound))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Key {
    pub code: u8,
    pub pressed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Transform {
    pub pos: [f32; 3],
    pub rot: [f32; 4],
    pub vel: [f32; 3],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Damage {
    pub amount: u32,
    pub kind: u8,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chat {
    pub channel: u8,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub count: u32,
    pub slot: Option<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ability {
    pub element: u8,
    pub targets: Vec<u32>,
    pub aim: Option<[f32; 3]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub from: u8,
    pub to: u8,
}

#[derive(Clone)]
pub enum Payload {
    Key(Key),
    Transform(Transform),
    Damage(Damage),
    Chat(Chat),
    Item(Item),
    Ability(Ability),
    State(State),
}

/// Runs the same code for each type of message, as `$type`, with its name.
macro_rules! for_each_type {
    (|$type:ident, $name:ident| $body:expr) => {
        for_each_type!($type, $name, $body; Key Transform Damage Chat Item Ability State)
    };
    ($type:ident, $name:ident, $body:expr; $($each:ident)*) => {$({
        type $type = crate::workload::$each;
        let $name = stringify!($each);
        $body;
    })*};
}

/// Runs the same code on a payload of any type, with its name.
macro_rules! with_payload {
    ($payload:expr, |$message:ident, $name:ident| $body:expr) => {
        with_payload!($payload, $message, $name, $body; Key Transform Damage Chat Item Ability State)
    };
    ($payload:expr, $message:ident, $name:ident, $body:expr; $($each:ident)*) => {
        match $payload {$(
            crate::workload::Payload::$each($message) => {
                let $name = stringify!($each);
                $body
            }
        )*}
    };
}

pub(crate) use {for_each_type, with_payload};

#[derive(Clone)]
pub struct Message {
    pub source: u32,
    /// How many messages back its cause is.
    pub cause: Option<u32>,
    pub payload: Payload,
}

pub struct Workload {
    pub name: &'static str,
    pub actors: u32,
    pub ticks: Vec<Vec<Message>>,
}

impl Workload {
    pub fn messages(&self) -> usize {
        self.ticks.iter().map(Vec::len).sum()
    }
}

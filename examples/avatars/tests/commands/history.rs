//! A server's past, read from its recording without any of the game's types or code for ranges.

use std::collections::BTreeMap;
use std::path::Path;

use afteraction::{Recording, Replay};
use serde_json::{Value, json};

/// The avatars by name, and the accounts that are away, after some tick.
pub struct Moment {
    pub avatars: BTreeMap<String, Value>,
    pub away: Vec<Value>,
    pub loot: Value,
}

/// One for each state, from 0.
pub fn moments(file: &Path) -> Vec<Moment> {
    let mut player = Replay::new(&avatars::game(), &Recording::open(file).unwrap()).player().unwrap();
    let mut moments = Vec::new();
    loop {
        let snapshot = player.bus().snapshot().unwrap();
        let [avatars, accounts, loot] =
            ["avatar", "accounts", "loot"].map(|part| json!(snapshot.part(part).unwrap().unwrap()));
        let values = |map: &Value| {
            map.as_object().into_iter().flat_map(|map| map.values().cloned()).collect::<Vec<_>>()
        };
        let avatars =
            values(&avatars).into_iter().map(|it| (it["name"].as_str().unwrap().to_owned(), it)).collect();
        moments.push(Moment { avatars, away: values(&accounts["away"]), loot });
        if !player.step().unwrap() {
            return moments;
        }
    }
}

pub fn way(from: &Value, to: &Value) -> [f64; 2] {
    [0, 1].map(|axis| to["pos"][axis].as_f64().unwrap() - from["pos"][axis].as_f64().unwrap())
}

pub fn distance(a: &Value, b: &Value) -> f64 {
    let [x, y] = way(a, b);
    x.hypot(y)
}

pub fn either_ignores(a: &Value, b: &Value) -> bool {
    [(a, b), (b, a)]
        .iter()
        .any(|(one, other)| one["lasting"]["ignoring"].as_array().unwrap().contains(&other["name"]))
}

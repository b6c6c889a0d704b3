//! Any serde type survives a recording, and hashes by its names and values alone.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::SocketAddr;

use afteraction::bus::Data;
use afteraction::{Value, fingerprint};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{cases, decode_all, game, lines, publish, record};

/// Through a message, through a keyframe, and through a dynamic value.
#[track_caller]
fn survives<T: Data + Clone + Debug + PartialEq + Sync>(values: Vec<T>) {
    assert_eq!(decode_all::<T>(&publish(values.clone())).unwrap(), values);
    let state = values.clone();
    let recording = record(&game(move |game| _ = game.shared("state", state.clone())), |_| {});
    let mut bus = game(|game| _ = game.shared("state", Vec::<T>::new())).start(0).unwrap();
    bus.restore(&recording.snapshot(0).unwrap().unwrap()).unwrap();
    assert_eq!(bus.get::<Vec<T>>(), &values);
    assert_eq!(Value::of(&values).unwrap().decode::<Vec<T>>().unwrap(), values);
}

macro_rules! data {
    ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)* };
}

data! {
    enum Inner { Unit, Newtype(u8), Tuple(i16, String), Struct { flag: bool } }
    enum Outer { Plain(Inner), Maybe(Option<Inner>), Both { left: Inner, right: Vec<Inner> } }
    struct Pair<T> { first: T, second: T }
    struct Tree { label: u8, left: Option<Box<Tree>>, right: Option<Box<Tree>> }
    struct Flat { id: u32, #[serde(flatten)] pair: Pair<u8>, #[serde(flatten)] rest: BTreeMap<String, f32> }
    #[serde(untagged)] enum Loose { Number(i32), Text(String), Point { x: f32, y: f32 } }
    #[serde(tag = "kind")] enum Tagged { Idle, Walk { speed: f32, mode: Inner } }
    #[serde(tag = "t", content = "c")] enum Adjacent { One(u64), Two(u8, u8) }
    struct Sparse { #[serde(default, skip_serializing_if = "Option::is_none")] note: Option<String>, after: u8 }
    enum Gapped { First, #[serde(skip)] _Hidden, Last(u8) }
}

bitflags::bitflags! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Layers: u16 { const GROUND = 1; const AIR = 256; }
}

#[test]
fn nested_enums_and_generics_used_twice_survive() {
    let inner =
        vec![Inner::Unit, Inner::Newtype(3), Inner::Tuple(-2, "é".into()), Inner::Struct { flag: true }];
    survives(vec![
        Outer::Plain(inner[1].clone()),
        Outer::Maybe(None),
        Outer::Maybe(Some(Inner::Unit)),
        Outer::Both { left: Inner::Unit, right: inner },
    ]);
    survives(vec![(
        Pair { first: 1u8, second: 2 },
        Pair { first: Pair { first: 'a', second: 'b' }, second: Pair { first: 'c', second: 'd' } },
    )]);
    survives(vec![(Some(None::<u8>), u128::MAX, i128::MIN, i64::MIN, ()), (None, 0, -1, 1, ())]);
    survives(vec![BTreeMap::from([((1u8, 2u8), vec![0.5f64]), ((3, 4), vec![])])]);
}

#[test]
fn every_serde_representation_survives() {
    survives(vec![Flat {
        id: 1,
        pair: Pair { first: 2, second: 3 },
        rest: BTreeMap::from([("extra".into(), 0.25)]),
    }]);
    survives(vec![Loose::Number(-1), Loose::Text("a".into()), Loose::Point { x: 1.0, y: 2.0 }]);
    survives(vec![
        Tagged::Idle,
        Tagged::Walk { speed: 1.5, mode: Inner::Newtype(1) },
        Tagged::Walk { speed: 0.0, mode: Inner::Unit },
    ]);
    survives(vec![Adjacent::One(u64::MAX), Adjacent::Two(1, 2)]);
    survives(vec![
        Sparse { note: None, after: 1 },
        Sparse { note: Some("hi".into()), after: 2 },
        Sparse { note: None, after: 3 },
    ]);
    survives(vec![Gapped::Last(1), Gapped::First]);
}

#[test]
fn types_that_ask_whether_the_format_is_readable_survive() {
    survives(vec![uuid::Uuid::from_u128(0x0123_4567_89ab_cdef_0123_4567_89ab_cdef)]);
    survives(["10.0.0.1:80", "[::1]:443"].map(|text| text.parse::<SocketAddr>().unwrap()).into());
    survives(vec![Layers::AIR | Layers::GROUND, Layers::empty()]);
}

#[test]
fn a_slot_map_keeps_its_keys_and_values() {
    let mut map = slotmap::SlotMap::new();
    let [kept, removed] = ["kept", "removed"].map(|text| map.insert(text.to_owned()));
    map.remove(removed);
    let read =
        decode_all::<slotmap::SlotMap<slotmap::DefaultKey, String>>(&publish([map])).unwrap().remove(0);
    assert_eq!((read.len(), &*read[kept], read.get(removed)), (1, "kept", None));
}

#[test]
fn a_tree_deeper_than_the_schema_limit_would_allow_unfolded_survives() {
    fn full(depth: u8) -> Option<Box<Tree>> {
        (depth > 0).then(|| Box::new(Tree { label: depth, left: full(depth - 1), right: full(depth - 1) }))
    }
    survives(vec![full(14), None, full(1)]);
}

#[test]
fn the_hash_covers_names_and_values_but_not_order_width_or_nan_bits() {
    #[derive(Serialize)]
    struct Swapped {
        second: u64,
        first: u64,
    }
    let hash_of = |first: u8, second| fingerprint(&Pair { first, second }).unwrap();
    assert_eq!(hash_of(1, 2), fingerprint(&Swapped { second: 2, first: 1 }).unwrap());
    assert_ne!(hash_of(1, 2), hash_of(2, 1));
    assert_eq!(fingerprint(&f32::from_bits(0x7fc0_0001)), fingerprint(&f32::from_bits(0xffc0_0000)));
    assert_ne!(fingerprint(&0.0f32), fingerprint(&-0.0f32));
    assert_ne!(fingerprint(&vec![vec![1], vec![]]), fingerprint(&vec![vec![], vec![1]]));
}

/// Bits that follow a curve, so that each predictor gets chosen, with wild values among them.
fn float_bits() -> impl Strategy<Value = Vec<u64>> {
    let wild = prop_oneof![
        any::<u64>(),
        Just(1 << 63 | 1 << 31),
        Just(0x7ff0_0000_7f80_0001),
        Just(u64::MAX),
        Just(0)
    ];
    (any::<[u16; 4]>(), 0..4usize, prop::collection::vec(prop::option::weighted(0.03, wild), 1..600))
        .prop_map(|(factors, degree, wild)| {
            let curve =
                |x: u64| factors[..=degree].iter().fold(0, |sum: u64, &factor| sum * x + u64::from(factor));
            wild.into_iter()
                .zip(0..)
                .map(|(wild, x)| wild.unwrap_or(curve(x / 3) + ((x % 3) << 30)))
                .collect()
        })
}

fn json() -> impl Strategy<Value = serde_json::Value> {
    use serde_json::Value as Json;
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        ".{0,4}".prop_map(Json::from)
    ];
    leaf.prop_recursive(4, 24, 4, |inner| {
        let object = prop::collection::btree_map("[ab]{1,2}", inner.clone(), 0..4).prop_map(Json::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Json::from), object]
    })
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn every_float_bit_pattern_survives(bits in float_bits()) {
        type Floats = (f32, Vec<f64>);
        let game = game(|game| _ = game.log_only().message::<Floats>("message").actor::<()>("thing"));
        let recording = record(&game, |bus| {
            bus.edit(|ctx| {
                let actors = [(); 3].map(|()| ctx.spawn(()));
                for (&bits, &actor) in bits.iter().zip(actors.iter().cycle()) {
                    ctx.send_about(actor, (f32::from_bits(bits as u32), vec![f64::from_bits(bits); 2]));
                }
            })
            .unwrap();
            bus.step().unwrap();
        });
        let read: Vec<_> = decode_all::<Floats>(&recording)?.iter().map(|(a, b)| (a.to_bits(), b[0].to_bits(), b[1].to_bits())).collect();
        prop_assert_eq!(read, bits.iter().map(|&bits| (bits as u32, bits, bits)).collect::<Vec<_>>());
    }

    #[test]
    fn values_of_any_mix_of_shapes_survive(values in prop::collection::vec(json(), 1..12)) {
        let recording = publish(values.clone());
        prop_assert_eq!(&decode_all::<serde_json::Value>(&recording)?, &values);
        for ((_, _, untyped), value) in lines(&recording).iter().zip(&values) {
            prop_assert_eq!(&serde_json::to_value(untyped)?, value);
        }
    }
}

#[test]
fn a_usize_is_hashed_as_64_bits_on_every_platform() {
    fn hash_of<T: serde::Serialize + serde::de::DeserializeOwned + Copy + Send + Sync + 'static>(
        value: T,
    ) -> u64 {
        let game = afteraction::Game::new("sizes", "1", move |_: &(), game| _ = game.shared("value", value));
        game.start(0).unwrap().hash().unwrap()
    }
    assert_eq!(hash_of((7usize, -7isize)), hash_of((7u64, -7i64)));
    assert_ne!(hash_of((7usize, -7isize)), hash_of((8u64, -7i64)));
}

//! Reads the parts of a keyframe's payload in every way that a value can be read.

#![no_main]

use std::cell::RefCell;
use std::collections::BTreeMap;

use afteraction_core::ActorId;
use afteraction_core::value::{Columns, Strictness, ValueTools, first_difference};
use afteraction_format::{BlockKind, Packer, Span, Unpacker};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
enum Typed {
    Player,
    Wide(u128, char),
    Nested { pos: [f32; 3], next: Option<Box<Typed>>, all: Vec<Typed> },
}

#[derive(Serialize, Deserialize)]
struct Tank {
    team: Typed,
    pos: (f32, f32, f32),
    health: Option<u8>,
    #[serde(flatten)]
    rest: BTreeMap<String, Loose>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Loose {
    Flag(bool),
    Number(f64),
    List(Vec<f32>),
    Fields(BTreeMap<String, f32>),
}

thread_local! {
    static CODECS: RefCell<(Packer, Unpacker)> = RefCell::default();
}

fn read(columns: &mut Columns) {
    let hash = columns.hash(0);
    for strictness in [Strictness::Stored, Strictness::Text] {
        let _ = columns.decode::<Typed>(0, strictness);
        let _ = columns.decode::<BTreeMap<ActorId, Tank>>(0, strictness);
        let _ = columns.decode::<(String, Option<i64>, ())>(0, strictness);
    }
    let Ok(value) = columns.value(0) else { return };
    let Ok(mut copy) = Columns::of_value(&value) else { return };
    assert_eq!(copy.hash(0), hash);
    let _ = (first_difference(&value, &value), value.brief(), columns.ignored_fields());
}

libfuzzer_sys::fuzz_target!(|payload: &[u8]| {
    let keyframe = CODECS.with_borrow_mut(|(packer, unpacker)| {
        unpacker.keyframe(&packer.pack_bytes(BlockKind::KEYFRAME, Span::default(), payload)?)
    });
    keyframe.into_iter().flat_map(|keyframe| keyframe.parts).for_each(|mut part| read(&mut part.columns));
});

//! W2, "chatter": irregular messages with strings, options and lists.

use crate::workload::{Ability, Chat, Item, Message, Payload, SplitMix64, State, TICKS, Workload};

const ACTORS: u32 = 500;

pub fn generate() -> Workload {
    let rng = &mut SplitMix64(2);
    let words: Vec<String> = (0..256)
        .map(|_| (0..2 + rng.below(7)).map(|_| char::from(b'a' + rng.below(26) as u8)).collect())
        .collect();
    let items: Vec<String> = (0..200)
        .map(|_| format!("{}_{}", words[rng.below(256) as usize], words[rng.below(256) as usize]))
        .collect();
    let (mut states, mut seq) = ([0; ACTORS as usize], 0u64);
    let mut message = |rng: &mut SplitMix64| {
        let source = rng.skew(ACTORS);
        let cause = (rng.below(10) < 3 && seq >= 8).then(|| 1 + rng.below(8));
        seq += 1;
        let payload = match rng.below(100) {
            0..10 => Payload::Chat(Chat {
                channel: rng.below(3) as u8,
                text: (0..2 + rng.below(8))
                    .map(|_| &*words[rng.skew(256) as usize])
                    .collect::<Vec<_>>()
                    .join(" "),
            }),
            10..35 => Payload::Item(Item {
                name: items[rng.skew(200) as usize].clone(),
                count: 1 + rng.skew(20),
                slot: (rng.below(2) == 0).then(|| rng.below(40) as u8),
            }),
            35..65 => Payload::Ability(Ability {
                element: rng.below(4) as u8,
                targets: (0..rng.below(5)).map(|_| rng.below(ACTORS)).collect(),
                aim: (rng.below(4) == 0).then(|| [(); 3].map(|()| rng.range(-50.0, 50.0))),
            }),
            _ => {
                let to = rng.below(6) as u8;
                Payload::State(State { from: std::mem::replace(&mut states[source as usize], to), to })
            }
        };
        Message { source, cause, payload }
    };
    let tick = |_| {
        let count = 50 + rng.below(251) + if rng.below(20) == 0 { 500 } else { 0 };
        (0..count).map(|_| message(rng)).collect()
    };
    Workload { name: "chatter", actors: ACTORS, ticks: (0..TICKS).map(tick).collect() }
}

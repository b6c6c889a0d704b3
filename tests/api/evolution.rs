//! A later build reads what an earlier one wrote, by name.

use afteraction::{Replay, Tick};
use serde::{Deserialize, Serialize};

use crate::support::{assert_says, decode_all, game, publish, record, record_with, steps};

#[derive(Serialize, Deserialize)]
enum OldWeapon {
    Sword,
    Bow { arrows: u8 },
    _NeverUsed,
}

#[derive(Serialize, Deserialize)]
struct OldHit {
    dmg: u8,
    weapon: OldWeapon,
    debug: String,
    range: f32,
}

fn old_hits() -> afteraction::Recording {
    publish([OldWeapon::Sword, OldWeapon::Bow { arrows: 3 }].map(|weapon| OldHit {
        dmg: 7,
        weapon,
        debug: "x".into(),
        range: 0.5,
    }))
}

#[test]
fn fields_and_variants_may_be_added_removed_reordered_widened_and_aliased() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Weapon {
        Axe,
        Bow {
            arrows: u32,
            poisoned: Option<bool>,
        },
        #[serde(alias = "Sword")]
        Blade,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Hit {
        range: Option<f64>,
        weapon: Weapon,
        #[serde(alias = "dmg")]
        damage: i64,
        #[serde(default)]
        critical: bool,
    }
    let hit = |weapon| Hit { range: Some(0.5), weapon, damage: 7, critical: false };
    assert_eq!(
        decode_all::<Hit>(&old_hits()).unwrap(),
        [hit(Weapon::Blade), hit(Weapon::Bow { arrows: 3, poisoned: None })]
    );

    let mut messages = old_hits().messages(..);
    let mut first = messages.next_message().unwrap().unwrap();
    first.decode::<Hit>().unwrap();
    assert_eq!(first.ignored_fields().unwrap(), ["debug"]);
}

#[test]
fn what_cannot_be_read_names_the_message_the_field_and_the_remedy() {
    #[derive(Debug, Serialize, Deserialize)]
    struct NeedsMore {
        armour: u8,
    }
    #[derive(Debug, Serialize, Deserialize)]
    enum OnlyBow {
        Bow {},
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct LostVariant {
        weapon: OnlyBow,
    }
    #[derive(Debug, Serialize, Deserialize)]
    struct Retyped {
        debug: u8,
    }
    assert_says(
        decode_all::<NeedsMore>(&old_hits()).unwrap_err(),
        &["\"message\"", "`armour`", "serde(default)"],
    );
    assert_says(
        decode_all::<LostVariant>(&old_hits()).unwrap_err(),
        &["`weapon`", "\"Sword\"", "serde(alias)"],
    );
    assert_says(decode_all::<Retyped>(&old_hits()).unwrap_err(), &["`debug`", "expected u8", "a new name"]);
}

#[derive(Default, Serialize, Deserialize)]
struct Old {
    count: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct New {
    count: u64,
    added: u8,
}

fn old_game() -> afteraction::Game {
    game(|game| {
        game.message::<Old>("report");
        game.component("counter", Old::default()).on(|old, _: &Tick, ctx| {
            old.count += 1;
            ctx.send(Old { count: 0 });
        });
    })
}

fn new_game(miscounts_at: u64) -> afteraction::Game {
    game(move |game| {
        game.message::<New>("report").shared("newcomer", 5u8);
        game.component("counter", New::default()).on(move |new, _: &Tick, ctx| {
            new.count += 1 + u64::from(ctx.tick() == miscounts_at);
            ctx.send(New::default());
        });
    })
}

#[test]
fn a_part_that_changed_shape_is_listed_and_compared_by_its_shared_fields() {
    let recording =
        record_with(&old_game(), |recorder| recorder.keyframe_every(10), |bus| steps(bus, 30)).open();
    let same = Replay::new(&new_game(99), &recording).verify().unwrap();
    assert_says(&same, &["incomplete", "--ignore newcomer"]);
    assert_eq!(same.incomplete.len(), 1);
    assert_eq!(
        (same.ticks_checked, same.uncompared),
        (30, vec!["counter".to_owned(), "newcomer".into(), "report".into()])
    );
    let broken = Replay::new(&new_game(14), &recording).verify().unwrap();
    assert_says(&broken, &["tick 14", "counter.count: recorded 15, replayed 16"]);
}

#[test]
fn a_part_that_a_keyframe_lacks_starts_as_the_game_builds_it() {
    let mut player = Replay::new(&new_game(99), &record(&old_game(), |bus| steps(bus, 30))).player().unwrap();
    player.seek(30).unwrap();
    assert_eq!((player.bus().get::<New>().count, *player.bus().get::<u8>()), (30, 5));
}

//! What could slip past the log without a word.

use std::collections::{BTreeMap, HashMap, HashSet};

use afteraction::{Replay, Value};
use afteraction_bevy::{BevyGame, LogApp, Unlogged};
use bevy_app::{Startup, Update};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, in_frame};

#[derive(Component, Clone, Serialize, Deserialize)]
struct Health(u64);

/// It is wide, so that few entities make a type too large to be checked whole in every frame.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Armour([u32; 32]);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Map(Vec<u32>);

fn sneaking(entities: usize, cells: usize, sneaks: [bool; 2]) -> BevyGame {
    game(move |app| {
        app.world_mut().spawn_batch(vec![Armour([9; 32]); entities]);
        let sneak = move |mut all: Query<&mut Armour>, mut map: ResMut<Map>| {
            all.iter_mut().last().unwrap().bypass_change_detection().0[0] -= u32::from(sneaks[0]);
            map.bypass_change_detection().0[0] += u32::from(sneaks[1]);
        };
        app.insert_resource(Map(vec![0; cells]))
            .add_systems(Update, sneak.run_if(in_frame(5)))
            .log_component::<Armour>("armour")
            .log_resource::<Map>("map");
    })
}

#[test]
fn a_change_that_bypasses_detection_is_found_at_once_or_in_a_large_world_within_a_second() {
    for (entities, cells, latest) in [(3, 3, 5), (6_300, 201_000, 64)] {
        let take = Take::headless_with(&sneaking(entities, cells, [false; 2]), latest + 1, 0);
        for (sneaks, part) in [([true, false], "armour"), ([false, true], "map")] {
            let first = Replay::new(sneaking(entities, cells, sneaks).game(), &take.recording)
                .verify()
                .unwrap()
                .first
                .unwrap();
            assert!((5..=latest).contains(&first.tick) && first.part == part, "{first:?}");
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Leader(Entity);

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Gold(u64);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Court {
    boxed: Option<Box<Entity>>,
    leader: Leader,
    gold: Gold,
    sorted: BTreeMap<Entity, u32>,
    hashed: HashMap<Entity, u32>,
    by_bevy: EntityHashMap<u32>,
    set: HashSet<Entity>,
    words: HashMap<String, u32>,
}

#[derive(Resource, Reflect)]
struct Guild(EntityHashMap<u32>, EntityHashSet);

/// With `is_reversed`, entities that are spawned later get lower indices.
fn court(is_reversed: bool) -> BevyGame {
    game(move |app| {
        let mut spare: Vec<Entity> = (0..300).map(|_| app.world_mut().spawn_empty().id()).collect();
        spare.truncate(if is_reversed { 300 } else { 0 });
        spare.into_iter().for_each(|entity| _ = app.world_mut().despawn(entity));
        let spawn = |mut commands: Commands| {
            let all: Vec<(Entity, u32)> =
                (0..12).map(|rank| (commands.spawn(Health(1)).id(), rank)).collect();
            let entities = || all.iter().map(|(entity, _)| *entity);
            commands.insert_resource(Guild(all.iter().copied().collect(), entities().collect()));
            commands.insert_resource(Court {
                boxed: Some(Box::new(all[0].0)),
                leader: Leader(all[1].0),
                gold: Gold(7),
                sorted: all.iter().copied().collect(),
                hashed: all.iter().copied().collect(),
                by_bevy: all.iter().copied().collect(),
                set: entities().collect(),
                words: (0..12).map(|rank| (rank.to_string(), rank)).collect(),
            });
        };
        app.add_systems(Startup, spawn)
            .log_resource::<Court>("court")
            .log_reflected_resource::<Guild>("guild")
            .log_component::<Health>("health");
    })
}

#[test]
fn an_entity_is_an_actor_wherever_it_stands() {
    let take = Take::headless(&court(false), 6);
    let [(0, logged)] = &take.values("court")[..] else { panic!("it never changes") };
    assert!(
        matches!((logged.get("boxed"), logged.get("leader")), (Some(Value::Actor(_)), Some(Value::Actor(_)))),
        "{logged}"
    );
    assert_eq!(logged.get("gold"), Some(&Value::U64(7)));
    let verdict = Replay::new(court(true).game(), &take.recording).verify().unwrap();
    assert!(verdict.passed(), "{verdict}");
}

#[test]
fn children_are_unlogged_for_as_long_as_they_hang_below_the_mark() {
    let game = game(|app| {
        let world = app.world_mut();
        let panel = world.spawn(Unlogged).id();
        let row = world.spawn(ChildOf(panel)).id();
        let counter = world.spawn((Health(1), ChildOf(row))).id();
        let stray = world.spawn(Health(2)).id();
        let swap = move |mut commands: Commands| {
            commands.entity(counter).remove::<ChildOf>();
            commands.entity(stray).insert(ChildOf(row));
        };
        app.add_systems(Update, swap.run_if(in_frame(3))).log_component::<Health>("health");
    });
    let take = Take::headless(&game, 6);
    assert_eq!(take.values("health"), [(0, Value::U64(2)), (3, Value::U64(1))]);
    assert_eq!(take.values("removed").iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_change_that_bypasses_detection_is_in_the_next_keyframe() {
    let game = game(|app| {
        let sneak = |mut map: ResMut<Map>| map.bypass_change_detection().0[0] = 1;
        app.insert_resource(Map(vec![0; 201_000]))
            .add_systems(Update, sneak.run_if(in_frame(599)))
            .log_resource::<Map>("map");
    });
    let changes = Take::headless_with(&game, 600, 0).values("map");
    assert_eq!(Vec::from_iter(changes.iter().map(|(tick, _)| *tick)), [0, 599]);
}

//! What is logged, under which ids, and what a playback makes of it.

use std::collections::BTreeMap;

use afteraction::{ActorId, Recording, Replay, Value};
use afteraction_bevy::{BevyGame, LogApp, SeededRng, Unlogged};
use bevy_app::{Startup, Update};
use bevy_asset::{Asset, AssetApp, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::support::{Take, game, in_frame};

#[derive(Component, Clone, Serialize, Deserialize)]
struct Health(u64);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Grudges {
    worst: Option<Entity>,
    all: Vec<Entity>,
    owed: BTreeMap<Entity, u32>,
}

#[derive(Component, Reflect)]
struct Follows {
    leaders: Vec<Entity>,
}

#[derive(Message, Clone, Serialize, Deserialize)]
struct Died(Entity);

#[derive(Resource, Reflect)]
struct Champion(Entity);

/// Entities come, change, lose components and go at random, and refer to each other.
fn brawl(spare_entities: usize) -> BevyGame {
    let act = |mut commands: Commands,
               mut all: Local<Vec<Entity>>,
               mut random: ResMut<SeededRng>,
               mut died: MessageWriter<Died>| {
        for _ in 0..3 {
            all.push(commands.spawn((Name::new("orc"), Health(10))).id());
        }
        let [one, other] = [(); 2].map(|()| *random.pick(&all).unwrap());
        let grudges = Grudges { worst: Some(other), all: vec![one, other], owed: [(other, 1)].into() };
        commands.entity(one).insert((Health(random.below(9)), grudges, Follows { leaders: vec![other] }));
        commands.entity(other).remove::<Health>();
        commands.spawn(ChildOf(one));
        if random.chance(0.6) {
            commands.insert_resource(Champion(one))
        } else {
            commands.remove_resource::<Champion>()
        }
        let dead = random.below(all.len() as u64) as usize;
        died.write(Died(all[dead]));
        commands.entity(all.remove(dead)).despawn();
    };
    game(move |app| {
        (0..spare_entities).for_each(|_| _ = app.world_mut().spawn_empty());
        app.add_message::<Died>()
            .add_systems(Update, act)
            .log_component::<Health>("health")
            .log_component::<Grudges>("grudges")
            .log_reflected_component::<Follows>("follows")
            .log_reflected_component::<ChildOf>("parent")
            .log_reflected_resource::<Champion>("champion")
            .log_message::<Died>("died");
    })
}

#[test]
fn a_replay_matches_though_every_entity_has_another_value() {
    let take = Take::headless(&brawl(0), 60);
    assert!(
        ["grudges", "follows", "parent", "champion", "died", "removed"]
            .iter()
            .all(|name| take.values(name).len() > 10)
    );
    let verdict = Replay::new(brawl(13).game(), &take.recording).verify().unwrap();
    assert!(verdict.passed() && verdict.uncompared.is_empty(), "{verdict}");
}

/// The file is never regenerated: it pins the hashes, names and order that the adapter stores.
#[test]
fn a_recording_from_the_first_release_verifies() {
    let recording = Recording::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bevy/brawl.aarec")).unwrap();
    let verdict = Replay::new(brawl(0).game(), &recording).verify().unwrap();
    assert!(verdict.passed() && verdict.uncompared.is_empty() && verdict.ticks_checked == 12, "{verdict}");
}

#[test]
fn a_playback_has_every_logged_value_at_every_tick() {
    let (game, parts) = (brawl(0), ["health", "grudges", "follows", "champion"]);
    let take = Take::headless(&game, 30);
    let mut simulated = Replay::new(game.game(), &take.recording).player().unwrap();
    let mut played = simulated.playback().unwrap();
    let logged = |player: &afteraction::Player| {
        parts.map(|part| serde_json::to_value(player.bus().snapshot().unwrap().part(part).unwrap()).unwrap())
    };
    for tick in (0..=30).chain([17, 3, 26]) {
        simulated.seek(tick).and(played.seek(tick)).unwrap();
        assert_eq!(logged(&played), logged(&simulated), "tick {tick}");
    }
    assert!(logged(&played)[0].as_object().unwrap().len() > 10);
}

#[test]
fn references_are_to_actors_with_the_entities_names() {
    let spawn = |mut commands: Commands| {
        let [king, _, heir] =
            ["king", "aa.reserved", "king"].map(|name| commands.spawn((Name::new(name), Health(1))).id());
        let throne = commands.spawn(Name::new("throne")).id();
        commands.spawn((Health(1), Unlogged));
        commands.entity(heir).insert(Follows { leaders: vec![king, throne] });
    };
    let kill = |mut commands: Commands, heir: Single<&Follows>, mut died: MessageWriter<Died>| {
        commands.entity(heir.leaders[0]).try_despawn();
        died.write(Died(heir.leaders[0]));
    };
    let game = game(move |app| {
        app.add_message::<Died>()
            .add_systems(Startup, spawn)
            .add_systems(Update, kill.run_if(not(in_frame(0))))
            .log_component::<Health>("health")
            .log_reflected_component::<Follows>("follows")
            .log_message::<Died>("died");
    });
    let take = Take::headless(&game, 3);
    let mut player = Replay::new(game.game(), &take.recording).player().unwrap();
    player.seek(1).unwrap();
    let [king, throne] = ["king", "throne"].map(|name| Value::Actor(player.bus().find(name).unwrap()));
    assert!(player.bus().find("king#2").is_some());
    assert_eq!(take.values("health").len(), 3, "each is logged once, but for the unlogged one");
    assert_eq!(take.values("follows")[0].1.get("leaders"), Some(&Value::Seq(vec![king.clone(), throne])));
    let long_gone = Value::Actor(ActorId::from_bits(Entity::PLACEHOLDER.to_bits()));
    assert_eq!(take.values("died"), [(1, king), (2, long_gone)]);
}

#[test]
fn named_entities_may_be_spawned_in_another_order_within_a_frame() {
    let spawning = |names: [&'static str; 2]| {
        game(move |app| {
            let spawn = move |mut commands: Commands| {
                commands.spawn_batch(names.map(|name| (Name::new(name), Health(1))))
            };
            app.log_component::<Health>("health").add_systems(Startup, spawn);
        })
    };
    let take = Take::headless(&spawning(["king", "queen"]), 2);
    let verdict = Replay::new(spawning(["queen", "king"]).game(), &take.recording).verify().unwrap();
    assert!(verdict.passed() && take.values("health").len() == 2, "{verdict}");
}

#[test]
fn a_component_that_is_written_but_not_changed_is_not_logged_again() {
    let game = game(|app| {
        app.world_mut().spawn(Health(3));
        app.log_component::<Health>("health").add_systems(Update, |mut health: Single<&mut Health>| {
            health.0 = health.0.saturating_sub(1);
        });
    });
    assert_eq!(Take::headless(&game, 9).values("health"), [0, 1, 2].map(|tick| (tick, Value::U64(2 - tick))));
}

#[derive(Asset, Reflect)]
struct Skin;

#[derive(Component, Reflect)]
struct Looks(Vec<Handle<Skin>>);

#[test]
fn handles_are_logged_as_paths_and_read_back_so() {
    let game = game(|app| {
        let dress = |mut commands: Commands, server: Res<AssetServer>, mut skins: ResMut<Assets<Skin>>| {
            commands.spawn(Looks(vec![server.load("orc.skin"), skins.add(Skin), Handle::default()]));
        };
        app.add_plugins((bevy_app::TaskPoolPlugin::default(), bevy_asset::AssetPlugin::default()))
            .init_asset::<Skin>()
            .add_systems(Startup, dress)
            .log_reflected_component::<Looks>("looks");
    });
    let take = Take::headless(&game, 6);
    let logged = take.values("looks").remove(0).1;
    assert_eq!(logged.get("0.Path").and_then(Value::as_str), Some("orc.skin"), "{logged}");
    assert_eq!(logged.get("1").and_then(Value::as_str), Some("Unnamed"));
    let mut played = Replay::new(game.game(), &take.recording).playback().player().unwrap();
    for tick in [2, 5] {
        played.seek(tick).unwrap();
        assert_eq!(
            played.bus().snapshot().unwrap().part("looks").unwrap().unwrap().get("1v1"),
            Some(&logged)
        );
    }
}

//! The promises of the hecs adapter.

use std::collections::HashMap;

use afteraction::bus::Outbox;
use afteraction::prelude::*;
use afteraction::replay::Diagnosis;
use afteraction::{Diff, Rng};
use afteraction_hecs::{Components, actor_of, components, entity_of};
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Health(u32);
#[derive(Serialize, Deserialize)]
struct Burning;
#[derive(Serialize, Deserialize)]
struct Shield {
    strength: u32,
}
#[derive(Serialize, Deserialize)]
struct Follows(Entity);
#[derive(Serialize, Deserialize)]
struct Stunned;

/// Every choice goes by the order of a query, so a restore that is not exact soon shows.
fn churn(world: &mut World, rng: &mut Rng) {
    let pick = |world: &mut World, rng: &mut Rng| {
        let entities: Vec<Entity> = world.query_mut::<Entity>().into_iter().collect();
        entities.get(rng.below(entities.len() as u64 + 1) as usize).copied()
    };
    for _ in 0..4 {
        match (rng.below(10), pick(world, rng)) {
            (0, Some(entity)) => _ = world.spawn((Follows(entity), Health(5))),
            (1 | 2, Some(entity)) => world.despawn(entity).unwrap(),
            (3, Some(entity)) => world.insert_one(entity, Burning).unwrap(),
            (4, Some(entity)) => world.insert_one(entity, Shield { strength: entity.id() }).unwrap(),
            (5, Some(entity)) => _ = world.remove_one::<Burning>(entity),
            (6, Some(entity)) => _ = world.remove_one::<Health>(entity),
            (7, Some(entity)) => {
                world.insert_one(entity, Stunned).unwrap();
                world.remove_one::<Stunned>(entity).unwrap();
            }
            (8, _) => _ = world.reserve_entity(),
            _ => _ = world.spawn((Health(100),)),
        }
    }
    for (health, place) in world.query_mut::<&mut Health>().into_iter().zip(0..) {
        health.0 += place;
    }
}

fn all() -> Components {
    components![Health, Burning, Shield, Follows, Stunned]
}

fn game_with(
    components: fn() -> Components,
    tick: impl Fn(&mut World, &mut Ctx<'_>) + Clone + Send + Sync + 'static,
) -> Game {
    Game::new("test", "1", move |_: &(), game| {
        let tick = tick.clone();
        game.message::<u32>("hit");
        components().register(game, "entity", World::new()).on(move |world, _: &Tick, ctx| tick(world, ctx));
    })
}

fn churning() -> Game {
    game_with(all, |world, ctx| churn(world, ctx.rng()))
}

fn record(game: &Game, ticks: u64) -> Recording {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.aarec");
    let mut bus = game.start(3).unwrap();
    let recorder = Recorder::to_file(&path).keyframe_every(7).keep_state(true).attach(&mut bus).unwrap();
    (0..ticks).for_each(|_| bus.step().unwrap());
    recorder.finish(&bus).unwrap();
    Recording::from_bytes(std::fs::read(path).unwrap()).unwrap()
}

/// What hecs itself says: the entities in the order of a query, with their health.
fn listing(bus: &Bus) -> Vec<(Entity, Option<u32>)> {
    let mut query = bus.get::<World>().query::<(Entity, Option<&Health>)>();
    query.iter().map(|(entity, health)| (entity, health.map(|health| health.0))).collect()
}

#[test]
fn a_world_restored_from_any_keyframe_goes_on_with_the_same_entities_in_the_same_order() {
    let (game, ticks) = (churning(), 280);
    let recording = record(&game, ticks);
    let mut straight = game.start(3).unwrap();
    let mut expected = vec![listing(&straight)];
    for _ in 0..ticks + 20 {
        straight.step().unwrap();
        expected.push(listing(&straight));
    }
    assert!(expected[280].len() > 30 && straight.get::<World>().archetypes().len() > 12);
    assert_eq!(recording.keyframes().count(), 41);
    for keyframe in recording.keyframes() {
        let mut restored = game.start(3).unwrap();
        restored.restore(&recording.snapshot(keyframe).unwrap().unwrap()).unwrap();
        for tick in keyframe..keyframe + 20 {
            assert_eq!(listing(&restored), expected[tick as usize], "from {keyframe}, at {tick}");
            restored.step().unwrap();
        }
    }
}

#[test]
fn a_recording_verifies_and_check_finds_nothing() {
    let (game, recording) = (churning(), record(&churning(), 150));
    let verdict = Replay::new(&game, &recording).verify().unwrap();
    assert_eq!((verdict.first, verdict.incomplete.len(), verdict.ticks_checked), (None, 0, 150));
    let checkup = Replay::new(&game, &recording).check().unwrap();
    assert!(checkup.findings.is_empty() && checkup.notes.is_empty(), "{checkup}");
}

/// The entity `2v1` is given something in tick 2.
fn giving(give: fn(&mut World, Entity)) -> Game {
    game_with(all, move |world, ctx| {
        let entity = world.spawn((Health(1),));
        if ctx.tick() == 2 {
            give(world, entity);
        }
    })
}

#[test]
fn diff_names_the_entity_and_the_field() {
    let weak = record(&giving(|world, entity| world.insert_one(entity, Shield { strength: 1 }).unwrap()), 9);
    let strong =
        record(&giving(|world, entity| world.insert_one(entity, Shield { strength: 2 }).unwrap()), 9);
    let first = Diff::new(&weak, &strong).run().unwrap().first.unwrap();
    assert_eq!((first.tick, &*first.type_name, first.actor.as_deref()), (2, "entity", Some("e2v1")));
    assert_eq!(first.fields[0].field, "Shield.strength");
}

#[test]
fn a_marker_that_only_one_run_ever_has_is_a_difference_and_no_change_of_type() {
    let without = record(&giving(|_, _| {}), 9);
    let with = record(&giving(|world, entity| world.insert_one(entity, Burning).unwrap()), 9);
    let report = Diff::new(&without, &with).run().unwrap();
    let first = report.first.unwrap();
    assert_eq!((first.actor.as_deref(), &*first.fields[0].field), (Some("e2v1"), "Burning"));
    assert!(report.type_changes.is_empty(), "{:?}", report.type_changes);
}

#[test]
fn a_newly_registered_type_leaves_an_old_recording_the_same() {
    let spawn = |world: &mut World, _: &mut Ctx<'_>| _ = world.spawn((Health(1),));
    let recording = record(&game_with(|| components![Health], spawn), 20);
    let verdict = Replay::new(&game_with(all, spawn), &recording).verify().unwrap();
    assert_eq!((verdict.first, verdict.incomplete.len()), (None, 0));
}

#[test]
fn the_order_of_a_hash_map_in_a_component_is_no_difference() {
    #[derive(Serialize, Deserialize)]
    struct Bag(HashMap<u64, u64>);
    let game = game_with(
        || components![Bag],
        |world, _| _ = world.spawn((Bag((0..20).map(|item| (item, item)).collect()),)),
    );
    let verdict = Replay::new(&game, &record(&game, 10)).verify().unwrap();
    assert_eq!((verdict.first, verdict.incomplete.len()), (None, 0));
}

#[test]
fn a_component_that_is_not_registered_is_named() {
    let game =
        game_with(|| components![Health], |world, _| _ = world.spawn((Health(1), Shield { strength: 1 })));
    let error = game.start(0).unwrap().step().unwrap_err().to_string();
    let expected =
        if cfg!(debug_assertions) { "e0v1 has `hecs::Shield`" } else { "e0v1 has a component of 4 bytes" };
    assert!(error.contains(expected), "{error}");
}

#[test]
fn one_that_is_gone_by_the_end_of_the_tick_is_an_error_too() {
    let game = game_with(
        || components![Health],
        |world, _| {
            let entity = world.spawn((Health(1), Stunned));
            world.remove_one::<Stunned>(entity).unwrap();
        },
    );
    let error = game.start(0).unwrap().step().unwrap_err().to_string();
    assert!(error.contains(r#"an entity with ["Health"] had a component"#), "{error}");
}

#[test]
fn a_type_or_name_given_twice_stops_the_game_from_starting() {
    for twice in [|| all().with::<Health>("hp"), || components![Health].with::<Shield>("Health")] {
        let error = game_with(twice, |_, _| {}).start(0).unwrap_err().to_string();
        assert!(error.contains("one name or one type"), "{error}");
    }
}

#[test]
fn a_converted_type_is_restored_and_an_unsaved_one_makes_seeks_start_over() {
    struct Paint(u8);
    let spawn = |world: &mut World, ctx: &mut Ctx<'_>| _ = world.spawn((Paint(ctx.tick() as u8),));
    let converted = game_with(|| Components::new().with_as("paint", |paint: &Paint| paint.0, Paint), spawn);
    let unsaved = game_with(|| Components::new().unsaved::<Paint>("paint"), spawn);
    for (game, can_restore) in [(converted, true), (unsaved, false)] {
        let recording = record(&game, 40);
        let restored = game.start(3).unwrap().restore(&recording.snapshot(14).unwrap().unwrap());
        assert_eq!(restored.is_ok(), can_restore);
        let mut player = Replay::new(&game, &recording).player().unwrap();
        player.seek(39).unwrap();
        player.seek(16).unwrap();
        let paints: Vec<u8> =
            player.bus().get::<World>().query::<&Paint>().iter().map(|paint| paint.0).collect();
        assert_eq!(paints, Vec::from_iter(0..16));
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Server {
    #[serde(skip)]
    world: World,
    ticks: u32,
    #[serde(skip)]
    forgotten: u32,
}

fn server(tick: fn(&mut Server, &mut Ctx<'_>)) -> Game {
    Game::new("server", "1", move |_: &(), game| {
        game.component("server", Server::default()).on(move |server, _: &Tick, ctx| tick(server, ctx));
        all().register_inside(game, "entity", |server: &Server| &server.world, |server| &mut server.world);
    })
}

#[test]
fn a_world_inside_a_struct_is_restored_with_it() {
    let game = server(|server, ctx| {
        server.ticks += 1;
        churn(&mut server.world, ctx.rng());
    });
    let checkup = Replay::new(&game, &record(&game, 80)).check().unwrap();
    assert!(checkup.findings.is_empty() && checkup.notes.is_empty(), "{checkup}");
}

#[test]
fn check_blames_the_struct_for_a_skipped_field_that_shows_in_an_entity() {
    let game = server(|server, _| {
        server.forgotten += 1;
        server.world.spawn((Health(server.forgotten),));
    });
    let findings = Replay::new(&game, &record(&game, 30)).check().unwrap().findings;
    assert_eq!((findings[0].diagnosis, &*findings[0].part), (Diagnosis::UnsavedField, "server"));
}

#[test]
fn a_message_is_about_the_entity_that_hecs_knows() {
    let game = game_with(all, |world, ctx| {
        let stale = world.spawn(());
        world.despawn(stale).unwrap();
        let outbox = Outbox::new();
        outbox.by(actor_of(world.spawn((Health(1),)))).send(7_u32);
        ctx.send_all(&outbox);
    });
    let recording = record(&game, 1);
    let mut messages = recording.messages(..);
    let mut about = None;
    while let Some(message) = messages.next_message().unwrap() {
        about = about.or(message.envelope().actor.filter(|_| message.type_name() == "hit"));
    }
    assert_eq!(about.unwrap().to_string(), "e0v2");
    assert_eq!(format!("{:?}", entity_of(about.unwrap()).unwrap()), "0v2");
}

#[test]
fn a_world_whose_handler_has_panicked_comes_back_with_a_restore() {
    let game = Game::new("doom", "1", |_: &(), game| {
        Components::new().with::<Health>("health").register(game, "units", World::new()).on(
            |world, _: &Tick, _| {
                world.spawn((Health(1),));
                assert!(world.len() < 3, "too many");
            },
        );
    });
    let mut bus = game.start(0).unwrap();
    bus.step().unwrap();
    let early = bus.snapshot().unwrap();
    bus.step().unwrap();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| bus.step())).is_err());
    bus.restore(&early).unwrap();
    bus.step().unwrap();
    assert_eq!(bus.get::<World>().len(), 2);
}

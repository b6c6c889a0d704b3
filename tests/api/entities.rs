//! Entities that a part shows as actors.

use std::collections::HashMap;
use std::time::Duration;

use afteraction::bus::{BusError, Outbox, Sender, Spawned};
use afteraction::prelude::*;
use afteraction::{Despawned, Diff, Timer, Value};
use serde::{Deserialize, Serialize};

use crate::support::{game, lines, record, record_with, steps};

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    name: Option<String>,
    health: u32,
}

/// Its order differs from run to run.
#[derive(Default, Serialize, Deserialize)]
struct Army {
    units: HashMap<u32, Unit>,
}

#[derive(Serialize, Deserialize)]
enum Order {
    Enlist(u32, Option<String>),
    Dismiss(u32),
}

#[derive(Serialize, Deserialize)]
struct Hit(u32);

fn id(number: u32) -> ActorId {
    ActorId::entity(number, 0)
}

fn enlist(number: u32, name: &str) -> Order {
    Order::Enlist(number, Some(name.to_owned()))
}

fn army(game: &mut Builder) {
    game.input::<Order>("order").message::<Hit>("hit");
    game.component("army", Army::default()).on(|army, order: &Order, ctx| match order {
        Order::Enlist(number, name) => {
            army.units.insert(*number, Unit { name: name.clone(), health: 100 });
            ctx.note_spawn(id(*number));
        }
        Order::Dismiss(number) => _ = army.units.remove(number),
    });
    game.show_actors("unit", |army: &Army, shown| {
        for (&number, unit) in &army.units {
            match &unit.name {
                Some(name) => shown.add_named(id(number), name, unit),
                None => shown.add(id(number), unit),
            }
        }
    });
}

fn give(bus: &mut Bus, orders: impl IntoIterator<Item = Order>) {
    orders.into_iter().for_each(|order| bus.input(order).unwrap());
    bus.step().unwrap();
}

/// In tick 5, unit 3 hits the captain.
fn battle(damage: u32) -> Game {
    game(move |game| {
        army(game);
        game.component("fight", ()).on(move |(), _: &Tick, ctx| {
            if ctx.tick() == 5 {
                ctx.get_mut::<Army>().units.get_mut(&7).unwrap().health -= damage;
                let outbox = Outbox::new();
                outbox.by(id(3)).send_about(id(7), Hit(damage));
                ctx.send_all(&outbox);
            }
        });
    })
}

fn record_battle(damage: u32) -> Recording {
    let play = |bus: &mut Bus| {
        give(bus, (0..7).map(|number| Order::Enlist(number, None)).chain([enlist(7, "captain")]));
        steps(bus, 9);
    };
    record_with(&battle(damage), |recorder| recorder.keep_state(true), play).open()
}

#[test]
fn an_id_reads_back_as_it_is_shown_and_is_never_one_of_the_bus() {
    for (id, text) in [
        (ActorId::entity(0, 0), "e0"),
        (ActorId::entity(3, 1), "e3v1"),
        (ActorId::entity(u32::MAX, 9), "e4294967295v9"),
    ] {
        assert_eq!((id.to_string(), text.parse()), (text.to_owned(), Ok(id)));
    }
    assert_eq!("3v9".parse::<ActorId>().unwrap().as_entity(), None);
    assert!(ActorId::entity(1, u32::MAX).as_entity().is_some());
}

#[test]
fn diff_names_the_entity_before_the_part_that_holds_it_and_follows_the_sender_to_its_spawning() {
    let report = Diff::new(&record_battle(10), &record_battle(20)).run().unwrap();
    let first = report.first.unwrap();
    assert_eq!((first.tick, &*first.type_name, first.actor.as_deref()), (5, "hit", Some("captain")));
    let chain: Vec<_> =
        first.causes.iter().map(|cause| (&*cause.type_name, cause.actor.as_deref())).collect();
    assert_eq!(chain, [("aa.tick", None), ("aa.spawned", Some("e3")), ("order", None)]);

    let verdict = Replay::new(&battle(20), &record_battle(10)).verify().unwrap().first.unwrap();
    assert_eq!((&*verdict.part, verdict.field.as_deref()), ("unit", Some("captain.health")));
}

#[test]
fn the_order_of_the_games_own_container_changes_nothing() {
    let (a, b) = (record_battle(10), record_battle(10));
    let report = Diff::new(&a, &b).run().unwrap();
    assert!(report.first.is_none() && report.incomplete.is_empty(), "{report}");
    assert_eq!(a.snapshot(10).unwrap().unwrap().part("unit"), b.snapshot(10).unwrap().unwrap().part("unit"));
    let checkup = Replay::new(&battle(10), &a).check().unwrap();
    assert!(checkup.findings.is_empty(), "{checkup}");
}

#[test]
fn a_file_with_hashes_alone_still_gives_the_entity_of_a_small_change() {
    let recording = record(&battle(10), |bus| {
        give(bus, [Order::Enlist(2, None), Order::Enlist(7, None)]);
        steps(bus, 30);
    });
    let first = Replay::new(&battle(13), &recording).verify().unwrap().first.unwrap();
    assert_eq!((&*first.part, first.field.as_deref()), ("unit", Some("e7.health")));
}

#[test]
fn comings_and_goings_are_announced_in_their_tick() {
    let recording = record(&game(army), |bus| {
        give(bus, [enlist(2, "scout"), Order::Enlist(1, None)]);
        give(bus, [Order::Dismiss(2), enlist(5, "scout")]);
        give(bus, [enlist(5, "spy")]);
    });
    let announced = lines(&recording).into_iter().filter(|(name, ..)| name.ends_with("spawned"));
    let text = |(name, envelope, value): crate::support::Line| {
        let given = value.get("name").and_then(Value::as_str).unwrap_or("-");
        format!("{} {name} {} {given}", envelope.tick, envelope.actor.unwrap())
    };
    let expected = [
        "0 aa.spawned e1 -",
        "0 aa.spawned e2 scout",
        "1 aa.despawned e2 -",
        "1 aa.spawned e5 scout",
        "2 aa.spawned e5 spy",
    ];
    assert_eq!(announced.map(text).collect::<Vec<_>>(), expected);
    assert!(
        lines(&recording)
            .iter()
            .any(|(name, envelope, _)| name == "aa.despawned" && envelope.sender == Sender::Bus)
    );
}

#[test]
fn repeated_and_reserved_names_do_not_stop_the_game_and_survive_a_restore() {
    let mut bus = game(army).start(0).unwrap();
    give(&mut bus, [enlist(1, "orc"), enlist(2, "orc"), enlist(3, "aa.bus")]);
    give(&mut bus, [Order::Dismiss(1)]);
    let mut restored = game(army).start(0).unwrap();
    restored.restore(&bus.snapshot().unwrap()).unwrap();
    for bus in [&bus, &restored] {
        assert_eq!([1, 2, 3].map(|number| bus.name_of(id(number))), [None, Some("orc#e2"), None]);
        assert_eq!([1, 2].map(|number| bus.is_alive(id(number))), [false, true]);
    }
    let without_table = |bus: &Bus| bus.snapshot().unwrap().to_value(|part| part != "army").unwrap();
    assert_eq!(without_table(&restored), without_table(&bus));
}

#[test]
fn timers_and_watches_go_by_an_entity_and_end_with_it() {
    #[derive(Serialize, Deserialize)]
    struct Medic(Vec<String>);
    let game = game(|game| {
        army(game);
        game.actor::<Medic>("medic")
            .on_watched(|medic, _: &Timer, ctx| medic.0.push(format!("timer {}", ctx.tick())))
            .on_watched(|medic, _: &Despawned, ctx| {
                medic.0.push(format!("lost {}", ctx.name_of(id(1)).unwrap()))
            });
        game.on_start(|ctx| _ = ctx.spawn_named("medic", Medic(Vec::new())));
        game.component("care", ()).on(|(), spawned: &Spawned, ctx| {
            if spawned.name.as_deref() == Some("scout") {
                ctx.watch(ctx.find("medic").unwrap(), id(1));
                ctx.set_repeating_timer("pulse", Some(id(1)), Duration::from_millis(30));
            }
        });
    });
    let mut bus = game.start(0).unwrap();
    give(&mut bus, [enlist(1, "scout")]);
    steps(&mut bus, 2);
    give(&mut bus, [Order::Dismiss(1)]);
    give(&mut bus, [enlist(1, "another")]);
    steps(&mut bus, 9);
    assert_eq!(bus.actors::<Medic>().next().unwrap().1.0, ["timer 2", "lost scout"]);
    assert_eq!(bus.timer("pulse", Some(id(1))), None);
}

#[test]
fn an_id_that_is_shown_twice_or_is_not_an_entitys_is_an_error() {
    let showing = |other: ActorId| {
        game(move |game| {
            game.shared("score", 0_u8).show_actors("ship", |score: &u8, shown| shown.add(id(0), score));
            game.show_actors("shot", move |score: &u8, shown| shown.add(other, score));
        })
    };
    let twice = showing(id(0)).start(0).unwrap_err().to_string();
    assert!(twice.starts_with(r#"e0 is shown twice, as a "ship" and as a "shot""#), "{twice}");
    assert!(matches!(showing("1v1".parse().unwrap()).start(0), Err(BusError::NotAnEntity { .. })));
    showing(ActorId::entity(0, 1)).start(0).unwrap();
}

#[test]
fn the_bus_does_not_despawn_what_it_does_not_own() {
    let game = game(|game| _ = game.component("rule", ()).on(|(), _: &Tick, ctx| ctx.despawn(id(1))));
    assert!(matches!(game.start(0).unwrap().step(), Err(BusError::NotOwned { .. })));
}

#[test]
fn what_is_private_in_a_part_does_not_get_out_through_its_entities_or_their_names() {
    let original = record(&game(army), |bus| give(bus, [enlist(1, "bob")]));
    let folder = tempfile::tempdir().unwrap();
    let marked = original.with_private(["army.units".to_owned(), "order".to_owned()]);
    let copy = marked.share(folder.path().join("copy.aarec"), false).unwrap().recording;
    let all_of = |recording: &Recording| {
        let mut messages = recording.messages(..);
        let mut text = recording.snapshot(1).unwrap().unwrap().to_value(|_| true).unwrap().to_string();
        while let Some(mut message) = messages.next_message().unwrap() {
            text += &format!("{:?} {}", message.name_of(id(1)).map(str::to_owned), message.value().unwrap());
        }
        ["bob", "health: 100"].map(|secret| text.contains(secret))
    };
    assert_eq!((all_of(&original), all_of(&copy)), ([true; 2], [false; 2]));
}

#[test]
fn a_message_is_put_down_to_the_name_that_its_entity_had_at_the_time() {
    let recording = record(&game(army), |bus| {
        give(bus, [enlist(0, "ann")]);
        give(bus, [enlist(0, "bob")]);
        give(bus, [Order::Dismiss(0)]);
        give(bus, [Order::Enlist(0, None)]);
        give(bus, [enlist(0, "cy")]);
    });
    let (mut messages, mut names) = (recording.messages(..), Vec::new());
    while let Some(message) = messages.next_message().unwrap() {
        names.extend(message.envelope().actor.map(|actor| message.name_of(actor).unwrap_or("-").to_owned()));
    }
    assert_eq!(names, ["ann", "bob", "bob", "-", "cy"]);
}

#[test]
fn a_name_never_passes_for_the_label_of_another_entity() {
    let mut bus = game(army).start(0).unwrap();
    give(
        &mut bus,
        [Order::Enlist(1, None), enlist(2, "e1"), enlist(3, "orc"), enlist(4, "orc#e5"), enlist(5, "orc")],
    );
    let names = [2, 4, 5].map(|number| bus.name_of(id(number)).unwrap());
    assert_eq!(names, ["e1#e2", "orc#e5#e4", "orc#e5"]);
}

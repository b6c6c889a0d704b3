//! What changed between two recordings.

use std::time::Duration;

use afteraction::compare::{DiffReport, DifferenceKind, Outcome, Rules};
use afteraction::{Control, Diff, Game, Recorder, Recording, Replay, Tick, Timer};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arena;
use crate::support::{Memory, assert_says, cases, game, publish, record, record_with, steps};

fn diff(a: &Recording, b: &Recording, rules: Rules) -> DiffReport {
    Diff::new(a, b).rules(rules).run().unwrap()
}

fn counts(report: &DiffReport) -> [u64; 4] {
    [report.changed, report.added, report.removed, report.reordered]
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Plain {
    id: u32,
    pos: [f32; 2],
}

#[derive(Serialize, Deserialize)]
struct Irregular {
    id: Option<u32>,
    pos: Vec<f32>,
}

/// Whether it is of the irregular type, its actor, and its value.
type Entry = (bool, u8, Plain);

fn log(ticks: &[Vec<Entry>]) -> Recording {
    let game = game(|game| {
        game.log_only().message::<Plain>("plain").message::<Irregular>("irregular").actor::<()>("thing");
        game.on_start(|ctx| (0..3).for_each(|n| _ = ctx.spawn_named(&n.to_string(), ())));
    });
    let play = |bus: &mut afteraction::Bus| {
        for tick in ticks {
            for &(is_irregular, actor, plain) in tick {
                let (actor, irregular) = (
                    bus.find(&actor.to_string()).unwrap(),
                    Irregular { id: Some(plain.id), pos: plain.pos.into() },
                );
                bus.edit(|ctx| {
                    if is_irregular { ctx.send_about(actor, irregular) } else { ctx.send_about(actor, plain) }
                })
                .unwrap();
            }
            bus.step().unwrap();
        }
    };
    record_with(&game, |recorder| recorder.keyframe_every(3), play).open()
}

/// The textbook edit distance.
fn distance(a: &[Plain], b: &[Plain]) -> u64 {
    let mut row: Vec<u64> = (0..=b.len() as u64).collect();
    for (x, count) in a.iter().zip(1..) {
        let mut next = vec![count];
        b.iter()
            .enumerate()
            .for_each(|(j, y)| next.push((row[j] + u64::from(x != y)).min(row[j + 1] + 1).min(next[j] + 1)));
        row = next;
    }
    row[b.len()]
}

fn edited_logs() -> impl Strategy<Value = (Vec<Vec<Entry>>, Vec<Vec<Entry>>)> {
    let slot = (any::<bool>(), 0..3u8, prop::option::weighted(0.12, 0..3u8));
    prop::collection::vec(prop::collection::vec(slot, 0..14), 1..8).prop_map(|ticks| {
        let (mut a, mut b, mut id) = (vec![], vec![], 0);
        for tick in ticks {
            let (mut old, mut new) = (vec![], vec![]);
            for (is_irregular, actor, edit) in tick {
                id += 1;
                let entry = |y| (is_irregular, actor, Plain { id, pos: [id as f32, y] });
                old.extend((edit != Some(0)).then(|| entry(0.0)));
                new.extend((edit != Some(1)).then(|| entry(if edit == Some(2) { 0.5 } else { 0.0 })));
            }
            a.push(old);
            b.push(new);
        }
        (a, b)
    })
}

proptest! {
    #![proptest_config(cases(128))]

    #[test]
    fn diff_agrees_with_a_plain_comparison_of_randomly_edited_logs((a, b) in edited_logs()) {
        let report = diff(&log(&a), &log(&b), Rules::new());
        let group = |tick: &[Entry], key| tick.iter().filter(|entry| (entry.0, entry.1) == key).map(|entry| entry.2).collect::<Vec<_>>();
        let keys = || [false, true].into_iter().flat_map(|is_irregular| (0..3).map(move |actor| (is_irregular, actor)));
        let edits: u64 = a.iter().zip(&b).flat_map(|(a, b)| keys().map(move |key| distance(&group(a, key), &group(b, key)))).sum();
        prop_assert_eq!(report.changed + report.added + report.removed, edits);
        prop_assert_eq!(a.concat().len() as u64 + report.added, b.concat().len() as u64 + report.removed);
        prop_assert_eq!(report.first.map(|first| first.tick as usize), a.iter().zip(&b).position(|(a, b)| a != b));
    }
}

#[test]
fn one_inserted_message_is_one_difference_and_a_change_of_order_is_only_that() {
    let compare = |a: &[u32], b: &[u32]| diff(&publish(a.to_vec()), &publish(b.to_vec()), Rules::new());
    let inserted = compare(&[1, 2, 3, 4], &[1, 9, 2, 3, 4]);
    assert_eq!(counts(&inserted), [0, 1, 0, 0]);
    assert_says(&inserted, &["only in B", "nothing -> 9"]);
    assert_eq!(counts(&compare(&[0, 0, 0, 0], &[1, 0, 0, 1])), [2, 0, 0, 0]);
    let moved = compare(&[1, 2, 3, 4], &[2, 3, 4, 1]);
    assert_eq!((counts(&moved), moved.first.unwrap().kind), ([0, 0, 0, 1], DifferenceKind::Reordered));
    assert!(diff(&publish([1, 2]), &publish([2, 1]), Rules::new().ignore_order()).is_same());

    let many: Vec<u32> = (0..20_000).collect();
    let edited: Vec<u32> = many
        .iter()
        .filter(|&n| n % 1000 != 500)
        .map(|&n| if n % 7000 == 3 { n + 50_000 } else { n })
        .collect();
    assert_eq!(counts(&compare(&many, &edited)), [3, 0, 20, 0]);
}

#[test]
fn numbers_match_within_abs_plus_rel_and_nan_matches_nan() {
    let matches = |a: f64, b: f64, abs, rel| {
        let rules = || Rules::new().tolerance(abs, rel).unwrap();
        let (fixed, irregular) = (
            diff(&publish([a]), &publish([b]), rules()),
            diff(&publish([vec![a]]), &publish([vec![b]]), rules()),
        );
        assert_eq!(fixed.is_same(), irregular.is_same());
        fixed.is_same()
    };
    assert!(matches(100.0, 102.0, 1.0, 0.01) && !matches(100.0, 102.1, 1.0, 0.01));
    assert!(matches(f64::NAN, -f64::NAN, 0.0, 0.0) && !matches(f64::NAN, 0.0, 1e9, 1.0));
    assert!(matches(f64::INFINITY, f64::INFINITY, 0.0, 0.0) && !matches(f64::INFINITY, 1.0, 0.0, 1.0));
    assert!(matches(0.0, -0.0, 0.0, 0.0));
    assert_eq!(
        diff(&publish([u64::MAX]), &publish([u64::MAX - 1]), Rules::new()).summary[0].largest,
        Some(1.0)
    );
}

#[test]
fn named_actors_are_matched_by_name_in_envelopes_and_in_values() {
    let with = |extras: usize| {
        game(move |game| {
            game.message::<afteraction::ActorId>("aim").actor::<u8>("extra");
            game.actor::<()>("hero").on_tick(|_, _, ctx| ctx.send(ctx.find("right").unwrap()));
            game.on_start(move |ctx| {
                (0..extras).for_each(|_| _ = ctx.spawn(0u8));
                ["left", "right"].into_iter().for_each(|name| _ = ctx.spawn_named(name, ()));
            });
        })
    };
    let [a, b] = [0, 1].map(|extras| record(&with(extras), |bus| steps(bus, 5)));
    let report = diff(&a, &b, Rules::new());
    assert_eq!((counts(&report), report.first.unwrap().type_name), ([0; 4], "extra".to_owned()));
    assert!(report.summary.iter().all(|tally| tally.type_name != "aim"));
}

mod version_1 {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Hit {
        dmg: u8,
        sound: String,
        range: f32,
    }

    #[derive(Default, Serialize, Deserialize)]
    struct Guard {
        wounds: u32,
    }

    pub fn game() -> Game {
        Game::new("duel", "1", |_: &(), game| {
            game.input::<u8>("swing").message::<u16>("lunge").message::<Hit>("hit");
            game.component("sword", ()).on(|_, force: &u8, ctx| ctx.send(u16::from(*force))).on(
                |_, force: &u16, ctx| {
                    ctx.send_about(
                        ctx.find("guard").unwrap(),
                        Hit { dmg: *force as u8, sound: "clang".into(), range: 0.1 },
                    );
                },
            );
            game.actor::<Guard>("fighter").on(|guard, hit: &Hit, _| guard.wounds += u32::from(hit.dmg));
            game.on_start(|ctx| _ = ctx.spawn_named("guard", Guard::default()));
        })
    }
}

mod version_2 {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Hit {
        range: f64,
        damage: u8,
        critical: bool,
    }

    #[derive(Default, Serialize, Deserialize)]
    struct Guard {
        alert: bool,
        wounds: u32,
    }

    pub fn game(doubles_from: u16) -> Game {
        Game::new("duel", "2", move |_: &(), game| {
            game.input::<u8>("swing")
                .message::<u16>("lunge")
                .message::<Hit>("impact")
                .message::<bool>("heartbeat");
            game.component("sword", ())
                .on(|_, force: &u8, ctx| ctx.send(u16::from(*force)))
                .on(|_, _: &Tick, ctx| ctx.send(true))
                .on(move |_, &force: &u16, ctx| {
                    let damage = if force >= doubles_from { force * 2 } else { force } as u8;
                    ctx.send_about(ctx.find("guard").unwrap(), Hit { range: 0.1, damage, critical: false });
                });
            game.actor::<Guard>("fighter").on(|guard, hit: &Hit, _| guard.wounds += u32::from(hit.damage));
            game.on_start(|ctx| _ = ctx.spawn_named("guard", Guard::default()));
        })
    }
}

fn duel(game: &Game) -> Recording {
    duel_with(game, false)
}

fn duel_with(game: &Game, keeps_state: bool) -> Recording {
    record_with(
        game,
        |recorder| recorder.keep_state(keeps_state),
        |bus| {
            for force in 1..=9u8 {
                steps(bus, 20);
                bus.input(Control::tag(format!("round {force}"))).unwrap();
                bus.input(force).unwrap();
            }
            steps(bus, 1);
        },
    )
    .open()
}

fn renames() -> Rules {
    Rules::from_toml("[rename]\nhit = 'impact'\n'hit.dmg' = 'impact.damage'").unwrap()
}

#[test]
fn two_versions_differ_once_in_each_type_change_and_at_the_right_tick_field_and_cause() {
    let report = diff(&duel(&version_1::game()), &duel(&version_2::game(7)), renames());
    let changes: Vec<String> = report.type_changes.iter().map(ToString::to_string).collect();
    assert_eq!(
        changes,
        [
            "heartbeat: added (message type)",
            "impact.sound: removed (string)",
            "impact.critical: added (bool)",
            "impact.range: retyped from f32 to f64",
            "fighter.alert: added (bool)"
        ]
    );
    assert_eq!(
        (counts(&report), &*report.context[0].what, &report.warnings),
        ([3, 0, 0, 0], "version", &vec![])
    );
    let first = report.first.as_ref().unwrap();
    assert_eq!(
        (first.tick, &*first.type_name, first.actor.as_deref(), first.fields.len()),
        (140, "impact", Some("guard"), 1)
    );
    assert_eq!(
        first.causes.iter().map(|cause| (&*cause.type_name, &*cause.sender)).collect::<Vec<_>>(),
        [("lunge", "component sword"), ("swing", "input")]
    );
    assert_says(&report, &["tick 140 (2.333s), at tag \"round 7\"", "damage: 7 -> 14", "fighter.wounds"]);
    let damage = report.summary.iter().find(|tally| tally.field == "damage").unwrap();
    assert_eq!((damage.count, damage.largest), (3, Some(9.0)));

    let refactored = diff(&duel(&version_1::game()), &duel(&version_2::game(99)), renames());
    assert!(refactored.first.is_none() && !refactored.is_same(), "{refactored}");
}

#[test]
fn rules_apply_per_type_and_field_and_one_that_matches_nothing_is_a_warning() {
    let [a, b] = [7, 99].map(|doubles_from| duel_with(&version_2::game(doubles_from), true));
    let with = |text: &str| diff(&a, &b, Rules::from_toml(text).unwrap());
    assert!(with("ignore = ['impact.damage', 'fighter.wounds']").is_same());
    assert!(with("[tolerance]\nimpact.damage = { abs = 9 }\n'fighter' = { rel = 0.5 }").is_same());
    assert_eq!(with("abs = 100\n[tolerance]\n'*.damage' = { abs = 8 }").changed, 1);
    let misspelt = Diff::new(&a, &a)
        .rules(Rules::new().ignore("impact.dammage").ignore("impact.damage").rename("x", "y").unwrap());
    assert_eq!(
        misspelt.run().unwrap().warnings,
        ["the rule for \"impact.dammage\" matches nothing", "the rule for \"x\" matches nothing"]
    );
    assert_says(Rules::from_toml("abs = 1\nignor = []").unwrap_err(), &["line 2", "ignor", "ignore"]);
    assert_says(Rules::from_toml("[tolerance]\n\nhit = 3").unwrap_err(), &["line 3", "abs = 0.5"]);
    assert_says(Rules::from_toml("rel = -1").unwrap_err(), &["0 or more"]);
}

#[test]
fn a_difference_of_state_alone_names_its_part_and_tick() {
    let original = arena::record(1, 150, |recorder| recorder.keyframe_every(50)).0.open();
    let replayed = |replay: Replay| {
        let memory = Memory::default();
        replay.record(Recorder::to_writer(memory.clone())).unwrap();
        diff(&original, &memory.open(), Rules::new())
    };
    let replay = Replay::new(&arena::game(), &original);
    assert!(replayed(replay.clone()).is_same());
    let report = replayed(replay.set("state", 70));
    let first = report.first.as_ref().unwrap();
    assert_eq!(
        (first.kind, first.tick, &*first.type_name, counts(&report)),
        (DifferenceKind::State, 70, "tally", [0; 4])
    );
    assert!(
        report
            .summary
            .iter()
            .any(|tally| (tally.kind, tally.first_tick, tally.count) == (DifferenceKind::State, 100, 2))
    );
}

#[test]
fn lengths_differ_and_messages_that_one_side_lacks_are_incomplete() {
    let ticking = game(|game| {
        game.message::<u8>("beat").component("heart", ()).on(|_, _: &Timer, ctx| ctx.send(0u8));
        game.on_start(|ctx| ctx.set_repeating_timer("beat", None, Duration::from_secs(1)));
    });
    let [short, long] = [100, 200].map(|ticks| record(&ticking, |bus| steps(bus, ticks)));
    let report = diff(&short, &long, Rules::new());
    assert_eq!((report.first.as_ref().unwrap().tick, counts(&report)), (100, [0, 2, 0, 0]));
    let sparse =
        record_with(&ticking, |recorder| recorder.inputs_only().keyframe_every(7), |bus| steps(bus, 200))
            .open();
    assert_eq!(diff(&long, &sparse, Rules::new()).outcome(), Outcome::Incomplete);
    assert_eq!(diff(&short, &sparse, Rules::new()).first.unwrap().kind, DifferenceKind::Length);
}

//! Changes of type, hash tables and rules hide nothing else.

use std::collections::{BTreeMap, HashMap, HashSet};

use afteraction::compare::{Outcome, ShortfallKind};
use afteraction::{Game, Recorder, Replay, Tick, Value};
use serde::{Deserialize, Serialize};

use super::town::{Edit, Fault, Refactor, Spot, first_version, record, town};
use super::{diff, verify};
use crate::support::{self, Memory, assert_says, game, publish, record_with, steps};

const GROWN: Refactor = Refactor { world: Edit::Added, unit: Edit::Renamed, renames_variants: true };

fn fault(spot: Spot, by: f32) -> Option<Fault> {
    Some(Fault { spot, tick: 52, ticks: 13, by })
}

#[test]
fn a_number_that_is_off_by_a_little_is_worked_out_from_its_hash() {
    let verdict = verify(&town(GROWN, fault(Spot::Health(1), 2.0)), &record(&first_version(), false), "");
    assert_says(
        &verdict,
        &["tick 52", "world.units.1.health: recorded 87, replayed 89", "world.fame: added"],
    );
}

#[test]
fn a_rule_leaves_out_what_it_names_and_no_more() {
    let before = record(&first_version(), true);
    let outcome =
        |spot, by, rules| verify(&town(Refactor::default(), fault(spot, by)), &before, rules).outcome();
    assert_eq!(outcome(Spot::Wind, 0.25, "abs = 0.5"), Outcome::Same);
    assert_eq!(outcome(Spot::Wind, 0.75, "abs = 0.5"), Outcome::Different);
    assert_eq!(outcome(Spot::Gold, 1.0, "ignore = ['world.gold']"), Outcome::Same);
    assert_eq!(outcome(Spot::Gold, 1.0, "ignore = ['world.wind']"), Outcome::Different);
    assert_eq!(outcome(Spot::Health(1), 1.0, "ignore = ['world.units.0']"), Outcome::Different);
}

#[test]
fn digests_settle_an_ignored_field_without_any_values() {
    let [a, b] = [None, fault(Spot::Gold, 1.0)].map(|fault| record(&town(Refactor::default(), fault), false));
    assert!(diff(&a, &b, "ignore = ['world.gold']").is_same());
    assert_eq!(diff(&a, &b, "ignore = ['world.wind']").outcome(), Outcome::Different);
    assert_eq!(diff(&a, &b, "abs = 1e-9").first.unwrap().fields[0].field, "gold");
}

#[test]
fn a_tolerance_without_values_is_incomplete_until_a_replay_has_stored_them() {
    let games = [None, fault(Spot::Wind, 0.25)].map(|fault| town(Refactor::default(), fault));
    let [a, b] = games.each_ref().map(|game| record(game, false));
    let report = diff(&a, &b, "abs = 0.5");
    assert_eq!((report.outcome(), report.incomplete[0].kind), (Outcome::Incomplete, ShortfallKind::NoValues));
    assert_eq!(report.incomplete[0].ticks, Some(52..65));

    let [a, b] = [(&games[0], a), (&games[1], b)].map(|(game, recording)| {
        let memory = Memory::default();
        Replay::new(game, &recording).record(Recorder::to_writer(memory.clone())).unwrap();
        memory.open()
    });
    assert!(diff(&a, &b, "abs = 0.5").is_same());
    assert_eq!(diff(&a, &b, "abs = 0.1").first.unwrap().tick, 52);
}

fn counting(name: &'static str, step: u32) -> Game {
    game(move |game| _ = game.component(name, 0u32).on(move |count, _: &Tick, _| *count += step))
}

#[test]
fn a_renamed_part_is_no_pass_until_a_rule_pairs_it() {
    let before = support::record(&counting("score", 1), |bus| steps(bus, 20));
    let unpaired = verify(&counting("points", 2), &before, "");
    assert_eq!(unpaired.outcome(), Outcome::Incomplete);
    assert_says(&unpaired, &["score", "points", "--rename"]);
    assert!(verify(&counting("points", 1), &before, "rename.score = 'points'").passed());
    assert_eq!(verify(&counting("points", 2), &before, "rename.score = 'points'").first.unwrap().tick, 0);
}

#[derive(Default, Serialize, Deserialize)]
struct Shop {
    stock: HashMap<u32, u32>,
    seen: HashSet<u32>,
    sold: Vec<u32>,
}

fn shop(sells_in_order_from: u64) -> Game {
    game(move |game| {
        game.message::<HashMap<u32, u32>>("stock");
        game.component("shop", Shop::default()).on(move |shop, _: &Tick, ctx| {
            let item = ctx.tick() as u32 % 24;
            *shop.stock.entry(item).or_default() += 1;
            shop.seen.insert(item);
            ctx.send(shop.stock.clone());
            if ctx.tick() >= sells_in_order_from {
                shop.sold = shop.stock.keys().copied().collect();
            }
        });
    })
}

#[test]
fn a_hash_table_verifies_until_its_order_changes_what_the_game_does() {
    let recorded =
        |game: &Game| record_with(game, |recorder| recorder.keyframe_every(25), |bus| steps(bus, 60)).open();
    let lookups = shop(u64::MAX);
    assert_says(verify(&lookups, &recorded(&lookups), ""), &["60 ticks checked, and all match"]);
    assert!(diff(&recorded(&lookups), &recorded(&lookups), "").is_same());

    let first = verify(&shop(33), &recorded(&shop(33)), "").first.unwrap();
    assert_eq!((first.tick, &*first.part), (33, "shop"));
    assert_says(first.field.unwrap(), &["sold"]);
}

#[test]
fn a_new_key_in_a_map_is_a_difference_and_no_type_change() {
    let items = |keys: &[&str]| publish([BTreeMap::from_iter(keys.iter().map(|key| (key.to_string(), 1)))]);
    let report = diff(&items(&["rope"]), &items(&["key", "rope"]), "");
    assert_eq!((&*report.first.unwrap().fields[0].field, report.type_changes), ("key", vec![]));
}

#[test]
fn a_grid_of_four_million_cells_is_shown_and_compared_by_field() {
    const CELLS: usize = 2048 * 2048;
    #[derive(Serialize, Deserialize)]
    struct Level {
        cells: Vec<u8>,
    }
    let digging = |cell: usize| {
        game(move |game| {
            let level = Level { cells: vec![0; CELLS] };
            game.component("level", level).on(move |level, _: &Tick, _| level.cells[cell] = 1);
        })
    };
    let [a, b] = [7, CELLS - 1].map(|cell| support::record(&digging(cell), |bus| steps(bus, 1)));
    let level = a.snapshot(1).unwrap().unwrap().part("level").unwrap().unwrap();
    assert_eq!(level.get("cells.7").and_then(Value::as_f64), Some(1.0));
    assert_says(diff(&a, &b, ""), &["cells.7: 1 -> 0", "cells.4194303: 0 -> 1"]);
}

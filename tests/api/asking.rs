//! `find`, `why`, `watch` and `trace` on a game whose every change is known.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use afteraction::replay::{Found, Stamp};
use afteraction::{Game, Recording, Replay, ReplayError, Tick, Value};
use serde::{Deserialize, Serialize};

use crate::support::{assert_says, game, record, steps};

#[derive(Serialize, Deserialize)]
struct Shoot(usize);

#[derive(Serialize, Deserialize)]
struct Hit {
    unit: usize,
    damage: i32,
}

#[derive(Serialize, Deserialize)]
struct Unit {
    hp: i32,
    age: u32,
}

#[derive(Serialize, Deserialize)]
struct World {
    units: Vec<Unit>,
}

/// The line that registers the handler of `Hit`.
const HIT_LINE: u32 = line!() + 13;

/// A shot hits in its own tick. Whoever is below 0 is healed in the next tick that 100 divides.
fn skirmish(damage: i32) -> Game {
    game(move |game| {
        game.input::<Shoot>("shoot").message::<Hit>("hit");
        game.component("gun", ()).on(move |_, shoot: &Shoot, ctx| ctx.send(Hit { unit: shoot.0, damage }));
        let units = vec![Unit { hp: 10, age: 0 }, Unit { hp: 10, age: 0 }];
        let world = game.component("world", World { units });
        let hurt = |world: &mut World, hit: &Hit, _: &mut afteraction::Ctx<'_>| {
            world.units[hit.unit].hp -= hit.damage
        };
        // Each handler is registered on a line of its own.
        let world = world.on(hurt);
        world.on(|world, _: &Tick, ctx| {
            for unit in &mut world.units {
                unit.age += 1;
                if unit.hp < 0 && ctx.tick().is_multiple_of(100) {
                    unit.hp = 10;
                }
            }
        });
    })
}

/// Unit 1 is shot in ticks 20 and 30, and unit 0 in 1450 and 1460.
fn recording() -> Recording {
    record(&skirmish(6), |bus| {
        for (tick, unit) in [(20, 1), (30, 1), (1450, 0), (1460, 0)] {
            steps(bus, tick - bus.tick());
            bus.input(Shoot(unit)).unwrap();
        }
        steps(bus, 20);
    })
}

fn replay() -> Replay {
    Replay::new(&skirmish(6), &recording())
}

fn find(replay: &Replay, conditions: &str) -> Result<Found, ReplayError> {
    replay.find(&conditions.parse().unwrap(), .., |_| {})
}

fn number(value: &Option<Value>) -> f64 {
    value.as_ref().unwrap().as_f64().unwrap()
}

#[test]
fn find_gives_each_stretch_from_the_first_state_that_meets_the_condition() {
    let found = find(&replay(), "world.units.*.hp < 0").unwrap();
    let stretches: Vec<_> = found.matches.iter().map(|it| (it.tick, it.until, &*it.values[0].path)).collect();
    assert_eq!(stretches, [(31, Some(101), "world.units.1.hp"), (1461, None, "world.units.0.hp")]);
    assert_eq!((found.states, found.caveats), (1481, Default::default()));
    assert_eq!(find(&replay(), "world.units.*.hp < -2").unwrap().matches, []);
}

#[test]
fn find_sees_a_condition_that_holds_in_one_state_only() {
    for age in [0, 777, 1480] {
        let found = find(&replay(), &format!("world.units.0.age = {age}")).unwrap();
        assert_eq!(found.matches.iter().map(|it| it.tick).collect::<Vec<_>>(), [age]);
    }
}

#[test]
fn a_condition_that_could_never_hold_is_an_error_and_not_an_empty_answer() {
    let refusal = |conditions| find(&replay(), conditions).unwrap_err();
    assert_says(refusal("wrold.units.*.hp < 0"), &["wrold", "world"]);
    assert_says(refusal("world.units.*.hpp < 0"), &["hpp", "\"hp\""]);
    assert_says(refusal("world.units.0.hp"), &["an operator"]);
    assert_says(refusal("world.units.* < 0"), &["world.units.*"]);
    assert_says(replay().why("world.units.2.hp", 50, 1).unwrap_err(), &["world.units.2.hp"]);
}

#[test]
fn an_answer_about_a_build_that_runs_differently_says_so() {
    let found = find(&Replay::new(&skirmish(11), &recording()), "world.units.*.hp < 0").unwrap();
    assert_eq!(found.matches[0].tick, 21);
    assert_eq!(found.caveats.diverged, Some((64, vec!["world".to_owned()])));
}

#[test]
fn why_gives_each_write_with_its_handler_and_the_input_behind_it() {
    let history = replay().why("world.units.1.hp", 1480, 10).unwrap();
    let writes: Vec<_> =
        history.changes.iter().map(|it| (it.tick, number(&it.before), number(&it.after))).collect();
    assert_eq!(
        (writes, history.has_more),
        (vec![(100, -2.0, 10.0), (30, 4.0, -2.0), (20, 10.0, 4.0)], false)
    );

    let hit = &history.changes[1];
    let handler = hit.handler.as_ref().unwrap();
    assert_eq!((handler.file, handler.line), (file!(), HIT_LINE));
    let chain: Vec<_> = hit.message.iter().chain(&hit.causes).map(|it| &*it.type_name).collect();
    assert_eq!(chain, ["hit", "shoot"]);
    assert_eq!(history.changes[0].handler.as_ref().unwrap().line, HIT_LINE + 1);
}

#[test]
fn why_leaves_out_the_run_of_the_tick_that_it_is_asked_about() {
    let latest = |tick: u64| replay().why("world.units.1.hp", tick, 1).unwrap();
    assert_eq!(latest(20).changes, []);
    assert_eq!((latest(30).changes[0].tick, latest(31).changes[0].tick), (20, 30));
    assert!(latest(31).has_more);
}

#[test]
fn watch_gives_the_first_values_and_then_each_change() {
    let mut seen = Vec::new();
    let see = |reading: afteraction::replay::Reading| {
        seen.push((reading.tick, reading.path, number(&reading.value)));
        ControlFlow::Continue(())
    };
    replay().watch(&["world.units.*.hp"], 25..200, see).unwrap();
    let expected = [(25, 0, 10.0), (25, 1, 4.0), (31, 1, -2.0), (101, 1, 10.0)];
    assert_eq!(seen, expected.map(|(tick, unit, hp)| (tick, format!("world.units.{unit}.hp"), hp)));
}

#[test]
fn trace_stamps_each_handler_of_its_ticks_once() {
    let stamps = Rc::new(RefCell::new(Vec::new()));
    let noted = stamps.clone();
    replay().trace(1449..1451, move |stamp| noted.borrow_mut().extend(stamp)).unwrap();
    let handled = |stamp: Stamp| Some(format!("{} {}", stamp.tick, stamp.message?.1));
    let mut handled: Vec<_> = stamps.take().into_iter().filter_map(handled).collect();
    handled.sort();
    assert_eq!(handled, ["1449 aa.tick", "1450 aa.tick", "1450 hit", "1450 shoot"]);
}

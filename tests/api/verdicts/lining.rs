//! A late start, other ids or another order in a list leave one change as one.

use afteraction::compare::DiffReport;
use afteraction::{ActorId, Recording, Tick};
use serde::{Deserialize, Serialize};

use super::diff;
use crate::support::{game, record, steps};

#[derive(Clone, Serialize, Deserialize)]
struct Moved {
    x: u64,
}

fn only_change(report: &DiffReport) -> (u64, &str) {
    assert_eq!([report.changed, report.added, report.removed], [1, 0, 0], "{report}");
    let first = report.first.as_ref().unwrap();
    (first.tick, &first.fields[0].field)
}

/// It waits, and then walks for 30 ticks, with one odd step.
fn walk(wait: u64, odd_step: u64) -> Recording {
    record(&game(|game| _ = game.log_only().message::<Moved>("moved")), |bus| {
        steps(bus, wait);
        for step in 0..30 {
            bus.publish(Moved { x: step * step + u64::from(step == odd_step) }).unwrap();
            steps(bus, 1);
        }
    })
}

#[test]
fn a_shift_lines_up_a_late_start_in_either_direction() {
    let (early, late) = (walk(2, 99), walk(7, 11));
    assert!(diff(&early, &late, "").changed > 20);
    assert_eq!(only_change(&diff(&early, &late, "shift = 5")), (13, "x"));
    let found = diff(&late, &early, "shift = 'auto'");
    assert_eq!((found.shift, only_change(&found)), (-5, (18, "x")));
    assert!(diff(&early, &walk(7, 99), "shift = 'auto'").is_same());
    assert!(!diff(&early, &walk(7, 99), "shift = 4").is_same());
}

#[derive(Serialize, Deserialize)]
struct Runner {
    lane: u64,
}

fn race(lanes: [u64; 3], stumbles_in: u64) -> Recording {
    let game = game(move |game| {
        game.message::<Moved>("moved").message::<ActorId>("leader");
        game.actor::<Runner>("runner").on_tick(move |runner, _, ctx| {
            let stumbles = runner.lane == 2 && ctx.tick() == stumbles_in;
            ctx.send(Moved { x: 100 * runner.lane + ctx.tick() + u64::from(stumbles) });
        });
        game.component("judge", ()).on(|_, _: &Tick, ctx| {
            let leader = ctx.actors::<Runner>().find(|(_, runner)| runner.lane == 3).unwrap().0;
            ctx.send(leader);
        });
        game.on_start(move |ctx| lanes.into_iter().for_each(|lane| _ = ctx.spawn(Runner { lane })));
    });
    record(&game, |bus| steps(bus, 12))
}

#[test]
fn actors_are_paired_by_what_they_do() {
    let rules = "match_actors = true\nignore_order = true";
    let (a, b) = (race([1, 2, 3], 99), race([3, 1, 2], 4));
    let report = diff(&a, &b, rules);
    assert_eq!(only_change(&report), (4, "x"));
    assert_eq!(report.actor_pairs, [["1v1", "2v1"], ["2v1", "3v1"], ["3v1", "1v1"]]);
    let unchanged = diff(&a, &race([3, 1, 2], 99), rules);
    assert!(unchanged.first.is_none(), "{unchanged}");
}

#[test]
fn a_list_is_compared_by_key() {
    #[derive(Serialize, Deserialize)]
    struct Unit {
        id: u32,
        hp: u32,
    }
    let listing = |ids: &[u32]| {
        let units: Vec<Unit> = ids.iter().map(|&id| Unit { id, hp: 10 * id }).collect();
        crate::support::publish([units])
    };
    let rules = "key.message = 'id'";
    assert!(diff(&listing(&[1, 2, 3]), &listing(&[3, 1, 2]), rules).is_same());
    let first = diff(&listing(&[1, 2, 3]), &listing(&[2, 3]), rules).first.unwrap();
    assert_eq!(first.fields.iter().map(|field| &*field.field).collect::<Vec<_>>(), ["1"]);
    assert!(!diff(&listing(&[1, 2, 2]), &listing(&[1, 2]), rules).is_same());
}

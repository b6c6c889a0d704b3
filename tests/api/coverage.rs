//! Feature combinations are stored, totalled and warned about, and change nothing else.

use afteraction::coverage::{Coverage, TestedCombinations};
use afteraction::{Combination, Feature, Game, Observed, Recording, Replay, Tick};

use crate::support::{assert_says, game, lines, record, steps, warnings};

const FULL: Feature = Feature::new("F", "full body");
const TO: Feature = Feature::new("2", "in transition to");
const SPLICE: Feature = Feature::new("s", "with a splice of");
const HEAD: Feature = Feature::new("h", "head");

fn plain() -> Combination {
    let mut marks = Combination::new();
    marks.mark(FULL);
    marks
}

fn spliced() -> Combination {
    let mut marks = plain();
    marks.mark(TO).mark(FULL).nest(SPLICE, |marks| _ = marks.mark(HEAD));
    marks
}

/// Plain twice a tick, and spliced in ticks 700 to 702.
fn marking(marks: bool) -> Game {
    game(move |game| {
        game.component("animator", 0_u32).on(move |count, _: &Tick, ctx| {
            *count += 1;
            let is_spliced = (700..703).contains(&ctx.tick());
            let evaluations = [plain, plain, spliced].into_iter().take(if is_spliced { 3 } else { 2 });
            evaluations.filter(|_| marks).for_each(|evaluation| ctx.cover("animation", evaluation));
        });
    })
}

fn coverage(recording: &Recording) -> Coverage {
    let mut coverage = Coverage::new();
    coverage.add(recording).unwrap();
    coverage
}

fn seen(recording: &Recording) -> Vec<(String, u64, u64)> {
    coverage(recording).combinations().iter().map(|seen| (seen.tags.clone(), seen.count, seen.tick)).collect()
}

#[test]
fn a_combination_has_its_tags_its_words_and_an_id_that_never_changes() {
    assert_eq!(spliced().to_string(), "F 2 F s(h)");
    assert_eq!(spliced().words(), "full body in transition to full body with a splice of (head)");
    assert_eq!(plain().id(), 0xaf63_fb4c_8602_2139);
    let (mut inside, mut after) = (Combination::new(), Combination::new());
    inside.nest(SPLICE, |marks| marks.mark(HEAD).nest(SPLICE, |_| {}));
    after.nest(SPLICE, |marks| _ = marks.mark(HEAD));
    after.nest(SPLICE, |_| {});
    assert_eq!([inside.to_string(), after.to_string()], ["s(h s())", "s(h) s()"]);
    assert_ne!(inside.id(), after.id());
}

#[test]
fn marking_changes_no_message_and_no_hash() {
    let [marked, unmarked] = [true, false].map(|marks| record(&marking(marks), |bus| steps(bus, 800)));
    assert_eq!(lines(&marked), lines(&unmarked));
    assert!(Replay::new(&marking(false), &marked).verify().unwrap().passed());
    assert_eq!(seen(&marked), [("F".into(), 1600, 0), ("F 2 F s(h)".into(), 3, 700)]);
    assert_eq!(seen(&unmarked), []);
}

#[test]
fn a_clip_has_the_combinations_of_its_own_ticks() {
    let (whole, folder) = (record(&marking(true), |bus| steps(bus, 800)), tempfile::tempdir().unwrap());
    let clip = |end| whole.clip(650..end, folder.path().join(format!("{end}.aarec")), false).unwrap();
    assert_eq!(seen(&clip(700)), [("F".into(), 200, 600)]);
    assert_eq!(seen(&clip(701))[1], ("F 2 F s(h)".into(), 1, 700));
    let all = coverage(&whole);
    assert_eq!(all.missing_from(&coverage(&clip(699)))[0].words, spliced().words());
    assert!(all.missing_from(&coverage(&clip(702))).is_empty());
}

#[test]
fn observers_and_the_loop_mark_too_and_each_system_counts_by_itself() {
    let recording = record(&marking(false), |bus| {
        bus.observe(|tick: &mut Observed<'_>| tick.cover("cloth", plain));
        steps(bus, 5);
        bus.cover("sound", plain);
        steps(bus, 1);
    });
    let all = coverage(&recording);
    let found: Vec<_> =
        all.combinations().iter().map(|seen| (&*seen.system, seen.count, seen.tick)).collect();
    assert_eq!(found, [("cloth", 6, 0), ("sound", 1, 5)]);
}

#[test]
fn a_combination_too_long_to_spell_is_cut_and_still_told_apart() {
    let recording = record(&marking(false), |bus| {
        for length in [2000, 2001] {
            let mut marks = plain();
            (0..length).for_each(|_| _ = marks.mark(HEAD));
            bus.cover("long", || marks);
        }
        steps(bus, 1);
    });
    assert_eq!(seen(&recording).iter().filter(|(tags, ..)| tags.ends_with('…')).count(), 2);
}

#[test]
fn a_running_game_warns_once_about_each_untested_combination() {
    let tested = coverage(&record(&marking(true), |bus| steps(bus, 10))).to_string();
    assert_eq!(tested, "af63fb4c86022139 animation: F\n");
    let mut bus = marking(true).start(0).unwrap();
    bus.cover("animation", || panic!("nobody listens"));
    bus.warn_untested(tested.parse().unwrap());
    let logged = warnings(|| steps(&mut bus, 800));
    assert_eq!(logged.lines().count(), 1, "{logged}");
    assert_says(logged, &["tick 700", "F 2 F s(h)", "splice of (head)"]);
    assert_says("\nF 2 F".parse::<TestedCombinations>().unwrap_err(), &["line 2", "--save-tested"]);
}

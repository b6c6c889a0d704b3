//! One change at a random tick and field, under random refactors and rules.

use afteraction::compare::Outcome;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::town::{Edit, Fault, Refactor, Spot, TICKS, first_version, record, town};
use super::{diff, verify};
use crate::support::cases;

fn refactors() -> impl Strategy<Value = Refactor> {
    let edits = || select(vec![Edit::None, Edit::Added, Edit::Renamed, Edit::Optional]);
    (edits(), edits(), any::<bool>()).prop_map(|(world, unit, renames_variants)| Refactor {
        world,
        unit,
        renames_variants,
    })
}

fn faults() -> impl Strategy<Value = Fault> {
    let spots = (0..3usize).prop_flat_map(|unit| {
        select(vec![Spot::Gold, Spot::Wind, Spot::Health(unit), Spot::Height(unit), Spot::Price])
    });
    (spots, 0..TICKS, 1..14u64, select(vec![1.0, 7.0, 5000.0])).prop_map(|(spot, tick, ticks, by)| Fault {
        spot,
        tick,
        ticks,
        by,
    })
}

/// None of these covers a fault.
fn rules() -> impl Strategy<Value = String> {
    let all = vec![
        "abs = 1e-9",
        "ignore_order = true",
        "ignore = ['world.units.*.pos.0', 'world.prices.wool']",
        "tolerance.'world.wind'.abs = 0.5",
        "key.'world.units' = 'id'",
    ];
    subsequence(all, 0..3).prop_map(|lines| lines.join("\n"))
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn a_refactor_alone_passes_under_any_rules(refactor in refactors(), rules in rules(), keeps_state: bool) {
        let (before, game) = (record(&first_version(), keeps_state), town(refactor, None));
        let verdict = verify(&game, &before, &rules);
        prop_assert!(verdict.passed(), "{verdict}");
        let report = diff(&before, &record(&game, true), &rules);
        prop_assert!(report.first.is_none() && report.incomplete.is_empty(), "{report}");
        prop_assert_eq!(report.type_changes.is_empty(), refactor == Refactor::default(), "{}", report);
    }

    #[test]
    fn stored_values_give_a_planted_change_its_tick_and_field(refactor in refactors(), rules in rules(), fault in faults()) {
        let (before, game) = (record(&first_version(), true), town(refactor, Some(fault)));
        let expected = Some((fault.tick, fault.spot.path(refactor)));
        let verdict = verify(&game, &before, &rules);
        prop_assert_eq!(&verdict.first.clone().and_then(|first| Some((first.tick, first.field?))), &expected, "{}", verdict);
        let report = diff(&before, &record(&game, true), &rules);
        prop_assert_eq!(&report.first.clone().map(|first| (first.tick, first.fields[0].field.clone())), &expected, "{}", report);
    }

    #[test]
    fn hashes_alone_never_let_a_planted_change_pass(refactor in refactors(), rules in rules(), fault in faults(), keeps_new_state: bool) {
        let (before, game) = (record(&first_version(), false), town(refactor, Some(fault)));
        let verdict = verify(&game, &before, &rules);
        prop_assert_ne!(verdict.outcome(), Outcome::Same, "{}", verdict);
        if let Some(first) = &verdict.first {
            let named = first.tick..first.until.unwrap_or(first.tick) + 1;
            let mut stretches = verdict.incomplete.iter().filter_map(|open| open.ticks.clone()).chain([named]);
            prop_assert!(stretches.any(|ticks| ticks.contains(&fault.tick)), "{verdict}");
        }
        let report = diff(&before, &record(&game, keeps_new_state), &rules);
        prop_assert!(report.first.is_some() || !report.incomplete.is_empty(), "{report}");
    }

    #[test]
    fn a_default_recording_gives_a_planted_change_its_tick_and_field(refactor in refactors(), fault in faults()) {
        let verdict = verify(&town(refactor, Some(fault)), &record(&first_version(), false), "");
        let first = verdict.first.as_ref().unwrap();
        prop_assert_eq!((first.tick, first.until), (fault.tick, None), "{}", verdict);
        // A digest is of a field in all items, so it may leave the item open.
        let (path, field) = (fault.spot.path(refactor), first.field.clone().unwrap_or_default());
        let fits = |(step, named): (&str, &str)| step == named || named == "*";
        prop_assert!(path.split('.').count() == field.split('.').count() && path.split('.').zip(field.split('.')).all(fits), "{verdict}");
    }
}

//! Paths that name a key with a dot in it.

use afteraction::Rules;
use afteraction::exchange::{ExchangeError, Selection};

use super::{Log, import};

fn both(nested: u32, dotted: u32) -> Log {
    import(format!(
        r#"{{"tick": 0, "type": "set", "value": {{"pos": {{"x": {nested}}}, "pos.x": {dotted}}}}}"#
    ))
}

#[test]
fn a_dotted_key_is_told_from_a_nested_field_in_reports_and_rules() {
    let changed = |other: &Log, rules: Rules| {
        let report = both(1, 2).diff(other, rules);
        assert_eq!(report.warnings, [""; 0]);
        report.summary.iter().map(|tally| tally.field.clone()).collect::<Vec<_>>()
    };
    assert_eq!(changed(&both(5, 6), Rules::new()), ["pos.x", r"pos\.x"]);
    assert_eq!(changed(&both(5, 6), Rules::new().ignore("set.pos.x")), [r"pos\.x"]);
    assert_eq!(changed(&both(5, 6), Rules::new().ignore("set.pos")), [r"pos\.x"]);
    assert_eq!(changed(&both(5, 6), Rules::new().ignore(r"set.pos\.x")), ["pos.x"]);
    assert_eq!(changed(&both(5, 6), Rules::new().tolerance_for(r"set.pos\.x", 9.0, 0.0).unwrap()), ["pos.x"]);
    let renamed = import(r#"{"tick": 0, "type": "set", "value": {"pos": {"x": 1}, "pos.y": 2}}"#);
    assert!(both(1, 2).diff(&renamed, Rules::new().rename(r"set.pos\.x", r"set.pos\.y").unwrap()).is_same());
}

#[test]
fn plain_dots_name_a_key_where_they_name_nothing_else() {
    let [a, b] = [1, 2].map(|x| import(format!(r#"{{"tick": 0, "type": "set", "hp": 1, "pos.x": {x}}}"#)));
    let report = a.diff(&b, Rules::new().ignore("set.pos.x"));
    assert!(report.is_same() && report.warnings.is_empty(), "{report:?}");
}

#[test]
fn a_condition_reaches_either() {
    let holds = |condition: &str| {
        let selection = Selection { conditions: condition.parse().unwrap(), ..Selection::default() };
        let mut found = false;
        let note = |_| {
            found = true;
            Ok::<_, ExchangeError>(std::ops::ControlFlow::Break(()))
        };
        selection.for_each(&both(1, 2).recording, note).unwrap();
        found
    };
    assert_eq!(["pos.x = 1", "pos.x = 2", r"pos\.x = 2"].map(holds), [true, false, true]);
}

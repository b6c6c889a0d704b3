//! Real logs of other programs.

use afteraction::Rules;
use afteraction::compare::Shift;
use afteraction::exchange::Import;

use super::exports::assert_survives_every_export;
use super::{Log, import_paths, named};
use crate::support::corpus;

fn real(name: &str, options: &Import) -> Log {
    import_paths(&[corpus("logs").join(name)], options).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn real_logs_import_whole_and_survive_every_export() {
    let by_player = Import { actor: named("player"), ..Import::default() };
    let observations = Import { records: Some("observations".to_owned()), ..Import::default() };
    for (name, options, messages, repeated_frames) in [
        ("unity-shuttle-1.csv", &Import::default(), 296, 0),
        ("unity-log.csv", &Import::default(), 40, 0),
        ("ros2-talker.mcap", &Import::default(), 20, 0),
        ("ros2-types.mcap", &Import::default(), 7, 0),
        ("football-tracking.jsonl", &Import::default(), 44, 0),
        ("melee-match.jsonl.zst", &by_player, 10_418, 0),
        ("melee-rollback.jsonl", &by_player, 616, 6),
        ("lux-replay.json", &observations, 155, 0),
    ] {
        let log = real(name, options);
        assert_eq!(
            (log.summary.messages, log.summary.repeated_frames),
            (messages, repeated_frames),
            "{name}"
        );
        assert_survives_every_export(&log);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn two_trials_of_a_unity_scene_line_up() {
    let [a, b] = ["unity-shuttle-1.csv", "unity-shuttle-2.csv"].map(|name| real(name, &Import::default()));
    let report = a.diff(&b, Rules::new().shift(Shift::Auto));
    assert_eq!(report.shift, 421);
    assert!(report.changed > 280, "{}", report.changed);
    assert!(
        report.summary.iter().all(|tally| ["", "pos_y"].contains(&&*tally.field)),
        "{:?}",
        report.summary
    );
}

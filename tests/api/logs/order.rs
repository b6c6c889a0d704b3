//! Logs whose time goes back.

use afteraction::exchange::{Import, Repeats};
use serde_json::json;

use super::{Log, assert_refused, import, import_with, named};

/// Each row's `n` is its place in the log.
fn rows(frames_and_names: &str) -> String {
    let rows = frames_and_names.split(' ').enumerate().map(|(n, row)| {
        let (frame, who) = row.split_at(row.len() - 1);
        format!("{frame},{who},{n}\n")
    });
    format!("frame,who,n\n{}", rows.collect::<String>())
}

fn by_who(repeats: Option<Repeats>) -> Import {
    Import { actor: named("who"), repeats, ..Import::default() }
}

fn kept(log: &Log) -> Vec<i128> {
    log.records().iter().map(|record| record.value.get("n").unwrap().as_integer().unwrap()).collect()
}

#[test]
fn a_frame_that_comes_again_keeps_its_last_version_and_loses_what_was_only_predicted() {
    let log = import_with(rows("1a 1b 2a 2b 3a 3b 3c 2a 2b 3a 3b 4a 4b"), &by_who(None));
    assert_eq!(kept(&log), [0, 1, 7, 8, 9, 10, 11, 12]);
    assert_eq!((log.summary.repeated_frames, log.summary.replaced_rows), (2, 5));
}

#[test]
fn a_rollback_of_one_frame_is_known_by_everybody_coming_twice() {
    let log = import_with(rows("1a 1b 2a 2b 2a 2b 3a 3b"), &by_who(None));
    assert_eq!((kept(&log), log.summary.repeated_frames), (vec![0, 1, 4, 5, 6, 7], 1));
}

#[test]
fn several_events_in_a_frame_are_all_kept() {
    for events in ["1a 2a 2a 3a", "1a 1b 2a 2b 2a 3a 3b", "1a 1b 9a 9b 9a 9b 30a 30b"] {
        let log = import_with(rows(events), &by_who(None));
        assert_eq!(log.summary.messages as usize, events.split(' ').count(), "{events}");
    }
    let own = rows("1a 1b 2a 2b 2a 2b 3a 3b").replace("frame,who", "tick,type");
    assert_eq!(import(own).summary.messages, 8);
    let two_steps_in_a_frame = rows("1a 1b 2a 2b 2a 2b 3a 3b").replace("who,n", "who,time");
    assert_eq!(import_with(two_steps_in_a_frame, &by_who(None)).summary.messages, 8);
}

#[test]
fn rows_that_are_only_out_of_order_are_sorted() {
    let by_actor = import_with(rows("1a 2a 3a 1b 2b 3b"), &by_who(None));
    assert_eq!(kept(&by_actor), [0, 3, 1, 4, 2, 5]);
    assert!(by_actor.notes().contains("sorted"));
    assert_eq!(kept(&import(rows("1a 2a 3a 1b 2b 3b").replace("who", "player_id"))), [0, 3, 1, 4, 2, 5]);
    assert_eq!(import(rows("2a 1a -1a")).ticks(), [0, 2, 3]);
    assert_eq!(kept(&import("time,n\n1.0,0\n3.0,1\n2.0,2\n1.0,3\n")), [0, 3, 2, 1]);
}

#[test]
fn a_new_round_is_not_taken_for_a_rollback() {
    let round = |length: u32| (0..length).map(|frame| format!("{frame}a")).collect::<Vec<_>>().join(" ");
    let two_rounds = rows(&format!("{} {}", round(20), round(25)));
    assert_refused(&two_rounds, &["line 22", "frame 19 to frame 0", "--repeats last", "--repeats append"]);
    assert_refused(rows(&format!("{} {}", round(20), &round(25)[3..])), &["line 22", "--repeats"]);
    let in_turns = (0..40).map(|row| format!("{}{}", row / 10 * 5 + row % 5, ["a", "b"][row / 5 % 2]));
    assert_refused(rows(&in_turns.collect::<Vec<_>>().join(" ")), &["line 7", "--actor"]);
    assert_refused(rows("0a 1a 2a 0a 1a 2a"), &["line 5", "--repeats"]);
    assert_refused(rows("1a 2a 3a 2a 4a"), &["line 5", "--repeats"]);
    assert_refused(two_rounds.replace("frame", "time"), &["line 22", "--repeats"]);
    assert_refused(two_rounds.replace("frame,who,n", "time,who,id"), &["line 22", "--repeats"]);
    let counts = [Repeats::Last, Repeats::Keep, Repeats::Append].map(|repeats| {
        let summary = import_with(&two_rounds, &by_who(Some(repeats))).summary;
        [summary.messages, summary.ticks]
    });
    assert_eq!(counts, [[25, 25], [45, 25], [45, 45]]);
    assert_eq!(
        import_with(&two_rounds, &by_who(Some(Repeats::Append))).values()[20],
        json!({ "frame": 0, "n": 20 })
    );
}

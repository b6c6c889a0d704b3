//! What a recording says of itself, and the commands that take a folder.

use afteraction::Recording;
use serde_json::json;

use crate::{Desk, each};

#[test]
fn labels_are_kept_by_a_replay_and_change_no_comparison() {
    let desk = Desk::with_sessions(0);
    desk.run("record --ticks 20 --label level=moat -o moat.aarec", 0);
    desk.run("record --ticks 20 --label level=keep --label commit=abc123 -o keep.aarec", 0);
    desk.run("diff moat.aarec keep.aarec", 0);
    desk.run("replay moat.aarec -o again.aarec", 0);
    assert_eq!(Recording::open(desk.path("again.aarec")).unwrap().labels()["level"], "moat");
    assert_eq!(each(&desk.run("info . --only commit=abc", 0)["recordings"], "file"), json!(["./keep.aarec"]));
}

#[test]
fn a_folder_is_filtered_by_label_and_date_and_an_empty_choice_is_refused() {
    let desk = Desk::with_sessions(12);
    let beta = desk.run("info sessions --only channel=beta --since 2020-01-01", 0);
    assert_eq!((beta["recordings"].as_array().unwrap().len(), &beta["filtered_out"]), (3, &json!(9)));
    assert!(desk.refusal("verify sessions --until 2020-01-01").contains("leaves none of the 12"));
    assert!(desk.refusal("info sessions --since 03/04/2026").contains("no date"));
}

#[test]
fn verify_gives_each_recording_of_a_folder_the_verdict_that_it_has_alone() {
    let desk = Desk::with_sessions(12);
    let all = desk.run("verify sessions", 1);
    for listed in all["recordings"].as_array().unwrap() {
        let status = i32::from(listed["outcome"] != "same");
        let alone = desk.run(&format!("verify {}", listed["file"].as_str().unwrap()), status);
        assert_eq!(
            (&listed["outcome"], &listed["ticks_checked"]),
            (&alone["outcome"], &alone["ticks_checked"])
        );
    }
    assert!(all["same"].as_u64() > Some(0));
    assert_eq!(desk.run("verify sessions --set extra_health=1", 1)["same"], 0);
}

#[test]
fn export_mirrors_a_folder_and_a_bad_file_costs_only_itself() {
    let desk = Desk::with_sessions(3);
    std::fs::write(desk.path("sessions/junk.aarec"), "junk").unwrap();
    let exported = desk.run("export sessions -o logs --format jsonl", 3);
    assert_eq!(each(&exported["errors"], "file"), json!(["sessions/junk.aarec"]));
    desk.run("export sessions/session-0002.aarec -o alone.jsonl", 0);
    let read = |name| std::fs::read(desk.path(name)).unwrap();
    assert_eq!(read("logs/session-0002.jsonl"), read("alone.jsonl"));
    std::fs::copy(desk.path("sessions/session-0001.aarec"), desk.path("sessions/Session-0002.AAREC"))
        .unwrap();
    assert_eq!(desk.run("export sessions -o logs --force", 3)["errors"].as_array().unwrap().len(), 3);
}

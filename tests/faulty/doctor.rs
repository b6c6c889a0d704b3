//! Each planted fault gets one finding, with its true cause.

use serde_json::{Value, json};

use crate::quirks::{FIRST_TICK, TICKS, line_of};
use crate::shell::Shell;

fn recorded(quirks: &str) -> Shell {
    let shell = Shell::new();
    shell.text(0, &format!("record -o a.aarec --ticks {TICKS} --set quirks={quirks}"));
    shell
}

fn findings(shell: &Shell) -> Vec<Value> {
    let checkup = shell.json(1, "check a.aarec");
    assert_eq!(checkup["unfinished"], json!([]));
    checkup["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn only_finding(shell: &Shell, kind: &str) -> Value {
    let found = findings(shell);
    assert!(found.len() == 1 && found[0]["kind"] == kind, "not one {kind}: {found:#?}");
    assert!(found[0]["tick"].as_u64().unwrap() >= FIRST_TICK && found[0]["experiment"] != "", "{found:#?}");
    found[0].clone()
}

#[track_caller]
fn assert_cause(quirks: &[&str], kind: &str) {
    for quirk in quirks {
        assert_eq!(only_finding(&recorded(quirk), kind)["field"], "west", "{quirk}");
    }
}

#[track_caller]
fn assert_place(quirks: &[&str], kind: &str) {
    for quirk in quirks {
        let finding = only_finding(&recorded(quirk), kind);
        assert!(finding["file"].as_str().unwrap().ends_with("faulty/quirks.rs"), "{finding}");
        assert_eq!(finding["line"], line_of(quirk), "{finding}");
    }
}

pub fn iterating_a_hash_table_is_hash_order_whether_or_not_it_is_saved() {
    assert_cause(&["local-set", "hashbrown", "saved-map"], "hash_order");
}

pub fn a_race_a_parallel_sum_and_the_size_of_a_pool_are_thread_order() {
    assert_cause(&["finish-order", "shared-queue", "float-sum", "pool-size"], "thread_order");
}

pub fn sorting_and_hashing_by_address_are_address_order() {
    assert_cause(&["address-sort", "address-hash"], "address_order");
}

pub fn a_budget_a_long_cooldown_and_the_date_are_the_wall_clock_at_their_lines() {
    assert_place(&["budget", "cooldown", "date", "timeout"], "wall_clock");
}

pub fn the_systems_randomness_and_a_thread_rng_are_found_at_their_lines() {
    assert_place(&["device", "thread-rng"], "randomness");
}

pub fn a_closures_state_and_a_skipped_field_are_unsaved() {
    let closure = only_finding(&recorded("closure"), "unsaved_field");
    assert!(closure["observed"].as_str().unwrap().contains("closure"), "{closure}");
    assert_eq!(only_finding(&recorded("skipped"), "unsaved_field")["part"], "planner");
}

pub fn a_static_and_a_process_id_keep_their_kinds() {
    assert_cause(&["static", "seeded-global"], "static_state");
    assert_cause(&["pid"], "per_process");
}

pub fn a_cache_that_drawing_fills_is_told_from_a_file_that_has_changed() {
    let played = |quirk| {
        let shell = Shell::new();
        shell.write("level.txt", "first");
        shell.text(0, &format!("--record a.aarec --set quirks={quirk}"));
        shell.write("level.txt", "the second");
        shell
    };
    assert_eq!(only_finding(&played("drawn"), "drawing")["field"], "west");
    let ruled_out = only_finding(&played("file"), "unrecorded")["ruled_out"].clone();
    for kind in ["drawing", "wall_clock", "hash_order", "thread_order"] {
        assert!(ruled_out.as_array().unwrap().contains(&json!(kind)), "{ruled_out}");
    }
}

pub fn lookups_a_logged_clock_and_ordered_parallel_work_are_no_findings() {
    let checkup = recorded("ordered-sum").json(0, "check a.aarec");
    assert_eq!(checkup, json!({ "findings": [], "notes": [], "ticks_checked": TICKS, "unfinished": [] }));
}

pub fn a_game_that_spins_for_a_worker_is_checked_to_its_end() {
    assert_eq!(recorded("spinning").json(0, "check a.aarec")["unfinished"], json!([]));
}

pub fn two_faults_are_both_found_and_alike_in_every_run() {
    let pairs = [
        ("local-set+skipped", ["hash_order", "unsaved_field"]),
        ("budget+date", ["wall_clock", "wall_clock"]),
        ("address-sort+finish-order", ["address_order", "thread_order"]),
        ("device+static", ["randomness", "static_state"]),
    ];
    for (quirks, expected) in pairs {
        let found = findings(&recorded(quirks));
        let mut kinds: Vec<&str> = found.iter().map(|finding| finding["kind"].as_str().unwrap()).collect();
        kinds.sort_unstable();
        assert_eq!(kinds, expected, "{found:#?}");
        assert_eq!(findings(&recorded(quirks)), found);
    }
}

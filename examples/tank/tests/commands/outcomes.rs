//! Same, different and incomplete, as exit codes and JSON.

use serde_json::{Value, json};

use crate::SKIRMISH;
use crate::shell::Shell;

fn kinds(report: &Value) -> Vec<&str> {
    report["incomplete"].as_array().unwrap().iter().map(|entry| entry["kind"].as_str().unwrap()).collect()
}

fn cut_in_half(shell: &Shell, name: &str) {
    let bytes = std::fs::read(shell.path(name)).unwrap();
    shell.write(name, &bytes[..bytes.len() / 2]);
}

#[test]
fn a_file_that_has_lost_its_end_is_incomplete_unless_the_rest_differs() {
    let shell = Shell::with_recording(SKIRMISH);
    std::fs::copy(shell.path("a.aarec"), shell.path("cut.aarec")).unwrap();
    cut_in_half(&shell, "cut.aarec");
    for line in ["verify cut.aarec", "diff a.aarec cut.aarec", "diff cut.aarec a.aarec"] {
        let report = shell.json(3, line);
        assert_eq!((&report["outcome"], kinds(&report)), (&json!("incomplete"), vec!["lost"]), "{line}");
    }
    assert_eq!(shell.json(1, "verify cut.aarec --set speed=3")["outcome"], "different");
}

#[test]
fn a_case_whose_reference_has_lost_ticks_is_incomplete_until_it_is_accepted() {
    let shell = Shell::new();
    std::fs::create_dir_all(shell.path("cases/only")).unwrap();
    shell.write("cases/only/case.toml", "ticks = 600");
    shell.text(0, "accept");
    cut_in_half(&shell, "cases/only/references/messages.aarec");
    let results = shell.json(3, "test --out out");
    assert_eq!([&results["passed"], &results["failed"], &results["incomplete"]], [0, 0, 1]);
    assert!(std::fs::read_to_string(shell.path("out/junit.xml")).unwrap().contains("not compared"));
    shell.text(0, "accept");
    shell.text(0, "test");
}

#[test]
fn recovering_a_file_does_not_hide_its_lost_end_and_no_case_is_made_of_it() {
    let shell = Shell::with_recording(SKIRMISH);
    cut_in_half(&shell, "a.aarec");
    std::fs::create_dir_all(shell.path("cases/only")).unwrap();
    assert_eq!(shell.json(0, "recover a.aarec -o cases/only/play.aarec")["lost_end"], true);
    assert_eq!(kinds(&shell.json(3, "verify cases/only/play.aarec")), ["lost"]);
    shell.write("cases/only/case.toml", "recording = 'play.aarec'");
    shell.refuses("accept", &["lost its end"]);
    shell.text(0, "clip a.aarec -o cases/only/play.aarec --force");
    shell.text(0, "accept");
}

#[test]
fn a_replay_that_fails_leaves_its_output_as_it_was() {
    let shell = Shell::with_recording(SKIRMISH);
    let mut bytes = std::fs::read(shell.path("a.aarec")).unwrap();
    let in_last_ticks = bytes.windows(8).rposition(|bytes| bytes == b"\xa5aa\x5aTICK").unwrap() + 70;
    bytes[in_last_ticks] ^= 0x10;
    shell.write("damaged.aarec", bytes);
    shell.write("old", "kept");
    shell.refuses("replay damaged.aarec -o new", &["damaged"]);
    shell.refuses("replay damaged.aarec -o old --force", &["damaged"]);
    assert!(!shell.path("new").exists());
    assert_eq!(std::fs::read(shell.path("old")).unwrap(), b"kept");
}

#[test]
fn equal_inputs_alone_are_no_pass_and_a_sparse_hash_gives_a_range() {
    let shell = Shell::new();
    shell
        .text(0, &format!("record --inputs {SKIRMISH} --ticks 450 --inputs-only --hash-every 50 -o a.aarec"));
    assert_eq!(
        kinds(&shell.json(3, "verify a.aarec --set speed=30 --messages-only")),
        ["nothing_to_compare"]
    );
    let first = &shell.json(1, "verify a.aarec --set shell_damage=30")["first"];
    assert_eq!([&first["since"], &first["tick"]], [300, 349]);
    shell.refuses("verify a.aarec --rename tank=shell", &["name of another"]);
}

/// Imports two logs, each given as its messages' ticks, actors and values, and compares them.
#[track_caller]
fn diff_logs(code: i32, flags: &str, logs: [Vec<(u64, u64, Value)>; 2]) {
    let shell = Shell::new();
    for (name, log) in ["a", "b"].into_iter().zip(logs) {
        let line = |(tick, actor, value)| {
            json!({ "tick": tick, "type": "m", "actor": actor, "value": value }).to_string()
        };
        shell.write("log", log.into_iter().map(line).collect::<Vec<_>>().join("\n"));
        shell.text(0, &format!("import log -o {name}"));
    }
    shell.text(code, format!("diff a b {flags}").trim());
}

#[test]
fn values_that_only_look_alike_differ() {
    for (a, b) in [
        (json!({ "state": { "Dead": {} } }), json!({ "state": { "Alive": {} } })),
        (json!({ "state": { "Dead": null } }), json!({ "state": { "Alive": null } })),
        (json!({ "bag": { "sword": {} } }), json!({ "bag": {} })),
        (json!({ "id": 9007199254740992.0 }), json!({ "id": 9007199254740993u64 })),
        (json!([9007199254740992.0]), json!([9007199254740993u64])),
    ] {
        diff_logs(1, "", [vec![(0, 1, a)], vec![(0, 1, b)]]);
    }
}

#[test]
fn lining_up_never_passes_on_a_guess_that_could_hide_a_change() {
    let swapped = |[hitter, other]: [u64; 2]| {
        let tick = |tick| {
            [
                (tick, hitter, json!({ "x": tick + 100, "target": 2 })),
                (tick, other, json!({ "x": tick + 500 })),
            ]
        };
        (0..10).flat_map(tick).collect()
    };
    diff_logs(3, "--match-actors", [swapped([1, 2]), swapped([2, 1])]);

    let counting = |ticks: std::ops::Range<u64>, first: u64| {
        (first..).zip(ticks).map(|(tick, x)| (tick, 1, json!(x))).collect()
    };
    diff_logs(3, "--shift auto", [counting(0..100, 0), counting(98..100, 1098)]);
    diff_logs(3, "--shift auto", [counting(0..100, 0), counting(90..100, 0)]);
    diff_logs(0, "--shift -90", [counting(0..100, 0), counting(90..100, 0)]);
}

#[test]
fn messages_in_any_order_pair_up_within_a_tolerance() {
    let tick_of = |values: &[f64]| values.iter().map(|x| (0, 1, json!(x))).collect();
    let rising: Vec<f64> = (0..100).map(f64::from).collect();
    let falling: Vec<f64> = rising.iter().rev().map(|x| x + 0.01).collect();
    diff_logs(0, "--ignore-order --abs 0.1", [tick_of(&rising), tick_of(&falling)]);
    diff_logs(0, "--ignore-order --abs 0.1", [tick_of(&[1.1, 1.0]), tick_of(&[1.05, 1.19])]);
}

#[test]
fn the_ignore_flag_leaves_out_what_it_names_and_no_more() {
    let log = |a: u8, b: u8| vec![(0, 1, json!({ "a": a, "b": b, "c": 0 }))];
    diff_logs(0, "--ignore m.a", [log(1, 1), log(2, 1)]);
    diff_logs(1, "--ignore m.a", [log(1, 1), log(2, 2)]);
    diff_logs(0, "--ignore m.a --ignore m.b", [log(1, 1), log(2, 2)]);
}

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

//! The two models, through the command line.

#[path = "../../../tests/shell.rs"]
mod shell;

use serde_json::{Value, json};
use shell::Shell;

const PROGRAM: &str = env!("CARGO_BIN_EXE_models");

fn model(shell: &Shell, code: i32, arguments: &str) -> Value {
    shell.json(code, &format!("model {arguments}"))["models"][0].take()
}

#[test]
fn the_suites_take_every_transition_and_pass() {
    // One asset has 53 states, and the two are independent.
    for (name, whole, states) in [("forces", false, 131), ("assets", true, 53 * 53)] {
        let report = model(&Shell::new(), 0, name);
        assert_eq!(
            [&report["whole"], &report["states"], &report["states_covered"]],
            [&json!(whole), &json!(states), &json!(states)]
        );
        assert_eq!(report["transitions_covered"], report["transitions"]);
    }
}

#[test]
fn each_fault_in_the_force_code_is_caught_and_shrunk_to_two_actions_or_one() {
    let shell = Shell::new();
    for (fault, actions) in [
        ("force_lingers", 2),
        ("acceleration_ignores_mass", 2),
        ("impulse_scales_with_step", 1),
        ("velocity_change_uses_mass", 2),
        ("stale_mass", 2),
        ("mass_change_stops_body", 2),
    ] {
        let report = model(&shell, 1, &format!("forces --set fault={fault}"));
        assert_eq!(report["failures"][0]["actions"].as_array().unwrap().len(), actions, "{report}");
        assert!(report["transitions_covered"].as_u64() < report["transitions"].as_u64());
        assert_eq!(shell.json(0, "verify model-report/forces/1.aarec")["ticks_checked"], actions);
    }
    model(&shell, 0, "forces");
    assert!(!shell.path("model-report/forces/1.aarec").exists());
}

#[test]
fn a_long_random_walk_is_shrunk_to_the_six_actions_of_a_lost_update() {
    let shell = Shell::new();
    let arguments = "assets --walks 20 --steps 300 --depth 2 --set fault=submit_overwrites_newer";
    let report = model(&shell, 1, &format!("{arguments} --jobs 1"));
    assert_eq!(report["failures"][0]["actions"].as_array().unwrap().len(), 6, "{report}");
    assert_eq!(model(&shell, 1, &format!("{arguments} --jobs 3")), report);
    assert_eq!(model(&shell, 0, "assets --walks 5 --depth 2")["passed"], 5);
}

#[test]
fn minimize_shrinks_a_mismatch_by_the_models_actions() {
    let shell = Shell::new();
    model(&shell, 1, "forces --set fault=mass_change_stops_body");
    let shrunk = shell.json(0, "minimize model-report/forces/1.aarec -o same.aarec");
    assert!(shrunk["inputs"] == 2 && shrunk["failure"].as_str().unwrap().contains("body.velocity"));
    shell.refuses("minimize same.aarec -o fixed.aarec --set fault=none", &["does not fail"]);

    shell.text(0, "record --ticks 3 -o long.aarec --set fault=impulse_scales_with_step");
    for (tick, action) in
        [r#"{"SetMass":8.0}"#, r#""Coast""#, r#"{"Push":["Impulse",[4,0,0]]}"#].iter().enumerate()
    {
        shell.text(
            0,
            &format!("tag long.aarec --tick {tick} forces-action-{} --description {action}", tick + 1),
        );
    }
    let shrunk = shell.json(0, "minimize long.aarec -o short.aarec");
    assert_eq!([&shrunk["inputs_before"], &shrunk["inputs"]], [3, 1]);
    assert_eq!(shell.cat("short.aarec --inputs")[0]["value"], json!(["Impulse", [4.0, 0.0, 0.0]]));
}

#[test]
fn a_suite_written_as_cases_catches_the_faults_without_its_model() {
    let shell = Shell::new();
    for (name, depth, fault) in
        [("forces", 1, "impulse_scales_with_step"), ("assets", 3, "revert_keeps_lock")]
    {
        let report = model(&shell, 0, &format!("{name} --depth {depth} --cases cases"));
        assert_eq!(shell.json(0, &format!("test cases/{name}"))["passed"], report["passed"]);
        let by_model = model(&shell, 1, &format!("{name} --depth {depth} --set fault={fault}"));
        assert_eq!(
            shell.json(1, &format!("test cases/{name} --set fault={fault}"))["failed"],
            by_model["failed"]
        );
    }
}

#[test]
fn what_the_game_lacks_is_a_clear_error() {
    let shell = Shell::new();
    shell.refuses("model forcse", &["no model", "forces"]);
    shell.refuses("model --walks 99999999999", &["take fewer"]);
    shell.refuses("playtest", &["no bots", "Launcher::bots"]);
}

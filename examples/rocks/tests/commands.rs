//! The game in a real window, and its recordings in other processes.

#![cfg(target_os = "linux")]

#[path = "../../../tests/desktop.rs"]
mod desktop;
mod porting;
#[path = "../../../tests/shell.rs"]
mod shell;

use std::time::Duration;

use desktop::{Desktop, frame_times, wait_for_input};
use serde_json::{Value, json};
use shell::Shell;

const PROGRAM: &str = env!("CARGO_BIN_EXE_rocks");
const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases");

fn has(input: &Value, set: &str, key: &str) -> bool {
    input["value"][set].as_array().unwrap().contains(&json!(key))
}

#[test]
fn real_keys_at_an_uneven_frame_rate_verify_without_a_window() {
    let (desktop, shell) = (Desktop::new(), Shell::new());
    let window = desktop.open(&shell, "--record live.aarec");
    window.act("keydown Up keydown Right");
    wait_for_input(&shell, "live.aarec", |input| has(input, "down", "Right"));
    window.stall(Duration::from_millis(200));
    // With no delay, a tap is over before the next frame.
    window.act("key --delay 0 space sleep 0.2 keyup Up keyup Right");
    wait_for_input(&shell, "live.aarec", |input| has(input, "released", "Right"));
    window.quit();

    let (shortest, longest) = frame_times(&shell, "live.aarec");
    assert!(longest > 0.15 && shortest < longest / 2.0, "{shortest} to {longest}");
    assert!(shell.command("verify live.aarec").env_remove("DISPLAY").status().unwrap().success());
    let shot = wait_for_input(&shell, "live.aarec", |input| has(input, "pressed", "Space"));
    let world = &shell.json(0, &format!("state live.aarec --tick {}", shot["tick"].as_u64().unwrap() + 1))["state"]
        ["world"];
    // The seed is random, so the shot may have hit a rock at once.
    assert_eq!(world["shots"].as_array().unwrap().len() as u64 + world["score"].as_u64().unwrap(), 1);
    assert!(world["ship"]["heading"].as_f64().unwrap() > -1.0, "it has turned");
}

#[test]
fn sigterm_closes_the_recording_of_a_game_in_a_window() {
    let (desktop, shell) = (Desktop::new(), Shell::new());
    desktop.open(&shell, "--record live.aarec").terminate_while_recording(&shell, "live.aarec");
}

#[test]
fn a_key_held_across_a_seek_and_a_take_over_replaces_the_recorded_one() {
    let (desktop, shell) = (Desktop::new(), Shell::new());
    shell.write("thrust.jsonl", r#"{"tick": 0, "type": "keys", "value": {"down": ["Up"]}}"#);
    shell.text(0, "record -o a.aarec --inputs thrust.jsonl --ticks 900");
    let window = desktop.open(&shell, "--play a.aarec --at 600 --record b.aarec");
    // Left goes back five seconds, and stays down.
    window.act("sleep 2 keydown Left sleep 1 key t");
    let first = wait_for_input(&shell, "b.aarec", |_| true);
    window.act("keyup Left");
    window.quit();

    assert_eq!(first["tick"], 300);
    assert!(has(&first, "pressed", "Left") && has(&first, "down", "Left"), "{first}");
    assert!(has(&first, "released", "Up") && !has(&first, "down", "Up"), "{first}");
    let ship =
        |file, tick| shell.json(0, &format!("state {file} --tick {tick}"))["state"]["world"]["ship"].clone();
    assert_eq!(ship("b.aarec", 300), ship("a.aarec", 300));
    assert_eq!(
        [ship("b.aarec", 300), ship("b.aarec", 301)].map(|ship| ship["is_thrusting"].clone()),
        [true, false]
    );
    shell.text(0, "verify b.aarec");
}

#[test]
fn the_screenshot_cases_pass_under_xvfb_and_say_what_they_lack_without_it() {
    let (desktop, shell) = (Desktop::new(), Shell::new());
    let output = shell.command("test --json").arg(CASES).env("DISPLAY", &desktop.display).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["passed"], 1);

    let output = shell.command("test").arg(CASES).env_remove("DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("xvfb-run"));
}

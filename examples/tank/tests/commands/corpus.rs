//! The main job, on the bundled script and on recorded human play.

use serde_json::json;

use crate::SKIRMISH;
use crate::shell::Shell;

fn records_verifies_replays_and_explains(script: &str, ticks: u64) {
    let shell = Shell::with_recording(script);
    let info = shell.json(0, "info a.aarec");
    let rows = std::fs::read_to_string(script).unwrap().lines().count() - 1;
    assert_eq!(
        [&info["start"], &info["ticks"], &info["inputs"], &info["complete"]],
        [&json!(0), &json!(ticks), &json!(rows), &json!(true)]
    );
    let verdict = shell.json(0, "verify a.aarec");
    assert_eq!(
        [&verdict["ticks_checked"], &verdict["first"], &verdict["uncompared"]],
        [&json!(ticks), &json!(null), &json!([])]
    );
    shell.text(0, "replay a.aarec -o same.aarec");
    assert_eq!(shell.json(0, "diff a.aarec same.aarec")["first"], json!(null));

    let hit = &shell.cat("a.aarec --type hit")[0];
    let first = &shell.json(1, "verify a.aarec --set shell_damage=30")["first"];
    assert_eq!(
        [&first["tick"], &first["part"], &first["evidence"][0]["field"]],
        [&hit["tick"], &json!("tank"), &json!("damage")]
    );
    shell.text(0, "replay a.aarec -o tuned.aarec --set shell_damage=30");
    let first = &shell.json(1, "diff a.aarec tuned.aarec")["first"];
    let named = ["tick", "type", "actor", "field", "a", "b"].map(|key| &first[key]);
    assert_eq!(json!(named), json!([hit["tick"], "hit", hit["actor"], "damage", 25, 30]));
    let causes: Vec<_> =
        first["causes"].as_array().unwrap().iter().map(|cause| &cause["type"]).take(3).collect();
    assert_eq!(json!(causes), json!(["aa.tick", "aa.spawned", "fire"]));
    shell.text(0, "verify tuned.aarec");
}

fn corpus(name: &str) -> String {
    format!(
        "{}/inputs/{name}",
        std::env::var("AFTERACTION_CORPUS").expect("scripts/test sets AFTERACTION_CORPUS")
    )
}

#[test]
fn the_bundled_script_does_the_main_job() {
    records_verifies_replays_and_explains(SKIRMISH, 1801);
}

#[test]
#[ignore = "needs the corpus"]
fn a_short_human_game_does_the_main_job() {
    records_verifies_replays_and_explains(&corpus("play-short.csv"), 4561);
}

#[test]
#[ignore = "needs the corpus"]
fn a_long_human_game_does_the_main_job() {
    records_verifies_replays_and_explains(&corpus("play-long.csv"), 11615);
}

//! What bots do and no case does is listed, until a clip of it is a case.

use serde_json::Value;

use crate::shell::Shell;

fn missing(shell: &Shell, tests: &str) -> Vec<Value> {
    let mut command = shell.command(&format!("coverage --json --production bots --tests{tests}"));
    let output = command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).output().unwrap();
    let missing =
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["missing"].as_array().unwrap().clone();
    assert_eq!(output.status.code(), Some(i32::from(!missing.is_empty())));
    missing
}

#[test]
fn a_combination_from_a_bot_is_missing_until_a_clip_of_it_is_a_case() {
    let shell = Shell::new();
    shell.write("plan.toml", "[[bots]]\nbehaviour = 'fidget'\ncount = 2\nseconds = 25");
    shell.text(0, "playtest --plan plan.toml --keep-play --out bots");
    let before = missing(&shell, "");
    let latest = before.iter().max_by_key(|seen| seen["tick"].as_u64()).unwrap();
    let (file, tick) = (latest["recording"].as_str().unwrap(), latest["tick"].as_u64().unwrap());
    assert!(latest["words"].as_str().unwrap().starts_with("full body") && latest["count"].as_u64() > Some(0));

    std::fs::create_dir(shell.path("new")).unwrap();
    shell.text(0, &format!("clip {file} --from {tick} --to {} -o new/play.aarec", tick + 1));
    shell.write("new/case.toml", "recording = 'play.aarec'\n[[capture]]\nname = 'fidget-1'\nkind = 'poses'");
    shell.refuses("coverage --production bots --tests new", &["no accepted case"]);
    shell.text(0, "accept new");
    shell.text(0, "test new --out results");
    let after = missing(&shell, " results");
    assert!(after.iter().all(|seen| seen["id"] != latest["id"]) && !after.is_empty());
    assert_eq!(missing(&shell, " new"), after);
    shell.refuses("coverage --production bots --tests .", &["cover itself"]);
    std::fs::copy(shell.path(file), shell.path("copy.aarec")).unwrap();
    assert!(missing(&shell, " copy.aarec").is_empty());
}

#[test]
fn a_game_that_is_given_the_tested_set_warns_about_the_rest() {
    let shell = Shell::new();
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/cases/drill/inputs.jsonl"),
        shell.path("drill.jsonl"),
    )
    .unwrap();
    shell.text(0, "record --inputs drill.jsonl --ticks 100 -o walk.aarec");
    shell.text(0, "coverage --tests walk.aarec --save-tested tested.txt");
    let [_, warnings] =
        shell.run(0, "record --inputs drill.jsonl --ticks 140 -o wave.aarec --tested tested.txt");
    let tags: Vec<_> = warnings.lines().map(|line| line.rsplit_once('[').unwrap().1).collect();
    assert_eq!(tags, ["F s(o 2 u)]", "F s(u)]"]);

    shell.text(0, "record --ticks 5 -o empty.aarec");
    shell.refuses("coverage --production empty.aarec --tests walk.aarec", &["--production", "State::cover"]);
    shell.refuses("coverage --production wave.aarec --tests nowhere", &["nowhere"]);
    shell.refuses("coverage --tests walk.aarec --save-tested tested.txt", &["--force"]);
}

#[test]
fn what_the_renderer_marks_during_a_case_counts_as_tested() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("case")).unwrap();
    shell.write("case/case.toml", "ticks = 5\nsize = [16, 16]\n[[capture]]\nname = 'main'\nat = 5");
    shell.text(0, "accept case");
    shell.text(0, "coverage --tests case --save-tested tested.txt");
    assert!(std::fs::read_to_string(shell.path("tested.txt")).unwrap().ends_with(" drawing: c\n"));
}

//! Commands that get more out of a recording by running a build on it.

use serde_json::Value;

use crate::shell::Shell;

pub fn diff_gets_the_values_behind_a_hash_from_the_builds() {
    let shell = Shell::new();
    shell.write("keys.jsonl", "{\"tick\":3,\"type\":\"key\",\"value\":7}");
    for (suffix, flags) in [("", " --hashes-only"), ("-whole", "")] {
        shell.text(0, &format!("record -o a{suffix}.aarec --ticks 20 --inputs keys.jsonl{flags}"));
        shell.text(
            0,
            &format!("record -o b{suffix}.aarec --ticks 20 --inputs keys.jsonl --set bonus=5{flags}"),
        );
    }
    assert_eq!(shell.json(1, "diff a.aarec b.aarec")["first"]["a"], Value::Null);
    let program = std::env::current_exe().unwrap();
    let with_builds = shell.json(1, &format!("diff a.aarec b.aarec --old-build {}", program.display()));
    assert_eq!(with_builds["first"], shell.json(1, "diff a-whole.aarec b-whole.aarec")["first"]);
    assert!(with_builds["first"]["a"].is_number(), "{with_builds}");
}

pub fn a_build_that_runs_the_file_differently_is_refused() {
    let shell = Shell::new();
    shell.text(0, "record -o a.aarec --ticks 40 --hashes-only --set quirks=file");
    shell.write("level.txt", "new");
    let line = format!("diff a.aarec a.aarec --old-build {}", std::env::current_exe().unwrap().display());
    shell.refuses(&line, &["differently from tick 12"]);
}

pub fn trace_prints_each_line_of_its_ticks_once_with_the_message_being_handled() {
    let shell = Shell::new();
    shell.text(0, "record -o a.aarec --ticks 40 --set quirks=none");
    let text = shell.text(0, "trace a.aarec --from 20 --to 22 --json");
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let seen: Vec<_> =
        lines.map(|line| format!("{} {} {}", line["tick"], line["type"], line["text"])).collect();
    assert_eq!(seen, [r#"20 "order" "walks walker=0""#, r#"21 "order" "walks walker=0""#]);
}

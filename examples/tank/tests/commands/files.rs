//! The commands that read and edit recordings, and what they refuse.

use std::process::Stdio;

use serde_json::json;

use crate::SKIRMISH;
use crate::shell::Shell;

#[test]
fn cat_filters_and_agrees_with_info() {
    let shell = Shell::with_recording(SKIRMISH);
    let (all, info) = (shell.cat("a.aarec"), shell.json(0, "info a.aarec"));
    assert_eq!(
        (json!(all.len()), &info["keyframes"]),
        (info["messages"].clone(), &json!([0, 600, 1200, 1800, 1801]))
    );
    let matching = |wanted: &dyn Fn(&serde_json::Value) -> bool| {
        all.iter().filter(|line| wanted(line)).cloned().collect::<Vec<_>>()
    };
    assert_eq!(
        shell.cat("a.aarec --from 1s --to 62"),
        matching(&|line| line["tick"] == 60 || line["tick"] == 61)
    );
    assert_eq!(shell.cat("a.aarec --from 1800 --to 99999"), matching(&|line| line["tick"] == 1800));
    assert_eq!(
        shell.cat("a.aarec --type fire --actor player"),
        matching(&|line| line["type"] == "fire" && line["actor"] == "player")
    );
    let first = &shell.cat("a.aarec --inputs")[0];
    let keys = ["tick", "type", "actor", "cause", "input", "value"].map(|key| &first[key]);
    assert_eq!(json!(keys), json!([12, "key", null, null, true, { "key": "W", "action": "press" }]));
    let seqs: Vec<_> =
        shell.cat("a.aarec --all --to 100").iter().map(|line| line["seq"].as_u64().unwrap()).collect();
    assert_eq!(seqs, (0..seqs.len() as u64).collect::<Vec<_>>());
}

#[test]
fn a_replay_keeps_the_tags_of_people_and_leaves_those_of_the_game_to_the_game() {
    let shell = Shell::with_recording(SKIRMISH);
    shell.text(0, "tag a.aarec --tick 750 ambush");
    shell.text(0, "replay a.aarec --set speed=15 -o b.aarec");
    let death = shell.json(0, "cat b.aarec --type destroyed")["tick"].as_u64().unwrap();
    let tags = shell.json(0, "info b.aarec")["tags"].clone();
    let ticks: Vec<_> = tags.as_array().unwrap().iter().map(|tag| [&tag["name"], &tag["tick"]]).collect();
    assert_eq!(json!(ticks), json!([["ambush", 750], ["death-1", death + 1]]));
}

#[test]
fn a_tag_and_a_clip_lead_to_the_same_state_as_the_whole() {
    let shell = Shell::with_recording(SKIRMISH);
    shell.text(0, "tag a.aarec --tick 12.5s ambush");
    assert!(
        shell.json(0, "info a.aarec")["tags"]
            .as_array()
            .unwrap()
            .iter()
            .any(|tag| tag["name"] == "ambush" && tag["tick"] == 750)
    );
    assert_eq!(
        shell.json(0, "clip a.aarec --from tag:ambush --to 20s -o clip.aarec"),
        json!({ "start": 600, "ticks": 600 })
    );
    assert_eq!(shell.json(0, "verify clip.aarec")["ticks_checked"], 600);
    let state = shell.json(0, "state a.aarec --tick 750");
    assert_eq!(shell.json(0, "state clip.aarec --tick tag:ambush"), state);
    assert_eq!(shell.json(0, "state a.aarec --tick 750 --set enemies=4"), state);
    assert_eq!(state["state"]["tank"]["player"]["team"], "Player");
}

#[test]
fn bad_input_exits_with_2_and_gives_the_cause_and_the_remedy() {
    let shell = Shell::with_recording(SKIRMISH);
    let original = std::fs::read(shell.path("a.aarec")).unwrap();
    let patched = |at: usize, byte: u8| [&original[..at], &[byte], &original[at + 1..]].concat();
    shell.write("empty", "");
    shell.write("newer", patched(8, 9));
    // Past the frame of the first tag's block.
    let in_tag = original.windows(4).position(|bytes| bytes == b"tags").unwrap() + 50;
    shell.write("damaged", patched(in_tag, !original[in_tag]));
    for command in ["info", "verify", "diff a.aarec"] {
        shell.refuses(&format!("{command} missing"), &["\"missing\"", "check the path"]);
        shell.refuses(&format!("{command} empty"), &["is empty"]);
        shell.refuses(&format!("{command} script.csv"), &["does not start like a recording"]);
        shell.refuses(&format!("{command} newer"), &["format version 9", "upgrade"]);
    }
    shell.refuses("diff a.aarec .", &["not a regular file"]);
    assert_eq!(shell.json(0, "info damaged")["lost"].as_array().unwrap().len(), 1);
    for command in ["verify", "diff a.aarec"] {
        assert_eq!(shell.json(3, &format!("{command} damaged"))["incomplete"][0]["kind"], "lost");
    }
    assert_eq!(shell.json(0, "recover damaged -o saved")["lost"].as_array().unwrap().len(), 1);
    shell.refuses("state a.aarec --tick tag:nope", &["no tag named \"nope\""]);
    shell.refuses("state a.aarec --tick 1802", &["from 0 to 1801"]);
    shell.refuses("state a.aarec --tick soon", &["not a position"]);
    shell.refuses("cat a.aarec --type hits", &["did you mean \"hit\""]);
    shell.refuses("clip a.aarec --from 9 --to 9 -o clip", &["no ticks"]);
    shell.refuses("verify a.aarec --set shell_damge=3", &["did you mean \"shell_damage\""]);
    shell.refuses("verify a.aarec --set speed=fast", &["`speed`", "\"fast\""]);
    shell.refuses("verify a.aarec --set enemies=9999", &["up to 500"]);
    shell.refuses("diff a.aarec a.aarec --abs -1", &["0 or more"]);
    shell.refuses("record -o new.aarec", &["--ticks"]);
    shell.refuses("record -o no/folder.aarec --ticks 1", &["folder exists"]);
    shell.text(0, "record -o zero.aarec --ticks 0");
    assert!(shell.text(3, "verify zero.aarec").contains("no ticks to check"));
    for command in ["record --ticks 1", "replay saved", "clip saved", "recover saved"] {
        shell.refuses(&format!("{command} -o a.aarec"), &["exists", "--force"]);
    }
    shell.refuses("replay a.aarec -o ./a.aarec --force", &["the file being read"]);
    assert_eq!(std::fs::read(shell.path("a.aarec")).unwrap(), original);
}

#[test]
fn a_closed_pipe_is_no_error_and_text_from_a_recording_stays_text() {
    let shell = Shell::with_recording(SKIRMISH);
    let mut child =
        shell.command("cat a.aarec").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));

    shell.text(0, "tag a.aarec --tick 1 \x1b[2J --description \u{9b}31m\u{202e}");
    for text in [shell.text(0, "info a.aarec"), shell.text(0, "info a.aarec --json")] {
        assert!(text.contains("[2J") && !text.contains(['\x1b', '\u{9b}', '\u{202e}']), "{text:?}");
    }
}

#[test]
fn a_killed_recording_is_incomplete_with_a_warning_and_still_verifies() {
    let shell = Shell::new();
    let mut child = shell.command("record -o live.aarec --ticks 3600 --realtime").spawn().unwrap();
    let has_begun = || shell.path("live.aarec.tail").metadata().is_ok_and(|tail| tail.len() > 500);
    for _ in (0..3000).take_while(|_| !has_begun()) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let info = shell.json(0, "info live.aarec");
    assert_eq!(info["complete"], false);
    assert!(shell.run(0, "info live.aarec")[1].contains("never closed"));
    assert_eq!(shell.json(0, "verify live.aarec")["ticks_checked"], info["ticks"]);
}

#[test]
fn share_tries_a_copy_that_lacks_what_the_game_ran_on() {
    let shell = Shell::with_recording(crate::SKIRMISH);
    let share = |flags: &str| shell.json(0, &format!("share a.aarec -o b.aarec --force {flags}"));
    let whole = shell.json(0, "share a.aarec -o b.aarec");
    assert_eq!((whole["withheld"].as_array().unwrap().len(), &whole["replays"]), (0, &true.into()));
    assert_eq!(share("--private key")["replays"], false);
    assert!(shell.cat("b.aarec --inputs").is_empty());
    assert_eq!(share("--private hit.damage")["replays"], true);
    assert_eq!(shell.json(3, "verify b.aarec")["incomplete"][0]["kind"], "withheld");
}

#[test]
fn triage_replaces_its_own_ledger_on_every_platform() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("runs")).unwrap();
    shell.text(0, "record -o runs/a.aarec --ticks 9");
    for line in ["triage runs --out one", "triage runs --out one", "report one -o merged"] {
        assert_eq!(shell.json(0, line)["healthy"], 1, "{line}");
    }
}

//! `triage`.

use std::process::Stdio;

use afteraction::Recording;
use serde_json::{Value as Json, json};

use crate::{Desk, each};

const SESSIONS: u32 = 120;
const MEND_ALL: &str = "--set mend_bag=true --set mend_well=true --set mend_health=true";

fn group<'a>(report: &'a Json, word: &str) -> &'a Json {
    let mut groups = report["groups"].as_array().unwrap().iter();
    groups.find(|group| group["message"].as_str().unwrap().contains(word)).unwrap()
}

fn crashes_with(desk: &Desk, word: &str) -> usize {
    let files = desk.path("sessions").read_dir().unwrap();
    let recordings = files.map(|file| Recording::open(file.unwrap().path()).unwrap());
    recordings.filter(|recording| recording.crash().is_some_and(|crash| crash.message.contains(word))).count()
}

/// Records a shout in tick 30 into `sessions`, with a curse that ends or stalls the recording's process.
fn record_curse(desk: &Desk, curse: &str) {
    std::fs::write(desk.path("shout.jsonl"), r#"{"tick":30,"type":"action","value":"shout"}"#).unwrap();
    let record =
        format!("record --inputs shout.jsonl --ticks 60 --set curse={curse} -o sessions/{curse}.aarec");
    let mut game = desk.command(&record).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let file = desk.path(format!("sessions/{curse}.aarec"));
    let has_reached_it = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        Recording::open(&file).is_ok_and(|recording| recording.end() > 30)
    });
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(has_reached_it);
}

#[test]
fn three_bugs_are_three_groups_and_a_case_of_each_fails_until_it_is_mended() {
    let desk = Desk::with_sessions(SESSIONS);
    let report = desk.run("triage sessions", 1);
    assert_eq!(each(&report["groups"], "status"), json!(["recurs", "recurs", "recurs"]));
    assert_eq!(report["healthy"], SESSIONS as usize - crashes_with(&desk, ""));
    for word in ["no pocket", "divide by zero", "at most 100"] {
        let group = group(&report, word);
        assert_eq!(group["count"], crashes_with(&desk, word));
        assert_eq!(group["versions"], json!(["1.0"]));
        assert!(group["example"]["inputs"].as_u64().unwrap() < 30, "{group}");
        assert!(desk.path("triage-report").join(group["example"]["page"].as_str().unwrap()).is_file());
        desk.run(
            &group["case_command"].as_str().unwrap().split(' ').skip(1).collect::<Vec<_>>().join(" "),
            0,
        );
    }
    assert_eq!(desk.run("test", 1)["failed"], 3);
    assert_eq!(desk.run("test --set mend_well=true", 1)["failed"], 2);

    let mended = desk.run("triage sessions --set mend_well=true", 1);
    assert_eq!(each(&mended["groups"], "status"), json!(["recurs", "recurs", "fixed"]));
    for key in ["id", "count", "example"] {
        assert_eq!(mended["groups"][2][key], group(&report, "divide by zero")[key]);
    }
    desk.run(&format!("triage sessions {MEND_ALL}"), 0);
}

#[test]
fn a_replay_that_leaves_its_recording_is_not_called_fixed() {
    let desk = Desk::with_sessions(SESSIONS);
    let report = desk.run(&format!("triage sessions --minimize 0 --set extra_health=-5 {MEND_ALL}"), 3);
    assert_eq!(each(&report["groups"], "status"), json!(["diverged", "diverged", "diverged"]));
    let unmended = desk.run("triage sessions --minimize 0 --set extra_health=-5", 1);
    assert_eq!(group(&unmended, "no pocket")["still_crash"], crashes_with(&desk, "no pocket"));
    let broken = desk.run(
        "triage sessions --minimize 0 --only channel=beta --set extra_health=50 --set mend_health=true",
        1,
    );
    assert!(group(&broken, "no pocket")["reasons"][0][1].as_str().unwrap().contains("dies in another way"));
    assert!(desk.refusal("triage sessions --set mend_wel=true").contains("mend_wel"));
}

#[test]
fn a_second_run_does_only_what_is_new_and_one_that_was_cut_off_resumes() {
    let desk = Desk::with_sessions(SESSIONS);
    let first = desk.run("triage sessions --minimize 0", 1);
    assert_eq!(first["replayed"], crashes_with(&desk, ""));
    assert_eq!(desk.run("triage sessions --minimize 0", 1)["replayed"], 0);

    let ledger = desk.path("triage-report/triage-ledger.jsonl");
    let lines = std::fs::read(&ledger).unwrap();
    std::fs::write(&ledger, &lines[..lines.len() / 2]).unwrap();
    let resumed = desk.run("triage sessions --minimize 0", 1);
    assert!((1..first["replayed"].as_u64().unwrap()).contains(&resumed["replayed"].as_u64().unwrap()));
    assert_eq!(resumed["groups"], first["groups"]);

    let crashed = desk.path("sessions").join(first["groups"][0]["files"][0].as_str().unwrap());
    std::fs::rename(crashed, desk.path("sessions/moved.AAREC")).unwrap();
    let moved = desk.run("triage sessions --minimize 0", 1);
    assert_eq!((&moved["replayed"], &moved["recordings"]), (&json!(1), &json!(SESSIONS)));
}

#[test]
fn merged_shards_give_the_report_of_one_run_and_none_may_be_missing() {
    let desk = Desk::with_sessions(SESSIONS);
    for shard in 1..=3 {
        desk.run(&format!("triage sessions --minimize 0 --shard {shard}/3 --out {shard}"), 1);
    }
    assert!(desk.refusal("report 1 3 -o triage-report").contains("2/3"));
    let merged = desk.run("report 1 2 3 -o triage-report", 1);
    std::fs::remove_dir_all(desk.path("triage-report")).unwrap();
    assert_eq!(merged, desk.run("triage sessions --minimize 0", 1));
}

#[test]
fn bad_files_are_one_group_and_stop_nothing() {
    let desk = Desk::with_sessions(SESSIONS);
    let sound = desk.run("triage sessions --minimize 0", 1);
    let whole = std::fs::read(desk.path("sessions/session-0001.aarec")).unwrap();
    for (name, bytes) in [("empty", &[][..]), ("<b>text", b"hello"), ("cut", &whole[..whole.len() / 2])] {
        std::fs::write(desk.path(format!("sessions/{name}.aarec")), bytes).unwrap();
    }
    let healthy = desk.run("info sessions", 3)["recordings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["crash"].is_null())
        .cloned();
    let mut flipped = std::fs::read(desk.path(healthy.unwrap()["file"].as_str().unwrap())).unwrap();
    let middle = flipped.len() / 2;
    flipped[middle] ^= 1;
    std::fs::write(desk.path("sessions/flipped.aarec"), flipped).unwrap();
    assert!(each(&desk.run("info sessions", 3)["errors"], "file").to_string().contains("flipped"));
    std::fs::write(desk.path("sessions/lone.aarec.tail"), "tail").unwrap();
    std::fs::write(desk.path("log.jsonl"), r#"{"tick":1}"#).unwrap();
    desk.run("import log.jsonl -o sessions/foreign.aarec", 0);
    let report = desk.run("triage sessions --minimize 0", 1);
    let groups = report["groups"].as_array().unwrap();
    assert_eq!(groups[..3], sound["groups"].as_array().unwrap()[..]);
    assert_eq!((&groups[3]["status"], &groups[3]["count"]), (&json!("unreadable"), &json!(6)));
    assert_eq!(report["healthy"], sound["healthy"]);
    assert!(!std::fs::read_to_string(desk.path("triage-report/index.html")).unwrap().contains("<b>text"));
}

#[test]
fn an_abort_and_a_hang_recur_and_are_fixed_like_any_other_bug() {
    let desk = Desk::with_sessions(0);
    record_curse(&desk, "abort");
    record_curse(&desk, "hang");
    desk.run("clip sessions/abort.aarec -o sessions/clip.aarec", 0);
    let report = desk.run("triage sessions --minimize 0", 1);
    assert_eq!(each(&report["groups"], "kind"), json!(["abort", "hang"]));
    assert_eq!(each(&report["groups"], "count"), json!([2, 1]));
    let mended = desk.run("triage sessions --minimize 0 --set curse=none", 0);
    assert_eq!(each(&mended["groups"], "id"), each(&report["groups"], "id"));
    let unproven = desk.run("triage sessions --minimize 0 --set curse=none --out new", 3);
    assert_eq!(each(&unproven["groups"], "status"), json!(["unverified"]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_replay_is_held_to_its_limits() {
    let desk = Desk::with_sessions(0);
    record_curse(&desk, "none");
    for (flags, cause) in [("curse=hoard --memory 300", "--memory"), ("curse=hang --timeout 1", "--timeout")]
    {
        let verified = desk.run(&format!("verify sessions --set {flags}"), 3);
        assert!(verified["errors"][0]["error"].as_str().unwrap().contains(cause), "{verified}");
    }
    record_curse(&desk, "abort");
    for flags in ["curse=hoard --memory 300", "curse=hang --timeout 1", "curse=none"] {
        let report = desk.run(&format!("triage sessions --minimize 0 --set {flags}"), 3);
        assert_eq!(each(&report["groups"], "status"), json!(["unverified"]));
    }
}

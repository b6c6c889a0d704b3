//! Shrinking what takes a process of its own, and telling two bugs apart.

use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::shell::Shell;

/// Sixty keys, of which three open the lock.
fn with_script() -> Shell {
    let key =
        |tick: u32| [13, 31, 59].iter().position(|&at| at == tick).map_or(tick % 7, |place| 7 + place as u32);
    let shell = Shell::new();
    shell.write(
        "keys.csv",
        (0..60).fold("tick,key\n".to_owned(), |text, tick| text + &format!("{tick},{}\n", key(tick))),
    );
    shell
}

fn record(shell: &Shell, fault: &str) -> std::process::Child {
    let line = format!("record --inputs keys.csv -o long.aarec --set fault={fault}");
    shell.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// What `minimize` says of `long.aarec`. It must leave just the three keys, in a whole file.
fn failure_of_shrunk(shell: &Shell) -> String {
    let shrunk = shell.json(0, "minimize long.aarec -o short.aarec --hang 1");
    let keys: Value = shell.cat("short.aarec --inputs").iter().map(|input| input["value"].clone()).collect();
    assert_eq!(
        (keys, &shrunk["ticks"], &shrunk["inputs_before"]),
        (json!([7, 8, 9]), &json!(1), &json!(60)),
        "{shrunk}"
    );
    assert!(!shell.path("short.aarec.tail").exists());
    shrunk["failure"].as_str().unwrap().to_owned()
}

fn shrink(fault: &str) -> (Shell, String) {
    let shell = with_script();
    assert!(!record(&shell, fault).wait().unwrap().success());
    let failure = failure_of_shrunk(&shell);
    (shell, failure)
}

pub fn a_shorter_way_into_the_same_helper_from_another_bug_is_not_taken() {
    assert!(shrink("two-bugs").1.contains("the slot is empty"));
}

pub fn an_attempt_that_hangs_does_not_hold_up_the_search_for_a_panic() {
    assert!(shrink("panic").1.contains("the slot is empty"));
}

pub fn an_abort_is_shrunk_and_told_from_a_stack_overflow() {
    let (shell, failure) = shrink("two-aborts");
    assert!(failure.contains("process ended") && !failure.contains("overflow"), "{failure}");
    let verified = shell.command("verify short.aarec").output().unwrap().status;
    assert!(!matches!(verified.code(), Some(0..=3)), "{verified}");
}

pub fn a_hang_is_shrunk() {
    let shell = with_script();
    let mut hung = record(&shell, "hang");
    let has_hung = || shell.command("cat long.aarec --inputs").output().unwrap().stdout.ends_with(b"9\n");
    let deadline = Instant::now() + Duration::from_secs(60);
    while !has_hung() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(50));
    }
    hung.kill().unwrap();
    hung.wait().unwrap();
    assert!(failure_of_shrunk(&shell).contains("hangs"));
}

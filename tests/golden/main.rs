//! Files of each released format, which every later build must read as the first did. They are never regenerated.
//!
//! `test` starts its own executable again, so this is the game as well as the test, and has its own `main`.

mod game;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use afteraction::Launch;
use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

const AS_GAME: &str = "AFTERACTION_GOLDEN_GAME";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/format-1")
}

fn run(line: &str) -> (Option<i32>, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output =
        command.args(line.split(' ')).arg("--json").env(AS_GAME, "1").current_dir(folder()).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

/// A later build may add keys, and nothing else.
fn holds(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            expected.iter().all(|(key, value)| actual.get(key).is_some_and(|actual| holds(value, actual)))
        }
        (Value::Array(expected), Value::Array(actual)) => {
            expected.len() == actual.len() && expected.iter().zip(actual).all(|(a, b)| holds(a, b))
        }
        _ => expected == actual,
    }
}

fn documents(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn read(name: &str) -> Vec<Value> {
    documents(&std::fs::read_to_string(folder().join(name)).unwrap())
}

fn has_every_message(name: &str) {
    let ((code, text), expected) = (run(&format!("cat {name}.aarec --all")), read(&format!("{name}.jsonl")));
    let actual = documents(&text);
    assert_eq!((code, actual.len()), (Some(0), expected.len()));
    for (expected, actual) in expected.iter().zip(&actual) {
        assert!(
            holds(expected, actual) && expected["value"] == actual["value"],
            "{expected}\nis now\n{actual}"
        );
    }
}

fn answers_as_it_did(expected: &Value) {
    let (code, text) = run(expected["command"].as_str().unwrap());
    let actual: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(code.map(i64::from), expected["exit"].as_i64(), "{actual}");
    match expected["error_has"].as_str() {
        Some(part) => assert!(actual["error"].as_str().unwrap().contains(part), "{actual}"),
        None => assert!(holds(&expected["output"], &actual), "{}\nis now\n{actual}", expected["output"]),
    }
}

fn main() -> ExitCode {
    if std::env::var_os(AS_GAME).is_some() {
        return match afteraction::launch(&game::game()) {
            Launch::Capture(job) => game::capture(*job),
            other => other.exit_code(),
        };
    }
    fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
        Trial::test(name, || {
            test();
            Ok(())
        })
    }
    let messages =
        ["full", "sparse", "crashed", "killed", "imported", "../format-2/curves", "../format-2/imported"]
            .map(|name| trial(format!("cat {name}"), move || has_every_message(name)));
    let commands = read("commands.jsonl").into_iter().map(|expected| {
        trial(expected["command"].as_str().unwrap().to_owned(), move || answers_as_it_did(&expected))
    });
    libtest_mimic::run(&Arguments::from_args(), messages.into_iter().chain(commands).collect()).exit_code()
}

//! Runs the program of an example, `crate::PROGRAM`, in a scratch folder.

#![allow(dead_code, reason = "each example's tests use some of it")]

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub struct Shell(tempfile::TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the script recorded as `a.aarec`.
    pub fn with_recording(script: &str) -> Self {
        let shell = Self::new();
        std::fs::copy(script, shell.path("script.csv")).unwrap();
        shell.text(0, "record -o a.aarec --inputs script.csv");
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(crate::PROGRAM);
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Stdout and stderr of a command that must exit with `code`.
    #[track_caller]
    pub fn run(&self, code: i32, line: &str) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let streams = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}\n{streams:?}");
        streams
    }

    #[track_caller]
    pub fn text(&self, code: i32, line: &str) -> String {
        let [stdout, _] = self.run(code, line);
        stdout
    }

    #[track_caller]
    pub fn json(&self, code: i32, line: &str) -> Value {
        serde_json::from_str(&self.text(code, &format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn cat(&self, arguments: &str) -> Vec<Value> {
        self.text(0, &format!("cat {arguments} --json"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The command must exit with 2, and say all of `parts` both on stderr and in JSON.
    #[track_caller]
    pub fn refuses(&self, line: &str, parts: &[&str]) {
        let [stdout, stderr] = self.run(2, &format!("{line} --json"));
        let document: Value = serde_json::from_str(&stdout).unwrap();
        for text in [document["error"].as_str().unwrap(), &stderr] {
            parts.iter().for_each(|part| assert!(text.contains(part), "{line}: {part:?} is not in: {text}"));
        }
    }
}

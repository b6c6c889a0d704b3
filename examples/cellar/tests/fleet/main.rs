//! Many recordings, through the game's program and the library.

mod folders;
mod triage;
mod upload;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

/// A working directory, with the recordings of bots in `sessions`.
struct Desk(TempDir);

impl Desk {
    fn with_sessions(count: u32) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        assert!(desk.command(&format!("sessions sessions {count}")).status().unwrap().success());
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cellar"));
        command.args(words.split_whitespace()).current_dir(&self.0);
        command
    }

    #[track_caller]
    fn run(&self, words: &str, status: i32) -> Json {
        let output = self.command(words).arg("--json").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{said}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn refusal(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8(output.stderr).unwrap()
    }
}

/// One key of each item of a list.
fn each(list: &Json, key: &str) -> Json {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

//! Runs the program of an example, `crate::PROGRAM`, in a scratch folder.

#![allow(dead_code, reason = "each example's tests use some of it")]

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// Is set for whatever a shell runs.
pub const IN_SHELL: &str = "AFTERACTION_TEST_SHELL";

/// Its working directory, and its user's cache.
pub struct Shell(tempfile::TempDir, tempfile::TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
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
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, in this shell's folder.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.1.path()).env(IN_SHELL, "1");
        command
    }

    /// The commands that a report's page shows.
    pub fn commands_in(&self, page: &str) -> Vec<String> {
        let page = self.read(page);
        let shown =
            page.split("<code class=\"command\">").skip(1).map(|rest| rest.split('<').next().unwrap());
        shown.map(|html| html.replace("&#x2f;", "/").replace("&#x27;", "'").replace("&quot;", "\"")).collect()
    }

    #[cfg(unix)]
    pub fn pasted(&self, command: &str) -> Command {
        let mut shell = self.program("sh");
        shell.args(["-c", &format!("exec {command}")]);
        shell
    }

    /// As `cmd` starts it, which leaves the arguments' quotes to the program. Killing a `cmd` would leave that running.
    #[cfg(windows)]
    pub fn pasted(&self, command: &str) -> Command {
        let (program, arguments) = command.split_once(' ').unwrap();
        let mut program = self.program(self.path(program));
        std::os::windows::process::CommandExt::raw_arg(&mut program, arguments);
        program
    }

    /// The address that a pasted command serves on.
    pub fn address_of(&self, command: &str) -> String {
        let mut server = self.pasted(&format!("{command} --no-open")).stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next();
        server.kill().unwrap();
        server.wait().unwrap();
        address.unwrap_or_else(|| panic!("{command} serves nothing")).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(crate::PROGRAM);
        command.args(line.split(' '));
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

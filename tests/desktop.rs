//! An X server of a test's own, with real keys and a real pointer. It needs Xvfb and xdotool.

#![allow(dead_code, reason = "each example's tests use some of it")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::shell::Shell;

/// Ends its process when a test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Desktop {
    pub display: String,
    _server: Running,
}

pub struct Window<'d> {
    desktop: &'d Desktop,
    id: String,
    game: Running,
}

impl Desktop {
    pub fn new() -> Self {
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24".split(' '));
        let mut server = Running(command.stdout(Stdio::piped()).spawn().expect("the tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, line: &str) -> Option<String> {
        let mut command = Command::new("xdotool");
        let output = command
            .args(line.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("the tests need xdotool");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Starts the game, and gives its window the keyboard.
    pub fn open(&self, shell: &Shell, arguments: &str) -> Window<'_> {
        let mut command = shell.command(arguments);
        let game = Running(command.env("DISPLAY", &self.display).stdout(Stdio::null()).spawn().unwrap());
        let search = format!("search --onlyvisible --name ^{}", env!("CARGO_PKG_NAME"));
        let id = wait_for("the window", || self.xdotool(&search));
        wait_for("the focus", || self.xdotool(&format!("windowfocus --sync {id}")));
        Window { desktop: self, id, game }
    }
}

impl Window<'_> {
    /// Commands of xdotool, such as `keydown Left sleep 0.2 keyup Left`. `WINDOW` stands for this one.
    pub fn act(&self, commands: &str) {
        self.desktop.xdotool(&commands.replace("WINDOW", &self.id)).unwrap();
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        let title = || self.desktop.xdotool(&format!("getwindowname {}", self.id));
        wait_for(part, || title().filter(|title| title.contains(part)));
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.game.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Makes one frame long.
    pub fn stall(&self, length: Duration) {
        self.signal("STOP");
        std::thread::sleep(length);
        self.signal("CONT");
    }

    /// Sends SIGTERM once the recording has some ticks. It must then be closed, and verify.
    pub fn terminate_while_recording(mut self, shell: &Shell, file: &str) {
        let info = || {
            serde_json::from_slice::<Value>(
                &shell.command(&format!("info {file} --json")).output().ok()?.stdout,
            )
            .ok()
        };
        wait_for("some ticks", || info().filter(|info| info["ticks"].as_u64() > Some(5)));
        self.signal("TERM");
        wait_for("the game to end", || self.game.0.try_wait().unwrap());
        assert_eq!(info().unwrap()["complete"], true);
        assert!(!shell.path(&format!("{file}.tail")).exists());
        assert!(shell.command(&format!("verify {file}")).env_remove("DISPLAY").status().unwrap().success());
    }

    /// What the window shows, as an XWD file holds it.
    pub fn pixels(&self) -> Vec<u8> {
        let mut command = Command::new("xwd");
        let output =
            command.args(["-silent", "-id", &self.id]).env("DISPLAY", &self.desktop.display).output();
        let dump = output.expect("the tests need xwd").stdout;
        // The header has the title in it.
        dump[u32::from_be_bytes(dump[..4].try_into().unwrap()) as usize..].to_vec()
    }

    pub fn quit(mut self) {
        self.act("key Escape");
        assert!(wait_for("the game to end", || self.game.0.try_wait().unwrap()).success());
    }
}

/// The first input that fits, of a recording that is still being made.
#[track_caller]
pub fn wait_for_input(shell: &Shell, file: &str, fits: impl Fn(&Value) -> bool) -> Value {
    wait_for("an input", || {
        let output = shell.command(&format!("cat {file} --inputs --json")).output().unwrap();
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .find(&fits)
    })
}

/// The shortest and longest tick of a recording, in seconds.
pub fn frame_times(shell: &Shell, file: &str) -> (f64, f64) {
    let ticks = shell.cat(&format!("{file} --all --type aa.tick --from 2"));
    let times = || ticks.iter().map(|tick| tick["value"]["dt"].as_f64().unwrap());
    (times().fold(f64::MAX, f64::min), times().fold(0.0, f64::max))
}

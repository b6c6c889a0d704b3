//! Servers and bots that run beside a test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::shell::Shell;

/// It is killed when the test ends, however that is.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub fn start(shell: &Shell, line: &str) -> Process {
    Process(shell.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
}

/// Also returns its address.
pub fn serve(shell: &Shell, options: &str) -> (Process, String) {
    let mut server =
        start(shell, &format!("serve --port 0 --control-token boss --recordings . --ticks 3600 {options}"));
    let address = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, address)
}

#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    assert!((0..600).inspect(|_| std::thread::sleep(Duration::from_millis(50))).any(|_| is_done()));
}

//! The avatars server as a process of its own, and players of it that a benchmark drives in real time.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use afteraction::Bus;
use afteraction_net::{Client, Controller, Endpoint, Request, ServerStatus, Tcp};
use anyhow::{Context, Result, ensure};
use avatars::{Role, Setup};

/// It is killed when it is dropped.
pub struct Served {
    pub process: Child,
    pub address: SocketAddr,
}

impl Served {
    pub fn start(folder: &Path, options: &str) -> Result<Self> {
        let line = format!("avatars serve --port 0 --control-token boss --recordings . {options}");
        let mut command = Command::new(std::env::current_exe()?);
        let mut process = command
            .current_dir(folder)
            .args(line.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let first_line = BufReader::new(process.stdout.take().context("it has no output")?).lines().next();
        Ok(Self { address: first_line.context("the server has not started")??.parse()?, process })
    }

    pub fn request(&self, request: &Request) -> Result<ServerStatus> {
        Ok(Controller::new(Tcp::connect(self.address)?, "boss")?.request(request)?)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Visitor {
    pub client: Client,
    pub bus: Bus,
    last: Instant,
}

impl Visitor {
    pub fn join(address: SocketAddr, name: &str) -> Result<Self> {
        let setup = Setup { role: Role::Player(name.to_owned()), ..Setup::default() };
        let mut bus = avatars::game().start_with(&setup, 0)?;
        let client = Endpoint::new(&avatars::protocol()).join(Tcp::connect(address)?, &mut bus)?;
        Ok(Self { client, bus, last: Instant::now() })
    }

    /// Returns whether a tick has run.
    pub fn advance(&mut self) -> Result<bool> {
        let now = Instant::now();
        let ticks = self.client.advance(&mut self.bus, now - std::mem::replace(&mut self.last, now))?;
        ensure!(self.client.ending().is_none(), "a player has lost the server: {:?}", self.client.ending());
        Ok(ticks > 0)
    }
}

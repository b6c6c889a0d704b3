//! A server and its bots in one process, over loopback sockets.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use afteraction::{Bus, Recorder, Rng};
use afteraction_net::{Client, Endpoint, Request, Server, ServerStatus, Tcp};
use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::client::Me;
use crate::protocol::Filter;
use crate::voice::{Clip, Headset, Talker};
use crate::{Role, Setup, TICK, game, protocol};

/// The density, whatever their number: each bot sees about 14 others.
const SQUARE_METRES_PER_BOT: f32 = 200.0;
/// A listening socket holds only so many connections until they are accepted.
const CONNECTING_AT_ONCE: usize = 32;

/// What bots say, and how often.
pub struct Talk {
    /// A WAV file, in place of their own few words.
    pub file: Option<PathBuf>,
    /// The mean time from one speech of a bot to its next.
    pub pause: Duration,
}

struct Bot {
    client: Client,
    headset: Headset,
    bus: Bus,
}

/// The server's and the bots' ticks take turns, so both sides' clocks agree.
pub struct Crowd {
    server: Server,
    bus: Bus,
    endpoint: Endpoint,
    address: SocketAddr,
    bots: Vec<Bot>,
    recorders: Vec<Recorder>,
    seeds: Rng,
    clip: Rc<Clip>,
    pause: Duration,
}

impl Crowd {
    /// Records `server.aarec` in a folder, and `client-0.aarec` and so on for the first `recorded` bots.
    pub fn new(bots: usize, recorded: usize, seed: u64, talk: &Talk, folder: &Path) -> Result<Self> {
        let clip = Clip::load(talk.file.as_deref())?;
        let side = (bots as f32 * SQUARE_METRES_PER_BOT).sqrt().max(20.0);
        let (mut bus, listener) =
            (game().start_with(&Setup { side, ..Setup::default() }, seed)?, Tcp::listen(0)?);
        // A bot that has left may still hold its place when it comes back.
        let (endpoint, address) =
            (Endpoint::new(&protocol()).max_peers(2 * bots).recordings(folder), listener.address());
        let (server, seeds) = (endpoint.clone().serve(listener, &mut bus)?, Rng::new(seed, "bots"));
        let mut crowd = Self {
            server,
            bus,
            endpoint,
            address,
            bots: Vec::new(),
            recorders: Vec::new(),
            seeds,
            clip,
            pause: talk.pause,
        };
        crowd.server.request(&mut crowd.bus, &Request::Start("server".into()))?;
        for index in 0..bots {
            let mut bot = crowd.connect(index)?;
            if index < recorded {
                crowd.recorders.push(
                    Recorder::to_file(folder.join(format!("client-{index}.aarec"))).attach(&mut bot.bus)?,
                );
            }
            crowd.bots.push(bot);
            if index.is_multiple_of(CONNECTING_AT_ONCE) || index + 1 == bots {
                crowd.server.advance(&mut crowd.bus, Duration::ZERO)?;
            }
        }
        Ok(crowd)
    }

    fn connect(&mut self, index: usize) -> Result<Bot> {
        let setup = Setup { role: Role::Bot(format!("bot{index}")), has_moods: true, ..Setup::default() };
        let mut bus = game().start_with(&setup, self.seeds.next_u64())?;
        let connection =
            Tcp::connect(self.address).context("each bot takes three open files; raise `ulimit -n`")?;
        let mut headset = Headset::default();
        headset.talker = Some(Talker::again_and_again(self.clip.clone(), self.pause, bus.seed()));
        headset.choose(Filter::value_variants()[index % Filter::value_variants().len()]);
        Ok(Bot { client: self.endpoint.clone().join(connection, &mut bus)?, headset, bus })
    }

    /// Runs one tick of the server.
    pub fn step_server(&mut self) -> Result<()> {
        Ok(self.server.advance(&mut self.bus, TICK).map(drop)?)
    }

    /// Runs one tick of every bot. One that has left comes back, unless it is being recorded.
    pub fn step_bots(&mut self) -> Result<()> {
        for index in 0..self.bots.len() {
            let Bot { client, headset, bus } = &mut self.bots[index];
            headset.advance(bus, TICK)?;
            client.advance(bus, TICK)?;
            if index >= self.recorders.len()
                && (client.ending().is_some() || bus.get::<Me>().turned_away.is_some())
            {
                self.bots[index] = self.connect(index)?;
            }
        }
        Ok(())
    }

    /// Closes the recordings, and returns the server's status just before.
    pub fn finish(mut self) -> Result<ServerStatus> {
        let status = self.server.request(&mut self.bus, &Request::Status)?;
        self.server.request(&mut self.bus, &Request::Stop)?;
        for (recorder, bot) in self.recorders.into_iter().zip(&self.bots) {
            recorder.finish(&bot.bus)?;
        }
        Ok(status)
    }
}

//! Lines up a client's recording with its server's. It needs no network and no common clock.

mod pairing;
mod report;
mod views;

use std::collections::BTreeSet;
use std::ops::Range;

use afteraction_core::{Game, Sender, State};
use afteraction_replayer::{Recording, raw};
use pairing::{Direction, Flow};
pub use report::{Delays, LagReport, LostMessage, ViewError};

use crate::Joined;
use crate::error::{Result, refuse};
use crate::messages::{JOINED, REVIEW, SERVER, STAMP, Stamp};

type Positions = fn(&State) -> Vec<(String, [f32; 3])>;

/// A comparison of a server's recording with one of its clients'.
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until `run` is called"]
pub struct Lag {
    server: Recording,
    client: Recording,
    peer: Option<u32>,
    game: Option<(Game, Positions)>,
}

fn percentile(flow: &Flow, percent: u64) -> Option<i64> {
    let mut rank = (flow.gaps.values().sum::<u64>() * percent).div_ceil(100);
    let is_there = |(_, count): &(&i64, &u64)| {
        rank.checked_sub(**count).filter(|&left| left > 0).map(|left| rank = left).is_none()
    };
    flow.gaps.iter().find(is_there).map(|(gap, _)| *gap)
}

impl Lag {
    /// Without the game, it finds delays and lost messages.
    pub fn new(server: &Recording, client: &Recording) -> Self {
        Self { server: server.clone(), client: client.clone(), peer: None, game: None }
    }

    /// The client's peer id, for a recording that began after it joined.
    pub fn peer(self, peer: u32) -> Self {
        Self { peer: Some(peer), ..self }
    }

    /// Also replays both, to find how far the client's view was off. `positions` gives the actors of
    /// either side by name.
    pub fn views(self, game: &Game, positions: fn(&State) -> Vec<(String, [f32; 3])>) -> Self {
        Self { game: Some((game.clone(), positions)), ..self }
    }

    fn own_peer(&self) -> Result<u32> {
        let mut messages = self.client.messages(..);
        while let Some(mut message) = messages.next_message()? {
            if message.type_name() == JOINED {
                return Ok(message.decode::<Joined>()?.client);
            }
        }
        refuse("the client's recording lacks its joining; give its peer id")
    }

    /// A review holds the server's clock and not the client's. So this is the client's first stretch
    /// without one in which it hears from the server's recording.
    fn stretch(&self) -> Result<Range<u64>> {
        let (mut start, mut is_found, mut messages) = (self.client.start(), false, self.client.messages(..));
        while let Some(mut message) = messages.next_message()? {
            match message.type_name() {
                REVIEW if is_found => return Ok(start..message.envelope().tick),
                REVIEW => start = message.envelope().tick + 1,
                STAMP => {
                    is_found |=
                        (self.server.start()..self.server.end()).contains(&message.decode::<Stamp>()?.tick)
                }
                _ => {}
            }
        }
        Ok(start..self.client.end())
    }

    /// Of the types that both have, those that the client sends itself.
    fn types_to_server(&self, shared: &BTreeSet<&String>) -> Result<BTreeSet<String>> {
        let (mut found, mut messages) = (BTreeSet::new(), self.client.messages(..));
        while let Some(message) = messages.next_message()? {
            let name = message.type_name();
            let is_own = message.envelope().sender != Sender::Input { peer: SERVER };
            if is_own
                && !found.contains(name)
                && !name.starts_with("aa.")
                && shared.iter().any(|known| *known == name)
            {
                found.insert(name.to_owned());
            }
        }
        Ok(found)
    }

    /// Reads both to their ends.
    pub fn run(&self) -> Result<LagReport> {
        let [on_server, on_client] =
            [&self.server, &self.client].map(|it| raw::header(it).types.iter().collect::<BTreeSet<_>>());
        let has = |types: &BTreeSet<&String>, name: &str| types.iter().any(|known| *known == name);
        if !has(&on_server, JOINED) || has(&on_server, REVIEW) || !has(&on_client, REVIEW) {
            return refuse("give a server's recording first, and then a client's");
        }
        let (client, shared) = (self.peer.map_or_else(|| self.own_peer(), Ok)?, &on_server & &on_client);
        let upward = self.types_to_server(&shared)?;
        let is_downward =
            |name: &str| has(&shared, name) && !upward.contains(name) && !name.starts_with("aa.");
        let (server, stretch) = ((&self.server, self.server.start()..self.server.end()), self.stretch()?);
        let (sender, receiver) = (server, (&self.client, stretch.clone()));
        let downward = Direction { sender, receiver, client, is_to_server: false, carries: &is_downward };
        let down = downward.pair()?;
        let (sender, receiver, carries) =
            (downward.receiver, downward.sender, &|name: &str| upward.contains(name));
        let up = Direction { sender, receiver, client, is_to_server: true, carries }.pair()?;

        let clock_offset_ms = match [&down, &up].map(|pairs| pairs.quickest().map(|gap| gap as f64)).into() {
            (Some(down), Some(up)) => (down - up) / 2.0,
            (Some(down), None) => down,
            (None, Some(up)) => -up,
            (None, None) => {
                return refuse(format!(
                    "no message went between these two as peer {client}; give those of one game"
                ));
            }
        };
        let mut report =
            LagReport { client, clock_offset_ms, delays: Vec::new(), lost: Vec::new(), views: Vec::new() };
        for (pairs, is_to_server, offset) in [(down, false, -clock_offset_ms), (up, true, clock_offset_ms)] {
            report.lost.extend(pairs.first_lost);
            report.delays.extend(pairs.types.into_iter().map(|(type_name, flow)| {
                let [median_ms, p95_ms, max_ms] =
                    [50, 95, 100].map(|percent| Some(percentile(&flow, percent)? as f64 + offset));
                Delays {
                    type_name,
                    is_to_server,
                    arrived: flow.gaps.values().sum(),
                    lost: flow.lost,
                    median_ms,
                    p95_ms,
                    max_ms,
                }
            }));
        }
        if let Some((game, positions)) = &self.game {
            report.views =
                views::errors(game, *positions, [&self.server, &self.client], stretch, clock_offset_ms)?;
        }
        Ok(report)
    }
}

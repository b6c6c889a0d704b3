//! Lines up a client's recording with its server's. It needs no network and no common clock.

mod clocks;
mod pairing;
mod report;
mod views;

use std::collections::BTreeSet;
use std::ops::Range;

use afteraction_core::{Game, Sender};
use afteraction_store::{Blocks, Recording};
use clocks::Clocks;
use pairing::{Direction, Flow};
pub use report::{Delays, LagReport, LostMessage, ViewDeviation};
use views::Positions;

use crate::Joined;
use crate::error::{Result, refuse};
use crate::messages::{JOINED, REVIEW, SERVER, STAMP, Stamp};
use crate::remote::{REMOTES, Remotes};

/// A comparison of a server's recording with one of its clients'.
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until `run` is called"]
pub struct Lag {
    server: Recording,
    client: Recording,
    game: Option<(Game, Positions)>,
}

/// The connections that are open at its start, and those that are made in it.
fn connections(recording: &Recording) -> Result<Vec<Joined>> {
    let part = recording.snapshot(recording.start())?.and_then(|state| state.part(REMOTES).ok()?);
    let open = part.and_then(|part| part.decode::<Remotes>().ok()).unwrap_or_default().connected;
    let (mut all, mut messages) = (Vec::from_iter(open.into_values()), recording.messages(..));
    while let Some(mut message) = messages.next_message()? {
        if message.type_name() == JOINED {
            all.push(message.decode()?);
        }
    }
    Ok(all)
}

fn delays(type_name: String, is_to_server: bool, flow: &Flow, clocks: &Clocks) -> Delays {
    let timed = flow.gaps.iter().filter_map(|(&(window, gap), &count)| {
        let offset = clocks.offset_ms(window)?;
        Some(((gap as f64 + if is_to_server { offset } else { -offset }).max(0.0), count))
    });
    let mut timed: Vec<(f64, u64)> = timed.collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (arrived, total): (u64, u64) = (flow.gaps.values().sum(), timed.iter().map(|(_, count)| count).sum());
    let [median_ms, p95_ms, max_ms] = [50, 95, 100].map(|percent| {
        let mut passed = 0;
        let is_reached = |(_, count): &&(f64, u64)| {
            passed += count;
            passed * 100 >= total * percent
        };
        timed.iter().find(is_reached).map(|&(delay, _)| delay)
    });
    Delays {
        type_name,
        is_to_server,
        arrived,
        untimed: arrived - total,
        lost: flow.lost,
        median_ms,
        p95_ms,
        max_ms,
    }
}

impl Lag {
    /// Without the game, it finds delays and lost messages.
    pub fn new(server: &Recording, client: &Recording) -> Self {
        Self { server: server.clone(), client: client.clone(), game: None }
    }

    /// Also replays both, to find how far the client's view was off. `positions` gives the actors of
    /// either side by name.
    pub fn views(self, game: &Game, positions: Positions) -> Self {
        Self { game: Some((game.clone(), positions)), ..self }
    }

    fn peer(&self) -> Result<u32> {
        let served: BTreeSet<u64> =
            connections(&self.server)?.iter().map(|joined| joined.connection).collect();
        let shared =
            connections(&self.client)?.into_iter().find(|joined| served.contains(&joined.connection));
        shared.map_or_else(
            || refuse("this client is not in that server's recording; give those of one game"),
            |it| Ok(it.client),
        )
    }

    /// A review holds the server's clock and not the client's. So this is the client's first stretch
    /// without one in which it hears from the server's recording.
    fn stretch(&self) -> Result<Range<u64>> {
        let (mut start, mut is_found, mut messages) = (self.client.start(), false, self.client.messages(..));
        let served = self.server.start()..self.server.end();
        while let Some(mut message) = messages.next_message()? {
            match message.type_name() {
                REVIEW if is_found => return Ok(start..message.envelope().tick),
                REVIEW => start = message.envelope().tick + 1,
                STAMP => is_found |= served.contains(&message.decode::<Stamp>()?.tick),
                _ => {}
            }
        }
        Ok(start..self.client.end())
    }

    /// Of the types that both have, those that the client sends itself.
    fn types_to_server(&self, shared: &BTreeSet<&str>) -> Result<BTreeSet<String>> {
        let (mut found, mut messages) = (BTreeSet::new(), self.client.messages(..));
        while let Some(message) = messages.next_message()? {
            let (name, is_own) =
                (message.type_name(), message.envelope().sender != Sender::Input { peer: SERVER });
            if is_own && shared.contains(name) && !found.contains(name) {
                found.insert(name.to_owned());
            }
        }
        Ok(found)
    }

    /// Reads both to their ends.
    pub fn run(&self) -> Result<LagReport> {
        let [on_server, on_client] = [&self.server, &self.client].map(|recording| {
            let types = recording.header().types.iter().map(String::as_str);
            types.filter(|name| !name.starts_with("aa.")).collect::<BTreeSet<_>>()
        });
        if !on_server.contains(JOINED) || on_server.contains(REVIEW) || !on_client.contains(REVIEW) {
            return refuse("give a server's recording first, and then a client's");
        }
        let (client, ticks, shared) = (self.peer()?, self.stretch()?, &on_server & &on_client);
        let upward = self.types_to_server(&shared)?;
        let (sender, receiver) =
            ((&self.server, self.server.start()..self.server.end()), (&self.client, ticks.clone()));
        let carries = &|name: &str| shared.contains(name) && !upward.contains(name);
        let downward = Direction { sender, receiver, client, is_to_server: false, carries };
        let down = downward.pair()?;
        let (sender, receiver, carries) =
            (downward.receiver, downward.sender, &|name: &str| upward.contains(name));
        let up = Direction { sender, receiver, client, is_to_server: true, carries }.pair()?;
        if down.quickest().is_empty() && up.quickest().is_empty() {
            return refuse(
                "no message went between these two while both were recording; give a longer stretch",
            );
        }

        let clocks = Clocks::new(&down, &up);
        let views = match &self.game {
            Some((game, positions)) => {
                views::errors(game, *positions, [&self.server, &self.client], ticks.clone(), &clocks)?
            }
            None => Vec::new(),
        };
        let (clock_offset_ms, mut all, mut lost) = (clocks.first_offset_ms(), Vec::new(), Vec::new());
        for (pairs, is_to_server) in [(down, false), (up, true)] {
            lost.extend(pairs.first_lost);
            all.extend(
                pairs.types.into_iter().map(|(name, flow)| delays(name, is_to_server, &flow, &clocks)),
            );
        }
        Ok(LagReport { client, ticks, clock_offset_ms, delays: all, lost, views })
    }
}

//! `join`: plays on a server, in a window or as a bot.

use std::path::PathBuf;

use afteraction::{Recorder, Session};
use afteraction_net::{Client, Endpoint, Fingerprint, NetError, Tcp};
use anyhow::{Result, bail};

use super::{DEFAULT_PORT, in_real_time, random_seed};
use crate::client::Me;
use crate::{Role, Setup, game, protocol};

/// Play on a server. The window lists its keys.
#[derive(clap::Parser)]
pub struct Join {
    /// The server
    #[arg(default_value_t = format!("127.0.0.1:{DEFAULT_PORT}"))]
    address: String,
    /// Your account, which is made if it is new. It has no password.
    #[arg(long, default_value = "guest")]
    name: String,
    /// The server's secret
    #[arg(long, env = "AFTERACTION_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Connect only to the server with this fingerprint; by default, to the one that this address had first
    #[arg(long, value_name = "HEX")]
    fingerprint: Option<Fingerprint>,
    /// Record this client
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    /// Let a bot play, without a window
    #[arg(long)]
    bot: bool,
    /// With --bot, stop after so many ticks
    #[arg(long, requires = "bot")]
    ticks: Option<u64>,
    /// Random by default
    #[arg(long)]
    seed: Option<u64>,
}

/// Fails once it is clear that this client will not get into the world.
pub fn check_admission(client: &Client, me: &Me) -> Result<(), NetError> {
    match (&me.turned_away, client.ending().filter(|_| client.peer().is_none())) {
        (Some(reason), _) => Err(NetError::Refused(reason.clone())),
        (_, Some(reason)) => Err(NetError::Disconnected(reason.to_owned())),
        _ => Ok(()),
    }
}

pub fn run(Join { address, name, token, fingerprint, record, force, bot, ticks, seed }: Join) -> Result<()> {
    if let Some(file) = record.as_ref().filter(|file| file.exists() && !force) {
        bail!("{file:?} exists; choose another name, or add --force to replace it");
    }
    let setup = Setup { role: if bot { Role::Bot(name) } else { Role::Player(name) }, ..Setup::default() };
    let mut session = Session::from(game().start_with(&setup, seed.unwrap_or_else(random_seed))?);
    let endpoint = Endpoint::new(&protocol()).token(&token.unwrap_or_default());
    let connection = match fingerprint {
        Some(fingerprint) => Tcp::connect_pinned(address, fingerprint)?,
        None => Tcp::connect(address)?,
    };
    let mut client = endpoint.join(connection, session.bus_mut())?;
    record.map(|file| session.record(Recorder::to_file(file).overwrite(force))).transpose()?;
    if !bot {
        #[cfg(feature = "window")]
        return crate::window::show(session, Some(client));
        #[cfg(not(feature = "window"))]
        bail!("this build has no window; add --bot");
    }
    in_real_time(|elapsed| {
        let (bus, has_ended) = (session.bus_mut(), client.ending().is_some());
        // After the connection, one more tick takes the news of its end into the recording.
        let has_run = client.advance(bus, elapsed)? > 0;
        check_admission(&client, bus.get())?;
        Ok(!(has_ended && has_run) && ticks.is_none_or(|ticks| bus.tick() < ticks))
    })?;
    let is_leaving = session.bus().get::<Me>().is_leaving;
    session.finish()?;
    match client.ending() {
        Some(reason) if !is_leaving => Err(NetError::Disconnected(reason.to_owned()).into()),
        _ if client.peer().is_none() => bail!("the server has not answered; check that it is running"),
        _ => Ok(()),
    }
}

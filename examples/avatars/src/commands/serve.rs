//! `serve`: runs the world in real time.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use afteraction_net::{Endpoint, Request, Tcp};
use anyhow::Result;

use super::{DEFAULT_PORT, in_real_time, random_seed};
use crate::{Setup, game, protocol};

/// Run the world for others to join, until Ctrl-C. It prints its address first, and beyond loopback its fingerprint.
#[derive(clap::Parser)]
pub struct Serve {
    /// The address to listen on; any but loopback needs --token
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// 0 picks a free one
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The secret that players need
    #[arg(long, env = "AFTERACTION_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The secret that `control` needs; without one, there is no remote control
    #[arg(long, env = "AFTERACTION_CONTROL_TOKEN", hide_env_values = true)]
    control_token: Option<String>,
    /// The folder of recordings
    #[arg(long, value_name = "DIR", default_value = "recordings")]
    recordings: PathBuf,
    /// Record from the start, under this name
    #[arg(long, value_name = "NAME")]
    record: Option<String>,
    /// How wide the world is, in metres
    #[arg(long, default_value_t = Setup::default().side)]
    side: f32,
    /// Random by default
    #[arg(long)]
    seed: Option<u64>,
    /// Stop after so many ticks
    #[arg(long)]
    ticks: Option<u64>,
}

pub fn run(
    Serve { host, port, token, control_token, recordings, record, side, seed, ticks }: Serve,
) -> Result<()> {
    let mut bus = game().start_with(&Setup { side, ..Setup::default() }, seed.unwrap_or_else(random_seed))?;
    // Nothing in this world is secret: the range of sight only saves traffic.
    let endpoint = Endpoint::new(&protocol()).review_everything();
    let endpoint = endpoint.token(&token.unwrap_or_default()).recordings(recordings);
    let endpoint = control_token.iter().fold(endpoint, |it, token| it.control_token(token));
    let listener = Tcp::listen_on((host, port).into())?;
    let address = listener.address();
    let fingerprint = listener.fingerprint();
    let mut server = endpoint.serve(listener, &mut bus)?;
    record.map(|name| server.request(&mut bus, &Request::Start(name))).transpose()?;
    println!("{address}");
    fingerprint.iter().for_each(|fingerprint| eprintln!("fingerprint {fingerprint}"));
    in_real_time(|elapsed| {
        Ok(server.advance(&mut bus, elapsed).map(|_| ticks.is_none_or(|ticks| bus.tick() < ticks))?)
    })?;
    if server.request(&mut bus, &Request::Status)?.recording.is_some() {
        server.request(&mut bus, &Request::Stop)?;
    }
    Ok(())
}

//! `serve`: runs the world in real time.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::time::Duration;

use afteraction_net::{Endpoint, Fingerprint, Request, Sqlite, Tcp};
use anyhow::{Context, Result};

use super::{DEFAULT_ACCOUNTS, DEFAULT_PORT, in_real_time, random_seed};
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
    /// The file of accounts, which is made when the first is registered
    #[arg(long, value_name = "FILE", default_value = DEFAULT_ACCOUNTS)]
    accounts: PathBuf,
    /// Allow a standby, which names the same folder. There the two settle who serves
    #[arg(long, value_name = "DIR")]
    witness: Option<PathBuf>,
    /// How long the server and its standby wait for each other; a standby takes it from its server
    #[arg(long, value_name = "MS", default_value_t = 1000, requires = "witness", conflicts_with = "standby_of", value_parser = clap::value_parser!(u32).range(200..=8000))]
    failover_after: u32,
    /// Follow the server at this address, and take over when it is gone
    #[arg(long, value_name = "ADDRESS", requires = "witness")]
    standby_of: Option<String>,
    /// Follow only the server with this fingerprint
    #[arg(long, value_name = "HEX", requires = "standby_of")]
    fingerprint: Option<Fingerprint>,
    /// Where players find this standby, if not where it listens
    #[arg(long, value_name = "HOST:PORT", requires = "standby_of", value_parser = host_and_port)]
    reached_at: Option<(String, u16)>,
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

fn host_and_port(text: &str) -> Result<(String, u16)> {
    let (host, port) = text.rsplit_once(':').context("it has no port")?;
    Ok((host.trim_matches(['[', ']']).to_owned(), port.parse()?))
}

impl Serve {
    fn endpoint(&self) -> Result<Endpoint> {
        // Nothing in this world is secret: the range of sight only saves traffic.
        let endpoint = Endpoint::new(&protocol())
            .review_everything()
            .token(self.token.as_deref().unwrap_or_default())
            .recordings(&self.recordings)
            .accounts(Sqlite::open(&self.accounts)?)
            .failover_after(Duration::from_millis(self.failover_after.into()));
        let endpoint = self.control_token.iter().fold(endpoint, |it, token| it.control_token(token));
        let endpoint = self.witness.iter().fold(endpoint, Endpoint::witness);
        Ok(self.reached_at.iter().fold(endpoint, |it, (host, port)| it.reached_at(host, *port)))
    }
}

pub fn run(options: Serve) -> Result<()> {
    let endpoint = options.endpoint()?;
    let listener = Tcp::listen_on((options.host, options.port).into())?;
    let address = listener.address();
    let fingerprint = listener.fingerprint();
    let (mut server, mut bus) = match &options.standby_of {
        Some(other) => {
            endpoint.stand_by(Tcp::connect_with(other, options.fingerprint)?, listener, &game())?
        }
        None => {
            let setup = Setup { side: options.side, ..Setup::default() };
            let mut bus = game().start_with(&setup, options.seed.unwrap_or_else(random_seed))?;
            (endpoint.serve(listener, &mut bus)?, bus)
        }
    };
    options.record.map(|name| server.request(&mut bus, &Request::Start(name))).transpose()?;
    println!("{address}");
    fingerprint.iter().for_each(|fingerprint| eprintln!("fingerprint {fingerprint}"));
    let mut had_standby = false;
    let served = in_real_time(|elapsed| {
        server.advance(&mut bus, elapsed)?;
        if !std::mem::replace(&mut had_standby, server.has_standby()) && had_standby {
            eprintln!("the standby is ready");
        }
        Ok(options.ticks.is_none_or(|ticks| bus.tick() < ticks))
    });
    if server.request(&mut bus, &Request::Status)?.recording.is_some() {
        served.and(server.request(&mut bus, &Request::Stop).map(drop).map_err(Into::into))
    } else {
        served
    }
}

//! `crowd`: a load test that leaves recordings.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::BOTS_PAUSE_SECONDS;
use crate::{Crowd, TICK, TICK_RATE, Talk};

/// Run a server and many bots over loopback sockets, and record the server and the first bot
#[derive(clap::Parser)]
pub struct Options {
    /// How many; the world grows with them
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    bots: u16,
    /// How long, at 30 a second
    #[arg(long, value_name = "T", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    ticks: u32,
    /// The folder for server.aarec and client-0.aarec
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many bots to record
    #[arg(long, value_name = "N", default_value_t = 1)]
    record_clients: usize,
    /// A WAV file for the bots to say, in place of their own few words
    #[arg(long, value_name = "FILE")]
    say: Option<PathBuf>,
    /// The mean pause between a bot's speeches; with 0 all talk all the time
    #[arg(long, value_name = "SECONDS", default_value_t = BOTS_PAUSE_SECONDS)]
    pause: u16,
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run at the speed of play, and not as fast as it can
    #[arg(long)]
    realtime: bool,
    /// Replace recordings that exist
    #[arg(long)]
    force: bool,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(
    Options { bots, ticks, output, record_clients, say, pause, seed, realtime, force, json }: Options,
) -> Result<()> {
    let names =
        (0..record_clients.min(bots.into())).map(|index| format!("client-{index}")).chain(["server".into()]);
    let files =
        names.flat_map(|name| ["aarec", "aarec.tail"].map(|ending| output.join(format!("{name}.{ending}"))));
    for file in files.filter(|file| file.exists()) {
        ensure!(force, "{file:?} exists; choose another folder, or add --force to replace it");
        std::fs::remove_file(&file).with_context(|| format!("cannot replace {file:?}"))?;
    }
    let talk = Talk { file: say, pause: Duration::from_secs(pause.into()) };
    let mut crowd = Crowd::new(bots.into(), record_clients, seed, &talk, &output)?;
    let (started, mut busy, mut longest) = (Instant::now(), Duration::ZERO, Duration::ZERO);
    for tick in 0..ticks {
        if realtime {
            std::thread::sleep((TICK * tick).saturating_sub(started.elapsed()));
        }
        let before = Instant::now();
        crowd.step_server()?;
        (busy, longest) = (busy + before.elapsed(), longest.max(before.elapsed()));
        crowd.step_bots()?;
    }
    let (rate, status) = (f64::from(ticks) / started.elapsed().as_secs_f64(), crowd.finish()?);
    let [mean_ms, longest_ms] = [busy / ticks, longest].map(|time| time.as_secs_f64() * 1e3);
    let bytes = status.bytes_sent * u64::from(TICK_RATE) / (u64::from(ticks) * u64::from(bots));
    if json {
        let figures = serde_json::json!({
            "bots": bots, "clients": status.clients, "ticks": status.tick, "ticks_per_second": rate,
            "server_tick_ms": mean_ms, "longest_server_tick_ms": longest_ms, "bytes_per_client_second": bytes,
        });
        println!("{figures}");
    } else {
        println!("ran {ticks} ticks with {bots} bots at {rate:.0} a second, and recorded them in {output:?}");
        println!(
            "a server tick took {mean_ms:.2} ms, and at most {longest_ms:.1}; each bot was sent {bytes} bytes a second"
        );
    }
    Ok(())
}

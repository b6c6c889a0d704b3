//! The avatars server with its bots over loopback sockets, recording all the while.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use avatars::{Crowd, Talk};
use cpu_time::{ProcessTime, ThreadTime};

use crate::measure::{Figures, figures, percentile};

/// Until every bot is in the world and on its way.
const WARM_UP_TICKS: u32 = 60;
const TICKS: u32 = 600;
/// A bot then talks for a twentieth of the time.
const PAUSE: Duration = Duration::from_secs(90);

/// `server_cpu_ms` is all that the process does in a tick, the recorder's thread included, less the bots.
fn play(bots: usize, pause: Duration, folder: &Path) -> Result<Figures> {
    let folder = tempfile::tempdir_in(folder)?;
    let mut crowd = Crowd::new(bots, 0, 1, &Talk { file: None, pause }, folder.path())?;
    (0..WARM_UP_TICKS).try_for_each(|_| crowd.step_server().and_then(|()| crowd.step_bots()))?;
    let (started, process, mut bots_cpu, mut ticks_ms) =
        (Instant::now(), ProcessTime::now(), 0.0, Vec::new());
    for _ in 0..TICKS {
        ticks_ms.push(crate::measure::milliseconds(|| crowd.step_server())?);
        let thread = ThreadTime::now();
        crowd.step_bots()?;
        bots_cpu += thread.elapsed().as_secs_f64();
    }
    let (seconds, cpu, status) =
        (started.elapsed().as_secs_f64(), process.elapsed().as_secs_f64(), crowd.finish()?);
    ensure!(status.clients * 100 >= bots * 95, "only {} of {bots} bots stayed connected", status.clients);
    let per_bot_second = |bytes: u64| bytes as f64 * 30.0 / (status.tick as f64 * bots as f64);
    Ok(figures([
        ("ticks_per_second", f64::from(TICKS) / seconds),
        ("server_cpu_ms", (cpu - bots_cpu) * 1e3 / f64::from(TICKS)),
        ("server_tick_p99_ms", percentile(ticks_ms, 99)),
        ("sent_bytes_per_bot_second", per_bot_second(status.bytes_sent)),
        ("recorded_bytes_per_bot_second", per_bot_second(status.recorded_bytes)),
    ]))
}

/// All of 200 bots talk all the time.
pub fn talking(folder: &Path) -> Result<Figures> {
    play(200, Duration::ZERO, folder)
}

pub fn run(rounds: usize, folder: &Path) -> Result<Vec<(String, Figures)>> {
    let (sizes, mut best) = ([20, 200, 2000], [const { None::<Figures> }; 3]);
    for _ in 0..rounds {
        for (bots, best) in sizes.into_iter().zip(&mut best) {
            let both = best.take().into_iter().chain([play(bots, PAUSE, folder)?]);
            *best = both.min_by(|a, b| a["server_cpu_ms"].total_cmp(&b["server_cpu_ms"]));
        }
    }
    let best = best.map(Option::unwrap_or_default);
    let growth = |from: usize| best[from + 1]["server_cpu_ms"] / best[from]["server_cpu_ms"];
    let ratios =
        ("net".to_owned(), figures([("work_200_over_20", growth(0)), ("work_2000_over_200", growth(1))]));
    Ok(sizes.map(|bots| format!("net_{bots}")).into_iter().zip(best).chain([ratios]).collect())
}

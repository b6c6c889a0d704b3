//! Size, recording, reading and dispatch, each beside its peer.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use mcap::WriteOptions;

use crate::game::{self, Causal};
use crate::measure::{Figures, Minima, figures};
use crate::peers;
use crate::workload::Workload;

/// The settings tried for MCAP. All but the last compress with zstd.
fn mcap_settings() -> [(&'static str, WriteOptions); 6] {
    let inline = || WriteOptions::new().compression_threads(0).emit_message_indexes(false);
    [
        ("default", WriteOptions::new()),
        ("one_worker", WriteOptions::new().compression_threads(1)),
        ("no_index", WriteOptions::new().emit_message_indexes(false)),
        ("inline", inline()),
        ("inline_level_1", inline().compression_level(1)),
        ("uncompressed", inline().compression(None)),
    ]
}

/// Returns the ratios, and the figures behind them.
pub fn run(workload: Workload, rounds: usize, folder: &Path) -> Result<(Figures, Figures)> {
    let (workload, mut minima) = (Arc::new(workload), Minima::default());
    let (causal, ours, count) = (Causal::new(&workload), folder.join("ours.aarec"), workload.messages());
    let stamped = causal.stamped()?;
    for _ in 0..rounds {
        // Truncating the last round's file would be charged to this one.
        std::fs::read_dir(folder)?.try_for_each(|file| std::fs::remove_file(file?.path()))?;
        minima.time("unrecorded", || causal.run())?;
        minima.time("recorded", || causal.record(&ours))?;
        for (name, options) in mcap_settings() {
            minima.time(name, || peers::write_mcap(&folder.join(name), options, &stamped))?;
        }
        let counts = [
            minima.time("read", || game::read(&ours))?,
            minima.time("mcap_read", || peers::read_mcap(&folder.join("default")))?,
        ];
        ensure!(counts == [count; 2], "{count} messages were written, but {counts:?} were read");
        for handlers in [1, 4] {
            let (mut bus, mut world) = (game::dispatcher(&workload, handlers)?, peers::bevy_world(handlers));
            minima.time(&format!("bus_{handlers}"), || {
                Ok(workload.ticks.iter().try_for_each(|_| bus.step())?)
            })?;
            minima.time(&format!("bevy_{handlers}"), || {
                peers::dispatch_bevy(&mut world, &workload);
                Ok(())
            })?;
        }
    }

    let megabytes = |name: &str| folder.join(name).metadata().map(|file| file.len() as f64 / 1e6);
    let (size, mcap_size, unindexed_size) =
        (megabytes("ours.aarec")?, megabytes("default")?, megabytes("no_index")?);
    let thread = |name: &str| minima.of(name).thread * 1e9 / count as f64;
    let process = |name: &str| minima.of(name).process * 1e9 / count as f64;
    // Messages are dropped on the worker, so recording can cost the game less than the clock can show.
    let game_thread = (thread("recorded") - thread("unrecorded")).max(1.0);
    let write_cpu = process("recorded") - process("unrecorded");
    let cheapest = mcap_settings()[..5].iter().map(|(name, _)| process(name)).fold(f64::INFINITY, f64::min);
    let ratios = figures([
        ("size", mcap_size / size),
        ("size_without_index", unindexed_size / size),
        ("game_thread", thread("one_worker") / game_thread),
        ("write_cpu", cheapest / write_cpu),
        ("write_cpu_against_uncompressed", process("uncompressed") / write_cpu),
        ("read", process("mcap_read") / process("read")),
        ("bus_1", thread("bevy_1") / thread("bus_1")),
        ("bus_4", thread("bevy_4") / thread("bus_4")),
    ]);
    let mut details = figures([
        ("messages", count as f64),
        ("size_mb", size),
        ("mcap_size_mb", mcap_size),
        ("mcap_no_index_size_mb", unindexed_size),
        ("game_thread_ns", game_thread),
        ("mcap_game_thread_ns", thread("one_worker")),
        ("write_cpu_ns", write_cpu),
    ]);
    details.extend(mcap_settings().map(|(name, _)| (format!("mcap_{name}_cpu_ns"), process(name))));
    details.extend(
        ["read", "mcap_read", "bus_1", "bevy_1", "bus_4", "bevy_4"]
            .map(|name| (format!("{name}_ns"), process(name))),
    );
    Ok((ratios, details))
}

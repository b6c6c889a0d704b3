//! Measures afteraction beside its peers. `docs/performance.md` defines the workloads and figures.

mod bevy;
#[cfg(feature = "window")]
mod bevy_window;
mod bots;
mod chatter;
mod crowd;
mod diffing;
mod failover;
mod frame;
mod game;
mod holes;
mod hour;
mod images;
mod logs;
mod measure;
mod net;
mod peers;
mod poses;
mod real_logs;
#[path = "../../adapters/net/tests/net/relay.rs"]
mod relay;
mod rollback;
mod sparks;
mod swarm;
mod triage;
mod versus;
mod viewer;
mod visitor;
mod voice;
mod workload;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum};
use measure::Figures;
use workload::{TICKS, Workload};

/// Measure afteraction beside the mcap and bevy_ecs crates
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Run only these sections
    #[arg(long, value_delimiter = ',')]
    only: Vec<Section>,
    /// The 1080p picture that `images` changes and compares; by default a drawn one
    #[arg(long)]
    image: Option<PathBuf>,
    /// The folder with the three logs of `real-logs`
    #[arg(long)]
    logs: Option<PathBuf>,
    /// The OBJ level that `holes` cuts, and that `bots` play in place of the soldier's town
    #[arg(long)]
    level: Option<String>,
    /// The plan for `holes`, which marks what is meant to be open in that level
    #[arg(long)]
    plan: Option<PathBuf>,
    /// The first of the seeds of `holes`
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How often each contestant runs; the best run counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a workload's recording
    Write {
        workload: WorkloadName,
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    #[command(hide = true)]
    Task { name: String, ticks: u64, file: PathBuf },
    #[cfg(feature = "window")]
    #[command(hide = true)]
    BevyWindow { recording: Option<PathBuf> },
    #[command(hide = true)]
    Compare { reference: PathBuf, actual: PathBuf },
    #[command(hide = true)]
    ComparePoses { reference: PathBuf, actual: PathBuf },
    #[command(hide = true)]
    ImportLog { log: PathBuf },
    #[command(hide = true)]
    View {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    #[command(hide = true)]
    Playtest {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    #[command(hide = true)]
    Triage {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    #[command(hide = true)]
    ViewInGame {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    #[command(hide = true)]
    Avatars {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Run a command of the game that draws 10,000 shapes, such as `record` or `view`
    Sparks {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum WorkloadName {
    Swarm,
    Chatter,
    SwarmNoisy,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    Swarm,
    Chatter,
    SwarmNoisy,
    Frame,
    Crowd,
    RealLogs,
    Hour,
    Scaling,
    Diff,
    Logs,
    Triage,
    Images,
    Viewer,
    Bots,
    Holes,
    Poses,
    Net,
    Voice,
    Failover,
    Rollback,
    Bevy,
    #[cfg(feature = "window")]
    BevyWindow,
}

impl WorkloadName {
    fn generate(self) -> Result<Workload> {
        let (workload, defined_count) = match self {
            Self::Swarm => (swarm::generate(TICKS, false), Some(3_636_098)),
            Self::Chatter => (chatter::generate(), Some(713_350)),
            Self::SwarmNoisy => (swarm::generate(600, true), None),
        };
        let count = workload.messages();
        ensure!(
            defined_count.is_none_or(|defined| defined == count),
            "{} has {count} messages, against its definition",
            workload.name
        );
        Ok(workload)
    }
}

fn measure(section: Section, arguments: &Arguments, folder: &Path) -> Result<Vec<(String, Figures)>> {
    let rounds = arguments.rounds.into();
    let versus = |name: WorkloadName| {
        let workload = name.generate()?;
        let name = workload.name;
        let (ratios, details) = versus::run(workload, rounds, folder)?;
        Ok(vec![(name.to_owned(), ratios), (format!("{name}_details"), details)])
    };
    let (name, figures) = match section {
        Section::Swarm => return versus(WorkloadName::Swarm),
        Section::Chatter => return versus(WorkloadName::Chatter),
        Section::SwarmNoisy => return versus(WorkloadName::SwarmNoisy),
        Section::Net => return net::run(rounds, folder),
        Section::Voice => return voice::run(folder),
        Section::Failover => return failover::run(folder),
        Section::Viewer => return viewer::run(folder),
        Section::Bots => ("bots", bots::run(arguments.level.as_deref(), rounds, folder)?),
        Section::Holes => {
            let Arguments { level, plan, seed, .. } = arguments;
            ("holes", holes::run(level.as_deref(), plan.as_deref(), (*seed).into(), folder)?)
        }
        Section::Bevy => ("bevy", bevy::run(folder)?),
        #[cfg(feature = "window")]
        Section::BevyWindow => ("bevy_window", bevy_window::run(folder)?),
        Section::Poses => ("poses", poses::run(rounds, folder)?),
        Section::Frame => ("frame", frame::run(folder)?),
        Section::Crowd => ("crowd", crowd::run(folder)?),
        Section::RealLogs => return real_logs::run(arguments.logs.as_deref(), folder),
        Section::Rollback => ("rollback", rollback::run(folder)?),
        Section::Hour => ("hour", hour::run(folder)?),
        Section::Scaling => ("scaling", hour::scaling(rounds, folder)?),
        Section::Diff => ("diff", diffing::run(rounds, folder)?),
        Section::Logs => ("logs", logs::run(rounds, folder)?),
        Section::Triage => ("triage", triage::run(folder)?),
        Section::Images => ("images", images::run(arguments.image.as_deref(), rounds, folder)?),
    };
    Ok(vec![(name.to_owned(), figures)])
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match &arguments.command {
        Some(Command::Write { workload, file, force }) => {
            ensure!(
                *force || !file.exists(),
                "{file:?} exists; choose another name, or add --force to replace it"
            );
            return game::Causal::new(&workload.generate()?).record(file);
        }
        Some(Command::Task { name, ticks, file }) => return hour::task(name, *ticks, file),
        #[cfg(feature = "window")]
        Some(Command::BevyWindow { recording }) => return bevy_window::command(recording.as_deref()),
        Some(Command::Compare { reference, actual }) => return images::compare_command(reference, actual),
        Some(Command::ComparePoses { reference, actual }) => return poses::command(reference, actual),
        Some(Command::ImportLog { log }) => return logs::command(log),
        Some(Command::View { .. }) => bail!("the viewer ended with {:?}", afteraction_cli::main()),
        Some(Command::ViewInGame { arguments }) => {
            let line = ["tank", "view"].into_iter().chain(arguments.iter().map(String::as_str));
            bail!(
                "the viewer ended with {:?}",
                afteraction::Launcher::new(&tank::sim::game()).launch_with(line).exit_code()
            )
        }
        Some(Command::Sparks { arguments }) => {
            let line = ["sparks"].into_iter().chain(arguments.iter().map(String::as_str));
            let code = afteraction::Launcher::new(&sparks::game()).launch_with(line).exit_code();
            anyhow::ensure!(code == std::process::ExitCode::SUCCESS, "the command failed");
            return Ok(());
        }
        Some(Command::Avatars { arguments }) => {
            let code = avatars::run(["avatars"].into_iter().chain(arguments.iter().map(String::as_str)));
            ensure!(code == std::process::ExitCode::SUCCESS, "the command failed");
            return Ok(());
        }
        Some(Command::Playtest { .. }) => return bots::command(),
        Some(Command::Triage { .. }) => return triage::command(),
        None => {}
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, whose times mean nothing; add --release");
    }
    let mut all = BTreeMap::new();
    for &section in if arguments.only.is_empty() { Section::value_variants() } else { &arguments.only } {
        for (name, figures) in measure(section, &arguments, tempfile::tempdir()?.path())? {
            if !arguments.json {
                println!("{name}");
                figures.iter().for_each(|(name, figure)| println!("  {name:32} {figure:12.3}"));
            }
            all.insert(name, figures);
        }
    }
    if arguments.json {
        println!("{}", serde_json::to_string(&all)?);
    }
    Ok(())
}

//! An hour of the tank game: opening, seeking and verifying, and how commands scale with length.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use afteraction::{Recorder, Recording, Replay, Rng};
use anyhow::{Context, Result, ensure};
use tank::sim::{Action, Key, KeyCode, game};

use crate::measure::{Figures, Minima, figures, milliseconds, peak_memory_kb, percentile};

pub const HOUR_TICKS: u64 = 216_000;
const SEEKS: usize = 1000;

/// A restless player: about six key changes a second.
pub fn keys(seed: u64, ticks: u64) -> impl Iterator<Item = (u64, Key)> {
    let (mut rng, mut held) = (Rng::new(seed, "keys"), [false; 5]);
    (0..ticks).filter_map(move |tick| {
        let index = rng.chance(0.1).then(|| rng.below(5) as usize)?;
        held[index] = !held[index];
        let key = [KeyCode::W, KeyCode::A, KeyCode::S, KeyCode::D, KeyCode::Space][index];
        Some((tick, Key { key, action: if held[index] { Action::Press } else { Action::Release } }))
    })
}

pub fn record(path: &Path, ticks: u64) -> Result<()> {
    let (mut bus, mut keys) = (game().start(0)?, keys(0, ticks).peekable());
    let recorder = Recorder::to_file(path).overwrite(true).attach(&mut bus)?;
    for tick in 0..ticks {
        keys.next_if(|(due, _)| *due == tick).map_or(Ok(()), |(_, key)| bus.input(key))?;
        bus.step()?;
    }
    Ok(recorder.finish(&bus).map(drop)?)
}

fn random_seeks(recording: &Recording) -> Result<Vec<f64>> {
    let (mut player, mut rng) = (Replay::new(&game(), recording).player()?, Rng::new(0, "seeks"));
    (0..SEEKS).map(|_| milliseconds(|| Ok(player.seek(rng.below(recording.end()))?))).collect()
}

pub fn run(folder: &Path) -> Result<Figures> {
    let path = folder.join("hour.aarec");
    record(&path, HOUR_TICKS)?;
    let opens = (0..100).map(|_| milliseconds(|| Ok(Recording::open(&path)?))).collect::<Result<_>>()?;
    let recording = Recording::open(&path)?;
    let replay = Replay::new(&game(), &recording);
    let (mut player, mut rng, mut steps) = (replay.player()?, Rng::new(0, "steps"), Vec::new());
    for _ in 0..10 {
        player.seek(1000 + rng.below(HOUR_TICKS - 1000))?;
        (0..1000).try_for_each(|_| milliseconds(|| Ok(player.step_back()?)).map(|step| steps.push(step)))?;
    }
    let verify = milliseconds(|| {
        let verdict = replay.verify()?;
        ensure!(verdict.passed() && verdict.ticks_checked == HOUR_TICKS, "{verdict}");
        Ok(())
    })?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["task", "verify", "0"]).arg(&path);
    let on_all_cores =
        milliseconds(|| command.output()?.status.success().then_some(()).context("verify has failed"))?;
    let find = milliseconds(|| {
        let found = replay.find(&"tank.*.health < 50".parse()?, .., |_| {})?;
        ensure!(found.states == HOUR_TICKS + 1 && !found.matches.is_empty(), "the search found nothing");
        Ok(())
    })?;
    let why = |_| milliseconds(|| Ok(replay.why("tank.player.health", 1 + rng.below(HOUR_TICKS), 10)?));
    let whys: Vec<f64> = (0..100).map(why).collect::<Result<_>>()?;
    Ok(figures([
        ("find_ms", find),
        ("why_median_ms", percentile(whys.clone(), 50)),
        ("why_p99_ms", percentile(whys, 99)),
        ("size_mb", path.metadata()?.len() as f64 / 1e6),
        ("open_p99_ms", percentile(opens, 99)),
        ("seek_p99_ms", percentile(random_seeks(&recording)?, 99)),
        ("step_back_p99_ms", percentile(steps, 99)),
        ("verify_times_real_time", 3_600_000.0 / verify),
        ("verify_command_times_real_time", 3_600_000.0 / on_all_cores),
    ]))
}

/// Runs each task in a process of its own, on six minutes and on an hour, and gives the second over the first.
pub fn scaling(rounds: usize, folder: &Path) -> Result<Figures> {
    let (mut minima, mut ratios) = (Minima::default(), Figures::new());
    for task in ["record", "cat", "verify", "seek"] {
        let mut peaks = [f64::INFINITY; 2];
        for (index, ticks) in std::iter::repeat_n([HOUR_TICKS / 10, HOUR_TICKS], rounds).flatten().enumerate()
        {
            let mut child = Command::new(std::env::current_exe()?);
            child
                .args(["task", task, &ticks.to_string()])
                .arg(folder.join(format!("{ticks}.aarec")))
                .stdout(Stdio::null());
            let output = minima.time(&format!("{task} {}", index % 2), || Ok(child.output()?))?;
            let report = String::from_utf8_lossy(&output.stderr);
            let peak: f64 =
                report.trim().parse().with_context(|| format!("the task `{task}` failed: {report}"))?;
            peaks[index % 2] = peaks[index % 2].min(peak);
        }
        let [short, long] = [0, 1].map(|index| minima.of(&format!("{task} {index}")).wall);
        ratios.extend([
            (format!("{task}_time"), long / short),
            (format!("{task}_memory"), peaks[1] / peaks[0]),
        ]);
    }
    Ok(ratios)
}

/// One task of [`scaling`]. It reports its peak memory on stderr.
pub fn task(name: &str, ticks: u64, path: &Path) -> Result<()> {
    match name {
        "record" => record(path, ticks)?,
        "seek" => drop(random_seeks(&Recording::open(path)?)?),
        _ => ensure!(
            afteraction::Launcher::new(&game())
                .launch_with(["tank".as_ref(), name.as_ref(), path])
                .exit_code()
                == ExitCode::SUCCESS
        ),
    }
    eprintln!("{}", peak_memory_kb(std::process::id())?);
    Ok(())
}

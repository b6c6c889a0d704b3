//! Comparing an hour of poses in which every joint differs in every frame, and the cost of coverage.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use afteraction::{
    Combination, Feature, Game, Joint, Pose, PoseDiff, PoseRecorder, Recorder, Recording, Skeleton,
};
use anyhow::{Result, ensure};

use crate::measure::{Figures, Minima, figures, peak_memory_kb};

const JOINTS: usize = 60;
const HOUR: u64 = 60 * 60 * 60;
const EVALUATIONS_PER_TICK: usize = 1000;
const COVERED_TICKS: usize = 600;

/// Five chains of joints that each swing about an axis of their own. Returns the file's size.
fn write(file: &Path, ticks: u64, offset: f32) -> Result<u64> {
    let parent =
        |joint: usize| joint.checked_sub(1).map(|before| if joint.is_multiple_of(12) { 0 } else { before });
    let skeleton = Skeleton::new((0..JOINTS).map(|joint| (format!("joint-{joint}"), parent(joint))))?;
    let mut clock = Game::new("clock", "1", |_: &(), _| {}).start(0)?;
    let mut recorder = PoseRecorder::new(Recorder::to_file(file), &clock)?;
    for tick in 0..ticks {
        let joint = |joint: usize| {
            let phase = tick as f64 / 60.0 * (1.0 + joint as f64 / 17.0);
            let (sine, cosine) = (0.4 * phase.sin() as f32 + offset).sin_cos();
            let (x, y) = (joint as f32).sin_cos();
            let height = if joint == 0 { 1.0 + 0.05 * sine } else { 0.1 };
            let rotation = [0.8 * x * sine, 0.8 * y * sine, 0.6 * sine, cosine];
            Joint { translation: [0.0, height, 0.0], rotation, scale: [1.0; 3] }
        };
        recorder.push(&clock, Some(&Pose::new(&skeleton, (0..JOINTS).map(joint))?))?;
        clock.step()?;
    }
    Ok(recorder.finish()?.bytes)
}

/// In a process of its own, whose peak memory it prints.
pub fn command(reference: &Path, actual: &Path) -> Result<()> {
    let reference = Recording::open(reference)?;
    let report = PoseDiff::new(&reference, &Recording::open(actual)?).run()?;
    ensure!(report.failed_frames == reference.end(), "every frame should differ");
    println!("{}", peak_memory_kb(std::process::id())?);
    Ok(())
}

/// Marks `F 2 F s(o 2 u)` and its seven shorter relatives.
fn evaluate(file: Option<&Path>) -> Result<()> {
    let [full, transition, splice, nothing, upper] =
        ["F", "2", "s", "o", "u"].map(|tag| Feature::new(tag, tag));
    let mut bus = Game::new("marks", "1", |_: &(), _| {}).start(0)?;
    let recorder = file.map(|file| Recorder::to_file(file).overwrite(true).attach(&mut bus)).transpose()?;
    for _ in 0..COVERED_TICKS {
        for variant in (0..EVALUATIONS_PER_TICK).map(black_box) {
            let mut marks = Combination::new();
            marks.mark(full);
            if variant & 1 == 0 {
                marks.mark(transition).mark(full);
            }
            marks.nest(splice, |marks| {
                if variant & 2 == 0 {
                    marks.mark(nothing).mark(transition);
                }
                marks.mark(if variant & 4 == 0 { upper } else { full });
            });
            let marks = black_box(marks);
            bus.cover("animation", || marks);
        }
        bus.step()?;
    }
    recorder.map(|recorder| recorder.finish(&bus)).transpose()?;
    Ok(())
}

pub fn run(rounds: usize, folder: &Path) -> Result<Figures> {
    let (mut minima, mut peaks, mut bytes) = (Minima::default(), Vec::new(), 0);
    for (name, ticks) in [("minute", HOUR / 60), ("hour", HOUR)] {
        let files = ["reference", "actual"].map(|side| folder.join(format!("{name}-{side}.aarec")));
        bytes = write(&files[0], ticks, 0.0)?;
        write(&files[1], ticks, 0.01)?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("compare-poses").args(&files);
        let mut peak_kb = 0.0;
        for _ in 0..rounds {
            let output = minima.time(name, || Ok(command.output()?))?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            peak_kb = String::from_utf8(output.stdout)?.trim().parse::<f64>()?.max(peak_kb);
        }
        peaks.push(peak_kb / 1024.0);
    }
    for _ in 0..rounds {
        minima.time("unheard", || evaluate(None))?;
        minima.time("recorded", || evaluate(Some(&folder.join("marks.aarec"))))?;
    }
    let each_ns = |name| minima.of(name).process * 1e9 / (EVALUATIONS_PER_TICK * COVERED_TICKS) as f64;
    Ok(figures([
        ("hour_compare_s", minima.of("hour").wall),
        ("minute_peak_mb", peaks[0]),
        ("hour_peak_mb", peaks[1]),
        ("bytes_per_joint", bytes as f64 / (HOUR as f64 * JOINTS as f64)),
        ("combination_ns", each_ns("unheard")),
        ("recorded_combination_ns", each_ns("recorded")),
    ]))
}

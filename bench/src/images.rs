//! Image metrics beside flip-evaluator and scikit-image, and the `compare` command beside odiff.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use afteraction::{Image, ImageComparison, Rng};
use afteraction_analyze::{Alone, metric_alone};
use anyhow::{Context, Result, ensure};

use crate::measure::{Figures, Minima, figures};

/// Prints the CPU seconds and the result of each peer, without the time to read the files.
const PYTHON_PEERS: &str = "
import sys, time, numpy, flip_evaluator
from PIL import Image
from skimage.metrics import structural_similarity
a, b = (numpy.asarray(Image.open(path).convert('RGB')) for path in sys.argv[1:])
x, y = (numpy.ascontiguousarray(image / 255, dtype='float32') for image in (a, b))
start = time.process_time()
errors = flip_evaluator.evaluate(x, y, 'LDR', applyMagma=False)[0]
middle = time.process_time()
ssim = structural_similarity(a, b, gaussian_weights=True, sigma=1.5, use_sample_covariance=False, data_range=255, channel_axis=2)
print(middle - start, time.process_time() - middle, errors.mean(dtype='float64'), ssim)
";

fn python_peers(reference: &Path, actual: &Path) -> Option<[f64; 4]> {
    let output =
        Command::new("python3").args(["-c", PYTHON_PEERS]).args([reference, actual]).output().ok()?;
    let numbers: Option<Vec<f64>> =
        String::from_utf8(output.stdout).ok()?.split_whitespace().map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The `compare` command, in the process that [`run`] starts for it.
pub fn compare_command(reference: &Path, actual: &Path) -> Result<()> {
    let arguments = ["tank".as_ref(), "compare".as_ref(), reference, actual];
    ensure!(
        afteraction::Launcher::new(&tank::sim::game()).launch_with(arguments).exit_code()
            == ExitCode::from(1),
        "the change was not noticed"
    );
    Ok(())
}

pub fn run(image: Option<&Path>, rounds: usize, folder: &Path) -> Result<Figures> {
    let mut rng = Rng::new(0, "pixels");
    let mut noisy = |pixel: [u8; 4]| {
        [0, 1, 2, 3].map(|c| if c < 3 { pixel[c].wrapping_add(1 + rng.below(6) as u8) } else { 255 })
    };
    let drawn = || {
        Image::from_fn(1920, 1080, |x, y| {
            noisy([(x / 10) as u8, (y / 6) as u8, 60 * ((x / 90 + y / 70) % 3) as u8, 255])
        })
    };
    let reference = image.map_or_else(drawn, Image::open)?;
    let (mut everywhere, mut spot) = (reference.clone(), reference.clone());
    everywhere.pixels_mut().iter_mut().for_each(|pixel| *pixel = noisy(*pixel));
    for row in spot.pixels_mut().chunks_mut(reference.width() as usize).skip(500).take(8) {
        row.iter_mut().skip(900).take(8).for_each(|pixel| *pixel = [255, 0, 255, 255]);
    }
    let paths = ["reference.png", "everywhere.png", "spot.png"].map(|name| folder.join(name));
    [&reference, &everywhere, &spot].iter().zip(&paths).try_for_each(|(image, path)| image.save(path))?;

    let (mut minima, mut peers, mut has_odiff) = (Minima::default(), None::<[f64; 2]>, false);
    for _ in 0..rounds {
        let flip =
            minima.time("flip", || metric_alone(&reference, &everywhere, Alone::Flip).context("no FLIP"))?;
        let ssim =
            minima.time("ssim", || metric_alone(&reference, &everywhere, Alone::Ssim).context("no SSIM"))?;
        minima.time("all", || Ok(ImageComparison::new().run(&reference, &everywhere)?))?;
        if let Some([flip_s, ssim_s, their_flip, their_ssim]) = python_peers(&paths[0], &paths[1]) {
            ensure!(
                (flip - their_flip).abs() < 1e-3 && (ssim - their_ssim).abs() < 1e-4,
                "the peers measure something else"
            );
            peers =
                Some(peers.map_or([flip_s, ssim_s], |least| [least[0].min(flip_s), least[1].min(ssim_s)]));
        }
        let mut ours = Command::new(std::env::current_exe()?);
        let status = minima.time("command", || {
            Ok(ours.arg("compare").args([&paths[0], &paths[2]]).stdout(Stdio::null()).status()?)
        })?;
        ensure!(status.success(), "`compare` failed");
        has_odiff =
            minima.time("odiff", || Ok(Command::new("odiff").args([&paths[0], &paths[2]]).output()?)).is_ok();
    }
    let cpu_ms = |name| minima.of(name).process * 1e3;
    let command_ms = minima.of("command").wall * 1e3;
    let mut all = figures([
        ("flip_cpu_ms", cpu_ms("flip")),
        ("ssim_cpu_ms", cpu_ms("ssim")),
        ("all_cpu_ms", cpu_ms("all")),
        ("command_ms", command_ms),
    ]);
    match peers {
        Some([flip_s, ssim_s]) => all.extend(figures([
            ("flip_evaluator_cpu_ms", flip_s * 1e3),
            ("scikit_image_cpu_ms", ssim_s * 1e3),
        ])),
        None => eprintln!("note: two peers were left out; `pip install flip-evaluator scikit-image`"),
    }
    match has_odiff {
        true => all.extend(figures([("odiff_ms", minima.of("odiff").wall * 1e3)])),
        false => eprintln!("note: odiff was left out; put its native binary on the PATH"),
    }
    Ok(all)
}

//! `compare`: two images, or two folders of them.

use std::path::PathBuf;

use afteraction_analyze::{ImageComparison, ImageFiles, ImagePair, Region};
use afteraction_core::text::printable;
use anyhow::ensure;
use serde_json::json;

use crate::output::{Outcome, Output, Result, counted};

#[derive(clap::Args)]
pub(crate) struct CompareImages {
    /// The reference image, or a folder of them
    reference: PathBuf,
    /// The actual image, or a folder of them
    actual: PathBuf,
    /// Write the changed pixels over the faded reference; for folders, a folder of those that fail
    #[arg(long, value_name = "OUT.png")]
    diff: Option<PathBuf>,
    /// Write the FLIP error of each pixel; for folders, a folder of those that fail
    #[arg(long, value_name = "OUT.png")]
    heat_map: Option<PathBuf>,
    /// Fail on any changed pixel
    #[arg(long)]
    exact: bool,
    /// Whether alpha is compared [default: compare]
    #[arg(long, value_name = "HOW", num_args = 0..=1, require_equals = true, default_missing_value = "compare")]
    alpha: Option<Alpha>,
    /// The limit of the mean FLIP error [default: 0.08]
    #[arg(long, value_name = "X", value_parser = limit)]
    flip_mean: Option<f64>,
    /// The limit of the FLIP error in the worst 16-pixel square [default: 0.12]
    #[arg(long, value_name = "X", value_parser = limit)]
    flip_region: Option<f64>,
    /// The limit of the levels by which the pixels of a 16-pixel square change, past 6 each [default: 36]
    #[arg(long, value_name = "LEVELS")]
    detail: Option<u16>,
    /// Count a rectangle as unchanged; may be repeated
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = region)]
    mask: Vec<Region>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Alpha {
    Compare,
    Ignore,
}

fn limit(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|limit| (0.0..=1.0).contains(limit)).ok_or("give a number from 0 to 1")
}

fn region(text: &str) -> std::result::Result<Region, &'static str> {
    match text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[x, y, width, height]) => Ok(Region { x, y, width, height }),
        _ => Err("give four whole numbers, such as 0,0,200,40"),
    }
}

fn unmeasured(passed: bool, reason: &str) -> (String, serde_json::Value) {
    let document = json!({ "passed": passed, "reason": reason, "metrics": null, "worst_region": null, "changed_pixels": null });
    (format!("{}: {reason}", if passed { "passed" } else { "failed" }), document)
}

fn describe(pair: ImagePair) -> (String, serde_json::Value) {
    match pair {
        ImagePair::Compared(verdict) => {
            (format!("{}: {verdict}", if verdict.passed { "passed" } else { "failed" }), json!(verdict))
        }
        ImagePair::EqualBytes => unmeasured(true, "the files are equal byte for byte"),
        ImagePair::Unlike(reason) => unmeasured(false, &reason),
    }
}

impl CompareImages {
    fn comparison(&self) -> ImageComparison {
        let mut comparison = ImageComparison::new().exact(self.exact);
        comparison = self
            .alpha
            .map(|alpha| alpha == Alpha::Compare)
            .into_iter()
            .fold(comparison, ImageComparison::alpha);
        comparison = self.detail.map(f64::from).into_iter().fold(comparison, ImageComparison::detail);
        comparison = self.flip_mean.into_iter().fold(comparison, ImageComparison::flip_mean);
        comparison = self.flip_region.into_iter().fold(comparison, ImageComparison::flip_region);
        self.mask.iter().copied().fold(comparison, ImageComparison::mask)
    }

    fn files(&self, output: Output) -> ImageFiles {
        ImageFiles {
            reference: self.reference.clone(),
            actual: self.actual.clone(),
            difference: self.diff.clone(),
            heat_map: self.heat_map.clone(),
            overwrite: output.force,
        }
    }

    fn folders(&self, output: Output) -> Result<(String, serde_json::Value)> {
        let mut text = String::new();
        let mut images = Vec::new();
        let others = self.files(output).compare_folders(&self.comparison(), |path, pair| {
            let (line, mut document) = describe(pair);
            text += &format!("{} {line}\n", printable(&path.to_string_lossy()));
            document["name"] = json!(path.to_string_lossy());
            images.push(document);
        })?;
        let skipped: Vec<_> = others.iter().map(|path| path.to_string_lossy()).collect();
        if let Some(first) = skipped.first() {
            text += &format!(
                "skipped as no picture: {}, such as {first:?}\n",
                counted(skipped.len() as u64, "file")
            );
        }
        let passed = images.iter().all(|image| image["passed"] == true);
        Ok((text, json!({ "passed": passed, "images": images, "skipped": skipped })))
    }

    pub fn run(self, output: Output) -> Result {
        ensure!(
            [self.flip_mean, self.flip_region] != [Some(1.0); 2] || self.exact || self.detail.is_some(),
            "with --flip-mean and --flip-region at 1, no picture can fail; lower one"
        );
        let are_folders = [&self.reference, &self.actual].map(|path| path.is_dir());
        ensure!(
            are_folders[0] == are_folders[1],
            "only one of {:?} and {:?} is a folder; give two images or two folders",
            self.reference,
            self.actual
        );
        let (mut text, document) = if are_folders[0] {
            self.folders(output)?
        } else {
            describe(self.files(output).compare(&self.comparison())?)
        };
        for (name, value) in document["metrics"].as_object().into_iter().flatten() {
            text += &format!(
                "\n  {name:19} {}",
                value.as_f64().map_or("none".to_owned(), |value| format!("{value:.6}"))
            );
        }
        output.print(text, &document).map(|()| Outcome::of(document["passed"] == true))
    }
}

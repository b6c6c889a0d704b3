//! `compare`: two images, or two folders of them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use afteraction_analyze::{ImageComparison, Region};
use afteraction_capture::{Image, ImageError};
use afteraction_core::text::printable;
use afteraction_store::NewFile;
use anyhow::{Context, ensure};
use serde_json::json;

use crate::output::{Outcome, Output, Result, check_distinct};
use crate::text_file::cannot_read;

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
    /// Compare alpha too
    #[arg(long)]
    alpha: bool,
    /// The limit of the mean FLIP error [default: 0.08]
    #[arg(long, value_name = "X", value_parser = limit)]
    flip_mean: Option<f64>,
    /// The limit of the FLIP error in the worst 16-pixel square [default: 0.12]
    #[arg(long, value_name = "X", value_parser = limit)]
    flip_region: Option<f64>,
    /// Count a rectangle as unchanged; may be repeated
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = region)]
    mask: Vec<Region>,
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

/// The images in or below a folder, by their paths within it.
fn images_in(root: &Path) -> Result<BTreeSet<PathBuf>> {
    let (mut found, mut folders) = (BTreeSet::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in root.join(&folder).read_dir().map_err(cannot_read(root))? {
            let entry = entry.map_err(cannot_read(root))?;
            let path = folder.join(entry.file_name());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if ["png", "jpg", "jpeg", "bmp"]
                .iter()
                .any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
            {
                found.insert(path);
            }
        }
    }
    Ok(found)
}

fn failure(text: String) -> (String, serde_json::Value) {
    let document = json!({ "passed": false, "reason": text, "metrics": null, "worst_region": null, "changed_pixels": null });
    (format!("failed: {text}"), document)
}

impl CompareImages {
    fn comparison(&self) -> ImageComparison {
        let mut comparison = ImageComparison::new().exact(self.exact).alpha(self.alpha);
        comparison = self.flip_mean.into_iter().fold(comparison, ImageComparison::flip_mean);
        comparison = self.flip_region.into_iter().fold(comparison, ImageComparison::flip_region);
        self.mask.iter().copied().fold(comparison, ImageComparison::mask)
    }

    /// `within` is the pair's path in the two folders, if those were given.
    fn pair(&self, within: Option<&Path>, output: Output) -> Result<(String, serde_json::Value)> {
        let inside = |root: &PathBuf| within.map_or(root.clone(), |path| root.join(path));
        let paths = [&self.reference, &self.actual].map(inside);
        let (reference, actual) = rayon::join(|| Image::open(&paths[0]), || Image::open(&paths[1]));
        let (reference, actual) = (reference?, actual?);
        let verdict = match self.comparison().run(&reference, &actual) {
            Err(error @ ImageError::UnequalSizes { .. }) => return Ok(failure(error.to_string())),
            verdict => verdict?,
        };
        let pictures: [(_, &dyn Fn() -> Image); 2] = [
            (&self.diff, &|| verdict.difference_image(&reference, &actual)),
            (&self.heat_map, &|| verdict.heat_map()),
        ];
        for (path, draw) in pictures.into_iter().filter(|_| within.is_none() || !verdict.passed) {
            let Some(mut path) = path.as_ref().map(inside) else { continue };
            if let Some(folder) = path.parent().filter(|_| within.is_some()) {
                std::fs::create_dir_all(folder).with_context(|| format!("cannot create {folder:?}"))?;
                path.set_extension("png");
            }
            paths.iter().try_for_each(|input| check_distinct(input, &path))?;
            let mut file = NewFile::create(&path, output.force)?;
            file.write_all(&draw().to_png()).with_context(|| format!("cannot write {path:?}"))?;
            file.keep()?;
        }
        Ok((format!("{}: {verdict}", if verdict.passed { "passed" } else { "failed" }), json!(verdict)))
    }

    fn folders(&self, output: Output) -> Result<(String, serde_json::Value)> {
        let (references, actuals) = (images_in(&self.reference)?, images_in(&self.actual)?);
        ensure!(
            !references.is_empty() || !actuals.is_empty(),
            "neither folder has a PNG, JPEG or BMP; check the paths"
        );
        let (mut text, mut images) = (String::new(), Vec::new());
        for path in references.union(&actuals) {
            let (line, mut document) = match (references.contains(path), actuals.contains(path)) {
                (true, true) => self.pair(Some(path), output)?,
                (true, false) => failure("there is no actual image".to_owned()),
                (false, _) => failure("there is no reference".to_owned()),
            };
            text += &format!("{} {line}\n", printable(&path.to_string_lossy()));
            document["name"] = json!(path.to_string_lossy());
            images.push(document);
        }
        Ok((text, json!({ "passed": images.iter().all(|image| image["passed"] == true), "images": images })))
    }

    pub fn run(self, output: Output) -> Result {
        let are_folders = [&self.reference, &self.actual].map(|path| path.is_dir());
        ensure!(
            are_folders[0] == are_folders[1],
            "only one of {:?} and {:?} is a folder; give two images or two folders",
            self.reference,
            self.actual
        );
        let (mut text, document) =
            if are_folders[0] { self.folders(output)? } else { self.pair(None, output)? };
        for (name, value) in document["metrics"].as_object().into_iter().flatten() {
            text += &format!(
                "\n  {name:19} {}",
                value.as_f64().map_or("none".to_owned(), |value| format!("{value:.6}"))
            );
        }
        output.print(text, &document).map(|()| Outcome::of(document["passed"] == true))
    }
}

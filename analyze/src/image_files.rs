//! Compares images that are in files, one pair or two folders of them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use afteraction_capture::{Image, ImageError, is_animated_png};
use afteraction_store::{Destination, ReplayError, create_folder_of};
use walkdir::WalkDir;

use crate::{ImageComparison, ImageVerdict};

const ENDINGS: &str = "png apng jpg jpeg jpe jfif bmp dib";
/// These are pictures too, so a folder must not pass without them.
const UNREAD_ENDINGS: &str =
    "avif dds exr gif hdr heic ico jxl ktx ktx2 pam pbm pfm pgm pnm ppm psd qoi svg tga tif tiff webp";

/// Two images, or two folders of them, and the pictures to write of how they differ.
#[derive(Clone, Debug, Default)]
pub struct ImageFiles {
    /// As they should be.
    pub reference: PathBuf,
    /// As they are.
    pub actual: PathBuf,
    /// For the changed pixels over the faded reference; with folders, a folder of those that fail.
    pub difference: Option<PathBuf>,
    /// The same for the FLIP error of each pixel.
    pub heat_map: Option<PathBuf>,
    /// Whether those may replace other files.
    pub overwrite: bool,
}

/// How a pair of files came out.
#[derive(Debug)]
pub enum ImagePair {
    /// They were compared.
    Compared(Box<ImageVerdict>),
    /// They are animated or in a format that cannot be read, and equal byte for byte.
    EqualBytes,
    /// They fail without that, for this reason.
    Unlike(String),
}

/// Image files could not be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ImageFilesError {
    #[error("cannot read {path:?}: {cause}; check the path and its permissions")]
    Folder { path: PathBuf, cause: io::Error },
    #[error("neither folder has a PNG, JPEG or BMP; check the paths")]
    NoImages,
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Output(#[from] ReplayError),
}

type Result<T> = std::result::Result<T, ImageFilesError>;

fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension().is_some_and(|ending| endings.split(' ').any(|known| ending.eq_ignore_ascii_case(known)))
}

fn compare_bytes(files: [PathBuf; 2]) -> Result<ImagePair> {
    let read = |path: PathBuf| std::fs::read(&path).map_err(|cause| ImageFilesError::Folder { path, cause });
    let [reference, actual] = files.map(read);
    Ok(if reference? == actual? {
        ImagePair::EqualBytes
    } else {
        ImagePair::Unlike(
            "their bytes differ, and only a still PNG, JPEG or BMP can be compared by pixel".to_owned(),
        )
    })
}

/// The files in or below a folder, by their paths within it.
fn files_in(root: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for entry in WalkDir::new(root).follow_links(true) {
        let entry =
            entry.map_err(|error| ImageFilesError::Folder { path: root.to_owned(), cause: error.into() })?;
        if !entry.file_type().is_dir() {
            found.extend(entry.path().strip_prefix(root).map(Path::to_owned));
        }
    }
    Ok(found)
}

impl ImageFiles {
    /// Compares two images.
    pub fn compare(&self, comparison: &ImageComparison) -> Result<ImagePair> {
        self.compare_pair(comparison, None)
    }

    /// Compares two folders, and visits each pair by its path within them. Returns the files that are no pictures.
    pub fn compare_folders(
        &self,
        comparison: &ImageComparison,
        mut visit: impl FnMut(&Path, ImagePair),
    ) -> Result<Vec<PathBuf>> {
        let references = files_in(&self.reference)?;
        let actuals = files_in(&self.actual)?;
        let is_picture = |path: &&PathBuf| has_ending(path, ENDINGS) || has_ending(path, UNREAD_ENDINGS);
        let (pictures, others): (Vec<_>, Vec<_>) = references.union(&actuals).partition(is_picture);
        if pictures.is_empty() {
            return Err(ImageFilesError::NoImages);
        }
        for path in pictures {
            let pair = match (references.contains(path), actuals.contains(path)) {
                (true, true) if has_ending(path, UNREAD_ENDINGS) => {
                    compare_bytes([&self.reference, &self.actual].map(|folder| folder.join(path)))?
                }
                (true, true) => self.compare_pair(comparison, Some(path))?,
                (true, false) => ImagePair::Unlike("there is no actual image".to_owned()),
                (false, _) => ImagePair::Unlike("there is no reference".to_owned()),
            };
            visit(path, pair);
        }
        Ok(others.into_iter().cloned().collect())
    }

    /// `within` is the pair's path in the two folders, if those were given.
    fn compare_pair(&self, comparison: &ImageComparison, within: Option<&Path>) -> Result<ImagePair> {
        let inside = |root: &PathBuf| within.map_or(root.clone(), |path| root.join(path));
        let inputs = [&self.reference, &self.actual].map(inside);
        let (reference, actual) = rayon::join(|| Image::open(&inputs[0]), || Image::open(&inputs[1]));
        let (reference, actual) = (reference?, actual?);
        let verdict = match comparison.run(&reference, &actual) {
            Err(error @ ImageError::UnequalSizes { .. }) => return Ok(ImagePair::Unlike(error.to_string())),
            // The masks may well suit the other pictures.
            Err(error @ (ImageError::MaskOutside { .. } | ImageError::AllMasked)) if within.is_some() => {
                return Ok(ImagePair::Unlike(error.to_string()));
            }
            verdict => verdict?,
        };
        if verdict.passed && inputs.iter().any(|file| is_animated_png(file)) {
            return compare_bytes(inputs);
        }
        let save = |mut path: PathBuf, picture: Image| {
            if within.is_some() {
                create_folder_of(&path)?;
                path.set_extension("png");
            }
            let destination = Destination::new(path).overwrite(self.overwrite);
            destination.apart_from(&inputs[0]).apart_from(&inputs[1]).write(picture.to_png())
        };
        if within.is_none() || !verdict.passed {
            if let Some(path) = &self.difference {
                save(inside(path), verdict.difference_image(&reference, &actual))?;
            }
            if let Some(path) = &self.heat_map {
                save(inside(path), verdict.heat_map())?;
            }
        }
        Ok(ImagePair::Compared(Box::new(verdict)))
    }
}

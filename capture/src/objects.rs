//! Which object each pixel shows.

use crate::Image;

/// A picture whose pixels are object numbers, beside the objects' names.
///
/// Render it with flat colours and no anti-aliasing or sRGB conversion. A pixel's number is
/// red + 256 × green + 65536 × blue, and indexes the names. Other numbers are no object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectIds {
    image: Image,
    names: Vec<String>,
}

impl ObjectIds {
    /// Pairs the picture with the names. A path such as `player/turret` lets a mask cover a whole object.
    pub fn new(image: Image, names: Vec<String>) -> Self {
        Self { image, names }
    }

    /// The picture.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The names, by number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// For each of the names, whether it is that object or one of its parts.
    pub fn under(&self, path: &str) -> impl Iterator<Item = bool> {
        let rests = self.names.iter().map(move |name| name.strip_prefix(path));
        rests.map(|rest| rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
    }

    /// The number at each pixel, row by row.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.image.pixels().iter().map(|&[r, g, b, _]| u32::from_le_bytes([r, g, b, 0]) as usize)
    }

    /// The object at each pixel, row by row.
    pub fn objects(&self) -> impl Iterator<Item = Option<&str>> {
        self.numbers().map(|number| self.names.get(number).map(String::as_str))
    }
}

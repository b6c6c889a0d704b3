//! The pixels that count as unchanged. A mask that hides nothing, or everything, is a mistake.

use afteraction_capture::{Image, ImageError, ObjectIds};

use super::squares::Region;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Masks {
    pub rectangles: Vec<Region>,
    pub objects: Vec<String>,
}

/// For each pixel of a picture, whether it is masked. It is empty if there are no masks.
#[derive(Clone, Default)]
pub(super) struct Cover(Vec<bool>);

impl Masks {
    pub fn cover(&self, picture: [u32; 2], ids: &[&ObjectIds]) -> Result<Cover, ImageError> {
        let mut sizes = ids.iter().map(|ids| [ids.image().width(), ids.image().height()]);
        if let Some(ids) = sizes.find(|size| *size != picture) {
            return Err(ImageError::ObjectIdSize { ids, picture });
        }
        if *self == Self::default() {
            return Ok(Cover::default());
        }
        if ids.is_empty() && !self.objects.is_empty() {
            return Err(ImageError::NoObjectIds);
        }
        let [width, height] = picture.map(|side| side as usize);
        let mut is_masked = vec![false; width * height];
        let mut fill = |[left, top]: [usize; 2], [right, bottom]: [usize; 2]| {
            (top..bottom.min(height)).for_each(|y| is_masked[y * width..][left..right.min(width)].fill(true));
        };
        for rectangle in &self.rectangles {
            let mask = [rectangle.x, rectangle.y, rectangle.width, rectangle.height];
            let [x, y, across, down] = mask.map(|pixels| pixels as usize);
            if x >= width || y >= height || across == 0 || down == 0 {
                return Err(ImageError::MaskOutside { mask, picture });
            }
            fill([x, y], [x.saturating_add(across), y.saturating_add(down)]);
        }
        for (ids, path) in ids.iter().flat_map(|ids| self.objects.iter().map(move |path| (ids, path))) {
            let is_under: Vec<bool> = ids.under(path).collect();
            for (index, _) in
                ids.numbers().enumerate().filter(|(_, number)| is_under.get(*number) == Some(&true))
            {
                // The colour image is smoothed, so an object reaches a pixel past its ids.
                let (x, y) = (index % width, index / width);
                fill([x.saturating_sub(1), y.saturating_sub(1)], [x + 2, y + 2]);
            }
        }
        if is_masked.contains(&false) { Ok(Cover(is_masked)) } else { Err(ImageError::AllMasked) }
    }
}

impl Cover {
    pub fn hides(&self, index: usize) -> bool {
        self.0.get(index) == Some(&true)
    }

    pub fn count(&self) -> u64 {
        self.0.iter().filter(|is_masked| **is_masked).count() as u64
    }

    /// The actual image with the reference's pixels under every mask, if there is any.
    pub fn apply(&self, reference: &Image, actual: &Image) -> Option<Image> {
        let mut masked = (!self.0.is_empty()).then(|| actual.clone())?;
        let mut start = 0;
        for run in self.0.chunk_by(|a, b| a == b) {
            if run[0] {
                masked.copy_pixels(reference, start..start + run.len());
            }
            start += run.len();
        }
        Some(masked)
    }
}

//! Why a picture or a pose could not be taken, read, written or compared.

use std::path::PathBuf;

use afteraction_store::RecordError;

/// A picture could not be taken, read, written or compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ImageError {
    #[error("cannot read the image {path:?}: {cause}; give an intact PNG, JPEG or BMP")]
    Read { path: PathBuf, cause: String },
    #[error("cannot write {path:?}: {cause}; check that its folder exists and has room")]
    Write { path: PathBuf, cause: String },
    #[error("an image of {width}x{height} is empty or too large; keep to 16384 a side and 67 million pixels")]
    Size { width: u32, height: u32 },
    #[error(
        "the frame needs {needed} bytes with rows of {row} or more, but has {given} with rows of {stride}; check its size, stride and format"
    )]
    Layout { needed: usize, row: usize, given: usize, stride: usize },
    #[error(
        "the frame has {given} bytes, but its size and format need {needed}; if its rows are padded, add `.stride({stride})`"
    )]
    Padded { needed: usize, given: usize, stride: usize },
    #[error("the mask {},{},{},{} covers nothing of a picture of {}x{}; give x, y, width and height in pixels", .mask[0], .mask[1], .mask[2], .mask[3], .picture[0], .picture[1])]
    MaskOutside { mask: [u32; 4], picture: [u32; 2] },
    #[error("masks cover the whole picture, so nothing would be compared; make them smaller")]
    AllMasked,
    #[error("objects are masked, but there are no object ids; give them to `run_with_objects`")]
    NoObjectIds,
    #[error("the reference is {}x{}, but the actual image is {}x{}", .reference[0], .reference[1], .actual[0], .actual[1])]
    UnequalSizes { reference: [u32; 2], actual: [u32; 2] },
    #[error("an image of object ids is {}x{}, but its picture is {}x{}; render both at one size", .ids[0], .ids[1], .picture[0], .picture[1])]
    ObjectIdSize { ids: [u32; 2], picture: [u32; 2] },
    #[error("the texture cannot be read back: {0}")]
    Texture(String),
}

/// A skeleton, pose or skin is not valid, or poses could not be recorded.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// It contradicts itself, as the text explains.
    #[error("{0}")]
    Invalid(String),
    /// The file could not be written.
    #[error(transparent)]
    Record(#[from] RecordError),
}

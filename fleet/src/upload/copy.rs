//! Makes the copy of a crash that may leave the player's machine.

use std::path::Path;

use afteraction_core::text::below;
use afteraction_store::{Recording, ReplayError};

pub(super) fn without_private_data(
    file: &Path,
    marks: &[String],
    public: &[String],
) -> Result<Vec<u8>, ReplayError> {
    let unwritable =
        |cause: std::io::Error| ReplayError::Write { path: std::env::temp_dir(), cause: cause.into() };
    let scratch = tempfile::tempdir().map_err(unwritable)?;
    // What is intact of a damaged dump is still worth having.
    let whole = Recording::recover(file, scratch.path().join("whole"), false)?.recording;
    let marked = whole.with_private(marks.to_vec());
    let path = scratch.path().join("copy");
    let mut unchecked = marked.share(&path, false)?.unchecked;
    unchecked.retain(|path| public.iter().all(|public| below(path, public).is_none()));
    if !unchecked.is_empty() {
        tracing::warn!("the upload leaves out {}; see `Uploader::public`", unchecked.join(", "));
        marked.with_private(unchecked).share(&path, true)?;
    }
    std::fs::read(&path).map_err(unwritable)
}

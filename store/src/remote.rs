//! Paths that begin with `s3://`. The client is heavy, so a program that wants one brings it.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use afteraction_format::{TRAILER_BYTES, index_offset};

use crate::error::{ReplayError, Result};
use crate::source::{RangedSource, Source, read_error};
use crate::tail::MAX_TAIL_BYTES;

static STORAGE: OnceLock<Box<dyn ObjectStorage>> = OnceLock::new();

/// One entry of a listing.
pub struct StoredObject {
    /// Its key below the listed address.
    pub name: String,
    /// Changes whenever its content does.
    pub version: String,
}

/// A client of object storage. It is given whole addresses.
pub trait ObjectStorage: Send + Sync {
    /// Fails with [`NotFound`](io::ErrorKind::NotFound) if there is no such object.
    fn open(&self, address: &str) -> io::Result<Box<dyn RangedSource>>;
    /// Every object below an address, at any depth.
    fn list(&self, address: &str) -> io::Result<Vec<StoredObject>>;
}

/// Has `s3://` paths read through a client from now on. The first one stays.
pub fn use_object_storage(storage: impl ObjectStorage + 'static) {
    STORAGE.get_or_init(|| Box::new(storage));
}

/// Whether a path is an address in object storage.
pub fn is_remote(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(b"s3://")
}

impl RangedSource for Box<dyn RangedSource> {
    fn length(&self) -> io::Result<u64> {
        (**self).length()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        (**self).read_at(offset, buffer)
    }
}

fn storage(path: &Path) -> Result<&'static dyn ObjectStorage> {
    STORAGE
        .get()
        .map(|storage| &**storage)
        .ok_or_else(|| ReplayError::NoObjectStorage { path: path.to_owned() })
}

fn open(path: &Path) -> Result<Source> {
    let object = storage(path)?.open(&path.to_string_lossy()).map_err(read_error(path))?;
    Ok(Source::new(path, object)?.at_path())
}

pub(crate) fn open_if_there(path: &Path) -> Result<Option<Source>> {
    match open(path) {
        Err(ReplayError::Read { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened.map(Some),
    }
}

pub(crate) fn list(path: &Path) -> Result<Vec<StoredObject>> {
    storage(path)?.list(&path.to_string_lossy()).map_err(read_error(path))
}

/// Only a recording that was never closed has a crash tail, so only then is one asked for.
pub(crate) fn source_and_tail(path: &Path) -> Result<(Source, Vec<u8>)> {
    let source = open(path)?;
    let trailer = source.read(source.length.saturating_sub(TRAILER_BYTES as u64), TRAILER_BYTES as u64)?;
    let tail = match index_offset(&trailer) {
        Some(_) => None,
        None => open_if_there(&path.with_added_extension("tail"))?,
    };
    Ok((source, tail.map_or(Ok(Vec::new()), |tail| tail.read(0, MAX_TAIL_BYTES))?))
}

//! Short texts that tell whether files have changed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::error::{Result, at};
use crate::files::json_text;

/// The digest of a value's JSON.
pub fn digest_of(value: &impl serde::Serialize) -> String {
    format!("{:032x}", xxh3_128(json_text(value).as_bytes()))
}

/// None if there is no such file.
pub(crate) fn file_digest(path: &Path) -> Result<Option<String>> {
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(at(path))?,
    };
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer).map_err(at(path))? {
            0 => return Ok(Some(format!("{:032x}", hasher.digest128()))),
            length => hasher.update(&buffer[..length]),
        }
    }
}

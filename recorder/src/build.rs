//! Tells one build of a game from another, whatever their version strings say.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::sync::LazyLock;

use xxhash_rust::xxh3::Xxh3;

/// The hash of the running program's file, unless that cannot be read. The first call reads it.
pub fn build_fingerprint() -> Option<u64> {
    static FINGERPRINT: LazyLock<Option<u64>> = LazyLock::new(|| {
        hash_program().inspect_err(|error| tracing::debug!("this build has no fingerprint: {error}")).ok()
    });
    *FINGERPRINT
}

fn hash_program() -> io::Result<u64> {
    let mut program = BufReader::with_capacity(1 << 18, File::open(std::env::current_exe()?)?);
    let mut hasher = Xxh3::new();
    while let bytes @ [_, ..] = program.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        program.consume(length);
    }
    Ok(hasher.digest())
}

//! Lets an open page go on with a server that was started again by the same user, on the same address.
//!
//! A server's token is a keyed hash of its random id, which it tells anyone. A page that holds a whole token is given
//! the key, and so can work out the next server's token. Whoever takes the port in between is sent only a token for an
//! id of their own, which no real server will have.

use std::io::{self, Write};
use std::net::SocketAddr;

use hmac::{Hmac, Mac};
use sha2::Sha256;

use super::guard::secret;

pub(super) fn keyed_hash(key: &str, text: &str) -> String {
    let mut hash = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
    hash.update(text.as_bytes());
    format!("{:x}", hash.finalize().into_bytes())
}

fn users_secret() -> io::Result<String> {
    let folder = dirs::cache_dir().ok_or(io::ErrorKind::NotFound)?.join("afteraction");
    let path = folder.join("viewer-secret");
    if !path.exists() {
        std::fs::create_dir_all(&folder)?;
        // A temporary file is its owner's alone.
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(secret()?.as_bytes())?;
        // If another server was quicker, its secret holds.
        let _ = file.persist_noclobber(&path);
    }
    let found = std::fs::read_to_string(path)?;
    if found.len() == secret()?.len() { Ok(found) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// The key of this user's servers on an address. Where no secret can be kept, it is a new one.
pub(super) fn key_for(address: SocketAddr) -> io::Result<String> {
    Ok(keyed_hash(&users_secret().or_else(|_| secret())?, &address.to_string()))
}

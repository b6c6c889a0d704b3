//! A server's certificate, which it makes itself, and the fingerprint by which clients know it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use afteraction_store::{Destination, ReplayError, create_folder_of};
use aws_lc_rs::digest::{SHA256, digest};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::error::{NetError, Result, refuse};

/// Clients go by the fingerprint, so every server has the same name.
pub(super) const SERVER_NAME: &str = "afteraction.invalid";

/// The SHA-256 of a server's certificate. It is written as 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    pub(super) fn of(certificate: &CertificateDer<'_>) -> Self {
        Self(digest(&SHA256, certificate).as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fingerprint {
    type Err = NetError;

    /// Colons between the bytes, as OpenSSL prints them, are passed over.
    fn from_str(text: &str) -> Result<Self> {
        let mut bytes = [0; 32];
        match hex::decode_to_slice(text.trim().replace(':', ""), &mut bytes) {
            Ok(()) => Ok(Self(bytes)),
            Err(_) => refuse(format!(
                "{text:?} is no fingerprint; give the 64 hexadecimal digits that the server prints"
            )),
        }
    }
}

/// A certificate with its key.
pub struct Identity {
    pub(super) certificate: CertificateDer<'static>,
    pub(super) key: PrivateKeyDer<'static>,
}

/// Where this user's certificate and known servers are kept.
pub(super) fn user_folder() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("afteraction"))
}

fn generate_pem() -> Result<String> {
    let made = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()]);
    let made = made.map_err(|cause| NetError::Tls(format!("no certificate can be made: {cause}")))?;
    Ok(made.cert.pem() + &made.signing_key.serialize_pem())
}

impl Identity {
    /// A new one, which lasts as long as this value.
    pub fn generate() -> Result<Self> {
        Self::from_pem(generate_pem()?.as_bytes()).map_err(|cause| NetError::Tls(cause.to_string()))
    }

    fn from_pem(pem: &[u8]) -> std::result::Result<Self, rustls::pki_types::pem::Error> {
        Ok(Self {
            certificate: CertificateDer::from_pem_slice(pem)?,
            key: PrivateKeyDer::from_pem_slice(pem)?,
        })
    }

    /// The one in a PEM file. If there is no such file, a new one is put there, which only its owner can read.
    pub fn kept_in(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        if !file.exists() {
            create_folder_of(file)?;
            match Destination::new(file).private().write(generate_pem()?) {
                // Another server has just made it.
                Ok(()) | Err(ReplayError::Exists { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let unusable = |cause: &dyn fmt::Display| {
            NetError::Tls(format!(
                "{file:?} gives no certificate with its key: {cause}; remove it to have a new one made"
            ))
        };
        Self::from_pem(&std::fs::read(file).map_err(|cause| unusable(&cause))?)
            .map_err(|cause| unusable(&cause))
    }

    /// The one in `afteraction/server.pem` in this user's data folder, so that a restart keeps the fingerprint.
    /// Where that cannot be written, it is a new one, with a warning.
    pub fn of_user() -> Result<Self> {
        let why = match user_folder().map(|folder| Self::kept_in(folder.join("server.pem"))) {
            Some(Err(NetError::Replay(error))) => error.to_string(),
            Some(kept) => return kept,
            None => "this user has no data folder".to_owned(),
        };
        tracing::warn!(
            "the server's fingerprint will change with each start, since its certificate cannot be kept: {why}"
        );
        Self::generate()
    }

    /// What clients know it by.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.certificate)
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.fingerprint()).finish()
    }
}

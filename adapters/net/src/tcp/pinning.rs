//! Decides whether a server is the one that was meant, by the fingerprint of its certificate.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use afteraction_store::{Destination, create_folder_of, file_name};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, Error, SignatureScheme};

use super::Fingerprint;
use super::identity::user_folder;

#[derive(Debug)]
pub(super) enum Trust {
    Pinned(Fingerprint),
    /// In the fingerprint that this file has, or else in the first that is seen. A user without a data folder has no file.
    FirstUse(Option<PathBuf>),
}

impl Trust {
    pub fn on_first_use(address: &str) -> Self {
        Self::FirstUse(user_folder().map(|folder| folder.join("known-servers").join(file_name(address))))
    }

    /// Fails with what to tell the user.
    fn check(&self, shown: Fingerprint) -> Result<(), String> {
        match self {
            Self::Pinned(pinned) if *pinned == shown => Ok(()),
            Self::Pinned(pinned) => Err(format!(
                "the server's fingerprint is {shown}, and not {pinned}; check the address, and ask whoever runs the server"
            )),
            Self::FirstUse(Some(file)) => check_known(file, shown),
            Self::FirstUse(None) => Err(unremembered(shown, "this user has no data folder")),
        }
    }
}

fn unremembered(shown: Fingerprint, why: impl std::fmt::Display) -> String {
    format!("the server's fingerprint cannot be remembered: {why}; if it is {shown}, pin that")
}

fn check_known(file: &Path, shown: Fingerprint) -> Result<(), String> {
    match std::fs::read_to_string(file) {
        Ok(known) if known.parse().is_ok_and(|known: Fingerprint| known == shown) => Ok(()),
        Ok(_) => Err(format!(
            "the server's fingerprint has changed to {shown}, so someone may be posing as it; if whoever runs it confirms that one, remove {file:?}"
        )),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let destination = Destination::new(file).overwrite(true);
            let written = create_folder_of(file).and_then(|()| destination.write(format!("{shown}\n")));
            written.map_err(|error| unremembered(shown, error))?;
            tracing::warn!("this server is new, and is trusted from now on by its fingerprint {shown}");
            Ok(())
        }
        Err(error) => Err(unremembered(shown, error)),
    }
}

#[derive(Debug)]
pub(super) struct Verifier {
    pub trust: Trust,
    pub algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.trust.check(Fingerprint::of(certificate)).map_err(Error::General)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Identity;

    #[test]
    fn the_first_fingerprint_of_an_address_is_the_only_one_until_its_file_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("known-servers/example");
        let trust = Trust::FirstUse(Some(file.clone()));
        let [first, other] = [(); 2].map(|()| Identity::generate().unwrap().fingerprint());
        assert_eq!((trust.check(first), trust.check(first)), (Ok(()), Ok(())));
        assert!(trust.check(other).unwrap_err().contains("has changed"));
        std::fs::remove_file(file).unwrap();
        assert_eq!(trust.check(other), Ok(()));
        assert!(Trust::FirstUse(None).check(first).unwrap_err().contains("pin that"));
    }
}

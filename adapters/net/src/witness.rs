//! The folder in which a server and its standby settle which of them goes on, when they have lost each other.
//!
//! Each change of the pair begins a new term, whose file only one can create. So neither has to know whether
//! the other is dead, paused or cut off.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use subtle::ConstantTimeEq;

use crate::error::{NetError, Result, refuse};
use crate::handshake::new_secret;

const TERM: &str = "term-";

pub(crate) struct Witness {
    folder: PathBuf,
    /// Every server and standby shares its lock for as long as it lives, paused or not.
    _members: File,
    term: Arc<AtomicU64>,
    /// What the term's file holds.
    proof: String,
}

fn unusable(folder: &Path) -> impl Fn(io::Error) -> NetError {
    move |cause| NetError::Witness { folder: folder.to_owned(), cause }
}

fn open_lock(folder: &Path, name: &str) -> io::Result<File> {
    OpenOptions::new().read(true).append(true).create(true).open(folder.join(name))
}

fn term_file(folder: &Path, term: u64) -> PathBuf {
    folder.join(format!("{TERM}{term}"))
}

fn latest_term(folder: &Path) -> io::Result<u64> {
    let mut latest = 0;
    for entry in folder.read_dir()? {
        let term = entry?.file_name().to_str().and_then(|name| name.strip_prefix(TERM)?.parse().ok());
        latest = latest.max(term.unwrap_or(0));
    }
    Ok(latest)
}

impl Witness {
    /// Also returns whether it is the only member, and a lock that keeps others from enrolling meanwhile.
    fn enrol(folder: &Path) -> io::Result<(Self, bool, File)> {
        std::fs::create_dir_all(folder)?;
        let door = open_lock(folder, "door")?;
        door.lock()?;
        let members = open_lock(folder, "members")?;
        let is_alone = match members.try_lock() {
            Ok(()) => members.unlock().map(|()| true)?,
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Error(error)) => return Err(error),
        };
        members.lock_shared()?;
        let term = Arc::new(latest_term(folder)?.into());
        Ok((
            Self { folder: std::path::absolute(folder)?, _members: members, term, proof: String::new() },
            is_alone,
            door,
        ))
    }

    /// For a server with a new world. A living standby may be about to go on with the old one, so that forbids it too.
    pub fn begin(folder: &Path) -> Result<Self> {
        let (mut witness, is_alone, _door) = Self::enrol(folder).map_err(unusable(folder))?;
        if !is_alone || !witness.claim()? {
            return refuse(format!(
                "another server or standby is using the witness {folder:?}; start this one as a standby, or stop those first"
            ));
        }
        Ok(witness)
    }

    /// For a standby.
    pub fn join(folder: &Path) -> Result<Self> {
        let (mut witness, is_alone, _door) = Self::enrol(folder).map_err(unusable(folder))?;
        if is_alone {
            return refuse(format!(
                "no server is using the witness {folder:?}; give the standby the folder that its server has"
            ));
        }
        witness.proof = std::fs::read_to_string(term_file(folder, witness.term.load(SeqCst)))
            .map_err(unusable(folder))?;
        Ok(witness)
    }

    pub fn proof(&self) -> &str {
        &self.proof
    }

    pub fn accepts(&self, proof: &str) -> bool {
        self.proof.as_bytes().ct_eq(proof.as_bytes()).into()
    }

    /// Begins the next term, or returns false if the other has.
    pub fn claim(&mut self) -> Result<bool> {
        let own_file = term_file(&self.folder, self.term.load(SeqCst));
        // In a folder that has been emptied, the other's claim may be gone too.
        if !self.proof.is_empty()
            && !std::fs::read_to_string(own_file).is_ok_and(|proof| self.accepts(&proof))
        {
            return Err(unusable(&self.folder)(io::Error::other("its files have been removed or replaced")));
        }
        let proof = hex::encode(new_secret().or_else(refuse)?);
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let created =
            options.write(true).create_new(true).open(term_file(&self.folder, self.term.load(SeqCst) + 1));
        match created.and_then(|mut file| file.write_all(proof.as_bytes())) {
            Ok(()) => {
                self.term.fetch_add(1, SeqCst);
                self.proof = proof;
                Ok(true)
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(unusable(&self.folder)(error)),
        }
    }

    /// Tells another thread whether the other has gone on without this one.
    pub fn watch(&self) -> impl Fn() -> bool + Send + use<> {
        let (folder, term) = (self.folder.clone(), self.term.clone());
        move || term_file(&folder, term.load(SeqCst) + 1).exists()
    }
}

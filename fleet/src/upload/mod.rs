//! Sends the crashes of earlier sessions to addresses that the game's own server hands out.
//!
//! Invariant: only a copy without private data leaves the machine, and a file is deleted only once its copy has been received.

mod copy;
mod http;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use afteraction_core::Bus;
use afteraction_core::access::Inspect;
use afteraction_core::text::describe;
use afteraction_store::{ReplayError, numbered_paths, open_quietly};

const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// A crash could not be sent.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum UploadError {
    #[error("no copy without private data can be made: {0}")]
    Copy(#[from] ReplayError),
    #[error("the game's server has given no address: {0}")]
    NoAddress(Box<dyn Error + Send + Sync>),
    #[error("the address is not encrypted; use https, or http on this machine alone")]
    NotEncrypted,
    #[error("the server has answered with status {0}")]
    Refused(u16),
    #[error("the server cannot be reached: {0}")]
    Unreached(String),
    #[error("the upload was cancelled")]
    Cancelled,
}

/// What the game's server is told of a crash, to sign an address for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upload {
    /// A file's name that is the same on every try, and no other recording's.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// The version that crashed.
    pub version: String,
    /// How many bytes will be sent.
    pub bytes: u64,
}

/// What became of one crash.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sent {
    /// Its file, which is gone if it was received.
    pub file: PathBuf,
    /// Why it is still there.
    pub error: Option<UploadError>,
}

type Signer = Box<dyn Fn(&Upload) -> Result<String, Box<dyn Error + Send + Sync>> + Send>;

/// Sends the crashes that a ring buffer has left. Nothing happens until [`start`](Self::start) is told that the player agrees.
#[must_use = "nothing is sent until `start` is called"]
pub struct Uploader {
    ring: PathBuf,
    marks: Vec<String>,
    public: Vec<String>,
    first_wait: Duration,
    sign: Signer,
}

/// Uploads that go on in the background, also if this is dropped.
#[derive(Debug)]
pub struct Uploads {
    orders: Sender<Order>,
    thread: Option<JoinHandle<Vec<Sent>>>,
}

#[derive(PartialEq, Eq)]
enum Order {
    /// After the present round.
    Finish,
    Cancel,
}

impl Uploader {
    /// `ring` is the ring's path. `sign` gets a presigned address for a PUT from the game's server, on another thread.
    pub fn new<E: Into<Box<dyn Error + Send + Sync>>>(
        ring: impl AsRef<Path>,
        bus: &Bus,
        sign: impl Fn(&Upload) -> Result<String, E> + Send + 'static,
    ) -> Self {
        // The game may change its working directory later.
        let ring = std::path::absolute(&ring).unwrap_or_else(|_| ring.as_ref().to_owned());
        Self {
            ring,
            marks: bus.catalog().private.clone(),
            public: Vec::new(),
            first_wait: Duration::from_secs(30),
            sign: Box::new(move |upload| sign(upload).map_err(Into::into)),
        }
    }

    /// Like [`new`](Self::new), for a server that answers a POST of the [`Upload`] as JSON with the address as plain text.
    pub fn with_server(ring: impl AsRef<Path>, bus: &Bus, url: &str) -> Self {
        let url = url.to_owned();
        Self::new(ring, bus, move |upload| http::ask_for_address(&url, upload))
    }

    /// Says that no text at a path of the state, or below it, can be private.
    ///
    /// A ring begins with a state whose past is not recorded, and nobody looks at an upload before it goes. So
    /// if the game has marked anything as private, the other texts of that state are left out too, unless they are public.
    pub fn public(mut self, path: &str) -> Self {
        self.public.push(path.to_owned());
        self
    }

    /// Tries again after this long, 30 seconds by default, and then after twice as long each time, up to an hour.
    pub fn retry_after(self, first_wait: Duration) -> Self {
        Self { first_wait, ..self }
    }

    /// The crashes that wait to be sent, for a game that asks its player only when there is one. It opens each dump.
    ///
    /// Attach the ring first, which makes a dump of a session that was killed.
    pub fn waiting(&self) -> Vec<PathBuf> {
        let dumps = [self.ring.clone()].into_iter().chain(numbered_paths(&self.ring, ""));
        let has_died = |file: &PathBuf| {
            let warn = |error: &ReplayError| tracing::warn!("{file:?} is not sent: {}", describe(error));
            let dump = open_quietly(file).inspect_err(warn).ok().filter(|dump| dump.is_complete());
            dump.is_some_and(|dump| dump.crash().is_some() || dump.was_killed())
        };
        dumps.filter(|file| file.is_file()).filter(has_died).collect()
    }

    /// Sends them on a thread of its own, and returns at once. Without the player's consent it does nothing.
    pub fn start(self, player_agrees: bool) -> Uploads {
        let (orders, inbox) = channel();
        // Its own sender keeps the thread waiting between tries after the handle has been dropped.
        let kept = orders.clone();
        let work = move || {
            let _kept = kept;
            self.send_all(&inbox)
        };
        let spawn = || std::thread::Builder::new().name("afteraction upload".to_owned()).spawn(work);
        let warn = |error: &_| tracing::warn!("crashes are not sent in this session: {error}");
        Uploads { orders, thread: player_agrees.then(spawn).and_then(|thread| thread.inspect_err(warn).ok()) }
    }

    fn send_all(&self, inbox: &Receiver<Order>) -> Vec<Sent> {
        let untried = |file| Sent { file, error: Some(UploadError::Cancelled) };
        let mut all: Vec<Sent> = self.waiting().into_iter().map(untried).collect();
        let mut last_order = None;
        let mut wait = self.first_wait;
        // A file of which no copy can be made will be no better later.
        let is_due =
            |sent: &Sent| sent.error.as_ref().is_some_and(|error| !matches!(error, UploadError::Copy(_)));
        loop {
            let mut is_cancelled = || {
                last_order = inbox.try_iter().last().or(last_order.take());
                last_order == Some(Order::Cancel)
            };
            for sent in all.iter_mut().filter(|sent| is_due(sent)) {
                sent.error = self.send(&sent.file, &mut is_cancelled).err();
                if let Some(error) = &sent.error {
                    tracing::warn!("{:?} stays for a later try: {}", sent.file, describe(error));
                }
            }
            let is_over = last_order.is_some() || !all.iter().any(is_due);
            if is_over || inbox.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
                return all;
            }
            wait = wait.saturating_mul(2).min(LONGEST_WAIT);
        }
    }

    fn send(&self, file: &Path, is_cancelled: &mut dyn FnMut() -> bool) -> Result<(), UploadError> {
        let mut go_on = || if is_cancelled() { Err(UploadError::Cancelled) } else { Ok(()) };
        go_on()?;
        let original = open_quietly(file)?;
        let bytes = copy::without_private_data(file, &self.marks, &self.public)?;
        let upload = Upload {
            // A ring that goes on after a crash has one id for several dumps.
            name: format!("{}-{}.aarec", original.id(), original.end()),
            game: original.game().to_owned(),
            version: original.version().to_owned(),
            bytes: bytes.len() as u64,
        };
        let (id, end) = (original.id(), original.end());
        drop(original);
        let address = (self.sign)(&upload).map_err(UploadError::NoAddress)?;
        go_on()?;
        if !address.trim_start().starts_with("http") {
            return Err(UploadError::NoAddress(
                "its answer is no URL; give the address alone, as plain text".into(),
            ));
        }
        http::put(address.trim(), &bytes)?;
        // Meanwhile another copy of the game may have sent this one, and a new crash taken its name.
        let is_same = open_quietly(file).is_ok_and(|now| (now.id(), now.end()) == (id, end));
        if is_same && let Err(error) = std::fs::remove_file(file) {
            tracing::warn!("{file:?} was received, but cannot be deleted: {error}");
        }
        Ok(())
    }
}

impl Uploads {
    /// Whether nothing is left to send or to try again.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Sends nothing more, for a player who has changed their mind. It returns at once, and a request that is on its way goes on.
    pub fn cancel(self) {
        let _ = self.orders.send(Order::Cancel);
    }

    /// Waits until each crash has been tried, and tries none again.
    pub fn finish(self) -> Vec<Sent> {
        // It may have ended already.
        let _ = self.orders.send(Order::Finish);
        self.thread.and_then(|thread| thread.join().ok()).unwrap_or_default()
    }
}

impl std::fmt::Debug for Uploader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Uploader").field("ring", &self.ring).finish_non_exhaustive()
    }
}

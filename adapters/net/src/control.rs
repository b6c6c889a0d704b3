//! What an instructor or a script can ask of a server.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::admission::welcome;
use crate::error::{Result, refuse};
use crate::handshake::Role;
use crate::link::{Link, only};
use crate::{Connection, Endpoint, Protocol, Review};

pub(crate) const REQUEST: &str = "net.request";
pub(crate) const REPLY: &str = "net.reply";
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) type Reply = std::result::Result<ServerStatus, String>;

/// A request to a server's recorder, or about a review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Changes nothing.
    Status,
    /// Changes nothing, and fills in [`ServerStatus::recordings`].
    List,
    /// Starts a recording with this name, which must be new.
    Start(String),
    /// Closes the recording.
    Stop,
    /// Marks the present tick with this name.
    Tag(String),
    /// Saves the whole state.
    Keyframe,
    /// Holds the live game, and shows clients the recording with this name, paused at its start.
    Review(String),
    /// Holds the review.
    Pause,
    /// Runs the review.
    Play,
    /// Sets the review's simulation seconds per real second.
    Speed(f64),
    /// Moves the review.
    Jump(Jump),
    /// Goes back to the live game.
    EndReview,
}

/// Where a review goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Jump {
    /// A position as the command line writes it: `120`, `1m30s` or `tag:NAME`.
    To(String),
    /// The first tag after the present tick.
    NextTag,
    /// The last tag before it.
    PreviousTag,
    /// The first keyframe after the present tick.
    NextKeyframe,
    /// The last keyframe before it.
    PreviousKeyframe,
}

/// A server after a request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ServerStatus {
    /// The live game's tick.
    pub tick: u64,
    /// How many clients are connected.
    pub clients: usize,
    /// How many bytes all clients have been sent.
    pub bytes_sent: u64,
    /// Whether it follows another server, and serves nobody yet.
    pub is_standby: bool,
    /// Whether a standby has all that it has told its clients.
    pub has_standby: bool,
    /// The name of the recording being made.
    pub recording: Option<String>,
    /// Its length so far.
    pub recorded_ticks: u64,
    /// Its size so far.
    pub recorded_bytes: u64,
    /// Why the recording has ended early, or the review has stopped.
    pub error: Option<String>,
    /// The review being shown.
    pub review: Option<Review>,
    /// For [`Request::List`], the server's recordings by name.
    pub recordings: Vec<StoredRecording>,
}

/// A file in a server's folder of recordings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoredRecording {
    /// What requests call it.
    pub name: String,
    /// Its size.
    pub bytes: u64,
}

/// A connection that controls a server. It needs none of the game's types, and it waits for each answer.
///
/// The server drops one that makes no request for its timeout, so ask for the status now and then.
pub struct Controller(Link);

impl Controller {
    /// Logs on with the server's control token.
    pub fn new(connection: impl Connection, token: &str) -> Result<Self> {
        let endpoint = Endpoint::new(&Protocol::new("", 0)).token(token).timeout(PATIENCE);
        let mut controller = Self(endpoint.call(connection, endpoint.hello(Role::Controller)));
        controller.0.wait_for(welcome).map(|_| controller)
    }

    /// Has the server do something.
    pub fn request(&mut self, request: &Request) -> Result<ServerStatus> {
        self.0.send_one(REQUEST, request);
        self.0.wait_for(|link| only::<Reply>(&mut link.receive()?, REPLY))?.or_else(refuse)
    }
}

impl std::fmt::Debug for Controller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Controller").finish_non_exhaustive()
    }
}

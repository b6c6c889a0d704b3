//! All that is known of one recording.

use std::path::Path;

use afteraction_core::text::describe;
use afteraction_format::{Crash, crash};
use afteraction_store::{Blocks, FoundRecording, Recording, ReplayError, intact, open_quietly};
use serde::{Deserialize, Serialize};

use super::cause::Death;
use super::place::Place;
use crate::Facts;
use crate::parallel::contained;

const MAX_MESSAGE_BYTES: usize = 2000;

/// What this build makes of a recording, or of a group. The more pressing comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The replay is as recorded, and dies in the same way.
    Recurs,
    /// The replay leaves the recording before its crash, so it does not show what has become of that.
    Diverged,
    /// No replay can tell.
    Unverified,
    /// The replay is as recorded up to its crash, and survives that tick.
    Fixed,
    /// The file cannot be read, or this build cannot run it.
    Unreadable,
}

impl Status {
    /// As in the JSON.
    pub fn label(self) -> &'static str {
        match self {
            Self::Recurs => "recurs",
            Self::Diverged => "diverged",
            Self::Unverified => "unverified",
            Self::Fixed => "fixed",
            Self::Unreadable => "unreadable",
        }
    }
}

/// How a recording says that it ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Ending {
    Healthy,
    Crashed(Crash),
    /// In an abort, a hang or a kill from outside.
    Killed,
    Unreadable {
        reason: String,
        /// Whether another try may do better, as after a failure of the network.
        may_pass: bool,
    },
}

/// What came of a replay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    /// Empty if the result is not to be relied on again.
    pub build: String,
    pub status: Status,
    pub reason: Option<String>,
    /// How it died, if that is as the recording did. It may have diverged on the way.
    pub death: Option<Death>,
    /// Whether it died in some other way.
    pub dies_otherwise: bool,
    pub place: Option<Place>,
}

/// How a recording has died on the last build on which it recurred.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Proof {
    /// Stands for that build's program, settings and assets.
    pub game: String,
    death: Death,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub name: String,
    pub stamp: u64,
    pub facts: Option<Facts>,
    pub ticks: u64,
    pub ending: Ending,
    pub trial: Option<Trial>,
    pub proven: Option<Proof>,
    /// Whether the last run's filter took it.
    pub is_counted: bool,
}

pub(super) fn name_of(found: &FoundRecording) -> String {
    found.name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(super) fn shortened(whole: &Crash) -> Crash {
    let cut = |text: &str| text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)].to_owned();
    crash(whole.tick, whole.in_tick, &cut(&whole.message), whole.location.as_deref().map(cut))
}

/// An error in words that are the same for every file.
pub(super) fn reason_of(error: &ReplayError, path: &Path) -> String {
    describe(error).replace(&format!("{path:?}"), "the file")
}

fn ending_of(recording: &Recording, game: &str) -> Ending {
    match recording.crash() {
        _ if recording.game() != game => Ending::Unreadable {
            reason: format!("it is a recording of another game, {:?}", recording.game()),
            may_pass: true,
        },
        Some(crash) => Ending::Crashed(shortened(crash)),
        None if recording.was_killed() => Ending::Killed,
        None if recording.has_lost_end() || !recording.losses().is_empty() => Ending::Unreadable {
            reason: "it is cut short or damaged; `recover` saves what is intact".to_owned(),
            may_pass: false,
        },
        None => Ending::Healthy,
    }
}

impl Record {
    /// Checks every block, and decodes none of the ticks.
    pub fn read(found: &FoundRecording, path: &Path, game: &str) -> Self {
        let mut record = Self {
            name: name_of(found),
            stamp: found.stamp,
            facts: None,
            ticks: 0,
            ending: Ending::Healthy,
            trial: None,
            proven: None,
            is_counted: false,
        };
        let mut may_pass = found.problem.is_some();
        let opened = contained(|| {
            found.problem.clone().map_or(Ok(()), Err)?;
            open_quietly(path).and_then(|recording| intact(&recording)).map_err(|error| {
                // A later version of this program may read what a later game has written.
                may_pass = matches!(error, ReplayError::Read { .. } | ReplayError::Unreadable { .. });
                reason_of(&error, path)
            })
        });
        match opened {
            Ok(recording) => {
                record.facts = Some(Facts::of(&recording));
                record.ticks = recording.end() - recording.start();
                record.ending = ending_of(&recording, game);
            }
            Err(reason) => record.ending = Ending::Unreadable { reason, may_pass },
        }
        record
    }

    pub fn still_holds_for(&self, found: &FoundRecording, game: &str) -> bool {
        self.stamp == found.stamp
            && self.facts.as_ref().is_none_or(|facts| facts.game == game)
            && !matches!(self.ending, Ending::Unreadable { may_pass: true, .. })
    }

    pub fn has_died(&self) -> bool {
        matches!(self.ending, Ending::Crashed(_) | Ending::Killed)
    }

    /// How it died, by its own word or else by a replay's.
    pub fn death(&self) -> Option<Death> {
        if let Ending::Crashed(crash) = &self.ending {
            Some(Death::Crash(crash.clone()))
        } else {
            self.proven.as_ref().map(|proof| proof.death.clone())
        }
    }

    pub fn take(&mut self, trial: Trial, game: &str) {
        if trial.status == Status::Recurs {
            self.proven = trial.death.clone().map(|death| Proof { game: game.to_owned(), death });
        }
        self.trial = Some(trial);
    }
}

//! Why a session cannot be recorded.

use afteraction::BusError;
use afteraction::bus::ValueError;
use afteraction::record::RecordError;
use ggrs::Frame;

/// Why a session cannot be recorded. The session itself can go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error(
        "this game has no rollback state `{state}` with the input `{input}`; call `afteraction_ggrs::register` when building it"
    )]
    Unregistered { state: &'static str, input: &'static str },
    #[error("this bus has run already; start a new one for each session")]
    UsedBus,
    #[error(
        "the session is at frame {session}, and its recorded requests lead to frame {recorded}; pass each list of requests to `record` once, from the first on"
    )]
    MissedRequests { session: Frame, recorded: Frame },
    #[error(
        "frame {frame} was confirmed, and is now run with other inputs; call `record` straight after `advance_frame`, before polling again"
    )]
    Rewritten { frame: Frame },
    #[error("a session of {players} players cannot be recorded; the limit is 255")]
    TooManyPlayers { players: usize },
    #[error(
        "the state at frame 0 is not the registered one; register the state that the session starts from, through the game's setup"
    )]
    OtherStart,
    #[error(
        "what the game saved for frame {frame} is not its state; say how to read it, with `reading_saves`"
    )]
    UnreadableSave { frame: Frame },
    #[error("the recording has ended with an earlier error")]
    Ended,
    #[error("the state or an input cannot be stored: {0}")]
    Value(#[from] ValueError),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(transparent)]
    Record(#[from] RecordError),
}

//! Running a game from a recording: verifying, seeking, taking over, and the determinism check.

pub use afteraction_replayer::{
    Branch, Caveats, Change, Checkup, Diagnosis, Divergence, Evidence, EvidenceKind, Finding, Found, Handler,
    History, Match, Player, Reading, Replay, Scrub, Session, Stamp, Verdict,
};

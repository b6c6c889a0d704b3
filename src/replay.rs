//! Running a game from a recording: verifying, seeking, taking over, and the determinism check.

pub use afteraction_replayer::{
    Checkup, Diagnosis, Divergence, Evidence, EvidenceKind, Finding, Player, Replay, Scrub, Session, Verdict,
};

//! Runs a game from a recording: verifying, seeking and the determinism check. Not for direct use: depend
//! on `afteraction`.

mod ask;
mod check;
mod engine;
mod expected;
mod player;
mod replay;
mod rerecord;
mod route;
mod scrub;
mod session;
mod snapshots;
mod stepping;
pub mod stretches;
mod verify;

pub use afteraction_shim::real_now;
use afteraction_store::ReplayError;
pub use ask::{Branch, Caveats, Change, Found, Handler, History, Match, Reading, Stamp, sample};
pub use check::{Checkup, Diagnosis, Finding, Job, Lab, Report, Trial, check_in};
pub use expected::parts_unlike_recorded;
pub use player::{Player, refresh};
pub use replay::{Replay, first_bus, verify_watching};
pub use scrub::Scrub;
pub use session::Session;
pub use stepping::{guarded, step_headless};
pub use verify::{Divergence, Evidence, EvidenceKind, Verdict};

type Result<T> = std::result::Result<T, ReplayError>;

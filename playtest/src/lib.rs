//! Generated play: bots, models and the minimiser. Not for direct use: depend on `afteraction`.
//!
//! Invariant: whatever is found comes with a recording that shows it again.

mod bots;
mod error;
mod minimize;
mod models;
mod runner;
mod signature;

pub use bots::{
    Behaviour, Body, BotAction, BotAdapter, BotFinding, BotReport, BotRun, Bots, Plan, RayHit, Turn,
    is_playtest_report, merge_playtests, playtest,
};
pub use error::PlaytestError;
pub use minimize::{Minimized, Minimizer, serve_minimizer};
pub use models::{AnyModel, Expected, Model, ModelReport, ModelRun, NamedModel};
pub use runner::RunnerPool;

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
    Behaviour, Body, BotAction, BotAdapter, BotFinding, BotReport, Bots, Plan, RayHit, Turn, playtest,
};
pub use error::PlaytestError;
pub use minimize::{Minimized, minimize};
pub use models::{AnyModel, Expected, Model, ModelReport, ModelRun, NamedModel};
pub use runner::RunnerPool;

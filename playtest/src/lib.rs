//! Regression cases, bots, models and the minimiser. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing passes for lack of something to compare, and only accepting changes a reference.

mod attach;
mod bots;
mod captures;
mod case;
mod error;
mod folder;
mod harness;
mod job;
mod judge;
mod minimize;
mod models;
mod page;
mod pose_takes;
mod poses;
mod references;
mod report;
mod results;
mod runner;
mod schedule;
mod signature;
mod stage;

pub use bots::{Behaviour, Body, BotAction, BotAdapter, BotReport, Bots, Plan, RayHit, Turn, playtest};
pub use captures::Capture;
pub use case::{Case, RigSpec, discover};
pub use error::{CaseError, parse_toml};
pub use harness::run_cases_as_tests;
pub use job::{CaptureJob, Picture, ShotRequest, Sink, Taken, Task, What, new_job};
pub use judge::{ACTUAL_RECORDING, Judge};
pub use minimize::{Minimized, minimize};
pub use models::{AnyModel, Expected, Model, ModelReport, ModelRun};
pub use references::Accept;
pub use report::{merge, prepare_folder, write_report};
pub use results::{CaseResult, case_folder, count_cases, file_name};
pub use runner::run_cases;
pub use schedule::schedule;
pub use stage::Stages;

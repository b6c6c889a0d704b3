//! The regression suite: cases, their references and their reports. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing passes for lack of something to compare, and only accepting changes a reference.

mod attach;
mod case;
mod checker;
mod discovery;
mod error;
mod files;
mod folder;
mod harness;
mod page;
mod play;
mod poses;
mod references;
mod report;
mod results;
mod runner;
mod schedule;
mod suite;

pub use case::Case;
pub use error::CaseError;
pub use files::{json_text, report_json};
pub use folder::claim_folder;
pub use harness::run_cases_as_tests;
pub use page::render_page;
pub use references::Accept;
pub use report::merge_results;
pub use results::{CaseResult, count_cases};
pub use suite::{Assignment, Suite};

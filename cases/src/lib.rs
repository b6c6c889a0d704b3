//! The regression suite: cases, their references and their reports. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing passes for lack of something to compare, and only accepting changes a reference.

mod assertion;
mod attach;
mod capture_spec;
mod case;
mod change;
mod checker;
mod digest;
mod discovery;
mod error;
mod files;
mod folder;
mod harness;
mod merge;
mod moment;
mod moment_pages;
mod new_case;
mod page;
mod play;
mod poses;
mod provenance;
mod references;
mod report;
mod results;
mod review;
mod runner;
mod schedule;
mod suite;
mod user_notes;

pub use afteraction_analyze::hide_paths;
pub use case::Case;
pub use change::Change;
pub use digest::digest_of;
pub use error::CaseError;
pub use files::{copy_file, json_text, read_json, report_json};
pub use folder::claim_folder;
pub use harness::run_cases_as_tests;
pub use merge::merge_results;
pub use moment_pages::{FailedMoment, PageWriter};
pub use new_case::add_case;
pub use page::render_page;
pub use provenance::{Provenance, Shard, check_shards};
pub use results::{CaseResult, count_cases};
pub use review::{Decision, Review, ReviewedCase};
pub use suite::{Assignment, Suite};

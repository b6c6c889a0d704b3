//! The regression suite, and the job by which a game draws for it.

pub use afteraction_capture::{Capture, CaptureJob, JobError, ShotRequest};
pub use afteraction_cases::{
    Assignment, Case, CaseError, CaseResult, Change, Decision, FailedMoment, PageWriter, Provenance, Review,
    ReviewedCase, Suite, add_case, merge_results, run_cases_as_tests,
};

//! Has the caller write a page of the moment at which each case failed. This crate knows nothing of the viewer.

use std::error::Error;
use std::path::{Path, PathBuf};

use afteraction_compare::Rules;

use crate::case::Case;
use crate::references::{MESSAGES, References};
use crate::results::{ACTUAL_RECORDING, CaseResult, case_folder};

/// The name of the page, among a case's results.
pub(crate) const MOMENT_PAGE: &str = "moment.html";

/// Where a case went wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FailedMoment {
    /// The recording of its run.
    pub actual: PathBuf,
    /// The recording that it was held against, if they differ.
    pub reference: Option<PathBuf>,
    /// By which the two were compared.
    pub rules: Rules,
    /// The earliest at which something failed.
    pub tick: u64,
    /// The file to write.
    pub page: PathBuf,
}

/// Writes the page of a moment.
pub type PageWriter = dyn Fn(&FailedMoment) -> Result<(), Box<dyn Error>>;

/// A page that cannot be made fails no case, and is named among its warnings.
pub(crate) fn write_pages(cases: &[Case], out: &Path, results: &mut [CaseResult], write: &PageWriter) {
    for result in results.iter_mut().filter(|result| !result.passed) {
        let case = cases.iter().find(|case| case.name == result.name);
        let Some((case, tick)) = case.zip(result.failing_tick) else { continue };
        let folder = case_folder(out, &result.name);
        let do_differ = result.messages.as_ref().is_some_and(|check| !check.passed);
        let write_page = || {
            write(&FailedMoment {
                actual: folder.join(ACTUAL_RECORDING),
                reference: Some(References::of(case).path(MESSAGES))
                    .filter(|path| do_differ && path.exists()),
                rules: case.read_rules()?,
                tick,
                page: folder.join(MOMENT_PAGE),
            })
        };
        result
            .warnings
            .extend(write_page().err().map(|error| format!("there is no page of the moment: {error}")));
    }
}

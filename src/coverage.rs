//! Finding the combinations of features that players meet and tests do not.

#[cfg(feature = "analyze")]
pub use afteraction_analyze::{Coverage, CoverageError, CoverageFiles, SeenCombination};
pub use afteraction_core::{Combination, Feature, ParseTestedError, TestedCombinations};

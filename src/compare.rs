//! What "the same" means for two runs, and the report of how they differ.

#[cfg(feature = "analyze")]
pub use afteraction_analyze::Diff;
pub use afteraction_compare::{
    Cause, Condition, ConditionError, Conditions, ContextChange, DiffReport, Difference, DifferenceKind,
    Outcome, Rules, RulesError, Shift, Shortfall, ShortfallKind, Tally, TypeChange,
};
pub use afteraction_core::FieldDifference;

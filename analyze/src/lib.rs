//! Compares recordings and images. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here needs the game or a GPU.

mod diff;
mod images;

pub use diff::{
    Cause, ContextChange, Diff, DiffReport, Difference, DifferenceKind, Event, Rules, RulesError, Survey,
    Tally, TypeChange, actor_label, causes_of, sender_label, step_text,
};
pub use images::{Alone, Gate, ImageComparison, ImageVerdict, Metrics, Region, metric_alone};

//! Compares recordings. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here needs the game or a GPU.

mod diff;

pub use diff::{
    Cause, ContextChange, Diff, DiffReport, Difference, DifferenceKind, Rules, RulesError, Tally, TypeChange,
    sender_label, step_text,
};

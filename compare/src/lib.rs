//! What "the same" means for two runs, A and B. Not for direct use: depend on `afteraction`.
//!
//! There is one [`Comparer`]. `diff` gives it two files, and `verify` a file and a game that is running.
//!
//! Invariant: nothing is called the same without having been looked at. Whatever cannot be compared
//! becomes a [`Shortfall`], unless a rule leaves it out.

mod branches;
mod comparer;
mod conditions;
mod context;
mod courses;
mod coverage;
mod files;
mod findings;
mod lining;
mod messages;
mod outcome;
mod outside;
mod overlap;
mod report;
mod rules;
mod run;
mod state;
mod stored;
mod tallies;
mod terms;
mod text;
mod types;
mod values;
mod withheld;

use afteraction_format::Subject;
pub use branches::{branches, children, step_to};
pub use comparer::Comparer;
pub use conditions::{Condition, ConditionError, Conditions, number};
pub use context::{assets, step_text};
pub use courses::courses;
pub use files::{FileComparison, whole_range};
pub use findings::Event;
pub use messages::{SPAWN_SEARCH_TICKS, actor_label, causes_of, chain_from, sender_label};
pub use outcome::{Outcome, Shortfall, ShortfallKind, lost_data, shortfall};
pub use report::{Cause, ContextChange, DiffReport, Difference, DifferenceKind, Tally, TypeChange};
pub use rules::{Rules, RulesError, Shift, general_tolerance, lines_up, renamed_type};
pub use run::{FieldSum, PartValue, Run, Runs, Source};
pub use stored::StoredRun;
pub use text::{cause_text, headline, largest_text};
pub use types::renamed_fields;
pub use values::differing_fields;

type Result<T> = std::result::Result<T, afteraction_store::ReplayError>;

//! Puts a log's messages in the order of time, and settles what it means where the time goes back.

mod merge;
mod sort;
mod survey;
mod versions;

pub(super) use merge::merge;
pub(super) use sort::sorted;
pub(super) use survey::{Mending, Survey};
pub(super) use versions::{Replaced, last_versions};

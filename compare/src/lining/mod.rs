//! Lines up two runs that do the same things later, under other ids or in another order.

mod actor_pairs;
mod actors;
mod keys;
mod leaves;
mod shift;

pub(crate) use actor_pairs::ActorPairs;
pub(crate) use keys::key_lists;
pub(crate) use leaves::for_each_message;
pub(crate) use shift::{best_shift, leave_out_times};

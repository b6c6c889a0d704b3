//! Lines up two runs that do the same things later, under other ids or in another order.

mod actors;
mod keys;
mod leaves;
mod shift;

pub(crate) use actors::ActorPairs;
pub(crate) use keys::key_lists;
pub(crate) use leaves::for_each_message;
pub(crate) use shift::best_shift;

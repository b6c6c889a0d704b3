//! A standby that runs the server's ticks, and goes on with its clients when it is gone.
//!
//! Invariant: nothing of a tick reaches a client or the accounts before the standby has run that tick. So whatever
//! anyone has been told is still true after a failover. Only unreliable messages go at once.

mod delay;
mod draft;
mod following;
mod leading;
mod stream;

pub(super) use draft::Draft;
pub(super) use following::Follower;
pub(super) use leading::Feed;

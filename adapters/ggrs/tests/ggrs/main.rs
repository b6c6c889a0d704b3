//! The promises of the GGRS adapter.

mod alone;
mod duel;
mod link;
mod peers;

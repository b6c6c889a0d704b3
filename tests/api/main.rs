//! The promises of afteraction, tested through its public API.

mod arena;
mod bots;
mod bus;
mod check;
mod crashes;
mod damage;
mod diff;
mod evolution;
mod images;
mod limits;
mod minimize;
mod recorder;
mod replay;
mod rigs;
mod support;
mod values;

//! The promises of afteraction, tested through its public API.

mod arena;
mod asking;
mod bots;
mod bus;
mod check;
mod clones;
mod coverage;
mod crashes;
mod damage;
mod diff;
mod drawing;
mod engines;
mod entities;
mod evolution;
mod files;
mod images;
mod large_states;
mod library;
mod limits;
mod logs;
mod manual;
mod minimize;
mod outbox;
mod poses;
mod recorder;
#[path = "../released/mod.rs"]
#[rustfmt::skip]
mod released;
mod replay;
mod restores;
mod rigs;
mod rings;
mod sharing;
mod simulation;
mod stored_rings;
mod support;
mod values;
mod verdicts;

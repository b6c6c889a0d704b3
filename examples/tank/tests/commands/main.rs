//! The command line as scripts use it: each command in a process of its own.

mod corpus;
mod exchange;
mod files;
mod readback;
mod scripts;
mod shell;
mod suite;

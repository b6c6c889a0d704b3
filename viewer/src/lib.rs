//! The server and page that scrub, inspect and compare recordings. Not for direct use: depend on `afteraction`.
//!
//! Invariant: no request works for long or holds much. One that cannot finish within its time slice
//! returns what it has, with the place to go on from, and the page asks again.

mod answers;
mod bins;
mod comparison;
mod error;
mod fields;
mod filter;
mod frames;
mod http;
mod overview;
mod pacing;
mod positions;
mod scan;
mod simulator;
mod source;
mod trails;
mod tree;
mod viewer;

pub use error::ViewerError;
pub use http::Server;
pub use viewer::Viewer;

//! The server and page that scrub, inspect and compare recordings. Not for direct use: depend on `afteraction`.
//!
//! Invariant: no request works for long or holds much. One that cannot finish within its time slice
//! returns what it has, with the place to go on from, and the page asks again. Only a seek and the history
//! of a value take as long as the game does.

mod answers;
mod assets;
mod bins;
mod comparison;
mod error;
mod fields;
mod filter;
mod frames;
mod http;
mod overview;
mod pacing;
mod page;
mod positions;
mod rests;
mod scan;
mod sightings;
mod simulator;
mod source;
mod tasks;
mod trails;
mod tree;
mod viewer;

pub use error::ViewerError;
pub use http::Server;
pub use page::{Page, PageContents, PageSummary};
pub use viewer::Viewer;

//! Self-describing values: any serde type goes in, and comes out with or without that type.
//!
//! Invariant: a schema is discovered from values, never from a type. Tracing a type fails on nested
//! enums, `flatten` and `untagged`, which values always reveal.

mod columns;
mod deserialize;
mod diff;
mod error;
mod field;
mod hash;
mod kind;
mod pack;
mod present;
mod read;
mod serialize;
mod sink;
mod tools;
mod tree;

pub use columns::{Columns, Hazard, Shape};
pub use deserialize::Strictness;
pub use diff::{FieldDifference, field_names, first_difference, for_each_difference, whole_difference};
pub use error::ValueError;
pub use hash::{chain_hashes, hash};
pub use kind::Kind;
pub(crate) use serialize::ACTOR_ID_NAME;
pub use tools::ValueTools;
pub use tree::Value;

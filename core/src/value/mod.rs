//! Self-describing values: any serde type goes in, and comes out with or without that type.
//!
//! Invariant: a schema is discovered from values, never from a type. Tracing a type fails on nested
//! enums, `flatten` and `untagged`, which values always reveal.

mod columns;
mod convert;
mod deserialize;
mod diff;
mod entries;
mod error;
mod facts;
mod field;
mod field_hash;
mod fields;
mod hash;
mod kind;
mod narrow;
mod pack;
mod path;
mod present;
mod pruning;
mod read;
mod reading;
mod serialize;
mod sink;
mod tools;
mod tree;
mod typed_diff;

pub use columns::{Columns, Hazard, Reading, Shape};
pub use convert::DecodeWith;
pub use deserialize::Strictness;
pub use diff::{
    FieldDifference, Missing, field_difference, field_names, first_difference, for_each_difference,
    is_identical, whole_difference,
};
pub(crate) use entries::Entries;
pub use error::ValueError;
pub use facts::{FactFinder, Hashing, Reload, TypeFacts};
pub use field_hash::{FieldHasher, MAX_HASHED_FIELDS};
pub use fields::Fields;
pub(crate) use fields::Written;
pub use hash::{chain_hashes, hash};
pub(crate) use hash::{hash_of_actors, word_of_actor};
pub use kind::{Kind, Kinds};
pub use path::{MAX_PATH_STEPS, Path, PathStep, Visit, path_text};
pub use pruning::Pruning;
pub use tools::{ValueTools, side_text};
pub use tree::Value;
pub use typed_diff::Differ;

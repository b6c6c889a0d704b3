//! Other formats, in and out: logs, input scripts, exports, and the text files that people write. Not for
//! direct use: depend on `afteraction`.
//!
//! Invariant: a line that cannot be read is an error with its number, and is never passed over.

mod content;
mod error;
mod export;
mod import;
pub mod json;
mod logged;
mod numbers;
mod script;
mod selection;
mod table;
mod text_file;

pub use error::ExchangeError;
pub use export::export;
pub use import::{Column, DateOrder, Import, Imported, ImportedLog, LogFormat, Repeats, TimeUnit};
pub use numbers::DecimalMark;
pub use script::{LoadedRun, Recorded, ScriptedRun};
pub use selection::{Record, Selection};
pub use table::cells::csv_cell;
pub use text_file::{TextEncoding, line_at, parse_toml, read_rules, read_text};

//! Other formats: importing logs, running input scripts, and exporting messages.

pub use afteraction_exchange::{
    ExchangeError, Import, Imported, Record, Recorded, ScriptedRun, Selection, export, read_rules,
};

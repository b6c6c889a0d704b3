//! Other formats: importing logs, running input scripts, and exporting messages.

pub use afteraction_exchange::{
    ExchangeError, Import, Imported, LoadedRun, Record, Recorded, ScriptedRun, Selection, TextEncoding,
    export, read_rules,
};

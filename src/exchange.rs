//! Other formats: importing logs, running input scripts, and exporting messages.

pub use afteraction_exchange::{
    Column, DateOrder, DecimalMark, ExchangeError, Import, Imported, ImportedLog, LoadedRun, LogFormat,
    Record, Recorded, Repeats, ScriptedRun, Selection, TextEncoding, TimeUnit, export, read_rules,
};

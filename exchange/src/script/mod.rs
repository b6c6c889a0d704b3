//! Input scripts: CSV as a spreadsheet saves it, or JSON Lines as `cat --inputs --json` prints them.

mod cells;
mod cues;
mod lines;
mod records;
mod row;
mod run;
mod table;

pub use run::{LoadedRun, Recorded, ScriptedRun};

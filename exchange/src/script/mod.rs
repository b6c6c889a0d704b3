//! Input scripts: CSV as a spreadsheet saves it, or JSON Lines as `cat --inputs --json` prints them.

mod cues;
mod lines;
mod row;
mod run;
mod table;

pub use run::{Recorded, ScriptedRun};

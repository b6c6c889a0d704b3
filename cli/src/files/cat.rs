//! `cat`: prints messages.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use afteraction_core::text::printable;
use afteraction_exchange::{Record, Selection, json};
use afteraction_store::Recording;

use super::selection::SelectionFlags;
use crate::output::{Outcome, Output, Result, ignore_closed_pipe};

#[derive(clap::Args)]
pub(crate) struct Cat {
    /// The recording
    file: PathBuf,
    #[command(flatten)]
    selection: SelectionFlags,
}

fn text_line(Record { tick, seq, type_name, actor, cause, sender, value, .. }: &Record) -> String {
    let about = actor.as_ref().map(|actor| format!(" about {actor}")).unwrap_or_default();
    let cause = cause.map(|cause| format!(", caused by #{cause}")).unwrap_or_default();
    printable(&format!("{tick:>6} #{seq} {type_name}{about} {value} (from {sender}{cause})")).into_owned()
}

impl Cat {
    pub fn run(self, output: Output) -> Result {
        let mut out = BufWriter::new(io::stdout().lock());
        Selection::from(self.selection).for_each(&Recording::open(&self.file)?, |record| {
            match writeln!(out, "{}", if output.json { json::line(&record)? } else { text_line(&record) }) {
                Ok(()) => Ok(ControlFlow::Continue(())),
                failed => ignore_closed_pipe(failed).map(ControlFlow::Break),
            }
        })?;
        ignore_closed_pipe(out.flush()).map(|()| Outcome::Same)
    }
}

//! `why`: who wrote a value.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use afteraction_compare::cause_text;
use afteraction_core::Value;
use afteraction_core::text::printable;
use afteraction_core::value::side_text;
use afteraction_replayer::{Change, History};
use afteraction_store::Position;
use serde::Serialize;

use super::report;
use crate::game::Build;
use crate::output::{Outcome, Output, Result};
use crate::verdicts::{self, Link};

#[derive(clap::Args)]
pub(crate) struct Why {
    /// The recording
    file: PathBuf,
    /// The value, such as tank.player.health; `*` stands for any item
    path: String,
    /// The tick (120), time (1m30s) or tag (tag:NAME) whose state has the value
    #[arg(long, value_name = "T")]
    tick: Position,
    /// How many changes to show
    #[arg(long, value_name = "N", default_value = "10")]
    limit: NonZeroUsize,
}

#[derive(Serialize)]
struct Document<'h> {
    changes: Vec<Entry<'h>>,
    has_more: bool,
    #[serde(flatten)]
    caveats: serde_json::Value,
}

#[derive(Serialize)]
struct Entry<'h> {
    tick: u64,
    path: &'h str,
    before: &'h Option<Value>,
    after: &'h Option<Value>,
    message: Option<Link<'h>>,
    handler: Option<&'h str>,
    file: Option<&'h str>,
    line: Option<u32>,
    loaded: bool,
    causes: Vec<Link<'h>>,
}

fn entry(change: &Change) -> Entry<'_> {
    let handler = change.handler.as_ref();
    Entry {
        tick: change.tick,
        path: &change.path,
        before: &change.before,
        after: &change.after,
        message: verdicts::causes(change.message.as_slice()).pop(),
        handler: handler.map(|handler| &*handler.owner),
        file: handler.map(|handler| handler.file),
        line: handler.map(|handler| handler.line),
        loaded: change.is_restore,
        causes: verdicts::causes(&change.causes),
    }
}

fn lines(change: &Change) -> Vec<String> {
    let [before, after] = [&change.before, &change.after].map(|value| side_text(value.as_ref()));
    let writer = match &change.handler {
        Some(handler) => format!("{}, at {}:{}", handler.owner, handler.file, handler.line),
        None if change.is_restore => "a saved state that the game loaded".to_owned(),
        None => "the bus".to_owned(),
    };
    let head = [
        format!("tick {}: {} {before} -> {after}", change.tick, change.path),
        format!("  written by {writer}"),
    ];
    let chain = change.message.iter().chain(&change.causes);
    head.into_iter().chain(chain.map(|cause| format!("  {}", cause_text(cause, change.tick)))).collect()
}

fn text(history: &History) -> String {
    let end = match (history.has_more, history.changes.is_empty()) {
        (true, _) => "a higher --limit goes further back",
        (false, true) => "it has had this value since the start of the recording",
        (false, false) => "there is no earlier change",
    };
    let changes = history.changes.iter().flat_map(lines);
    changes.map(|line| printable(&line).into_owned() + "\n").chain([end.to_owned()]).collect()
}

impl Why {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let history = build.replay(&self.file)?.why(&self.path, self.tick, self.limit.get())?;
        let changes = history.changes.iter().map(entry).collect();
        let document = Document { changes, has_more: history.has_more, caveats: report(&history.caveats) };
        output.print(text(&history), document).map(|()| Outcome::Same)
    }
}

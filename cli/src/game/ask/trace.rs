//! `trace`: what the game logs in some ticks, each line with its tick and message.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use afteraction_core::text::printable;
use afteraction_replayer::Stamp;
use serde_json::json;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;

use super::{RangeFlags, report};
use crate::game::Build;
use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct Trace {
    /// The recording
    file: PathBuf,
    #[command(flatten)]
    range: RangeFlags,
    /// The least severe level to print
    #[arg(long, value_name = "LEVEL", default_value = "trace")]
    level: Level,
}

/// Where the run stands. It is global, since the game may log from any thread.
static STAMP: Mutex<Option<Stamp>> = Mutex::new(None);
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

/// An event's message, and then its fields.
#[derive(Default)]
struct Text {
    message: String,
    fields: String,
}

impl Visit for Text {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        let _ = match field.name() {
            "message" => write!(self.message, "{value:?}"),
            name => write!(self.fields, " {name}={value:?}"),
        };
    }
}

/// Prints the game's events while there is a stamp, and our own warnings always.
struct Stamper {
    level: Level,
    json: bool,
}

fn text_line(stamp: &Stamp, event: &Metadata<'_>, text: &str) -> String {
    let message = stamp.message.as_ref().map(|(seq, name)| format!(" #{seq} {name}")).unwrap_or_default();
    let about = stamp.actor.as_ref().map(|actor| format!(" about {actor}")).unwrap_or_default();
    printable(&format!("{:>6}{message}{about} {}: {text}", stamp.tick, event.level())).into_owned()
}

fn json_line(stamp: &Stamp, event: &Metadata<'_>, text: &str) -> String {
    let (seq, type_name) = stamp.message.clone().unzip();
    let (level, file, line) = (event.level().as_str(), event.file(), event.line());
    let (tick, actor) = (stamp.tick, &stamp.actor);
    json!({ "tick": tick, "seq": seq, "type": type_name, "actor": actor, "level": level, "file": file, "line": line, "text": text }).to_string()
}

impl<S: Subscriber> Layer<S> for Stamper {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let about = event.metadata();
        let is_ours = about.target().starts_with("afteraction");
        let stamp = STAMP.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let is_wanted = if is_ours {
            *about.level() <= Level::WARN
        } else {
            stamp.is_some() && *about.level() <= self.level
        };
        if !is_wanted {
            return;
        }
        let mut text = Text::default();
        event.record(&mut text);
        let text = text.message + &text.fields;
        // A reader that has had enough is no error.
        let _ = match stamp.filter(|_| !is_ours) {
            Some(stamp) => {
                HAS_PRINTED.store(true, Ordering::Relaxed);
                let line_of = if self.json { json_line } else { text_line };
                writeln!(io::stdout(), "{}", line_of(&stamp, about, text.trim_start()))
            }
            None => writeln!(io::stderr(), "{:>5} {text}", about.level()),
        };
    }
}

impl Trace {
    pub fn subscriber(&self, output: Output) -> impl Subscriber + Send + Sync + use<> {
        Stamper { level: self.level, json: output.json }.with_subscriber(tracing_subscriber::registry())
    }

    pub fn run(self, build: &Build, output: Output) -> Result {
        crate::progress::clear();
        let replay = build.replay(&self.file)?;
        let ticks = self.range.ticks(replay.recording())?;
        let set_stamp = |stamp| *STAMP.lock().unwrap_or_else(PoisonError::into_inner) = stamp;
        // The game may have set a global subscriber of its own.
        let caveats =
            tracing::subscriber::with_default(self.subscriber(output), || replay.trace(ticks, set_stamp))?;
        report(&caveats);
        if !HAS_PRINTED.load(Ordering::Relaxed) {
            tracing::warn!(
                "the game logs nothing in these ticks; add a line such as tracing::info!(hp), and build it again"
            );
        }
        Ok(Outcome::Same)
    }
}

//! `info`: what a recording holds, and where its bytes went.

use std::path::PathBuf;

use afteraction_analyze::RecordingInfo;
use afteraction_compare::step_text;
use afteraction_core::Value;
use afteraction_core::text::{clock, printable};
use afteraction_core::value::ValueTools;
use afteraction_fleet::Facts;
use afteraction_store::{Blocks, Recording, crash_text, intact, is_remote, ticks_text};
use serde::Serialize;
use serde_json::json;

use crate::folder_flags::{FolderFlags, Line, print_swept};
use crate::output::{Outcome, Output, Result, counted, size_text};

#[derive(clap::Args)]
pub(crate) struct Info {
    /// The recording, or a folder of them
    file: PathBuf,
    /// Count the bus's own `aa.` messages too
    #[arg(long)]
    all: bool,
    /// In object storage: fetch all of it, to count its messages and find damage
    #[arg(long)]
    whole: bool,
    #[command(flatten, next_help_heading = "For a folder")]
    folder: FolderFlags,
}

/// The setup is apart, since plain JSON values could not hold it as it was stored.
#[derive(Serialize)]
struct Document<'r> {
    setup: &'r Value,
    #[serde(flatten)]
    info: Option<&'r RecordingInfo>,
    #[serde(flatten)]
    rest: serde_json::Value,
}

/// What the first and last blocks say.
fn outline(recording: &Recording) -> serde_json::Value {
    let facts = Facts::of(recording);
    json!({
        "id": recording.id().to_string(),
        "parent": recording.parent().map(|(id, tick)| json!({ "id": id.to_string(), "tick": tick })),
        "game": recording.game(),
        "date": facts.date,
        "commit": facts.commit,
        "labels": facts.labels,
        "version": recording.version(),
        "platform": recording.platform(),
        "seed": recording.seed(),
        "tick_length": step_text(recording.step_length()),
        "start": recording.start(),
        "messages_start": recording.messages_start(),
        "ticks": recording.end() - recording.start(),
        "seconds": recording.duration().as_secs_f64(),
        "keyframes": recording.keyframes().collect::<Vec<_>>(),
        "restores": recording.restores().collect::<Vec<_>>(),
        "private": recording.private_paths(),
        "withheld": recording.withheld_paths(),
        "killed": recording.was_killed(),
        "tags": recording.tags(),
        "complete": recording.is_complete(),
        "lost_end": recording.has_lost_end(),
        "gaps": recording.gaps().collect::<Vec<_>>(),
        "crash": recording.crash(),
    })
}

/// The date, the commit and the labels.
fn origin_text(recording: &Recording) -> String {
    let labels = recording.labels().iter().map(|(key, value)| format!("  {key}={value}"));
    [Facts::of(recording).date.to_string()].into_iter().chain(labels).collect()
}

fn line_of(recording: &Recording) -> Line {
    let ending = match recording.crash() {
        Some(crash) => format!("  crash: {}", crash_text(crash)),
        None if recording.was_killed() => "  killed".to_owned(),
        None if recording.has_lost_end() => "  cut short".to_owned(),
        None => String::new(),
    };
    let (game, version, length) = (recording.game(), recording.version(), clock(recording.duration()));
    let mut document = outline(recording);
    document["size"] = json!(recording.size());
    Line { text: format!("{game} {version}  {length}  {}{ending}", origin_text(recording)), document }
}

impl Info {
    pub fn run(self, output: Output) -> Result {
        if let Some(listing) = self.folder.listing(&self.file)? {
            anyhow::ensure!(!self.all, "--all is for one recording; remove it");
            let reads_all = self.whole || !is_remote(&self.file);
            let swept = self.folder.sweep(&listing, |recording, _| {
                let checked = if reads_all { intact(recording)? } else { recording.clone() };
                match checked.losses() {
                    [] => Ok(line_of(recording)),
                    [loss, ..] => {
                        anyhow::bail!("it is damaged at {}; see `recover`", ticks_text(&loss.ticks))
                    }
                }
            })?;
            return print_swept((&listing, swept), (String::new(), json!({})), Default::default(), output);
        }
        let opened = Recording::open(&self.file)?;
        let reads_all = self.whole || self.all || !is_remote(&self.file);
        let info = reads_all.then(|| RecordingInfo::of(&opened, self.all)).transpose()?;
        let recording = if reads_all { intact(&opened)? } else { opened };
        let mut rest = outline(&recording);
        if info.is_none() {
            rest["size"] = json!(recording.size());
        }
        output.print(
            text(&recording, info.as_ref()),
            Document { setup: recording.setup(), info: info.as_ref(), rest },
        )?;
        Ok(Outcome::Same)
    }
}

fn moments_text(ticks: Vec<u64>) -> String {
    const LISTED: usize = 8;
    let listed: Vec<String> = ticks.iter().take(LISTED).map(u64::to_string).collect();
    match ticks.len() {
        0 => "0".to_owned(),
        count @ ..=LISTED => format!("{count}, at {}", listed.join(", ")),
        count => format!("{count}, at {}, ...", listed.join(", ")),
    }
}

fn text(recording: &Recording, info: Option<&RecordingInfo>) -> String {
    let mut text = String::new();
    let mut line =
        |label: &str, value: String| text += &format!("{label:10} {}\n", printable(value.trim_end()));
    line("game", format!("{} {} on {}", recording.game(), recording.version(), recording.platform()));
    let mode = info.map(|info| format!(", {}", info.mode)).unwrap_or_default();
    line("recording", format!("{}{mode}", recording.id()));
    line("made", origin_text(recording));
    if let Some((id, tick)) = recording.parent() {
        line("parent", format!("{id} at tick {tick}"));
    }
    line("seed", recording.seed().to_string());
    line("setup", recording.setup().brief());
    let (start, end) = (recording.start(), recording.end());
    let step = step_text(recording.step_length());
    line(
        "ticks",
        format!("{} from {start} to {end}, {}, step {step}", end - start, clock(recording.duration())),
    );
    if recording.messages_start() > start {
        line("thinned", format!("inputs and hashes alone before tick {}", recording.messages_start()));
    }
    if !recording.is_complete() {
        line("unclosed", "its process died or is still running".to_owned());
    } else if recording.has_lost_end() {
        line("lost", "its end".to_owned());
    } else if recording.was_killed() {
        line("killed", "its process ended without a word, as in an abort or a kill".to_owned());
    }
    for loss in
        recording.gaps().map(|gap| ticks_text(&gap)).chain(info.iter().flat_map(|info| info.lost.clone()))
    {
        line("lost", loss);
    }
    if let Some(crash) = recording.crash() {
        line("crash", format!("tick {}: {}", crash.tick, crash_text(crash)));
    }
    line("keyframes", moments_text(recording.keyframes().collect()));
    if recording.restores().next().is_some() {
        line("restores", moments_text(recording.restores().collect()));
    }
    match (recording.withheld_paths(), recording.private_paths()) {
        ([], []) => {}
        ([], marked) => line("private", format!("{}; `share` makes a copy without them", marked.join(", "))),
        (withheld, _) => line("left out", withheld.join(", ")),
    }
    for tag in recording.tags() {
        line("tag", format!("{:?} at tick {}  {}", tag.name, tag.tick, tag.description));
    }
    let Some(info) = info else {
        line(
            "size",
            format!(
                "{}; --whole fetches all of it, to count its messages and find damage",
                size_text(recording.size())
            ),
        );
        return text;
    };
    for name in info.ignored_types.iter().chain(&info.ignored_actors) {
        line("ignored", name.clone());
    }
    line("messages", format!("{}, with {}", info.messages, counted(info.inputs, "input")));
    for (name, totals) in &info.types {
        line("", format!("{name:20} {:>10}   values about {}", totals.messages, size_text(totals.bytes)));
    }
    let shares: Vec<String> =
        info.bytes.iter().map(|(kind, bytes)| format!("{kind} {}", size_text(*bytes))).collect();
    line("size", format!("{} ({})", size_text(info.size), shares.join(", ")));
    text
}

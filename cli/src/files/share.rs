//! `share`: a copy of a recording for others, or a page that shows a stretch of it.

use std::path::{Path, PathBuf};

use afteraction_analyze::Diff;
use afteraction_compare::Rules;
use afteraction_core::TunedGame;
use afteraction_core::access::Inspect;
use afteraction_core::text::{below, printable};
use afteraction_recorder::{Recorder, quiet_panics};
use afteraction_replayer::Replay;
use afteraction_store::{Destination, Position, Recording, ReplayError, Replayability, Shared, ticks_text};
use afteraction_viewer::{Page, PageSummary};
use serde_json::json;

use crate::game::Ran;
use crate::interrupt::Scratch;
use crate::output::{Outcome, Output, Result, counted, size_text};
use crate::rule_flags::PairFlags;

#[derive(clap::Args)]
pub(crate) struct Share {
    /// The recording
    file: PathBuf,
    /// For a page: a second recording to compare it with
    other: Option<PathBuf>,
    /// The file to write: a recording, or with the ending .html a page that opens from disk
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// For a page: its first tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    from: Option<Position>,
    /// For a page: where it ends
    #[arg(long, value_name = "T")]
    to: Option<Position>,
    /// For a page: have pictures although something is private; they may show it
    #[arg(long)]
    keep_pictures: bool,
    /// Leave this out too, beside what the game has marked; may be repeated
    #[arg(long, value_name = "TYPE[.FIELD]")]
    private: Vec<String>,
    #[command(flatten, next_help_heading = "Comparing")]
    rules: PairFlags,
}

/// Whether a copy replays, if that is known, and the same in words.
type Answer = (Option<bool>, String);

/// Holds a replay of the copy against the original, since the copy has lost the hashes that would tell.
fn try_replay(game: &TunedGame, original: &Recording, shared: &Shared) -> Result<Answer> {
    let scratch = Scratch::new()?;
    let path = scratch.path().join("replayed.aarec");
    let replayed = quiet_panics(|| Replay::tuned(game, &shared.recording).record(Recorder::to_file(&path)));
    if let Some(error) = replayed.err().filter(|error| !matches!(error, ReplayError::Crashed(_))) {
        return Ok((Some(false), format!("it no longer replays: {error}")));
    }
    let left_out = shared.changed.iter().filter(|path| !path.starts_with("aa."));
    let mut rules =
        left_out.fold(Rules::new(), |rules, path| rules.ignore(path.trim_start_matches("external.")));
    if original.crash().is_some_and(|crash| !crash.in_tick)
        || shared.changed.iter().any(|path| path == "aa.crash")
    {
        // A crash in another tick still shows, as another length.
        rules = rules.ignore("aa.crash");
    }
    let report = Diff::new(original, &Recording::open(&path)?).rules(rules).run()?;
    Ok(match (&report.first, report.incomplete.first()) {
        (Some(first), _) => (
            Some(false),
            format!("it no longer replays: on this build, it leaves the original in tick {}", first.tick),
        ),
        (None, Some(shortfall)) => {
            (None, format!("it seems to replay, but this could not be compared: {}", shortfall.reason))
        }
        (None, None) => (
            Some(true),
            "it still replays: apart from what is left out, this build runs it as the original".to_owned(),
        ),
    })
}

fn replays(game: Option<&TunedGame>, original: &Recording, shared: &Shared) -> Result<Answer> {
    // A game that aborted may do so again, and take this command with it.
    Ok(match (&shared.replayability, game.filter(|_| !original.was_killed())) {
        (Replayability::LogOnly, _) => {
            (Some(false), "it is log-only, and plays back as its original does".to_owned())
        }
        (Replayability::Lacks(_), Some(game)) => try_replay(game, original, shared)?,
        (Replayability::Lacks(needed), None) => {
            (None, format!("it may no longer replay, since the game ran on {}", needed.join(", ")))
        }
        _ => (
            Some(true),
            "it replays as its original does, since it lacks nothing that the game ran on".to_owned(),
        ),
    })
}

/// What was left out of a copy or a page, and what to look at before it is sent.
struct Privacy<'a> {
    marked: &'a [String],
    withheld: &'a [String],
    widened: &'a [(String, String)],
    unmatched: &'a [String],
    unchecked: &'a [String],
}

impl Privacy<'_> {
    fn lines(&self) -> Vec<String> {
        let widened = self.widened.iter();
        let mut lines: Vec<_> = widened
            .map(|(mark, wider)| format!("the mark {mark} fits nothing, so all of {wider} is left out"))
            .collect();
        let is_marked = |path: &&String| {
            self.marked.contains(path) || self.widened.iter().any(|(_, wider)| wider == *path)
        };
        let (marked, mut cleaned): (Vec<_>, Vec<_>) = self.withheld.iter().partition(is_marked);
        // A part is listed for the hashes that went with one of its fields.
        cleaned.retain(|part| {
            !self.withheld.iter().any(|path| below(path, part).is_some_and(|rest| !rest.is_empty()))
        });
        for (heading, paths) in [("left out", marked), ("cleaned of what is private or a path", cleaned)] {
            let paths: Vec<_> = paths.into_iter().map(String::as_str).collect();
            lines.extend((!paths.is_empty()).then(|| format!("{heading}: {}", paths.join(", "))));
        }
        lines.extend(self.withheld.is_empty().then(|| "nothing was left out".to_owned()));
        if self.marked.is_empty() {
            lines.push(
                "nothing is marked as private, so only absolute paths were looked for; see --private"
                    .to_owned(),
            );
        }
        if !self.unmatched.is_empty() {
            lines.push(format!("nothing here fits the marks {}", self.unmatched.join(", ")));
        }
        if !self.unchecked.is_empty() {
            let paths = self.unchecked.join(", ");
            lines.push(format!("look before you send it: {paths} may have text from before the recording; --private leaves that out"));
        }
        lines
    }

    /// Prints it between a first line and some last ones, or as more keys of a document.
    fn print(
        &self,
        output: Output,
        first: String,
        last: Vec<String>,
        mut document: serde_json::Value,
    ) -> Result {
        let lines = [vec![first], self.lines(), last].concat();
        let text: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        document["withheld"] = json!(self.withheld);
        document["widened"] = json!(self.widened);
        document["unmatched"] = json!(self.unmatched);
        document["unchecked"] = json!(self.unchecked);
        output.print(text.join("\n"), document).map(|()| Outcome::Same)
    }
}

fn print_page(path: &Path, page: PageSummary, output: Output) -> Result {
    let PageSummary {
        ticks, bytes, pictures, private, withheld, widened, unmatched, unchecked, remarks, ..
    } = page;
    let first = format!(
        "wrote {path:?} ({}): {}, with {}",
        size_text(bytes),
        ticks_text(&ticks),
        counted(pictures as u64, "picture")
    );
    let document = json!({ "from": ticks.start, "to": ticks.end, "size": bytes, "pictures": pictures, "notes": remarks });
    let privacy = Privacy {
        marked: &private,
        withheld: &withheld,
        widened: &widened,
        unmatched: &unmatched,
        unchecked: &unchecked,
    };
    privacy.print(output, first, remarks, document)
}

impl Share {
    fn is_page(&self) -> bool {
        let ending = self.output.extension().unwrap_or_default();
        ["html", "htm"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    }

    pub fn run(self, output: Output) -> Result {
        if !self.is_page() {
            return self.copy(None, output);
        }
        let written = self.page(output)?.gather()?.write(&self.output, output.force)?;
        print_page(&self.output, written, output)
    }

    /// A page may need the game's renderer.
    pub fn run_with_game(self, game: &TunedGame, output: Output) -> Result<Ran> {
        if !self.is_page() {
            return self.copy(Some(game), output).map(Ran::Done);
        }
        let page = self.page(output)?.game(game);
        let contents = quiet_panics(|| page.gather())?;
        let path = self.output.clone();
        if !contents.takes_pictures() {
            return print_page(&path, contents.write(&path, output.force)?, output).map(Ran::Done);
        }
        let job = contents.write_with_pictures(&self.output, output.force, move |written| {
            output.exit_code(written.map_err(Into::into).and_then(|page| print_page(&path, page, output)))
        })?;
        Ok(Ran::Job(job.into()))
    }

    fn page(&self, output: Output) -> Result<Page> {
        let inputs = [Some(&*self.file), self.other.as_deref(), self.rules.file()].into_iter().flatten();
        inputs.fold(output.destination(&self.output), Destination::apart_from).check()?;
        let recording = Recording::open(&self.file)?;
        let from = self.from.clone().map_or(Ok(0), |from| recording.tick_at(from))?;
        let to = match self.to.clone().map(|to| recording.tick_at(to)) {
            None => u64::MAX,
            Some(Err(ReplayError::OutOfRange { tick, end, .. })) if tick > end => tick,
            Some(to) => to?,
        };
        let page = Page::of(&recording)
            .ticks(from..to)
            .private(self.private.clone())
            .keep_pictures(self.keep_pictures);
        match &self.other {
            Some(other) => Ok(page.beside(&Recording::open(other)?, self.rules.rules(output)?)),
            None => Ok(page),
        }
    }

    /// A game adds its present marks, and tries a copy that lacks some of what it ran on.
    fn copy(self, game: Option<&TunedGame>, output: Output) -> Result {
        anyhow::ensure!(
            self.other.is_none() && self.from.is_none() && self.to.is_none() && !self.keep_pictures,
            "a second recording, --from, --to and --keep-pictures are for a page; end the output's name with .html, or `clip` first"
        );
        let original = Recording::open(&self.file)?;
        let game = game.filter(|game| game.game().name() == original.game());
        let mut marks = self.private;
        if let Some(game) = game {
            marks.extend(game.start(original.seed())?.catalog().private.iter().cloned());
        }
        let shared = original.with_private(marks).share(&self.output, output.force)?;
        let (replays, verdict) = replays(game, &original, &shared)?;
        let privacy = Privacy {
            marked: shared.recording.private_paths(),
            withheld: shared.recording.withheld_paths(),
            widened: &shared.widened,
            unmatched: &shared.unmatched,
            unchecked: &shared.unchecked,
        };
        privacy.print(
            output,
            format!("wrote {:?}", self.output),
            vec![verdict],
            json!({ "replays": replays }),
        )
    }
}

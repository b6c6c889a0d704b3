//! `listen`: renders what the server sent to one player's ears.
//!
//! It reads the stored messages and runs no game, so its answer does not depend on this build's rules.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use afteraction::recording::{Position, RecordedMessage, RecordingInfo};
use afteraction::{Recording, Value};
use afteraction_net::To;
use anyhow::{Result, bail, ensure};

use crate::protocol::{ACCOUNT_MARK, HeardVoice};
use crate::voice::{Depth, Ear, Layout, WavFile};
use crate::{Role, Setup};

const HEARD: &str = "heard_voice";
/// For what still waits in the jitter buffers after the last tick.
const AFTERMATH: Duration = Duration::from_millis(300);

/// Render what a player heard, from the server's recording
#[derive(clap::Parser)]
pub struct Options {
    /// The server's recording
    file: PathBuf,
    /// The listener: a guest's name, or an account's with or without its @
    #[arg(long = "as", value_name = "NAME")]
    name: String,
    /// Take the guest, where an account has the same name
    #[arg(long)]
    guest: bool,
    /// The WAV file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Begin at this tick, time or tag:NAME
    #[arg(long)]
    from: Option<Position>,
    /// End there
    #[arg(long)]
    to: Option<Position>,
    /// Its channels
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// Its samples
    #[arg(long, value_enum, default_value_t)]
    samples: Depth,
    /// Replace it if it exists
    #[arg(long)]
    force: bool,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

/// When a speaker was first and last heard, in seconds of the WAV file, and for how many frames.
#[derive(serde::Serialize)]
struct Speaker {
    first: f64,
    last: f64,
    frames: u64,
}

/// Silence would pass for "nobody spoke", so whatever may lack voice is refused.
fn check(recording: &Recording, ticks: &Range<u64>) -> Result<()> {
    let is_servers = recording.game() == "avatars"
        && matches!(recording.setup().decode(), Ok(Setup { role: Role::Server, .. }));
    ensure!(is_servers, "this is no recording of the avatars server; give that one");
    ensure!(
        recording.setup().get("has_voice") == Some(&Value::Bool(true)),
        "this is from a shared copy, which leaves voice out, or from a server without voice; give the server's own recording"
    );
    let RecordingInfo { ignored_types, ignored_actors, .. } = RecordingInfo::of(recording, false)?;
    ensure!(
        ignored_actors.is_empty() && !ignored_types.iter().any(|name| name == HEARD),
        "this recording leaves out messages that may be voice; make a whole copy with `replay`"
    );
    ensure!(!ticks.is_empty(), "there are no ticks from {} to {}", ticks.start, ticks.end);
    if let Some(gap) = recording.gaps().find(|gap| gap.start < ticks.end && ticks.start < gap.end) {
        bail!("the ticks from {} to {} are lost; choose others with --from and --to", gap.start, gap.end);
    }
    Ok(())
}

fn subject(message: &RecordedMessage<'_>) -> Option<String> {
    Some(message.name_of(message.envelope().actor?)?.to_owned())
}

/// The ticks in which each avatar was in the world.
type Visits = BTreeMap<String, Vec<Range<u64>>>;

/// Also gives the first tick from `start` on for which it lacks what the server sent.
fn survey(recording: &Recording, start: u64) -> Result<(Visits, u64)> {
    let mut visits = Visits::new();
    let first = recording.snapshot(recording.start())?.map(|state| state.actor_names()).transpose()?;
    for name in first.unwrap_or_default().into_values() {
        visits.entry(name).or_default().push(recording.start()..recording.end());
    }
    let mut whole_until = start;
    let mut messages = recording.messages(..);
    while let Some(message) = messages.next_message()? {
        let tick = message.envelope().tick;
        if !message.is_input() && tick == whole_until {
            whole_until += 1;
        }
        let is_arrival = message.type_name() == "aa.spawned";
        let Some(name) =
            (is_arrival || message.type_name() == "aa.despawned").then(|| subject(&message)).flatten()
        else {
            continue;
        };
        let own = visits.entry(name).or_default();
        match own.last_mut() {
            Some(visit) if !is_arrival => visit.end = tick + 1,
            _ => own.push(tick..recording.end()),
        }
    }
    // Only agents have a dash.
    visits.retain(|name, _| !name.contains('-'));
    Ok((visits, whole_until))
}

/// In seconds of the WAV file.
fn presence(recording: &Recording, visits: &[Range<u64>], ticks: &Range<u64>) -> Result<Vec<[f64; 2]>> {
    let seconds =
        |tick| anyhow::Ok((recording.time_of(tick)? - recording.time_of(ticks.start)?).as_secs_f64());
    let within = visits.iter().map(|visit| visit.start.max(ticks.start)..visit.end.min(ticks.end));
    within
        .filter(|visit| !visit.is_empty())
        .map(|visit| Ok([seconds(visit.start)?, seconds(visit.end)?]))
        .collect()
}

fn listener(Options { name, guest, .. }: &Options, visits: &Visits) -> Result<String> {
    let account = format!("{ACCOUNT_MARK}{}", name.trim_start_matches(ACCOUNT_MARK));
    let as_account = visits.keys().find(|known| !guest && known.eq_ignore_ascii_case(&account));
    match (visits.keys().find(|known| *known == name && !name.starts_with(ACCOUNT_MARK)), as_account) {
        (Some(_), Some(account)) => {
            bail!("both a guest and an account are called {name}; add --guest, or write {account}")
        }
        (Some(found), None) | (None, Some(found)) => Ok(found.clone()),
        (None, None) => bail!(
            "nobody in this recording is called {name:?}; some are {:?}",
            Vec::from_iter(visits.keys().take(20))
        ),
    }
}

fn render(
    recording: &Recording,
    ticks: Range<u64>,
    listener: &str,
    ear: &mut Ear,
    file: &mut WavFile,
) -> Result<BTreeMap<String, Speaker>> {
    let start = recording.time_of(ticks.start)?;
    let mut speakers = BTreeMap::new();
    let mut messages = recording.messages(ticks.clone());
    while let Some(mut message) = messages.next_message()? {
        if message.type_name() != HEARD || subject(&message).as_deref() != Some(listener) {
            continue;
        }
        let time = recording.time_of(message.envelope().tick)? - start;
        let To::<HeardVoice> { message: heard, .. } = message.decode()?;
        file.listen_until(time, ear)?;
        ear.hear(&heard);
        let seconds = time.as_secs_f64();
        let speaker = speakers.entry(heard.said.from.clone()).or_insert(Speaker {
            first: seconds,
            last: seconds,
            frames: 0,
        });
        speaker.last = seconds;
        speaker.frames += heard.said.frames.len() as u64;
    }
    file.listen_until(recording.time_of(ticks.end)? - start + AFTERMATH, ear)?;
    Ok(speakers)
}

pub fn run(options: Options) -> Result<()> {
    let Options { file, output, layout, .. } = &options;
    let recording = Recording::open(file)?;
    let tick_at = |position: &Option<Position>| position.clone().map(|it| recording.tick_at(it)).transpose();
    let ticks = tick_at(&options.from)?.unwrap_or(recording.start())
        ..tick_at(&options.to)?.unwrap_or(recording.end());
    check(&recording, &ticks)?;
    let (visits, whole_until) = survey(&recording, ticks.start)?;
    ensure!(
        ticks.end <= whole_until,
        "at tick {whole_until} it has only inputs, as just before a kill; add `--to {whole_until}`, or make a whole copy with `replay`"
    );
    let listener = listener(&options, &visits)?;
    let present = presence(&recording, &visits[&listener], &ticks)?;
    ensure!(
        !present.is_empty(),
        "{listener} was not in the world then, but in the ticks {:?}",
        visits[&listener]
    );
    ensure!(
        output.canonicalize().ok() != Some(file.canonicalize()?),
        "that is the recording itself; choose another name"
    );

    let mut wav = WavFile::create(output, *layout, options.samples, options.force)?;
    let speakers = render(&recording, ticks, &listener, &mut Ear::new(*layout), &mut wav)?;
    wav.finish()?;
    if options.json {
        println!("{}", serde_json::json!({ "listener": listener, "present": present, "speakers": speakers }));
        return Ok(());
    }
    println!("wrote what {} heard to {output:?}", listener.escape_debug());
    present.iter().for_each(|[from, to]| println!("  in the world from {from:.1} s to {to:.1} s"));
    for (name, Speaker { first, last, frames }) in &speakers {
        println!(
            "  {}: {:.1} s of speech, from {first:.1} s to {last:.1} s",
            name.escape_debug(),
            *frames as f64 / 50.0
        );
    }
    if speakers.is_empty() {
        println!("  no voice was sent to this player");
    }
    Ok(())
}

//! Says what two runs do not offer for comparison, by how they were recorded.

use afteraction_core::registry::{BUS_PART, Omissions};
use afteraction_store::{Blocks, game_word, path_word};

use crate::terms::Terms;
use crate::{DiffReport, Difference, Run, ShortfallKind, lost_data, shortfall};

/// A file may claim any number of ticks between two states.
const MAX_LOOK_BACK: usize = 1 << 20;

/// What the text of a report calls a side.
pub(crate) fn label(runs: [&dyn Run; 2], side: usize) -> &'static str {
    match runs[1].recording() {
        Some(_) => ["A", "B"][side],
        None => ["the recording", "the game"][side],
    }
}

/// The command that makes of a side's file one with the state of every tick, if it can be replayed.
/// `is_whole` also has it keep what the file was recorded without.
pub(crate) fn replay_command(run: &dyn Run, is_whole: bool) -> Option<String> {
    let recording = run.recording().filter(|recording| !recording.is_log_only())?;
    let path = recording.file_path()?;
    let [old, new] = [path, &path.with_extension("full.aarec")].map(path_word);
    Some(format!(
        "{} replay {old} -o {new}{}",
        game_word(recording.game()),
        if is_whole { " --whole" } else { "" }
    ))
}

pub(crate) fn describe(
    runs: [&dyn Run; 2],
    terms: &Terms,
    seen: TicksSeen,
    report: &mut DiffReport,
) -> crate::Result<()> {
    for (side, run) in runs.iter().enumerate() {
        for mut lost in run.recording().into_iter().flat_map(|file| lost_data(file, label(runs, side))) {
            lost.ticks = lost
                .ticks
                .map(|ticks| terms.common_tick(side, ticks.start)..terms.common_tick(side, ticks.end));
            report.incomplete.push(lost);
        }
    }
    if report.ticks_compared == 0 {
        let (reason, remedy) = match terms.is_live() {
            true => ("the recording has no ticks to check", "record at least one tick"),
            false => (
                "there is no tick that both sides have",
                "record at least one tick, or line them up with --shift",
            ),
        };
        report.incomplete.push(shortfall(ShortfallKind::NothingToCompare, reason, remedy));
    } else if terms.types.is_all_left_out() {
        let (reason, remedy) = ("the rules leave out everything that the game sends or holds", "ignore less");
        report.incomplete.push(shortfall(ShortfallKind::NothingToCompare, reason, remedy));
    } else if terms.types.is_state_left_out() && !has_derived_messages(runs, terms)? {
        let reason =
            "anything but the inputs, since the rules leave out the state, and no other messages are there";
        report.incomplete.push(shortfall(ShortfallKind::NothingToCompare, reason, "ignore less"));
    }
    describe_omissions(runs, terms, report);
    if terms.rules.leaves_out_state {
        report.notes.push("only messages were compared, and no state".to_owned());
    } else if report.ticks_compared > 0 {
        describe_state(runs, terms, seen, report);
    }
    Ok(())
}

/// Whether the game's own doing is in the messages that are compared. Equal inputs say nothing of it.
fn has_derived_messages(runs: [&dyn Run; 2], terms: &Terms) -> crate::Result<bool> {
    if runs.iter().any(|run| run.header().omissions.inputs_only) {
        return Ok(false);
    }
    for recording in runs.iter().filter_map(|run| run.recording()) {
        let mut messages = recording.messages(..);
        while let Some(message) = messages.next_message()? {
            let name = terms.rules.type_name(message.type_name());
            if !message.is_input() && !name.starts_with("aa.") && !terms.rules.ignores(name) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Where the state was not compared after every tick, the first in which a difference in it may have begun.
pub(crate) fn earliest_tick(runs: [&dyn Run; 2], terms: &Terms, difference: &Difference) -> Option<u64> {
    let intervals = runs.map(|run| u64::from(run.header().hash_every));
    let state_tick = difference.state_tick.filter(|_| intervals != [1, 1])?;
    let recording = runs[0].recording()?;
    let was_compared = |&tick: &u64| {
        let own_ticks = [tick, terms.own_tick(1, tick)];
        let is_hashed =
            own_ticks.iter().zip(intervals).all(|(tick, every)| every > 0 && tick.is_multiple_of(every));
        let is_saved = |(run, tick): (&&dyn Run, u64)| {
            run.recording().is_none_or(|file| {
                file.keyframe_entries().binary_search_by_key(&tick, |entry| entry.span.first_tick).is_ok()
            })
        };
        is_hashed || runs.iter().zip(own_ticks).all(is_saved)
    };
    let mut earlier = (recording.start()..state_tick).rev().take(MAX_LOOK_BACK);
    let since = earlier.find(was_compared).unwrap_or(recording.start());
    (since + 1 < state_tick).then_some(since)
}

/// What one recording leaves out and another does not, in words.
fn left_out(omissions: &Omissions, other: &Omissions, terms: &Terms) -> Option<String> {
    if other.inputs_only {
        return None;
    }
    if omissions.inputs_only {
        return Some("all messages but inputs".to_owned());
    }
    let is_wanted = |name: &&String| !terms.rules.ignores(terms.rules.type_name(name));
    let types = omissions.types.iter().filter(is_wanted).filter(|name| !other.types.contains(name));
    let actors = omissions.actors.iter().filter(|name| !other.actors.contains(name));
    let names: Vec<&str> = types.chain(actors).map(String::as_str).collect();
    (!names.is_empty()).then(|| format!("the messages of {}", names.join(", ")))
}

fn describe_omissions(runs: [&dyn Run; 2], terms: &Terms, report: &mut DiffReport) {
    let omissions = runs.map(|run| &run.header().omissions);
    if omissions[0] == omissions[1] {
        let both = left_out(omissions[0], &Omissions::default(), terms);
        report.notes.extend(both.map(|what| format!("{what} were left out when recording")));
    }
    for side in [0, 1] {
        let Some(what) = left_out(omissions[side], omissions[1 - side], terms) else { continue };
        let reason = format!("{} leaves out {what}", label(runs, side));
        let remedy = "replay it into a whole recording with the build that made it, or record both alike";
        let mut omitted = shortfall(ShortfallKind::NotRecorded, reason, remedy);
        omitted.commands.extend(replay_command(runs[side], true));
        report.incomplete.push(omitted);
    }
}

fn describe_state(runs: [&dyn Run; 2], terms: &Terms, seen: TicksSeen, report: &mut DiffReport) {
    let has_state = runs.map(|run| {
        let mut parts = run.header().parts.iter().map(|part| terms.rules.type_name(part));
        parts.any(|part| part != BUS_PART && !terms.rules.ignores(part))
    });
    if terms.is_mixed() {
        if let Some(side) = has_state.iter().position(|&has| has) {
            let reason = format!(
                "the state of {}, since {} is a log without any",
                label(runs, side),
                label(runs, 1 - side)
            );
            report.incomplete.push(shortfall(
                ShortfallKind::NotRecorded,
                reason,
                "leave it out with --messages-only",
            ));
        }
        return;
    }
    let intervals = runs.map(|run| run.header().hash_every);
    if has_state != [true, true] || intervals == [1, 1] || seen.saved >= report.ticks_compared {
        return;
    }
    if seen.hashed > 0 {
        let ticks = report.ticks_compared;
        report
            .notes
            .push(format!("the state was hashed, and so compared, after {} of {ticks} ticks", seen.hashed));
        return;
    }
    let reason = "the state between keyframes, since it was not hashed";
    let remedy = match runs.iter().any(|run| run.header().omissions.inputs_only) {
        true => "replay into a whole recording with the build that made it",
        false => {
            "replay into a hashed recording with the build that made it, or leave the state out with --messages-only"
        }
    };
    let mut unhashed = shortfall(ShortfallKind::NotRecorded, reason, remedy);
    unhashed.commands.extend(
        runs.into_iter()
            .filter(|run| run.header().hash_every != 1)
            .filter_map(|run| replay_command(run, true)),
    );
    report.incomplete.push(unhashed);
}

/// After how many ticks both sides had something to compare.
#[derive(Clone, Copy, Default)]
pub(crate) struct TicksSeen {
    pub hashed: u64,
    pub saved: u64,
}

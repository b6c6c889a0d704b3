//! Says what two runs do not offer for comparison, by how they were recorded.

use afteraction_core::registry::{BUS_PART, Omissions};
use afteraction_core::text::shell_word;
use afteraction_store::Blocks;

use crate::terms::Terms;
use crate::{DiffReport, Run, ShortfallKind, lost_data, shortfall};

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
    let [old, new] =
        [path, &path.with_extension("full.aarec")].map(|path| shell_word(&path.to_string_lossy()));
    Some(format!(
        "{} replay {old} -o {new}{}",
        shell_word(recording.game()),
        if is_whole { " --whole" } else { "" }
    ))
}

pub(crate) fn describe(runs: [&dyn Run; 2], terms: &Terms, seen: TicksSeen, report: &mut DiffReport) {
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
    }
    describe_omissions(runs, terms, report);
    if terms.rules.leaves_out_state {
        report.notes.push("only messages were compared, and no state".to_owned());
    } else if report.ticks_compared > 0 {
        describe_state(runs, terms, seen, report);
    }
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
    let remedy = "replay into a hashed recording with the build that made it, or leave the state out with --messages-only";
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

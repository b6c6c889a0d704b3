//! Makes one report of the shards of a playtest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use afteraction_capture::Image;
use afteraction_cases::{CaseError, Shard, check_shards, copy_file, read_json};

use super::ledger::{Entry, Identity, LEDGER_FILE, Ledger};
use super::map::add_visits;
use super::report::{BotReport, FOLDER, map_name, prepare, recording_name, write_report};
use crate::error::{PlaytestError, Result};

/// Whether a folder, or the file in it, is a playtest's report and not that of cases.
pub fn is_playtest_report(path: &Path) -> bool {
    report_folder(path).join("findings.json").is_file()
}

fn report_folder(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

fn invalid(path: &Path, problem: &str) -> PlaytestError {
    CaseError::Invalid { path: path.to_owned(), problem: problem.to_owned() }.into()
}

/// The folder of a shard's recordings and maps, and its ledger.
fn open(shard: &Path, out: &Path) -> Result<(PathBuf, Ledger)> {
    if !is_playtest_report(shard) {
        return Err(invalid(
            shard,
            "it is not a playtest's report, as another of them is; merge each kind apart",
        ));
    }
    let folder = report_folder(shard).join(FOLDER);
    if out
        .join(FOLDER)
        .canonicalize()
        .is_ok_and(|out| folder.canonicalize().is_ok_and(|it| it.starts_with(out)))
    {
        return Err(invalid(shard, "it is also the output; choose a new folder"));
    }
    let ledger: Ledger = read_json(&folder.join(LEDGER_FILE))?;
    let is_plain = |name: &str| Path::new(name).file_name().is_some_and(|last| last == name);
    if !ledger.entries.iter().all(|entry| is_plain(&entry.finding.recording)) {
        return Err(invalid(shard, "it names a file outside its folder; run it again"));
    }
    Ok((folder, ledger))
}

/// Each finding once, with the folder that has its recording.
fn merged_entries(shards: &[(PathBuf, Ledger)]) -> Vec<(&Path, Entry)> {
    let mut merged: Vec<(&Path, Entry)> = Vec::new();
    for (folder, entry) in
        shards.iter().flat_map(|(folder, ledger)| ledger.entries.iter().map(move |it| (folder, it)))
    {
        let mut spot: Vec<_> = merged.extract_if(.., |(_, known)| known.is_like(entry)).collect();
        spot.push((folder, entry.clone()));
        let count = spot.iter().map(|(_, entry)| entry.finding.count).sum();
        spot.sort_by_key(|(_, entry)| (entry.finding.tick, entry.finding.bot.clone()));
        let mut shortest = spot.swap_remove(0);
        shortest.1.finding.count = count;
        merged.push(shortest);
    }
    for (_, entry) in &mut merged {
        if let Identity::Opening(opening) = entry.identity {
            let falls = shards.iter().filter_map(|(_, ledger)| ledger.falls_elsewhere.get(&opening));
            entry.finding.count += falls.sum::<usize>();
        }
    }
    merged.sort_by_key(|(_, entry)| entry.order);
    merged
}

fn merge_maps(shards: &[(PathBuf, Ledger)], to: &Path) -> Result<()> {
    for name in (0..shards[0].1.maps.len()).map(map_name) {
        let mut picture = Image::open(shards[0].0.join(&name))?;
        for (folder, _) in &shards[1..] {
            add_visits(&mut picture, &Image::open(folder.join(&name))?);
        }
        picture.save(to.join(name))?;
    }
    Ok(())
}

/// What `--keep-play` has recorded. Its names are those of bots, which no two shards share.
fn copy_play(from: &Path, to: &Path) -> Result<()> {
    let unreadable = |cause| CaseError::File { path: from.to_owned(), cause };
    for entry in from.read_dir().map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name();
        if name.as_encoded_bytes().starts_with(b"play-") {
            copy_file(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

fn add_shard(whole: &mut Ledger, shard: Ledger) {
    whole.bots += shard.bots;
    whole.bot_seconds += shard.bot_seconds;
    whole.visited.extend(shard.visited);
    whole.paths.extend(shard.paths);
    whole.maps.iter_mut().zip(shard.maps).for_each(|(whole, shard)| whole.paths += &shard.paths);
}

/// Copies the reports of a playtest's shards into one, in which each finding stands once.
///
/// # Errors
/// Unless they are all the shards of one run.
pub fn merge_playtests(shards: &[PathBuf], out: &Path) -> Result<BotReport> {
    let mut opened = shards.iter().map(|shard| open(shard, out)).collect::<Result<Vec<_>>>()?;
    let described = shards.iter().zip(&opened).map(|(path, (_, ledger))| Shard {
        path,
        place: ledger.shard,
        provenance: &ledger.provenance,
        work: &ledger.work,
    });
    check_shards(&described.collect::<Vec<_>>(), "another plan, seed or level")?;
    opened.sort_by_key(|(_, ledger)| ledger.shard);

    let folder = prepare(out)?;
    merge_maps(&opened, &folder)?;
    opened.iter().try_for_each(|(from, _)| copy_play(from, &folder))?;
    let mut entries = Vec::new();
    for (index, (from, mut entry)) in merged_entries(&opened).into_iter().enumerate() {
        let name = recording_name(index, &entry.finding.kind);
        copy_file(&from.join(&entry.finding.recording), &folder.join(&name))?;
        entry.finding.recording = name;
        entries.push(entry);
    }
    let (_, first) = opened.remove(0);
    let mut whole = Ledger { shard: (1, 1), entries, falls_elsewhere: BTreeMap::new(), ..first };
    opened.into_iter().for_each(|(_, shard)| add_shard(&mut whole, shard));
    write_report(out, &whole)
}

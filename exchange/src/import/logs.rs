//! Opens the logs of one import, and finds the timeline that they share.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::clock::{self, Candidate, Timeline};
use super::locator::Locator;
use super::log::{Log, Sampled};
use super::options::{Column, Import};
use crate::ExchangeError;

/// A column that was named need not be in every file. Where it is not, one is looked for.
fn columns_for(wanted: &Column, files: &[Sampled]) -> Vec<Column> {
    let has_it =
        |file: &Sampled| matches!(wanted, Column::Named(name) if file.sample.has(&Locator::new(name)));
    let is_anywhere = files.iter().any(has_it);
    files
        .iter()
        .map(|file| if is_anywhere && !has_it(file) { Column::Auto } else { wanted.clone() })
        .collect()
}

/// The best timeline of the first log that all have.
fn shared_timeline(files: &[Sampled], candidates: &[Vec<Candidate>]) -> Result<Timeline> {
    let timelines = |candidates: &Vec<Candidate>| match candidates.is_empty() {
        true => vec![Timeline::Rows],
        false => candidates.iter().map(Candidate::timeline).collect(),
    };
    let all: Vec<Vec<Timeline>> = candidates.iter().map(timelines).collect();
    let shared = all[0].iter().find(|timeline| all.iter().all(|others| others.contains(timeline)));
    shared.copied().ok_or_else(|| {
        let other = all.iter().position(|others| !others.contains(&all[0][0])).unwrap_or_default();
        anyhow!(
            "it goes by {}, and {:?} by {}, so they cannot be merged; name a column of both with --time, or import each alone",
            all[0][0].words(),
            files[other].path(),
            all[other][0].words()
        )
    })
}

pub(super) fn open(paths: &[&Path], options: &Import) -> Result<Vec<Log>> {
    let open = |path: &&Path| Sampled::open(path, options).map_err(ExchangeError::in_file(path));
    let files = paths.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    ensure!(
        options.records.is_none() || files.iter().any(Sampled::is_document),
        "it is not JSON, so it has no list for --records; leave that out"
    );
    let [times, types, actors] =
        [&options.time, &options.type_column, &options.actor].map(|wanted| columns_for(wanted, &files));
    let find = |(file, time): (&Sampled, &Column)| {
        clock::candidates(&file.sample, time, options).map_err(ExchangeError::in_file(file.path()))
    };
    let candidates = files.iter().zip(&times).map(find).collect::<Result<Vec<_>, _>>()?;
    let timeline = shared_timeline(&files, &candidates)?;
    let mut logs = Vec::new();
    for (index, (file, candidates)) in files.into_iter().zip(candidates).enumerate() {
        let log = file.into_log(candidates, timeline, [&types[index], &actors[index]]);
        logs.push(log.map_err(ExchangeError::in_file(paths[index]))?);
    }
    Ok(logs)
}

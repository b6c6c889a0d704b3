//! Gathers the recordings of each bug. Nothing here depends on the order in which they come.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::cause::{Death, Kind, Stem, pattern_of};
use super::examples;
use super::record::{Ending, Record, Status};
use crate::Date;
use crate::error::{FleetError, Result};

const LISTED_FILES: usize = 20;
const MAX_REASONS: usize = 100;

/// The recording that an example is made of. The least is the best.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// Whether this build survives it, which leaves nothing to shrink.
    pub survives: bool,
    pub has_diverged: bool,
    lacks_example: bool,
    ticks: u64,
    pub name: String,
    pub example_id: String,
    pub message: String,
    pub location: Option<String>,
}

/// The recordings of one bug.
#[derive(Default)]
pub(super) struct Tally {
    pub statuses: BTreeMap<Status, u64>,
    /// How many of those that diverged die in the same way all the same.
    pub still_crash: u64,
    /// And how many in another way.
    pub crash_otherwise: u64,
    pub versions: BTreeSet<String>,
    pub commits: BTreeSet<String>,
    pub dates: Option<(Date, Date)>,
    /// The first few by name.
    pub files: BTreeSet<String>,
    /// By pattern: how many have it, and the least of their texts.
    pub reasons: BTreeMap<String, (u64, String)>,
    pub points: Vec<[f32; 3]>,
    pub position_paths: BTreeSet<String>,
    pub best: Option<Candidate>,
}

fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}

fn keep_first(texts: &mut BTreeSet<String>, more: BTreeSet<String>) {
    texts.extend(more);
    while texts.len() > LISTED_FILES {
        texts.pop_last();
    }
}

impl Tally {
    pub fn count(&self) -> u64 {
        self.statuses.values().sum()
    }

    /// That of its most pressing recording.
    pub fn status(&self) -> Status {
        self.statuses.keys().next().copied().unwrap_or(Status::Unreadable)
    }

    fn absorb(&mut self, other: Self) {
        other
            .statuses
            .into_iter()
            .for_each(|(status, count)| *self.statuses.entry(status).or_default() += count);
        self.still_crash += other.still_crash;
        self.crash_otherwise += other.crash_otherwise;
        self.versions.extend(other.versions);
        self.commits.extend(other.commits);
        let spans = self.dates.into_iter().chain(other.dates);
        self.dates = spans.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        keep_first(&mut self.files, other.files);
        keep_first(&mut self.position_paths, other.position_paths);
        for (pattern, (count, text)) in other.reasons {
            let known = self.reasons.entry(pattern).or_insert((0, text.clone()));
            *known = (known.0 + count, text.min(known.1.clone()));
        }
        while self.reasons.len() > MAX_REASONS {
            self.reasons.pop_last();
        }
        self.points.extend(other.points);
        self.best = least(self.best.take(), other.best);
    }
}

/// Where some recordings died, and where their replays do.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    /// The version and commit, within which a line means one thing.
    build: (String, Option<String>),
    recorded: Option<String>,
    replayed: Option<String>,
}

/// A bug, with the line that tells it from others of its stem.
pub(super) struct Bug {
    pub stem: Stem,
    pub line: Option<String>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub recordings: u64,
    pub healthy: u64,
    pub filtered_out: u64,
}

pub(super) struct Groups {
    counts: Counts,
    has_chosen: bool,
    sites: BTreeMap<Stem, BTreeMap<Site, Tally>>,
    /// The examples that earlier runs have shrunk.
    shrunk: BTreeSet<String>,
}

/// The line that each site counts under.
///
/// A bug's line moves from version to version. Replays on this build tell which lines are one. Where none does, they
/// are taken for one unless some build has died in two of them.
fn lines_of(sites: &[&Site]) -> Vec<Option<String>> {
    let mut lines_by_build: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    sites.iter().for_each(|site| _ = lines_by_build.entry(&site.build).or_default().insert(&site.recorded));
    let replayed: BTreeSet<_> = sites.iter().filter_map(|site| site.replayed.clone()).collect();
    if replayed.len() <= 1 && lines_by_build.values().all(|lines| lines.len() == 1) {
        return vec![None; sites.len()];
    }
    let line_of = |site: &&Site| {
        let is_twin = |other: &&&Site| (&other.build, &other.recorded) == (&site.build, &site.recorded);
        let of_twins = || sites.iter().filter(is_twin).find_map(|twin| twin.replayed.clone());
        // A fixed bug's old line must not be taken for the present line of another.
        let old_line = || Some(format!("once {}", site.recorded.as_ref()?));
        site.replayed.clone().or_else(of_twins).or_else(old_line)
    };
    sites.iter().map(line_of).collect()
}

impl Groups {
    pub fn new(out: &Path) -> Self {
        Self {
            counts: Counts::default(),
            has_chosen: false,
            sites: BTreeMap::new(),
            shrunk: examples::shrunk_in(out),
        }
    }

    fn tally_of(
        &self,
        record: &Record,
        status: Status,
        reason: Option<&String>,
        death: Option<&Death>,
    ) -> Tally {
        let trial = record.trial.as_ref();
        let place = trial.and_then(|trial| trial.place.as_ref());
        let replayed = trial.and_then(|trial| trial.death.as_ref());
        let example_id = examples::id_of(record);
        let best = Candidate {
            survives: replayed.is_none(),
            has_diverged: status == Status::Diverged,
            lacks_example: !self.shrunk.contains(&example_id),
            ticks: record.ticks,
            name: record.name.clone(),
            example_id,
            message: death.map_or("the game's process ended without a word".to_owned(), Death::message),
            location: replayed.or(death).and_then(Death::location),
        };
        let facts = record.facts.iter();
        Tally {
            statuses: [(status, 1)].into(),
            still_crash: u64::from(status == Status::Diverged && replayed.is_some()),
            crash_otherwise: trial.is_some_and(|trial| trial.dies_otherwise).into(),
            versions: facts.clone().map(|facts| facts.version.clone()).collect(),
            commits: facts.clone().filter_map(|facts| facts.commit.clone()).collect(),
            dates: facts.clone().next().map(|facts| (facts.date, facts.date)),
            files: [record.name.clone()].into(),
            reasons: reason.into_iter().map(|reason| (pattern_of(reason), (1, reason.clone()))).collect(),
            points: place.iter().map(|place| place.at).collect(),
            position_paths: place.iter().map(|place| place.path.clone()).collect(),
            best: Some(best).filter(|_| status != Status::Unreadable),
        }
    }

    pub fn add(&mut self, record: &Record) {
        if !record.is_counted {
            self.counts.filtered_out += 1;
            return;
        }
        self.counts.recordings += 1;
        self.has_chosen |= record.facts.is_some();
        let (status, reason) = match (&record.ending, &record.trial) {
            (Ending::Healthy, _) => return self.counts.healthy += 1,
            (Ending::Unreadable { reason, .. }, _) => (Status::Unreadable, Some(reason)),
            (_, Some(trial)) => (trial.status, trial.reason.as_ref()),
            (_, None) => (Status::Unverified, None),
        };
        let death = record.death().filter(|_| status != Status::Unreadable);
        let replayed = record.trial.as_ref().and_then(|trial| trial.death.as_ref());
        let site = Site {
            build: record
                .facts
                .as_ref()
                .map(|facts| (facts.version.clone(), facts.commit.clone()))
                .unwrap_or_default(),
            recorded: death.as_ref().and_then(Death::location),
            replayed: replayed.and_then(Death::location),
        };
        let unexplained = if status == Status::Unreadable { Kind::Unreadable } else { Kind::Killed };
        let stem = death.as_ref().map_or(Stem::of_kind(unexplained), Death::stem);
        let tally = self.tally_of(record, status, reason, death.as_ref());
        self.sites.entry(stem).or_default().entry(site).or_default().absorb(tally);
    }

    /// "No bugs" would be a false answer to a mistyped filter.
    pub fn refuse_empty_choice(&self) -> Result<()> {
        match self.counts.filtered_out {
            count @ 1.. if !self.has_chosen => Err(FleetError::NoneChosen { count }),
            _ => Ok(()),
        }
    }

    /// The most pressing first, and among those the most frequent.
    pub fn finish(self) -> (Counts, Vec<Bug>) {
        let mut bugs = Vec::new();
        for (stem, sites) in self.sites {
            let lines = lines_of(&sites.keys().collect::<Vec<_>>());
            let mut by_line: BTreeMap<Option<String>, Tally> = BTreeMap::new();
            lines
                .into_iter()
                .zip(sites.into_values())
                .for_each(|(line, it)| by_line.entry(line).or_default().absorb(it));
            bugs.extend(by_line.into_iter().map(|(line, tally)| Bug { stem: stem.clone(), line, tally }));
        }
        bugs.sort_by_key(|bug| (bug.tally.status(), std::cmp::Reverse(bug.tally.count())));
        (self.counts, bugs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each site is a version, its line, and the line on this build or 0. Returns how many bugs they are.
    fn bugs_among(sites: &[(u8, u8, u8)]) -> usize {
        let site = |&(version, recorded, replayed): &(u8, u8, u8)| Site {
            build: (version.to_string(), None),
            recorded: Some(recorded.to_string()),
            replayed: (replayed > 0).then(|| replayed.to_string()),
        };
        let sites: Vec<_> = sites.iter().map(site).collect();
        BTreeSet::from_iter(lines_of(&sites.iter().collect::<Vec<_>>())).len()
    }

    #[test]
    fn a_line_that_has_moved_between_versions_is_one_bug() {
        assert_eq!(bugs_among(&[(1, 10, 0), (2, 14, 0)]), 1);
        assert_eq!(bugs_among(&[(1, 10, 30), (2, 14, 30), (2, 14, 0)]), 1);
        assert_eq!(bugs_among(&[(1, 10, 30), (1, 20, 40), (2, 20, 30), (2, 30, 40)]), 2);
    }

    #[test]
    fn one_message_from_two_lines_is_two_bugs() {
        assert_eq!(bugs_among(&[(1, 10, 0), (1, 20, 0)]), 2);
        assert_eq!(bugs_among(&[(1, 10, 30), (2, 14, 40)]), 2);
        assert_eq!(bugs_among(&[(1, 10, 0), (1, 20, 10)]), 2);
    }
}

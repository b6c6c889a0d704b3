//! What made some results. Results of different runs must never pass for one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use afteraction_core::TunedGame;
use afteraction_core::value::ValueTools;
use afteraction_store::program_word;
use serde::{Deserialize, Serialize};

use crate::digest::{digest_of, file_digest};
use crate::error::{CaseError, Result};

/// The build and settings that a run had.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    /// The word that starts the game, from where it was run.
    pub program: String,
    /// The digest of that program.
    build: Option<String>,
    /// The user's name for the run, which stands for `build` among shards that were built apart.
    name: Option<String>,
    /// For people, and maybe cut short.
    settings: Vec<String>,
    settings_digest: String,
}

impl Provenance {
    /// That of a run of `program`, which is the game. `name` is as `--run` gives it.
    pub fn new(game: &TunedGame, program: &Path, name: Option<&str>) -> Result<Self> {
        let settings: BTreeMap<_, _> = game.settings().iter().map(|(key, value)| (key, value)).collect();
        let text = |(key, value): (&&String, &&afteraction_core::Value)| {
            format!("--set {key}={}", value.as_str().map_or_else(|| value.brief(), str::to_owned))
        };
        Ok(Self {
            program: program_word(program),
            build: file_digest(program)?,
            name: name.map(str::to_owned),
            settings: settings.iter().map(text).collect(),
            settings_digest: digest_of(&settings),
        })
    }

    pub(crate) fn has_settings(&self) -> bool {
        !self.settings.is_empty()
    }

    pub(crate) fn is_same_build(&self, other: &Self) -> bool {
        self.build == other.build
    }

    /// The settings of both, if they differ.
    pub(crate) fn other_settings(&self, other: &Self) -> Option<[String; 2]> {
        let text = |it: &Self| if it.has_settings() { it.settings.join(" ") } else { "no --set".to_owned() };
        (self.settings_digest != other.settings_digest).then(|| [self, other].map(text))
    }

    fn unlikeness(&self, first: &Self) -> Option<String> {
        if let Some([own, others]) = self.other_settings(first) {
            Some(format!("it had {own}, and that had {others}"))
        } else if self.name != first.name {
            Some("it had another --run".to_owned())
        } else if self.name.is_none() && !self.is_same_build(first) {
            Some("another build of the game made it (if each shard builds its own, give them all one --run NAME)".to_owned())
        } else {
            None
        }
    }
}

/// The results of one shard, as far as they show which run they belong to.
#[derive(Debug)]
pub struct Shard<'a> {
    /// Where they are.
    pub path: &'a PathBuf,
    /// Its number from 1, and how many there are.
    pub place: (usize, usize),
    /// What made them.
    pub provenance: &'a Provenance,
    /// The digest of the work that was shared out.
    pub work: &'a str,
}

/// Refuses anything but each shard of one run, once. `work` says in words what another run's work would be.
pub fn check_shards(shards: &[Shard<'_>], work: &str) -> Result<()> {
    let Some(first) = shards.first() else { return Err(CaseError::MissingShard { index: 1, count: 1 }) };
    let count = first.place.1;
    let mut given = BTreeSet::new();
    for shard in shards {
        let invalid = |problem| CaseError::Invalid { path: shard.path.clone(), problem };
        let other_count = (shard.place.1 != count)
            .then(|| format!("it is one of {} shards, and that one of {count}", shard.place.1));
        let other_work = (shard.work != first.work).then(|| format!("it had {work}"));
        if let Some(reason) = shard.provenance.unlikeness(first.provenance).or(other_count).or(other_work) {
            let problem =
                format!("it is from another run than {:?}: {reason}; run all the shards again", first.path);
            return Err(invalid(problem));
        }
        if !given.insert(shard.place.0) {
            return Err(invalid(format!(
                "shard {}/{count} came before it too; give each shard once",
                shard.place.0
            )));
        }
    }
    // A shard that was lost on the way must not leave a green report.
    let missing = (1..=count).find(|index| !given.contains(index));
    missing.map_or(Ok(()), |index| Err(CaseError::MissingShard { index, count }))
}

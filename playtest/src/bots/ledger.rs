//! All that a playtest's report is drawn from. A shard keeps it in a file, so that `report` can merge several.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use afteraction_cases::{Provenance, digest_of};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::findings::{BotFinding, ONE_SPOT, rounded};
use super::incident::{Incident, Trouble};
use super::map::{self, Overlay};
use super::plan::Zone;
use super::play::{Log, World};
use super::survey::{Class, Survey, Tile};
use crate::signature::Signature;

pub(super) const LEDGER_FILE: &str = "ledger.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Ledger {
    pub game: String,
    pub provenance: Provenance,
    /// The digest of the plan, the seed and the level as surveyed.
    pub work: String,
    pub shard: (usize, usize),
    pub seed: u64,
    pub bots: u64,
    pub bot_seconds: f64,
    /// In square metres.
    pub area: f32,
    pub area_left_out: f32,
    /// The corners of the level's parts, if its bounds reach beyond them.
    pub parts: Option<Vec<[[f32; 3]; 2]>>,
    pub tiles: usize,
    pub visited: BTreeSet<Tile>,
    pub entries: Vec<Entry>,
    /// How many of its bots fell through each opening that is another shard's to report.
    pub falls_elsewhere: BTreeMap<usize, usize>,
    pub maps: Vec<Overlay>,
    pub paths: Vec<(String, Vec<[f32; 3]>)>,
}

/// A finding, with what places it and tells it from others.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Its `recording` is a file's name.
    pub finding: BotFinding,
    pub order: (u8, Tile),
    pub storey: usize,
    pub identity: Identity,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Identity {
    /// It is at this opening, and in no other shard.
    Opening(usize),
    /// The digest of its signature.
    Crash(String),
    /// It is one with those of its kind that are near.
    Place,
    Unique,
}

impl Entry {
    pub fn new(survey: &Survey, finding: BotFinding, incident: &Incident, opening: Option<usize>) -> Self {
        let identity = match (opening, &incident.trouble) {
            (Some(opening), _) => Identity::Opening(opening),
            (_, Trouble::Crash(crash)) => Identity::Crash(digest_of(&Signature::of(crash))),
            (_, Trouble::OutOfBounds | Trouble::Stuck) => Identity::Place,
            _ => Identity::Unique,
        };
        let storey = map::storey_of(survey, incident.position);
        Self { finding, order: incident.order(), storey, identity }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let distance = Vec3::from(self.finding.position).distance(other.finding.position.into());
        match self.identity {
            Identity::Crash(_) => self.identity == other.identity,
            Identity::Place => {
                other.identity == Identity::Place && self.order.0 == other.order.0 && distance < ONE_SPOT
            }
            Identity::Opening(_) | Identity::Unique => false,
        }
    }
}

impl Ledger {
    /// Without findings as yet.
    pub fn new(world: &World<'_>, log: &Log, game: &str, run: &BotRun<'_>) -> Self {
        let survey = world.survey;
        let tiles = survey.tiles();
        let storeys = map::storeys(survey);
        let corners = |zone: &Zone| [zone.min.floor(), zone.max.ceil()].map(rounded);
        let mut level = Xxh3::new();
        survey
            .nodes
            .iter()
            .for_each(|node| level.update(node.at.to_array().map(f32::to_le_bytes).as_flattened()));
        Self {
            game: game.to_owned(),
            provenance: run.provenance.clone(),
            work: digest_of(&(&world.plan.table, world.plan.seed, level.digest())),
            shard: run.shard,
            seed: world.plan.seed,
            bots: log.bots,
            bot_seconds: log.bot_seconds,
            area: survey.area_of(Class::Playable),
            area_left_out: [Class::Harmless, Class::Brink, Class::Outside]
                .map(|class| survey.area_of(class))
                .iter()
                .sum(),
            parts: (!survey.extent.is_whole).then(|| survey.extent.parts.iter().map(corners).collect()),
            tiles: tiles.len(),
            visited: &tiles & &log.tiles,
            entries: Vec::new(),
            falls_elsewhere: BTreeMap::new(),
            maps: (0..storeys).map(|storey| map::overlay(world, log, storey, storeys)).collect(),
            paths: log
                .paths
                .iter()
                .map(|(bot, path)| (bot.clone(), path.iter().copied().map(rounded).collect()))
                .collect(),
        }
    }
}

/// How a playtest is run, and where its report goes.
#[derive(Clone, Copy, Debug)]
pub struct BotRun<'a> {
    /// Its number from 1, and how many there are.
    pub shard: (usize, usize),
    /// The folder of the report.
    pub out: &'a Path,
    /// Whether bots that find nothing are recorded too.
    pub keeps_play: bool,
    /// The build and settings.
    pub provenance: &'a Provenance,
}

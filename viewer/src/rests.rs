//! Remembers where actors stand while they send nothing, so that the map need not search the whole past for each tick.

use std::sync::Arc;

use afteraction_store::{Blocks, Recording, TickCursor};
use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::fields::Field;
use crate::pacing::lock;
use crate::sightings::{DESPAWNED, Subject, sight};
use crate::source::{Source, is_in_tail};
use crate::tasks::Task;
use crate::trails::Track;

/// About 200 bytes each.
const MAX_RESTS: usize = 500_000;

/// A subject's last position in a block.
struct Rest {
    block: usize,
    subject: Subject,
    track: Track,
}

/// The map itself reads the cursor's block and the one before. These are of all that it would miss.
#[derive(Default)]
pub(crate) struct Rests {
    /// How many blocks have been read.
    pub blocks: usize,
    /// Of each subject that has not been heard of since.
    open: FxHashMap<Subject, Rest>,
    /// Each with the block in which its subject was heard of again.
    ended: Vec<(Rest, usize)>,
    /// Whether there were too many to keep.
    pub is_cut: bool,
    pub problem: Option<String>,
}

impl Rests {
    /// Those that last into a block, from two blocks before it or earlier.
    pub fn at(&self, block: usize) -> impl Iterator<Item = (Subject, &Track)> {
        let ended = self.ended.iter().filter(move |(_, until)| block <= *until).map(|(rest, _)| rest);
        let lasting = ended.chain(self.open.values()).filter(move |rest| rest.block + 2 <= block);
        lasting.map(|rest| (rest.subject, &rest.track))
    }

    fn add_block(&mut self, latest: FxHashMap<Subject, Option<Track>>) {
        let block = self.blocks;
        for (subject, track) in latest {
            let earlier = match track {
                Some(track) => self.open.insert(subject, Rest { block, subject, track }),
                None => self.open.remove(&subject),
            };
            let long = earlier.filter(|rest| rest.block + 2 <= block);
            self.is_cut |= long.is_some() && self.ended.len() >= MAX_RESTS;
            self.ended.extend(long.filter(|_| !self.is_cut).map(|rest| (rest, block)));
        }
        self.blocks += 1;
    }
}

/// How many blocks will stay as they are.
pub(crate) fn settled_blocks(recording: &Recording) -> usize {
    recording.tick_entries().partition_point(|entry| !is_in_tail(entry))
}

fn read_on(source: &Source, fields: &[Field], task: &Task<Rests>) -> Result<()> {
    let recording = source.recording();
    let mut cursor = TickCursor::new(&recording);
    let done = lock(&task.outcome).blocks;
    let unread = recording.tick_entries()[..settled_blocks(&recording)].iter().skip(done);
    for entry in unread.take_while(|_| task.is_wanted()) {
        let mut latest = FxHashMap::default();
        let is_wanted = |name: &str| name == DESPAWNED || fields.iter().any(|field| field.name == name);
        let may_have = lock(&source.overview).may_have(entry, is_wanted);
        if may_have {
            source.scan(&mut cursor, entry, |cursor| {
                for sighting in sight(cursor, fields, entry.span.range(), |_, _| Some(0))?.0 {
                    latest
                        .entry(sighting.subject)
                        .or_insert_with(|| Track::begin(cursor.current(), sighting));
                }
                Ok(())
            })?;
        }
        lock(&task.outcome).add_block(latest);
    }
    Ok(())
}

/// The rests that are known so far. They are read on in the background if they do not reach a block yet.
pub(crate) fn pursue(source: &Arc<Source>, fields: &[Field], block: usize) -> Result<Arc<Task<Rests>>> {
    let name = serde_json::to_string(fields)?;
    let (own_source, own_fields) = (source.clone(), fields.to_vec());
    let work = move |task: &Task<Rests>| {
        let problem = read_on(&own_source, &own_fields, task).err();
        lock(&task.outcome).problem = problem.map(|error| error.to_string());
    };
    Ok(source.rests.pursue(name, |rests| rests.blocks >= block || rests.problem.is_some(), work))
}

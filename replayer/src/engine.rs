//! Runs one recorded tick on a bus, by re-simulation or by playback.

use std::collections::BTreeSet;

use afteraction_compare::{Rules, renamed_fields, renamed_type};
use afteraction_core::access::{Inspect, Played, Rerun};
use afteraction_core::events::{Input, Named, RESTORE};
use afteraction_core::saved::Keyframe;
use afteraction_core::value::Strictness;
use afteraction_core::{Bus, Mode, PartKind};
use afteraction_recorder::Recorder;
use afteraction_store::{Blocks, Recording, ReplayError, TickCursor};

use crate::Result;
use crate::stepping::guarded;

pub(crate) struct Engine {
    pub recording: Recording,
    pub bus: Bus,
    pub cursor: TickCursor,
    pub is_playback: bool,
    /// Their renames apply to all that the game is given.
    pub rules: Rules,
    /// Stored fields and types that this build has no place for.
    pub ignored: BTreeSet<String>,
}

impl Engine {
    /// Takes a freshly built bus to the recording's first state.
    pub fn new(mut bus: Bus, recording: &Recording, is_playback: bool, rules: &Rules) -> Result<Self> {
        bus.set_mode(Mode::Replaying);
        let (cursor, ignored) = (TickCursor::new(recording), BTreeSet::new());
        let mut engine =
            Self { recording: recording.clone(), bus, cursor, is_playback, rules: rules.clone(), ignored };
        engine.rewind(true).map(|()| engine)
    }

    /// Runs up to a tick under a recorder, which gets the old keyframes' ticks and the tags that came from outside too.
    pub fn run_into(&mut self, recorder: &Recorder, until: u64, mut progress: impl FnMut(u64)) -> Result<()> {
        let recording = self.recording.clone();
        let mut keyframes = recording.keyframes().peekable();
        loop {
            let tick = self.bus.recorded_tick();
            progress(tick);
            self.copy_tags(recorder)?;
            if keyframes.next_if(|&keyframe| keyframe <= tick).is_some() {
                recorder.keyframe(&self.bus)?;
            }
            if tick >= until {
                return Ok(());
            }
            self.run_tick_into(recorder)?;
        }
    }

    /// Gives a recorder the tags of the present tick that came from outside.
    pub fn copy_tags(&self, recorder: &Recorder) -> Result<()> {
        let (tags, tick) = (self.recording.tags(), self.bus.recorded_tick());
        let from_here = &tags[tags.partition_point(|tag| tag.tick < tick)..];
        let mut due = from_here.iter().take_while(|tag| tag.tick == tick).filter(|tag| !tag.is_derived);
        Ok(due.try_for_each(|tag| recorder.tag(&self.bus, &tag.name, &tag.description))?)
    }

    /// Runs a tick under a recorder, whose own failure is the one to report.
    pub fn run_tick_into(&mut self, recorder: &Recorder) -> Result<()> {
        self.run_tick().map_err(|error| recorder.status().error.map_or(error, ReplayError::Record))
    }

    /// Runs the bus's next tick. A game that dies in it is `Crashed`, and leaves the bus poisoned.
    pub fn run_tick(&mut self) -> Result<()> {
        self.begin_tick()?;
        self.run_begun_tick()
    }

    /// Loads the state that the next tick starts from, if the recorded game did. Returns whether it did.
    pub fn begin_tick(&mut self) -> Result<bool> {
        let tick = self.bus.recorded_tick();
        if !self.cursor.block(tick)?.externals(tick).any(|external| external.name == RESTORE) {
            return Ok(false);
        }
        let loaded = self.recording.restore_at(tick)?.ok_or(ReplayError::Gap { ticks: tick..tick + 1 })?;
        let loaded = self.renamed(loaded);
        match self.is_playback {
            true => self.restore(&loaded)?,
            false => self.bus.replay_restore(&loaded)?.ignored.into_iter().for_each(|what| self.ignore(what)),
        }
        if self.bus.mode() != Mode::Seeking {
            self.bus.reset_observers();
        }
        Ok(true)
    }

    /// The rest of [`run_tick`](Self::run_tick).
    pub fn run_begun_tick(&mut self) -> Result<()> {
        if self.is_playback { self.play() } else { self.simulate() }
    }

    fn simulate(&mut self) -> Result<()> {
        let tick = self.bus.recorded_tick();
        let block = self.cursor.block(tick)?;
        let renamed = |external: &Named| Named {
            name: renamed_type(&self.rules, &external.name).to_owned(),
            ..external.clone()
        };
        let dt_ns = block.info(tick).dt_ns;
        let externals =
            block.externals(tick).filter(|external| external.name != RESTORE).map(renamed).collect();
        let mut inputs = Vec::new();
        for index in block.messages(tick) {
            let block = self.cursor.current();
            let slot = block.slot(index);
            let Some(peer) = block.peer(slot) else { continue };
            let (catalog, actor) = (self.bus.catalog(), block.actor(slot));
            let stored_name = block.type_name(slot.stream).clone();
            let kind = catalog.input_named(renamed_type(&self.rules, &stored_name))?;
            let columns = self.cursor.values(slot.stream)?;
            renamed_fields(&self.rules, &stored_name, false, columns);
            let message =
                catalog.messages[usize::from(kind)].decode(columns, slot.row as usize, Strictness::Stored)?;
            let (name, fields) = (catalog.name_of(kind).clone(), columns.ignored_fields());
            fields.into_iter().for_each(|field| self.ignore(format!("{name}.{field}")));
            inputs.push(Input { kind, actor, peer, message });
        }
        guarded(&mut self.bus, |bus| bus.replay_tick(dt_ns, inputs, externals))
    }

    /// What this build cannot read is left out, so that an old recording stays watchable.
    fn play(&mut self) -> Result<()> {
        let (tick, catalog) = (self.bus.recorded_tick(), self.bus.catalog().clone());
        let block = self.cursor.block(tick)?;
        let kinds: Vec<Option<u16>> = block.type_names().map(|name| catalog.kind_named(name)).collect();
        let (dt_ns, mut messages) = (block.info(tick).dt_ns, Vec::new());
        for index in block.messages(tick) {
            let slot = self.cursor.current().slot(index);
            let (envelope, columns) = (self.cursor.envelope(tick, slot), self.cursor.values(slot.stream)?);
            let played = kinds[usize::from(slot.stream)].and_then(|kind| {
                let message = catalog.messages[usize::from(kind)].decode(
                    columns,
                    slot.row as usize,
                    Strictness::Stored,
                );
                Some(Played { kind, envelope, message: message.ok()? })
            });
            match played {
                Some(played) => messages.push(played),
                None => self.ignore(self.cursor.current().type_name(slot.stream).to_string()),
            }
        }
        let after = self.recording.keyframe_at(tick + 1)?;
        Ok(self.bus.play_tick(dt_ns, messages, after.as_ref())?)
    }

    fn ignore(&mut self, what: String) {
        if !self.ignored.contains(&what) {
            tracing::warn!("this build has no place for the recorded {what:?}");
            self.ignored.insert(what);
        }
    }

    /// Restores one of the recording's keyframes, under the rules' names.
    pub fn restore_stored(&mut self, keyframe: Keyframe) -> Result<()> {
        self.restore(&self.renamed(keyframe))
    }

    fn renamed(&self, mut keyframe: Keyframe) -> Keyframe {
        for part in &mut keyframe.parts {
            renamed_fields(&self.rules, &part.name, part.kind == PartKind::Actors, &mut part.columns);
            part.name = renamed_type(&self.rules, &part.name).into();
        }
        for pending in &mut keyframe.pending {
            pending.type_name = renamed_type(&self.rules, &pending.type_name).into();
        }
        keyframe
    }

    /// Parts that the keyframe lacks start as the game builds them.
    pub fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let mut restored = self.bus.restore_keyframe(keyframe, self.is_playback)?;
        if !restored.missing_parts.is_empty() {
            self.bus.rebuild()?;
            restored = self.bus.restore_keyframe(keyframe, self.is_playback)?;
        }
        restored.ignored.into_iter().for_each(|what| self.ignore(what));
        Ok(())
    }

    fn starts_from_loaded_state(&self) -> bool {
        matches!(self.recording.keyframe_at(0), Ok(Some(first)) if first.own_clock.is_some())
    }

    /// Goes to the first state. From tick 0 that is a fresh build, so changed set-up code shows. A later start
    /// whose keyframe is lost gives way to the next keyframe.
    pub fn rewind(&mut self, is_fresh: bool) -> Result<()> {
        let start = self.recording.start();
        let first = match self.is_playback {
            true => Some(start),
            false => {
                self.recording.keyframes().next().filter(|_| start > 0 || self.starts_from_loaded_state())
            }
        };
        if let Some(keyframe) = first.map(|tick| self.recording.keyframe_at(tick)).transpose()?.flatten() {
            return self.restore_stored(keyframe);
        }
        if !is_fresh {
            self.bus.rebuild()?;
        }
        match start {
            0 => Ok(()),
            _ if self.is_playback => {
                let elapsed_ns = self.recording.header().start.start_ns;
                self.restore(&Keyframe { tick: start, elapsed_ns, ..Keyframe::default() })
            }
            _ => Err(ReplayError::Unsupported(
                "the recording starts after tick 0 and has no intact keyframe; get an intact copy",
            )),
        }
    }

    /// Returns false if the game crashed on the way.
    pub fn run_until(&mut self, tick: u64) -> Result<bool> {
        match (self.bus.recorded_tick()..tick).try_for_each(|_| self.run_tick()) {
            Err(ReplayError::Crashed(_)) => Ok(false),
            ran => ran.map(|()| true),
        }
    }
}

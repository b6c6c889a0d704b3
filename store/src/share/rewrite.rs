//! Makes each block of a recording anew, from values that have been cleaned.

use std::collections::BTreeSet;
use std::sync::Arc;

use afteraction_core::events::{Described, Named};
use afteraction_core::paths::source_place;
use afteraction_core::registry::{BUS_PART, ENTITY_NAMES};
use afteraction_core::saved::Keyframe;
use afteraction_core::text::join;
use afteraction_core::value::Columns;
use afteraction_core::{Drawn, PartKind, Value};
use afteraction_format::{
    Block, BlockKind, FormatError, OrderFreeHashes, Packer, TickBlock, TickBlockBuilder, Unpacker,
};

use super::cleaner::{Cleaner, Use};
use super::marks::marked_copies;
use crate::contents::Contents;

type Result<T> = std::result::Result<T, FormatError>;

pub(super) struct Rewriter<'c> {
    contents: &'c Contents,
    pub cleaner: Cleaner,
    /// The parts whose hashes go, by index. A short secret could be guessed from them.
    pub unhashed: BTreeSet<usize>,
    actor_types: BTreeSet<Arc<str>>,
    has_entity_names: bool,
    hides_names: bool,
    packer: Packer,
    unpacker: Unpacker,
}

impl<'c> Rewriter<'c> {
    pub fn new(contents: &'c Contents) -> Self {
        let has_unseen_past = contents.header.start.first_tick > 0 || !contents.restores.is_empty();
        let mut cleaner = Cleaner::new(&contents.header.privacy.marked, has_unseen_past);
        cleaner.are_names_data = contents.header.types.is_empty();
        marked_copies(&contents.header.privacy).iter().for_each(|copy| cleaner.add_implied_mark(copy));
        Self {
            contents,
            cleaner,
            has_entity_names: false,
            hides_names: false,
            unhashed: BTreeSet::new(),
            actor_types: BTreeSet::new(),
            packer: Packer::default(),
            unpacker: Unpacker::default(),
        }
    }

    /// After a first pass: leaves out all names of actors, if some are made from private data.
    pub fn hide_private_names(&mut self) {
        self.hides_names = self.has_entity_names && self.cleaner.is_marked(ENTITY_NAMES);
        if self.hides_names {
            self.cleaner.add_implied_mark("aa.spawned.name");
            self.cleaner.add_implied_mark("aa.bus.actors.names");
        }
    }

    /// There is nothing for a block of an unknown kind, since it could hold anything.
    pub fn rewrite(&mut self, block: &Block) -> Result<Option<Block>> {
        let span = block.frame.span;
        let rewritten = match block.frame.kind {
            BlockKind::TICKS => {
                let ticks = self.unpacker.ticks(block)?;
                let ticks = self.ticks(ticks)?;
                self.packer.pack_ticks(&ticks)
            }
            BlockKind::KEYFRAME => {
                let is_start =
                    span.first_tick > 0 && span.first_tick == self.contents.header.start.first_tick;
                let state = self.state(block, if is_start { Use::Needs } else { Use::Other })?;
                self.packer.pack_keyframe(&state)
            }
            BlockKind::RESTORE => {
                let state = self.state(block, Use::Needs)?;
                self.packer.pack_restore(&state)
            }
            BlockKind::VALUES => self.part_values(block),
            BlockKind::ORDER_FREE => self.order_free(block),
            BlockKind::DIGESTS => self.digests(block),
            BlockKind::NOTES => {
                let mut notes = self.unpacker.notes(block)?;
                notes.iter_mut().try_for_each(|(_, note)| self.note(note))?;
                self.packer.pack_notes(span, &notes)
            }
            BlockKind::COVERAGE => self.coverage(block),
            BlockKind::TAG => {
                let mut tag = self.unpacker.tag(block)?;
                self.cleaner.clean_text("aa.tag", &mut tag.name);
                self.cleaner.clean_text("aa.tag", &mut tag.description);
                self.packer.pack_tag(&tag)
            }
            BlockKind::CRASH => {
                let mut crash = self.unpacker.crash(block)?;
                self.cleaner.clean_text("aa.crash", &mut crash.message);
                crash.location = crash.location.as_deref().map(source_place);
                self.packer.pack_crash(&crash)
            }
            BlockKind::LOST_END | BlockKind::KILLED => Ok(block.clone()),
            BlockKind::LATER_PART => return Ok(None),
            unknown => {
                self.cleaner.note(&format!("aa.block.{unknown}"), Use::Other);
                return Ok(None);
            }
        };
        rewritten.map(Some)
    }

    fn note(&mut self, note: &mut Named) -> Result<()> {
        let Some(drawn) = Drawn::from_note(&note.name, &note.value) else {
            self.named("note", note, Use::Other);
            return Ok(());
        };
        let mut drawn = drawn?;
        self.cleaner.clean_shapes(&mut drawn);
        drawn.shapes.iter_mut().filter(|_| self.hides_names).for_each(|shape| shape.actor.clear());
        note.value = Value::of(&drawn)?;
        Ok(())
    }

    fn named(&mut self, sort: &str, named: &mut Named, used: Use) {
        self.cleaner.clean(&join(sort, &named.name), &mut named.value, used);
    }

    /// The cleaned values of a series, unless it is clean as it is. A part is read under other limits than a message.
    fn series(
        &mut self,
        name: &str,
        old: &mut Columns,
        is_part: bool,
        used: impl Fn(usize) -> Use,
    ) -> Result<Option<Columns>> {
        let mut new = Columns::default();
        let mut has_changed = false;
        for row in 0..old.rows() {
            let mut value = if is_part { old.part_value(row) } else { old.value(row) }?;
            // The paths of an actor type leave out the actor, as they do in rules.
            let wholes: Vec<&mut Value> = match &mut value {
                Value::Map(actors) if is_part && self.actor_types.contains(name) => {
                    actors.iter_mut().map(|(_, actor)| actor).collect()
                }
                whole => vec![whole],
            };
            for whole in wholes {
                has_changed |= self.cleaner.clean(name, whole, used(row));
                if is_part && used(row) == Use::Needs && name != BUS_PART && self.cleaner.has_marks() {
                    self.cleaner.note_unchecked(name, whole);
                }
            }
            new.push_part_value(&value)?;
        }
        new.narrow_like(old);
        Ok(has_changed.then_some(new))
    }

    fn part(&mut self, name: &str, values: &mut Columns, used: Use) -> Result<()> {
        if let Some(cleaned) = self.series(name, values, true, |_| used)? {
            *values = cleaned;
        }
        Ok(())
    }

    fn messages(&mut self, block: &mut TickBlock) -> Result<()> {
        let slots = block.span().range().flat_map(|tick| block.messages(tick)).map(|index| block.slot(index));
        let inputs: BTreeSet<_> = slots
            .filter(|&slot| block.peer(slot).is_some())
            .map(|slot| (slot.stream, slot.row as usize))
            .collect();
        let stream_count = block.type_names().len() as u16;
        for stream in 0..stream_count {
            let name = block.type_name(stream).clone();
            let used = |row| if inputs.contains(&(stream, row)) { Use::Needs } else { Use::Other };
            let values = block.values(stream)?;
            if let Some(cleaned) = self.series(&name, values, false, used)? {
                *values = cleaned;
            }
        }
        Ok(())
    }

    fn ticks(&mut self, mut old: TickBlock) -> Result<TickBlock> {
        self.messages(&mut old)?;
        let is_gone: Vec<bool> = old.type_names().map(|name| self.cleaner.is_wholly_private(name)).collect();
        let mut new = TickBlockBuilder::new(old.span());
        for tick in old.span().range() {
            let mut hashes = old.hashes(tick).map(<[u32]>::to_vec);
            let all = hashes.iter_mut().flatten().enumerate();
            all.filter(|(part, _)| self.unhashed.contains(part)).for_each(|(_, hash)| *hash = 0);
            new.begin_tick(old.info(tick), hashes.as_deref());
            for index in old.messages(tick) {
                let slot = old.slot(index);
                if !is_gone[usize::from(slot.stream)] {
                    new.copy_message(&mut old, slot)?;
                }
            }
            for mut external in old.externals(tick).cloned() {
                self.named("external", &mut external, Use::Needs);
                new.push_external(external);
            }
        }
        let cleaned = |name: &Arc<str>| self.cleaner.cleaned(name).map_or_else(|| name.clone(), Arc::from);
        self.has_entity_names |= old.names().iter().any(|(actor, _)| actor.as_entity().is_some());
        Ok(new.finish(|actor| old.name_of(actor).filter(|_| !self.hides_names).map(cleaned)))
    }

    fn state(&mut self, block: &Block, used: Use) -> Result<Keyframe> {
        let mut state = self.unpacker.keyframe(block)?;
        self.has_entity_names |= state.actor_names()?.keys().any(|actor| actor.as_entity().is_some());
        for part in &mut state.parts {
            self.actor_types.extend((part.kind == PartKind::Actors).then(|| part.name.clone()));
            self.part(&part.name, &mut part.columns, used)?;
        }
        for pending in &mut state.pending {
            self.cleaner.clean(&pending.type_name, &mut pending.value, used);
        }
        state.pending.retain(|pending| !self.cleaner.is_wholly_private(&pending.type_name));
        state.assets.iter_mut().for_each(|asset| self.cleaner.clean_text("aa.asset.name", &mut asset.name));
        Ok(state)
    }

    fn part_values(&mut self, block: &Block) -> Result<Block> {
        let mut values = self.unpacker.part_values(block)?;
        let name = self.contents.header.parts.get(values.part);
        let name = name.ok_or(FormatError::Malformed("it has the values of a part that the header lacks"))?;
        self.part(name, &mut values.columns, Use::Other)?;
        self.packer.pack_part_values(&values)
    }

    fn order_free(&mut self, block: &Block) -> Result<Block> {
        let mut hashes: OrderFreeHashes = self.unpacker.order_free(block)?;
        hashes.retain_parts(|part| !self.unhashed.contains(&part));
        self.packer.pack_order_free(block.frame.span, &hashes)
    }

    fn digests(&mut self, block: &Block) -> Result<Block> {
        let mut digests = self.unpacker.digests(block)?;
        digests.parts.retain(|part| !self.unhashed.contains(&part.part));
        // The copy's states are no longer those of the build that made it, so no seek may lean on them.
        digests.build = digests.build.filter(|_| self.cleaner.withheld.is_empty());
        self.packer.pack_digests(&digests)
    }

    fn coverage(&mut self, block: &Block) -> Result<Block> {
        let mut covered = self.unpacker.coverage(block)?;
        for covered in &mut covered {
            let Described { tags, words, .. } = Arc::make_mut(&mut covered.combination);
            self.cleaner.clean_text("aa.coverage", tags);
            self.cleaner.clean_text("aa.coverage", words);
        }
        self.packer.pack_coverage(block.frame.span, &covered)
    }
}

//! The block that names the fields of the state, with a digest of each over every window of ticks.

use std::ops::Range;

use afteraction_core::limits::MAX_SHAPES;
use afteraction_core::saved::Digest;
use afteraction_core::value::{Hashing, Kinds, MAX_HASHED_FIELDS, Path, TypeFacts};

use super::paths::Paths;
use super::{HASH_SUM_OF_LEAVES, check_hash_id, read_index, tick_count};
use crate::error::{FormatError, Result, ensure, within};
use crate::wire::{Budget, Payload, Reader};
use crate::{Block, BlockKind, Packer, Span, Unpacker, numbers};

const STEADY_AS_BEFORE: u8 = 0;
const STEADY: u8 = 1;
const VARYING: u8 = 2;

/// By their number in the file.
const HASHINGS: [Hashing; 3] = [Hashing::Standard, Hashing::Own, Hashing::Mirrored];
const FACTS: &str = "hash tables or aliases in one type";

/// A message type or a part, by its index in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Subject {
    Message(usize),
    Part(usize),
}

/// The fields of one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartDigests {
    /// Its index in the header.
    pub part: usize,
    /// Each field's path, the kinds that it has held, and a digest for each window.
    pub fields: Vec<(Path, Kinds, Vec<Digest>)>,
}

/// See the module's documentation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldDigests {
    /// The ticks that it covers.
    pub span: Span,
    /// The fingerprint of the program that ran them.
    pub build: Option<u64>,
    /// What that program knew of its types.
    pub facts: Vec<(Subject, TypeFacts)>,
    /// Windows end at the multiples of this, and at the block's end.
    pub window_ticks: u64,
    /// The parts that were hashed by field in every tick.
    pub parts: Vec<PartDigests>,
}

/// Some ticks, cut at each multiple of a length.
pub fn windows(ticks: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    let from = move |start: u64| {
        let end = (start - start % length).saturating_add(length).min(ticks.end);
        (start < ticks.end).then_some(start..end)
    };
    std::iter::successors(from(ticks.start), move |window| from(window.end))
}

impl FieldDigests {
    /// Its windows, in order.
    pub fn windows(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        windows(self.span.range(), self.window_ticks)
    }

    /// The same with longer windows, whose length is a multiple of the present one.
    pub fn coarsened(&self, window_ticks: u64) -> Self {
        let mut coarse = Self { window_ticks, ..self.clone() };
        for (.., digests) in coarse.parts.iter_mut().flat_map(|part| &mut part.fields) {
            let mut joined: Vec<(u64, Digest)> = Vec::new();
            for (window, &digest) in self.windows().zip(&*digests) {
                match joined.last_mut().filter(|_| !window.start.is_multiple_of(window_ticks)) {
                    Some((start, open)) => *open = open.join(*start..window.start, digest, window.end),
                    None => joined.push((window.start, digest)),
                }
            }
            *digests = joined.into_iter().map(|(_, digest)| digest).collect();
        }
        coarse
    }
}

impl Packer {
    /// A block of field digests.
    pub fn pack_digests(&mut self, digests: &FieldDigests) -> Result<Block> {
        tick_count(digests.span)?;
        self.pack(BlockKind::DIGESTS, digests.span, |out| {
            out.varint(digests.build.unwrap_or(0));
            out.count(digests.facts.len());
            digests.facts.iter().try_for_each(|(subject, facts)| write_facts(out, *subject, facts))?;
            out.byte(HASH_SUM_OF_LEAVES);
            out.varint(digests.window_ticks);
            out.count(digests.parts.len());
            digests.parts.iter().try_for_each(|part| write_part(out, part))
        })
    }
}

impl Unpacker {
    /// Reads a block of field digests.
    pub fn digests(&mut self, block: &Block) -> Result<FieldDigests> {
        let payload = self.payload(block)?;
        let input = &mut Reader(&payload);
        let budget = &mut Budget::default();
        let span = block.frame.span;
        tick_count(span)?;
        let build = Some(input.varint()?).filter(|&build| build != 0);
        let fact_count = input.count(2 * afteraction_core::limits::MAX_TYPES, "parts and message types")?;
        let facts = (0..fact_count).map(|_| read_facts(input, budget)).collect::<Result<_>>()?;
        check_hash_id(input)?;
        let window_ticks = input.varint()?;
        ensure(window_ticks > 0, "its windows have no length")?;
        let window_count = windows(span.range(), window_ticks).count();
        let parts = (0..read_index(input)?).map(|_| read_part(input, budget, window_count));
        Ok(FieldDigests { span, build, facts, window_ticks, parts: parts.collect::<Result<_>>()? })
    }
}

fn write_facts(out: &mut Payload, subject: Subject, facts: &TypeFacts) -> Result<()> {
    let (is_part, index) = match subject {
        Subject::Message(index) => (false, index),
        Subject::Part(index) => (true, index),
    };
    out.byte(is_part.into());
    out.count(index);
    out.count(HASHINGS.iter().take_while(|&&hashing| hashing != facts.hashing).count());
    let mut paths = Paths::default();
    out.count(within(facts.unordered.len(), MAX_SHAPES, FACTS)?);
    facts.unordered.iter().try_for_each(|path| paths.write(out, path))?;
    out.count(within(facts.aliases.len(), MAX_SHAPES, FACTS)?);
    facts.aliases.iter().try_for_each(|(path, alias)| paths.write(out, path).and_then(|()| out.name(alias)))
}

fn read_facts(input: &mut Reader<'_>, budget: &mut Budget) -> Result<(Subject, TypeFacts)> {
    let subject = if input.byte()? == 0 { Subject::Message } else { Subject::Part }(read_index(input)?);
    // One that a later version adds is at least not the standard one.
    let hashing = HASHINGS.get(usize::from(input.byte()?)).copied().unwrap_or(Hashing::Own);
    let mut facts = TypeFacts { hashing, ..TypeFacts::default() };
    let mut paths = Paths::default();
    for _ in 0..input.count(MAX_SHAPES, FACTS)? {
        facts.unordered.insert(paths.read(input, budget)?);
    }
    for _ in 0..input.count(MAX_SHAPES, FACTS)? {
        facts.aliases.insert((paths.read(input, budget)?, input.name()?.into()));
    }
    Ok((subject, facts))
}

fn write_part(out: &mut Payload, part: &PartDigests) -> Result<()> {
    out.count(part.part);
    out.count(part.fields.len());
    let mut paths = Paths::default();
    part.fields.iter().try_for_each(|(path, ..)| paths.write(out, path))?;
    part.fields.iter().for_each(|(_, kinds, _)| out.varint(kinds.0.into()));
    let mut codes = Vec::new();
    let mut numbers = Vec::new();
    for (.., digests) in &part.fields {
        let mut steady = 0;
        for &digest in digests {
            let (code, number) = match digest {
                Digest::Steady(hash) if std::mem::replace(&mut steady, hash) == hash => {
                    (STEADY_AS_BEFORE, None)
                }
                Digest::Steady(hash) => (STEADY, Some(hash)),
                Digest::Varying(sum) => (VARYING, Some(sum)),
            };
            codes.push(code);
            numbers.extend(number);
        }
    }
    out.budget.charge_bytes(codes.len() * size_of::<Digest>())?;
    numbers::write(out, &codes, None)?;
    out.bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    Ok(())
}

fn read_part(input: &mut Reader<'_>, budget: &mut Budget, window_count: usize) -> Result<PartDigests> {
    let part = read_index(input)?;
    let count = input.count(MAX_HASHED_FIELDS, "hashed fields in one part")?;
    let mut paths = Paths::default();
    let paths: Vec<Path> = (0..count).map(|_| paths.read(input, budget)).collect::<Result<_>>()?;
    let kinds: Vec<Kinds> = (0..count).map(|_| Ok(Kinds(input.varint()? as u32))).collect::<Result<_>>()?;
    budget.charge_bytes(count * window_count * size_of::<Digest>())?;
    let mut codes = numbers::read::<u8>(input, budget, count * window_count, None)?.into_iter();
    let mut fields = Vec::new();
    for (path, kinds) in paths.into_iter().zip(kinds) {
        let mut steady = 0;
        let digest = |code| match code {
            STEADY_AS_BEFORE => Ok(Digest::Steady(steady)),
            STEADY => {
                steady = u32::from_le_bytes(input.array()?);
                Ok(Digest::Steady(steady))
            }
            VARYING => Ok(Digest::Varying(u32::from_le_bytes(input.array()?))),
            _ => Err(FormatError::Malformed("a digest has an unknown code")),
        };
        fields.push((path, kinds, codes.by_ref().take(window_count).map(digest).collect::<Result<_>>()?));
    }
    Ok(PartDigests { part, fields })
}

//! Hash 2 of `docs/format.md`: a sum over a value's leaves, each hashed with the place where it stands.
//!
//! A sum can be split by field, and has no order. So the order of a hash table does not change it, and
//! a field's share depends on neither its own name, its neighbours nor the options around it.

use std::sync::Arc;

use serde::Serialize;

use super::hash::Hasher;
use super::serialize::feed;
use super::sink::{List, Name, Place, Sink, is_hash_table};
use super::{Columns, Kind, Kinds, Path, PathStep, ValueError};

/// A type with more fields than this is not split.
pub const MAX_HASHED_FIELDS: usize = 4096;
/// What lies deeper is hashed with the field at this depth.
const MAX_FIELD_DEPTH: usize = 16;

// A position is the index of a field, the number of options directly around the value, and this flag.
const INDEX_MASK: u32 = (1 << 20) - 1;
const ONE_OPTION: u32 = 1 << 20;
/// Set where a value has no field of its own, and is hashed with one that contains it.
const INSIDE: u32 = 1 << 31;

/// Takes the leaves of a map's key or a set's item, whose hash is needed as a whole.
const SCRATCH: u32 = 0;
const ROOT: u32 = 1;
/// In place of the position of a tuple's first item, where each has to be looked up.
const SCATTERED: u32 = u32::MAX;

#[derive(Clone, Default)]
struct Field {
    path: Path,
    /// The address and length of its name, if that is static text.
    static_name: (usize, usize),
    /// The position of its values.
    position: u32,
    children: Vec<u32>,
    /// The fields that came first in it and next after it the last time. Checking a guess is much quicker than a search.
    first_field: u32,
    next_field: u32,
    /// For a tuple whose items' positions follow each other, the first of those and their number.
    items: (u32, usize),
    kinds: Kinds,
    sum: u64,
}

impl Field {
    #[inline(always)]
    fn is_known_as(&self, name: Name<'_>) -> bool {
        name.address != 0 && self.static_name == (name.address, name.text.len())
    }
}

/// Hashes values of one type field by field, and learns its fields on the way.
#[derive(Clone)]
pub struct FieldHasher {
    fields: Vec<Field>,
    /// Stands for the indices and keys on the way to the present value.
    context: u64,
    /// The scratch sums of keys that contain the present one.
    outer_sums: Vec<u64>,
    has_hash_table: bool,
    is_overfull: bool,
}

impl Default for FieldHasher {
    fn default() -> Self {
        Self {
            fields: vec![Field::default(); 2],
            context: 0,
            outer_sums: Vec::new(),
            has_hash_table: false,
            is_overfull: false,
        }
    }
}

impl FieldHasher {
    /// One that makes a single hash of the whole value.
    pub fn whole() -> Self {
        let mut hasher = Self::default();
        hasher.fields[ROOT as usize].position = INSIDE;
        hasher
    }

    /// Forgets the last value, as for a component that has gone dormant.
    pub fn clear(&mut self) {
        self.fields.iter_mut().for_each(|field| field.sum = 0);
        self.outer_sums.clear();
        self.context = 0;
    }

    pub(super) fn root(&self) -> u32 {
        ROOT | self.fields[ROOT as usize].position
    }

    /// Hashes a value in place of the last.
    pub fn hash<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        self.clear();
        feed(self, self.root(), 0, value)
    }

    /// Adds a value's terms to those that it has.
    pub(crate) fn include<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        self.context = 0;
        feed(self, self.root(), 0, value)
    }

    /// Undoes [`include`](Self::include).
    pub(crate) fn subtract<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        let negate =
            |fields: &mut [Field]| fields.iter_mut().for_each(|field| field.sum = field.sum.wrapping_neg());
        negate(&mut self.fields);
        let included = self.include(value);
        negate(&mut self.fields);
        included
    }

    /// The hash of a [`whole`](Self::whole) value.
    pub fn total(&self) -> u64 {
        self.fields[ROOT as usize].sum
    }

    /// Each field's share of the last value, in the order in which the fields were first met.
    pub fn shares(&self) -> impl ExactSizeIterator<Item = u32> {
        self.fields[ROOT as usize..].iter().map(|field| field.sum as u32)
    }

    /// The fields in that order, unless there are too many to tell apart.
    pub fn fields(&self) -> Option<Vec<(Path, Kinds)>> {
        let fields = self.fields[ROOT as usize..].iter();
        (!self.is_overfull).then(|| fields.map(|field| (field.path.clone(), field.kinds)).collect())
    }

    /// Whether any value so far had a `HashMap` or `HashSet` in it.
    pub fn has_hash_table(&self) -> bool {
        self.has_hash_table
    }

    #[inline(always)]
    fn field(&mut self, position: u32) -> &mut Field {
        &mut self.fields[(position & INDEX_MASK) as usize]
    }

    #[inline(always)]
    fn note(&mut self, position: u32, kind: Kind) {
        self.field(position).kinds.add(if position & INSIDE == 0 { kind } else { Kinds::INNER });
    }

    /// The hash of something in the present context.
    #[inline(always)]
    fn in_context(&self, mix: impl FnOnce(&mut Hasher)) -> u64 {
        let mut hasher = Hasher { state: self.context };
        mix(&mut hasher);
        hasher.state
    }

    #[inline(always)]
    fn add(&mut self, position: u32, mix: impl FnOnce(&mut Hasher)) {
        let hash = self.in_context(mix);
        let field = self.field(position);
        field.sum = field.sum.wrapping_add(hash);
    }

    /// The position of a field or variant.
    fn named_child(&mut self, parent: u32, kind: Kind, name: Name<'_>) -> u32 {
        let is_wanted = |child: &&Field| match (child.path.last(), kind) {
            (Some(PathStep::Field(known)), Kind::Field) | (Some(PathStep::Variant(known)), Kind::Variant) => {
                child.is_known_as(name) || **known == *name.text
            }
            _ => false,
        };
        if let Some(child) = self.children_of(parent).find(is_wanted) {
            return child.position;
        }
        let step = if kind == Kind::Field { PathStep::Field } else { PathStep::Variant };
        self.add_child(parent, step(Arc::from(name.text)), (name.address, name.text.len()))
    }

    fn nameless_child(&mut self, parent: u32, step: PathStep) -> u32 {
        let known = self.children_of(parent).find(|child| child.path.last() == Some(&step));
        known.map(|child| child.position).unwrap_or_else(|| self.add_child(parent, step, (0, 0)))
    }

    fn children_of(&self, parent: u32) -> impl Iterator<Item = &Field> {
        self.fields[(parent & INDEX_MASK) as usize].children.iter().map(|&id| &self.fields[id as usize])
    }

    /// Finds the field that was not the guessed one, and makes it the guess.
    #[cold]
    fn find_field(&mut self, record: &OpenStruct, name: Name<'_>) -> u32 {
        let position = self.named_child(record.position, Kind::Field, name);
        if !self.is_overfull {
            let id = position & INDEX_MASK;
            self.field(id).static_name = (name.address, name.text.len());
            match record.last_field {
                SCRATCH => self.field(record.position).first_field = id,
                last => self.field(last).next_field = id,
            }
        }
        position
    }

    /// The position of a tuple's first item, if those of the others follow it.
    #[cold]
    fn find_items(&mut self, tuple: u32, arity: usize) -> u32 {
        let item = |index: usize| self.nameless_child(tuple, PathStep::Index(index as u8));
        let positions: Vec<u32> = (0..arity).map(item).collect();
        let are_in_a_row = positions.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let first = positions.first().copied().filter(|_| are_in_a_row).unwrap_or(SCATTERED);
        self.field(tuple).items = (first, arity);
        first
    }

    #[cold]
    fn add_child(&mut self, parent: u32, step: PathStep, static_name: (usize, usize)) -> u32 {
        if self.fields.len() > MAX_HASHED_FIELDS {
            self.is_overfull = true;
            return parent | INSIDE;
        }
        let id = self.fields.len() as u32;
        let parent = self.field(parent);
        parent.children.push(id);
        // A name that comes round again is likely recursion, which would double the fields at each level.
        let is_last =
            parent.path.len() + 1 >= MAX_FIELD_DEPTH || step.name().is_some() && parent.path.contains(&step);
        let position = if is_last { id | INSIDE } else { id };
        let path = [&parent.path[..], &[step]].concat();
        self.fields.push(Field { path, static_name, position, ..Field::default() });
        position
    }

    fn begin_key(&mut self) -> u32 {
        let outer = std::mem::take(&mut self.field(SCRATCH).sum);
        self.outer_sums.push(outer);
        self.context = 0;
        SCRATCH | INSIDE
    }

    /// Adds the key to its list, and makes it the context of what follows.
    fn end_key(&mut self, list: &List) {
        let outer = self.outer_sums.pop().unwrap_or(0);
        let key = std::mem::replace(&mut self.field(SCRATCH).sum, outer);
        self.context = list.context;
        self.note(list.shape | INSIDE, list.kind);
        self.add(list.shape, |hasher| hasher.mix(Kind::Absent, key));
        self.context = self.in_context(|hasher| hasher.mix(Kind::Alias, key));
    }
}

/// A struct in progress.
pub(super) struct OpenStruct {
    position: u32,
    context: u64,
    last_field: u32,
    guess: u32,
}

fn without_options(position: u32) -> u32 {
    position & (INDEX_MASK | INSIDE)
}

impl Sink for FieldHasher {
    type Record = OpenStruct;

    #[inline(always)]
    fn scalar(&mut self, position: u32, kind: Kind, bits: u64) {
        self.note(position, kind);
        match kind {
            Kind::Unit => {}
            Kind::None => {
                self.add(position, |hasher| hasher.mix(kind, ((position & !INSIDE) / ONE_OPTION).into()))
            }
            _ => self.add(position, |hasher| hasher.scalar(0, kind, bits)),
        }
    }

    fn text(&mut self, position: u32, kind: Kind, bytes: &[u8]) {
        self.note(position, kind);
        self.add(position, |hasher| hasher.text(0, kind, bytes));
    }

    #[inline(always)]
    fn named(&mut self, Place { node: position, .. }: Place, kind: Kind, name: Name<'_>) -> u32 {
        self.note(position, kind);
        if kind == Kind::Some {
            return position + ONE_OPTION;
        }
        let payload = if position & INSIDE == 0 {
            self.named_child(position, Kind::Variant, name)
        } else {
            self.context = self.in_context(|hasher| hasher.mix_bytes(Kind::Variant, name.text.as_bytes()));
            without_options(position)
        };
        self.add(payload, |hasher| hasher.mix(Kind::Label, 0));
        payload
    }

    /// The list's `shape` is its position, and its `first_child` that of its items. A set is a map of keys alone.
    #[inline(always)]
    fn open_list(&mut self, place: Place, kind: Kind, arity: usize) -> List {
        self.note(place.node, kind);
        let position = without_options(place.node);
        let is_table = kind != Kind::Tuple && is_hash_table(place.rust_type);
        self.has_hash_table |= is_table;
        let is_set = is_table && kind == Kind::Seq;
        let first_child = match kind {
            _ if is_set => SCRATCH,
            Kind::Seq | Kind::Map if position & INSIDE == 0 => self.nameless_child(position, PathStep::Item),
            Kind::Tuple if position & INSIDE == 0 => match self.field(position).items {
                (first, known) if known == arity && first != SCRATCH => first,
                _ => self.find_items(position, arity),
            },
            _ => position,
        };
        List { kind, shape: position, first_child, length_offset: 0, context: self.context }
    }

    #[inline(always)]
    fn open_item(&mut self, list: &List, item: usize) -> u32 {
        let is_set = list.first_child == SCRATCH;
        match list.kind {
            Kind::Seq if is_set => {
                if item > 0 {
                    self.end_key(list);
                }
                self.begin_key()
            }
            Kind::Map if item.is_multiple_of(2) => self.begin_key(),
            Kind::Map => {
                self.end_key(list);
                list.first_child
            }
            Kind::Tuple if list.shape & INSIDE == 0 => {
                self.context = list.context;
                match list.first_child {
                    SCATTERED => self.nameless_child(list.shape, PathStep::Index(item as u8)),
                    first => first + item as u32,
                }
            }
            _ => {
                self.context = list.context;
                self.context = self.in_context(|hasher| hasher.mix(Kind::Tuple, item as u64));
                list.first_child
            }
        }
    }

    #[inline(always)]
    fn close_list(&mut self, list: List, length: usize) {
        if list.first_child == SCRATCH && length > 0 {
            self.end_key(&list);
        }
        self.context = list.context;
        if list.kind != Kind::Tuple || list.shape & INSIDE != 0 {
            self.add(list.shape, |hasher| hasher.mix(Kind::Seq, length as u64));
        }
    }

    #[inline(always)]
    fn open_record(&mut self, place: Place) -> OpenStruct {
        self.note(place.node, Kind::Field);
        let guess = self.field(place.node).first_field;
        OpenStruct {
            position: without_options(place.node),
            context: self.context,
            last_field: SCRATCH,
            guess,
        }
    }

    #[inline(always)]
    fn open_field(&mut self, record: &mut OpenStruct, name: Name<'_>) -> u32 {
        self.context = record.context;
        if record.position & INSIDE == 0 {
            let guessed = self.field(record.guess);
            let position =
                if guessed.is_known_as(name) { guessed.position } else { self.find_field(record, name) };
            record.last_field = position & INDEX_MASK;
            record.guess = if self.is_overfull { SCRATCH } else { self.field(position).next_field };
            return position;
        }
        self.context = self.in_context(|hasher| hasher.mix_bytes(Kind::Field, name.text.as_bytes()));
        record.position
    }

    #[inline(always)]
    fn close_field(&mut self, _: &mut OpenStruct) {}

    /// The field is learnt all the same, so that nobody takes it for a new one.
    fn skip_field(&mut self, record: &mut OpenStruct, name: Name<'_>) {
        let position = self.open_field(record, name);
        self.note(position, Kind::Absent);
    }

    #[inline(always)]
    fn close_record(&mut self, _: OpenStruct) {}
}

impl Columns {
    /// Hash 2 of a row as a whole.
    pub fn order_free_hash(&mut self, row: usize) -> Result<u64, ValueError> {
        let mut hasher = FieldHasher::whole();
        let root = hasher.root();
        self.feed_row(row, &mut hasher, root)?;
        Ok(hasher.total())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::value::path_text;

    /// Each field's share of the last of some values, by its path.
    fn shares<T: Serialize>(values: &[T]) -> HashMap<String, u32> {
        let mut hasher = FieldHasher::default();
        values.iter().for_each(|value| hasher.hash(value).unwrap());
        let paths = hasher.fields().unwrap().into_iter().map(|(path, _)| path_text(&path));
        paths.zip(hasher.shares()).filter(|&(_, share)| share != 0).collect()
    }

    #[test]
    fn a_share_survives_a_rename_a_neighbour_and_an_option() {
        #[derive(Serialize)]
        struct Before {
            hp: u8,
        }
        #[derive(Serialize)]
        struct After {
            mana: u8,
            health: Option<u32>,
        }
        let after = |health| shares(&[After { mana: 1, health: Some(health) }])["health"];
        assert_eq!(shares(&[Before { hp: 7 }])["hp"], after(7));
        assert_ne!(after(7), after(8));
    }

    #[test]
    fn shares_do_not_depend_on_the_values_that_were_hashed_before() {
        #[derive(Clone, Copy, Serialize)]
        #[serde(untagged)]
        enum Shape {
            Box { width: u8, at: (u8, u8) },
            Ball { radius: u8, at: (u8, u8, u8), width: u8 },
        }
        let [square, ball] =
            [Shape::Box { width: 1, at: (2, 3) }, Shape::Ball { radius: 4, at: (5, 6, 7), width: 8 }];
        assert_eq!(shares(&[square, ball, square, ball]), shares(&[ball]));
        assert_eq!(shares(&[ball, square]), shares(&[square]));
    }
}

//! Reads rows of [`Columns`] without a Rust type: as a [`Value`], as a hash, or just to pass them.
//!
//! Each column has a cursor, so rows are cheapest in order; any other order rewinds and skips.

use super::columns::Cursor;
use super::hash::{Hasher, hash_of_actors};
use super::sink::{List, Name, Place, Sink};
use super::{Columns, Kind, Value, ValueError};
use crate::ActorId;
use crate::limits::{MAX_BLOCK_ITEMS, MAX_DEPTH, MAX_VALUE_ITEMS};

type Read<T> = Result<T, ValueError>;

#[inline(always)]
pub(super) fn deeper(depth: u32) -> Read<u32> {
    if depth >= MAX_DEPTH { Err(ValueError::too_deep()) } else { Ok(depth + 1) }
}

impl Columns {
    /// A row as a dynamic value.
    pub fn value(&mut self, row: usize) -> Read<Value> {
        self.read_row(row, |columns| columns.take_value(0, 0, &mut Budget::of(MAX_VALUE_ITEMS)))
    }

    /// A row that is a part of the state, and so may be as large as a keyframe.
    pub fn part_value(&mut self, row: usize) -> Read<Value> {
        self.read_row(row, |columns| columns.take_value(0, 0, &mut Budget::of(MAX_BLOCK_ITEMS)))
    }

    /// Reads a row so that it is as cheap to read again.
    pub fn peek<T>(&mut self, row: usize, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if row != self.next_row {
            self.move_to(row)?;
            self.next_row = row;
        }
        let cursors: Vec<Cursor> = self.shapes.iter().map(|shape| shape.cursor).collect();
        let result = read(self);
        self.shapes.iter_mut().zip(cursors).for_each(|(shape, cursor)| shape.cursor = cursor);
        self.next_row = row;
        result
    }

    /// The hash that an actor type has, for a row that is a map from ids to actors.
    pub fn hash_as_actors(&mut self, row: usize) -> Read<u64> {
        self.read_row(row, |columns| {
            let map = columns.take_shape(0)?;
            if columns.kind_of(map) != Kind::Map {
                return Err(ValueError::malformed());
            }
            let (list, items) = columns.take_list(map)?;
            hash_of_actors((0..items / 2).map(|_| {
                let key = columns.take_shape(list.node_of(0))?;
                let id = columns.take_bits(key)?;
                let mut hasher = Hasher::default();
                columns.feed_node(list.node_of(1), 1, &mut hasher, 0)?;
                Ok((id, hasher.state))
            }))
        })
    }

    /// The same as [`hash`](super::hash) gives for the value that the row was made from.
    pub fn hash(&mut self, row: usize) -> Read<u64> {
        let mut hasher = Hasher::default();
        self.feed_row(row, &mut hasher, 0)?;
        Ok(hasher.state)
    }

    pub(super) fn feed_row(&mut self, row: usize, sink: &mut impl Sink, to: u32) -> Read<()> {
        self.read_row(row, |columns| columns.feed_node(0, 0, sink, to))
    }

    #[inline(always)]
    pub(super) fn read_row<T>(&mut self, row: usize, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if row != self.next_row || row >= self.rows {
            self.move_to(row)?;
        }
        let result = read(self);
        self.next_row = if result.is_ok() { row + 1 } else { usize::MAX };
        result
    }

    #[cold]
    fn move_to(&mut self, row: usize) -> Read<()> {
        if row >= self.rows {
            return Err(ValueError::malformed());
        }
        let mut from = std::mem::replace(&mut self.next_row, usize::MAX);
        if from > row {
            self.shapes.iter_mut().for_each(|shape| shape.cursor = Cursor::default());
            from = 0;
        }
        (from..row).try_for_each(|_| self.skip(0, 0))
    }

    /// Passes the node's next value.
    pub(super) fn skip(&mut self, node: u32, depth: u32) -> Read<()> {
        self.feed_node(node, depth, &mut Discard, 0)
    }

    /// The shape of the node's next value.
    #[inline(always)]
    pub(super) fn take_shape(&mut self, node: u32) -> Read<u32> {
        if self.shapes[node as usize].only != Kind::Unused { Ok(node) } else { self.take_tagged_shape(node) }
    }

    fn take_tagged_shape(&mut self, mut node: u32) -> Read<u32> {
        if self.shapes[node as usize].kind == Kind::Alias {
            node = self.shapes[node as usize].child;
        }
        let first = self.shape_mut(node);
        if first.only != Kind::Unused {
            return Ok(node);
        }
        let tag = first.tags.get(first.cursor.tags..).and_then(<[u8]>::first_chunk);
        let tag = u16::from_le_bytes(*tag.ok_or_else(ValueError::malformed)?);
        first.cursor.tags += 2;
        match usize::from(tag).checked_sub(1) {
            None => Ok(node),
            Some(other) => first.others.get(other).copied().ok_or_else(ValueError::malformed),
        }
    }

    #[inline(always)]
    pub(super) fn kind_of(&self, shape: u32) -> Kind {
        self.shapes[shape as usize].kind
    }

    #[inline(always)]
    pub(super) fn child_of(&self, shape: u32) -> u32 {
        self.shapes[shape as usize].child
    }

    #[inline(always)]
    pub(super) fn take_number<const WIDTH: usize>(&mut self, shape: u32) -> Read<[u8; WIDTH]> {
        let shape = self.shape_mut(shape);
        let start = shape.cursor.numbers;
        shape.cursor.numbers += WIDTH;
        match shape.numbers.get(start..start + WIDTH).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Ok(*bytes),
            None => Err(ValueError::malformed()),
        }
    }

    #[inline(always)]
    pub(super) fn take_bits(&mut self, shape: u32) -> Read<u64> {
        Ok(match self.kind_of(shape).width() {
            1 => u8::from_le_bytes(self.take_number(shape)?).into(),
            2 => u16::from_le_bytes(self.take_number(shape)?).into(),
            4 => u32::from_le_bytes(self.take_number(shape)?).into(),
            8 => u64::from_le_bytes(self.take_number(shape)?),
            _ => 0,
        })
    }

    #[inline(always)]
    pub(super) fn take_bytes(&mut self, shape: u32) -> Read<&[u8]> {
        let length = u32::from_le_bytes(self.take_number(shape)?) as usize;
        let shape = self.shape_mut(shape);
        let start = shape.cursor.text;
        shape.cursor.text += length;
        shape.text.get(start..start + length).ok_or_else(ValueError::malformed)
    }

    #[inline(always)]
    pub(super) fn take_str(&mut self, shape: u32) -> Read<&str> {
        std::str::from_utf8(self.take_bytes(shape)?).map_err(|_| ValueError::malformed())
    }

    pub(super) fn take_wide(&mut self, shape: u32) -> Read<[u8; 16]> {
        self.take_bytes(shape)?.try_into().map_err(|_| ValueError::malformed())
    }

    pub(super) fn take_char(&mut self, shape: u32) -> Read<char> {
        char::from_u32(self.take_bits(shape)? as u32).ok_or_else(ValueError::malformed)
    }

    /// Starts on a list, map or tuple: where its items are, and how many. A map has two per entry.
    #[inline(always)]
    pub(super) fn take_list(&mut self, shape: u32) -> Read<(List, usize)> {
        let kind = self.kind_of(shape);
        let items = match kind {
            Kind::Tuple => self.shapes[shape as usize].arity as usize,
            Kind::Map => u32::from_le_bytes(self.take_number(shape)?) as usize * 2,
            _ => u32::from_le_bytes(self.take_number(shape)?) as usize,
        };
        Ok((List::new(kind, shape, self.child_of(shape)), items))
    }

    /// Moves along a struct to the next field that has a value. `link` is the shape of the link to
    /// start from, and is left at the next one. Returns the field's shape and its value's shape.
    #[inline]
    pub(super) fn take_field(&mut self, link: &mut u32, depth: u32) -> Read<Option<(u32, u32)>> {
        loop {
            let field = *link;
            match self.kind_of(field) {
                Kind::End => return Ok(None),
                Kind::Field => {}
                _ => return Err(ValueError::malformed()),
            }
            let value = self.take_shape(self.child_of(field))?;
            if self.kind_of(value) != Kind::Absent {
                if !self.reading(field).is_some_and(|reading| reading.is_hidden) {
                    return Ok(Some((field, value)));
                }
                self.skip_shape(value, depth)?;
            }
            *link = self.take_link_after(field)?;
        }
    }

    /// Must follow the reading of the field's value, which may pass the same link when it recurs.
    #[inline(always)]
    pub(super) fn take_link_after(&mut self, field: u32) -> Read<u32> {
        self.take_shape(self.child_of(field) + 1)
    }

    fn feed_node(&mut self, node: u32, depth: u32, sink: &mut impl Sink, to: u32) -> Read<()> {
        let shape = self.take_shape(node)?;
        self.feed_shape(shape, depth, sink, to)
    }

    pub(super) fn skip_shape(&mut self, shape: u32, depth: u32) -> Read<()> {
        self.feed_shape(shape, depth, &mut Discard, 0)
    }

    fn feed_shape(&mut self, shape: u32, depth: u32, sink: &mut impl Sink, mut to: u32) -> Read<()> {
        let kind = self.kind_of(shape);
        match self.reading(shape) {
            Some(reading) if reading.adds_option => {
                to = sink.named(Place::untyped(to), Kind::Some, Name::NONE)
            }
            Some(reading) if reading.drops_option && kind == Kind::Some => {
                return self.feed_node(self.child_of(shape), deeper(depth)?, sink, to);
            }
            _ => {}
        }
        let place = Place::untyped(to);
        match kind {
            Kind::Unused | Kind::Alias | Kind::Absent => return Err(ValueError::malformed()),
            Kind::Label | Kind::Variant | Kind::Some => {
                let payload = sink.named(place, kind, Name::borrowed(self.name_of(shape)));
                if kind != Kind::Label {
                    self.feed_node(self.child_of(shape), deeper(depth)?, sink, payload)?;
                }
            }
            Kind::Seq | Kind::Map | Kind::Tuple => {
                let depth = deeper(depth)?;
                let (stored, items) = self.take_list(shape)?;
                let place = if self.is_unordered(shape) { Place::of_hash_table(to) } else { place };
                let list = sink.open_list(place, kind, items);
                for item in 0..items {
                    let to = sink.open_item(&list, item);
                    self.feed_node(stored.node_of(item), depth, sink, to)?;
                }
                sink.close_list(list, if kind == Kind::Map { items / 2 } else { items });
            }
            Kind::Field | Kind::End => {
                let depth = deeper(depth)?;
                let mut record = sink.open_record(place);
                let mut link = shape;
                while let Some((field, value)) = self.take_field(&mut link, depth)? {
                    let to = sink.open_field(&mut record, Name::borrowed(self.name_of(field)));
                    self.feed_shape(value, depth, sink, to)?;
                    sink.close_field(&mut record);
                    link = self.take_link_after(field)?;
                }
                sink.close_record(record);
            }
            _ if kind.has_text() => sink.text(to, kind, self.take_bytes(shape)?),
            _ => sink.scalar(to, kind, self.take_bits(shape)?),
        }
        Ok(())
    }

    fn take_value(&mut self, node: u32, depth: u32, budget: &mut Budget) -> Read<Value> {
        let shape = self.take_shape(node)?;
        self.take_value_of(shape, depth, budget)
    }

    /// The next value of a shape, which may be as large as a keyframe.
    pub(super) fn take_part_value(&mut self, shape: u32) -> Read<Value> {
        self.take_value_of(shape, 0, &mut Budget::of(MAX_BLOCK_ITEMS))
    }

    fn take_value_of(&mut self, shape: u32, depth: u32, budget: &mut Budget) -> Read<Value> {
        let kind = self.kind_of(shape);
        Ok(match kind {
            Kind::Unused | Kind::Alias | Kind::Absent => return Err(ValueError::malformed()),
            Kind::Unit => Value::Unit,
            Kind::None => Value::None,
            Kind::Bool => Value::Bool(self.take_bits(shape)? != 0),
            Kind::U8 | Kind::U16 | Kind::U32 | Kind::U64 => Value::U64(self.take_bits(shape)?),
            Kind::I8 | Kind::I16 | Kind::I32 | Kind::I64 => {
                Value::I64(kind.sign_extend(self.take_bits(shape)?))
            }
            Kind::F32 => Value::F32(f32::from_le_bytes(self.take_number(shape)?)),
            Kind::F64 => Value::F64(f64::from_le_bytes(self.take_number(shape)?)),
            Kind::Char => Value::Char(self.take_char(shape)?),
            Kind::Actor => Value::Actor(ActorId::from_bits(self.take_bits(shape)?)),
            Kind::U128 => Value::U128(u128::from_le_bytes(self.take_wide(shape)?)),
            Kind::I128 => Value::I128(i128::from_le_bytes(self.take_wide(shape)?)),
            Kind::Str => Value::Str(self.take_str(shape)?.to_owned()),
            Kind::Bytes => Value::Bytes(self.take_bytes(shape)?.to_owned()),
            Kind::Label => Value::Variant(self.name_of(shape).clone(), None),
            Kind::Some => Value::Some(self.take_payload(shape, depth, budget)?),
            Kind::Variant => {
                let payload = self.take_payload(shape, depth, budget)?;
                Value::Variant(self.name_of(shape).clone(), Some(payload))
            }
            Kind::Seq | Kind::Tuple | Kind::Map => self.take_list_value(shape, deeper(depth)?, budget)?,
            Kind::Field | Kind::End => self.take_struct_value(shape, deeper(depth)?, budget)?,
        })
    }

    fn take_payload(&mut self, shape: u32, depth: u32, budget: &mut Budget) -> Read<Box<Value>> {
        budget.spend(1)?;
        self.take_value(self.child_of(shape), deeper(depth)?, budget).map(Box::new)
    }

    fn take_list_value(&mut self, shape: u32, depth: u32, budget: &mut Budget) -> Read<Value> {
        let (list, items) = self.take_list(shape)?;
        budget.spend(items)?;
        let mut next = |item| self.take_value(list.node_of(item), depth, budget);
        if list.kind == Kind::Map {
            let mut entries = Vec::with_capacity(items / 2);
            for _ in 0..items / 2 {
                entries.push((next(0)?, next(1)?));
            }
            return Ok(Value::Map(entries));
        }
        let mut values = Vec::with_capacity(items);
        for item in 0..items {
            values.push(next(item)?);
        }
        if self.reading(shape).is_some_and(|reading| reading.is_unordered) {
            // A set is a map of keys alone, and those are compared in any order.
            return Ok(Value::Map(values.into_iter().map(|item| (item, Value::Unit)).collect()));
        }
        Ok(if list.kind == Kind::Tuple { Value::Tuple(values) } else { Value::Seq(values) })
    }

    fn take_struct_value(&mut self, mut link: u32, depth: u32, budget: &mut Budget) -> Read<Value> {
        let mut fields = Vec::new();
        while let Some((field, value)) = self.take_field(&mut link, depth)? {
            budget.spend(2)?;
            let value = self.take_value_of(value, depth, budget)?;
            fields.push((self.name_of(field).clone(), value));
            link = self.take_link_after(field)?;
        }
        if budget.spent > 1024 {
            // Spare capacity would multiply the memory that the budget allows.
            fields.shrink_to_fit();
        }
        Ok(Value::Struct(fields))
    }
}

/// Bounds the memory of one dynamic value.
struct Budget {
    spent: usize,
    limit: usize,
}

impl Budget {
    fn of(limit: usize) -> Self {
        Self { spent: 0, limit }
    }

    fn spend(&mut self, items: usize) -> Read<()> {
        self.spent = self.spent.saturating_add(items);
        if self.spent > self.limit {
            Err(ValueError::past_limit("items in one value", self.limit))
        } else {
            Ok(())
        }
    }
}

struct Discard;

impl Sink for Discard {
    type Record = ();

    fn scalar(&mut self, _: u32, _: Kind, _: u64) {}
    fn text(&mut self, _: u32, _: Kind, _: &[u8]) {}
    fn named(&mut self, _: Place, _: Kind, _: Name<'_>) -> u32 {
        0
    }
    fn open_list(&mut self, _: Place, kind: Kind, _: usize) -> List {
        List::new(kind, 0, 0)
    }
    fn close_list(&mut self, _: List, _: usize) {}
    fn open_record(&mut self, _: Place) {}
    fn open_field(&mut self, (): &mut (), _: Name<'_>) -> u32 {
        0
    }
    fn close_field(&mut self, (): &mut ()) {}
    fn skip_field(&mut self, (): &mut (), _: Name<'_>) {}
    fn close_record(&mut self, (): ()) {}
}

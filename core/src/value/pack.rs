//! Appends values to [`Columns`], growing the schema as new shapes turn up.

use serde::Serialize;

use super::serialize::feed;
use super::sink::{List, MAX_TUPLE, Name, Place, Sink};
use super::{Columns, Kind, Shape, Value, ValueError};
use crate::limits::{MAX_DEPTH, MAX_MESSAGE_TEXT_BYTES, MAX_SHAPES, MAX_VALUE_ITEMS};
use crate::text::is_same_name;

/// Above this, a repeated name is more likely chance than recursion, and folding would blur paths.
const FOLD_VALUES_FROM_DEPTH: u32 = 8;

/// After an error from any `push`, the columns hold part of a row and must be discarded.
impl Columns {
    /// Columns holding one value, which may be as large as a keyframe.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        let mut columns = Self::default();
        columns.push_part(value)?;
        Ok(columns)
    }

    /// Appends a value that may be as large as a keyframe.
    pub fn push_part<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        feed(self, 0, 0, value)?;
        self.end_row()
    }

    /// Columns holding one dynamic value.
    pub fn of_value(value: &Value) -> Result<Self, ValueError> {
        let mut columns = Self::default();
        columns.push_value(value)?;
        Ok(columns)
    }

    /// Appends a value within the limits of a message.
    #[inline]
    pub fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        self.push_with(|columns| feed(columns, 0, 0, value))
    }

    /// Appends a dynamic value.
    pub fn push_value(&mut self, value: &Value) -> Result<(), ValueError> {
        self.push_with(|columns| columns.put(Place::untyped(0), 0, value))
    }

    /// Appends a dynamic struct, given as its fields.
    pub fn push_fields<'f>(
        &mut self,
        fields: impl Iterator<Item = (&'f str, &'f Value)>,
    ) -> Result<(), ValueError> {
        self.push_with(|columns| columns.put_fields(Place::untyped(0), 1, fields))
    }

    /// Appends a dynamic value within the limits of a part of the state.
    pub fn push_part_value(&mut self, value: &Value) -> Result<(), ValueError> {
        self.put(Place::untyped(0), 0, value)?;
        self.end_row()
    }

    /// Appends a row of other columns, keeping its exact kinds.
    pub fn push_row(&mut self, source: &mut Columns, row: usize) -> Result<(), ValueError> {
        self.push_with(|columns| source.feed_row(row, columns, 0))
    }

    #[inline(always)]
    fn push_with(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<(), ValueError>,
    ) -> Result<(), ValueError> {
        (self.items, self.text_bytes) = (0, 0);
        write(self)?;
        if self.items > MAX_VALUE_ITEMS {
            return Err(ValueError::past_limit("items in one value", MAX_VALUE_ITEMS));
        }
        if self.text_bytes > MAX_MESSAGE_TEXT_BYTES {
            return Err(ValueError::past_limit("bytes of text in one value", MAX_MESSAGE_TEXT_BYTES));
        }
        self.end_row()
    }

    #[inline(always)]
    pub(super) fn end_row(&mut self) -> Result<(), ValueError> {
        if self.shapes.len() > MAX_SHAPES {
            return Err(ValueError::past_limit("distinct fields and variants in one type", MAX_SHAPES));
        }
        self.rows += 1;
        Ok(())
    }

    fn put(&mut self, place: Place, depth: u32, value: &Value) -> Result<(), ValueError> {
        let deeper = || if depth >= MAX_DEPTH { Err(ValueError::too_deep()) } else { Ok(depth + 1) };
        let node = place.node;
        if depth >= FOLD_VALUES_FROM_DEPTH && self.shapes[node as usize].kind == Kind::Unused {
            self.fold_by_name(node, value);
        }
        match value {
            Value::Unit => self.scalar(node, Kind::Unit, 0),
            Value::None => self.scalar(node, Kind::None, 0),
            Value::Bool(v) => self.scalar(node, Kind::Bool, (*v).into()),
            Value::U64(v) => self.scalar(node, Kind::U64, *v),
            Value::I64(v) => self.scalar(node, Kind::I64, *v as u64),
            Value::F32(v) => self.scalar(node, Kind::F32, v.to_bits().into()),
            Value::F64(v) => self.scalar(node, Kind::F64, v.to_bits()),
            Value::Char(v) => self.scalar(node, Kind::Char, (*v).into()),
            Value::Actor(id) => self.scalar(node, Kind::Actor, id.to_bits()),
            Value::U128(v) => self.text(node, Kind::U128, &v.to_le_bytes()),
            Value::I128(v) => self.text(node, Kind::I128, &v.to_le_bytes()),
            Value::Str(v) => self.text(node, Kind::Str, v.as_bytes()),
            Value::Bytes(v) => self.text(node, Kind::Bytes, v),
            Value::Variant(name, None) => _ = self.named(place, Kind::Label, Name::borrowed(name)),
            Value::Variant(name, Some(payload)) => {
                let child = self.named(place, Kind::Variant, Name::borrowed(name));
                self.put(Place::untyped(child), deeper()?, payload)?;
            }
            Value::Some(payload) => {
                let child = self.named(place, Kind::Some, Name::NONE);
                self.put(Place::untyped(child), deeper()?, payload)?;
            }
            Value::Tuple(items) if items.len() <= MAX_TUPLE => {
                self.put_list(place, deeper()?, Kind::Tuple, items.len(), items.iter())?;
            }
            Value::Tuple(items) | Value::Seq(items) => {
                self.put_list(place, deeper()?, Kind::Seq, items.len(), items.iter())?;
            }
            Value::Map(entries) => {
                let items = entries.iter().flat_map(|(key, value)| [key, value]);
                self.put_list(place, deeper()?, Kind::Map, entries.len(), items)?;
            }
            Value::Struct(fields) => {
                self.put_fields(place, deeper()?, fields.iter().map(|(name, value)| (&**name, value)))?;
            }
        }
        Ok(())
    }

    fn put_fields<'f>(
        &mut self,
        place: Place,
        depth: u32,
        fields: impl Iterator<Item = (&'f str, &'f Value)>,
    ) -> Result<(), ValueError> {
        let mut record = self.open_record(place);
        for (name, value) in fields {
            let child = self.open_field(&mut record, Name::borrowed(name));
            // Most fields of a log are numbers, which are not worth a call.
            match *value {
                Value::I64(v) => self.scalar(child, Kind::I64, v as u64),
                Value::F64(v) => self.scalar(child, Kind::F64, v.to_bits()),
                _ => self.put(Place::untyped(child), depth, value)?,
            }
        }
        self.close_record(record);
        Ok(())
    }

    /// A dynamic value has no Rust type, so its first field or its variant stands for one.
    fn fold_by_name(&mut self, node: u32, value: &Value) {
        let (kind, name) = match value {
            Value::Struct(fields) if let Some((name, _)) = fields.first() => (Kind::Field, name),
            Value::Variant(name, Some(_)) => (Kind::Variant, name),
            _ => return,
        };
        self.fold_recursion(node, |ancestor| ancestor.kind == kind && ancestor.name == *name);
    }

    fn put_list<'v>(
        &mut self,
        place: Place,
        depth: u32,
        kind: Kind,
        length: usize,
        items: impl Iterator<Item = &'v Value>,
    ) -> Result<(), ValueError> {
        let list = self.open_list(place, kind, length);
        for (index, item) in items.enumerate() {
            self.put(Place::untyped(list.node_of(index)), depth, item)?;
        }
        self.close_list(list, length);
        Ok(())
    }

    /// Counts one value at a node and returns the shape that takes it.
    #[inline(always)]
    fn visit(&mut self, place: Place, kind: Kind, name: Name<'_>, tuple_length: usize) -> usize {
        self.items += 1;
        let first = &mut self.shapes[place.node as usize];
        if first.only == kind
            && (!kind.has_name()
                || (first.name_address == name.address
                    && name.address != 0
                    && first.name.len() == name.text.len())
                || (name.address == 0 && is_same_name(&first.name, name.text)))
            && (kind != Kind::Tuple || first.arity as usize == tuple_length)
        {
            first.count += 1;
            return place.node as usize;
        }
        self.visit_irregular(place.node, place.rust_type, kind, name.text, name.address != 0, tuple_length)
    }

    /// Plain arguments keep the caller from building structs in memory for a call that it seldom makes.
    #[inline(never)]
    fn visit_irregular(
        &mut self,
        node: u32,
        rust_type: &'static str,
        kind: Kind,
        name: &str,
        is_fixed: bool,
        tuple_length: usize,
    ) -> usize {
        let place = Place { node, rust_type };
        let name = Name { text: name, address: if is_fixed { name.as_ptr().addr() } else { 0 } };
        if self.shapes[place.node as usize].kind == Kind::Unused && !place.rust_type.is_empty() {
            self.fold_recursion(place.node, |ancestor| ancestor.rust_type == place.rust_type);
        }
        let first = &self.shapes[place.node as usize];
        let node = if first.kind == Kind::Alias { first.child } else { place.node };
        let found = self.shapes_of(node).enumerate().find(|&(_, id)| {
            let shape = &self.shapes[id as usize];
            shape.kind == kind
                && shape.name.len() == name.text.len()
                && (shape.name_address == name.address && name.address != 0
                    || name.text.is_empty()
                    || *shape.name == *name.text)
                && (kind != Kind::Tuple || shape.arity as usize == tuple_length)
        });
        let (tag, id) = found.unwrap_or_else(|| {
            let id = self.add_shape(node, kind, name.text, tuple_length);
            let shape = self.shape_mut(id);
            (shape.name_address, shape.rust_type) = (name.address, place.rust_type);
            let first = self.shape_mut(node);
            if first.others.len() == 1 {
                first.tags = vec![0; first.count * 2];
            }
            (first.others.len(), id)
        });
        let first = self.shape_mut(node);
        if !first.others.is_empty() {
            first.tags.extend_from_slice(&(tag as u16).to_le_bytes());
        }
        self.shape_mut(id).count += 1;
        id as usize
    }

    /// Makes a node an alias of an ancestor of the same Rust type, or a tree's schema would double
    /// with every level. Any alias is correct, since a node takes any shape.
    #[cold]
    fn fold_recursion(&mut self, node: u32, is_same_type: impl Fn(&Shape) -> bool) {
        let mut ancestor = self.shapes[node as usize].parent;
        while let Some(shape) = ancestor.map(|id| &self.shapes[id as usize]) {
            if is_same_type(shape) {
                return self.make_alias(node, shape.node);
            }
            ancestor = shape.parent;
        }
    }
}

impl Sink for Columns {
    /// Where the next link of the struct's chain goes.
    type Record = Place;

    #[inline(always)]
    fn scalar(&mut self, node: u32, kind: Kind, bits: u64) {
        let shape = self.visit(Place::untyped(node), kind, Name::NONE, 0);
        self.shapes[shape].numbers.extend_from_slice(&bits.to_le_bytes()[..kind.width()]);
    }

    #[inline]
    fn text(&mut self, node: u32, kind: Kind, bytes: &[u8]) {
        self.text_bytes += bytes.len();
        let shape = self.visit(Place::untyped(node), kind, Name::NONE, 0);
        let shape = &mut self.shapes[shape];
        shape.numbers.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        shape.text.extend_from_slice(bytes);
    }

    #[inline(always)]
    fn named(&mut self, place: Place, kind: Kind, name: Name<'_>) -> u32 {
        let shape = self.visit(place, kind, name, 0);
        self.shapes[shape].child
    }

    #[inline(always)]
    fn open_list(&mut self, place: Place, kind: Kind, arity: usize) -> List {
        let id = self.visit(place, kind, Name::NONE, arity);
        let shape = &mut self.shapes[id];
        let length_offset = shape.numbers.len();
        if kind != Kind::Tuple {
            // Reserved now: the length may be unknown, and a recursive list's items come after it.
            shape.numbers.extend_from_slice(&[0; 4]);
        }
        List { length_offset, ..List::new(kind, id as u32, shape.child) }
    }

    #[inline(always)]
    fn close_list(&mut self, list: List, length: usize) {
        if list.kind != Kind::Tuple {
            let reserved = &mut self.shape_mut(list.shape).numbers[list.length_offset..][..4];
            reserved.copy_from_slice(&(length as u32).to_le_bytes());
        }
    }

    #[inline(always)]
    fn open_record(&mut self, place: Place) -> Place {
        place
    }

    #[inline(always)]
    fn open_field(&mut self, link: &mut Place, name: Name<'_>) -> u32 {
        let value = self.named(*link, Kind::Field, name);
        *link = Place::untyped(value + 1);
        value
    }

    #[inline(always)]
    fn close_field(&mut self, _: &mut Place) {}

    fn skip_field(&mut self, link: &mut Place, name: Name<'_>) {
        let value = self.open_field(link, name);
        self.scalar(value, Kind::Absent, 0);
    }

    #[inline(always)]
    fn close_record(&mut self, link: Place) {
        self.visit(Place::untyped(link.node), Kind::End, Name::NONE, 0);
    }
}

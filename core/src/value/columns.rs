//! A series of values, split into one column per field, beside the schema that they revealed.
//!
//! The schema is a tree of *nodes*, one per position in the values. A node holds the *shapes* met
//! there: one for a plain `f32`, two for an `Option`, one per variant for an enum. Only a node with
//! several shapes keeps a tag per value. A struct is a chain of `Field` shapes, so that any
//! sequence of fields fits without looking ahead.
//!
//! A node is stored as its first shape, which saves an indirection on every value.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::Kind;
use crate::steps::step_for;

static NO_NAME: LazyLock<Arc<str>> = LazyLock::new(|| Arc::from(""));

/// One shape of the schema, with its columns.
#[derive(Clone, Debug)]
pub struct Shape {
    /// `kind` while this is its node's only shape, so that the common case is one comparison.
    pub(super) only: Kind,
    /// What it holds.
    pub kind: Kind,
    /// The first of its child nodes, or the node that an alias stands for.
    pub child: u32,
    /// How many child nodes it has.
    pub arity: u32,
    /// How many values have this shape.
    pub count: usize,
    /// Little-endian numbers, [`Kind::width`] bytes each.
    pub numbers: Vec<u8>,
    /// The bytes of all strings, end to end.
    pub text: Vec<u8>,
    /// For a node with several shapes, which one each value has, as little-endian `u16`.
    pub tags: Vec<u8>,
    /// The node's further shapes, for tags from 1.
    pub others: Vec<u32>,
    /// The name of a field or variant.
    pub name: Arc<str>,
    pub(super) name_address: usize,
    /// The node that this shape belongs to.
    pub(super) node: u32,
    /// The shape that this node is a child of.
    pub(super) parent: Option<u32>,
    pub(super) rust_type: &'static str,
    pub(super) cursor: Cursor,
    /// The address and length of a list of field names known to match this struct exactly.
    pub(super) matching_fields: (usize, usize),
    /// The names that the Rust type which last read this field or variant would have taken.
    pub(super) known_names: &'static [&'static str],
    pub(super) ignored: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    pub numbers: usize,
    pub text: usize,
    pub tags: usize,
}

impl Shape {
    fn unused(node: u32, parent: Option<u32>) -> Self {
        Self {
            only: Kind::Unused,
            kind: Kind::Unused,
            child: 0,
            arity: 0,
            count: 0,
            numbers: Vec::new(),
            text: Vec::new(),
            tags: Vec::new(),
            others: Vec::new(),
            name: NO_NAME.clone(),
            name_address: 0,
            node,
            parent,
            rust_type: "",
            cursor: Cursor::default(),
            matching_fields: (0, 0),
            known_names: &[],
            ignored: false,
        }
    }

    /// Its child nodes.
    pub fn children(&self) -> Range<u32> {
        self.child..self.child + self.arity
    }
}

/// A container that behaves differently after it has been saved and restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    /// A `HashMap` or `HashSet`: it iterates in another order.
    HashOrder,
    /// A `SlotMap`: it hands out other keys.
    SlotMap,
}

/// Values of one type. See the module's documentation.
#[derive(Clone, Debug)]
pub struct Columns {
    pub(super) shapes: Vec<Shape>,
    pub(super) rows: usize,
    /// The row that the cursors stand before; `usize::MAX` after a failed read.
    pub(super) next_row: usize,
    pub(super) items: usize,
    pub(super) text_bytes: usize,
    /// By shape. Empty for values that are read as they were stored.
    pub(super) readings: Vec<Reading>,
    /// The emptied number and text columns of an earlier series, by shape.
    spares: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Default for Columns {
    fn default() -> Self {
        Self::with_rows(0)
    }
}

impl Columns {
    /// Columns whose shapes a decoder is about to fill in, starting at node 0.
    pub fn with_rows(rows: usize) -> Self {
        Self {
            shapes: vec![Shape::unused(0, None)],
            rows,
            next_row: 0,
            items: 0,
            text_bytes: 0,
            readings: Vec::new(),
            spares: Vec::new(),
        }
    }

    /// Empty columns that reuse this memory, since a similar series is likely to follow.
    pub fn recycled(self) -> Self {
        let emptied = |Shape { mut numbers, mut text, .. }| {
            numbers.clear();
            text.clear();
            (numbers, text)
        };
        Self { spares: self.shapes.into_iter().map(emptied).collect(), ..Self::default() }
    }

    /// Drops the values, and keeps the schema that they revealed.
    pub fn clear(&mut self) {
        for shape in &mut self.shapes {
            [&mut shape.numbers, &mut shape.text, &mut shape.tags].into_iter().for_each(Vec::clear);
            (shape.count, shape.cursor) = (0, Cursor::default());
        }
        (self.rows, self.next_row) = (0, 0);
    }

    /// How many numbers, strings, fields and containers it holds.
    pub fn items(&self) -> usize {
        self.shapes.iter().map(|shape| shape.count).sum()
    }

    /// How many values it holds.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Every node and shape. Node 0 is the root.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// For a decoder to fill in columns.
    pub fn shape_mut(&mut self, shape: u32) -> &mut Shape {
        &mut self.shapes[shape as usize]
    }

    /// The shapes of a node, in the order of their tags.
    pub fn shapes_of(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::once(node).chain(self.shapes[node as usize].others.iter().copied())
    }

    /// Bytes held in columns.
    pub fn bytes(&self) -> usize {
        self.shapes.iter().map(|shape| shape.numbers.len() + shape.text.len() + shape.tags.len()).sum()
    }

    /// Makes an unused node keep its values with `target`.
    pub fn make_alias(&mut self, node: u32, target: u32) {
        let shape = self.shape_mut(node);
        (shape.kind, shape.child) = (Kind::Alias, target);
    }

    /// Adds a shape to a node, with unused child nodes. `tuple_length` matters to tuples only.
    pub fn add_shape(&mut self, node: u32, kind: Kind, name: &str, tuple_length: usize) -> u32 {
        let id = if self.shapes[node as usize].kind == Kind::Unused {
            self.shape_mut(node).only = kind;
            node
        } else {
            let id = self.shapes.len() as u32;
            self.shapes.push(Shape::unused(node, self.shapes[node as usize].parent));
            let first = self.shape_mut(node);
            first.only = Kind::Unused;
            first.others.push(id);
            id
        };
        let arity = match kind {
            Kind::Some | Kind::Seq | Kind::Variant => 1,
            Kind::Map | Kind::Field => 2,
            Kind::Tuple => tuple_length as u32,
            _ => 0,
        };
        let child = self.shapes.len() as u32;
        self.shapes.extend((child..child + arity).map(|node| Shape::unused(node, Some(id))));
        let spare = self.spares.get_mut(id as usize).map(std::mem::take).unwrap_or_default();
        let shape = self.shape_mut(id);
        (shape.numbers, shape.text) = spare;
        (shape.kind, shape.child, shape.arity) = (kind, child, arity);
        if kind.has_name() {
            shape.name = name.into();
        }
        id
    }

    /// The dotted path of a shape's position, with `*` for the items of a list or map.
    pub fn path_of(&self, shape: u32) -> String {
        let mut steps = Vec::new();
        let mut current = &self.shapes[shape as usize];
        while let Some(parent) = current.parent.map(|parent| &self.shapes[parent as usize]) {
            let index = current.node - parent.child;
            match parent.kind {
                Kind::Field | Kind::Variant if index == 0 => steps.push(step_for(&parent.name).into_owned()),
                Kind::Tuple => steps.push(index.to_string()),
                Kind::Seq | Kind::Map => steps.push("*".to_owned()),
                _ => {}
            }
            current = parent;
        }
        steps.reverse();
        steps.join(".")
    }

    /// The stored fields that typed reads have passed over so far.
    pub fn ignored_fields(&self) -> Vec<String> {
        let ids = 0..self.shapes.len() as u32;
        ids.filter(|&id| self.shapes[id as usize].ignored).map(|id| self.path_of(id)).collect()
    }

    /// The containers in the values pushed so far that do not survive a restore, with their paths.
    pub fn hazards(&self) -> Vec<(Hazard, String)> {
        let hazard_of = |shape: &Shape, id| {
            let rust_type = shape.rust_type.trim_start_matches('&');
            let is_list = matches!(shape.kind, Kind::Seq | Kind::Map);
            if self.is_unordered(id) {
                Some(Hazard::HashOrder)
            } else if is_list && rust_type.starts_with("alloc::vec::Vec<slotmap::") {
                let is_stable =
                    |parent: u32| &*self.shapes[parent as usize].name == crate::stable_map::SLOTS_FIELD;
                (!shape.parent.is_some_and(is_stable)).then_some(Hazard::SlotMap)
            } else {
                None
            }
        };
        let shapes = self.shapes.iter().zip(0..);
        shapes.filter_map(|(shape, id)| Some((hazard_of(shape, id)?, self.path_of(id)))).collect()
    }
}

/// How one shape is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Another name for a field or variant.
    pub name: Option<Arc<str>>,
    /// Passes over a field.
    pub is_hidden: bool,
    /// Takes a list or map for a hash table, whose order means nothing.
    pub is_unordered: bool,
    /// Hashes a `Some` as its content alone.
    pub drops_option: bool,
    /// Hashes a value as if it were in a `Some`.
    pub adds_option: bool,
}

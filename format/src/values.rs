//! A series of values: its schema and its columns, node by node, depth first.
//!
//! Neither direction recurses, because a struct's chain of fields may be thousands of nodes long.

use std::collections::BTreeSet;
use std::rc::Rc;

use afteraction_core::Value;
use afteraction_core::limits::{MAX_BLOCK_ITEMS, MAX_SHAPES};
use afteraction_core::value::{Columns, Kind, Shape};

use crate::error::{FormatError, Result, ensure};
use crate::lanes::Lanes;
use crate::wire::{Budget, Payload, Reader};
use crate::word::Word;
use crate::{numbers, texts};

type MaybeLanes = Option<Rc<Lanes>>;

/// How many values a shape gives each of its children, and their lanes.
fn for_children(shape: &Shape, lanes: MaybeLanes) -> (usize, MaybeLanes) {
    if !matches!(shape.kind, Kind::Seq | Kind::Map) {
        return (shape.count, lanes);
    }
    let lengths = u32::from_column(&shape.numbers);
    let total = lengths.iter().fold(0usize, |total, &length| total.saturating_add(length as usize));
    (total, lanes.and_then(|lanes| lanes.of_items(&lengths, total)))
}

/// It never ends.
fn lanes_by_shape(
    lanes: MaybeLanes,
    tags: &[u16],
    counts: &[usize],
) -> impl Iterator<Item = MaybeLanes> + use<> {
    let split = match &lanes {
        Some(lanes) if counts.len() > 1 => lanes.split(tags, counts),
        _ => Vec::new(),
    };
    split.into_iter().chain(std::iter::repeat(lanes))
}

pub(crate) fn write(out: &mut Payload, columns: &Columns, lanes: MaybeLanes) -> Result<()> {
    let shapes = columns.shapes();
    out.budget.charge_shapes(shapes.len())?;
    let mut ordinals = vec![0; shapes.len()];
    let mut next_ordinal = 0;
    let aliases = shapes.iter().filter(|shape| shape.kind == Kind::Alias);
    let alias_targets: BTreeSet<u32> = aliases.map(|alias| alias.child).collect();
    let mut stack = vec![(0u32, lanes)];
    // Kept from node to node, since a small packet's time goes mostly to allocating.
    let (mut node_shapes, mut counts) = (Vec::<&Shape>::new(), Vec::new());
    while let Some((node, lanes)) = stack.pop() {
        let first = &shapes[node as usize];
        ordinals[node as usize] = next_ordinal;
        next_ordinal += 1;
        if matches!(first.kind, Kind::Unused | Kind::Alias) {
            out.count(0);
            out.count(if first.kind == Kind::Alias { ordinals[first.child as usize] + 1 } else { 0 });
            continue;
        }
        node_shapes.clear();
        node_shapes.extend(columns.shapes_of(node).map(|id| &shapes[id as usize]));
        counts.clear();
        counts.extend(node_shapes.iter().map(|shape| shape.count));
        let count = counts.iter().sum();
        out.budget.charge_items(count)?;
        out.count(node_shapes.len());
        // Most nodes have as many values as their parent gives them, which 0 stands for.
        out.count(if alias_targets.contains(&node) { count } else { 0 });
        for shape in &node_shapes {
            out.byte(shape.kind as u8);
            match shape.kind {
                Kind::Tuple => out.count(shape.arity as usize),
                kind if kind.has_name() => out.name(&shape.name)?,
                _ => {}
            }
        }
        let lanes = lanes.filter(|lanes| lanes.len() == count);
        let tags = u16::from_column(&first.tags);
        numbers::write(out, &tags, lanes.as_deref())?;
        let siblings = stack.len();
        for (shape, lanes) in node_shapes.iter().zip(lanes_by_shape(lanes, &tags, &counts)) {
            if shape.kind.has_text() {
                texts::write(out, shape, lanes.as_deref())?;
            } else {
                numbers::write_bytes(out, &shape.numbers, shape.kind, lanes.as_deref())?;
            }
            let (_, lanes) = for_children(shape, lanes);
            stack.extend(shape.children().map(|child| (child, lanes.clone())));
        }
        stack[siblings..].reverse();
    }
    Ok(())
}

pub(crate) fn read(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    rows: usize,
    lanes: MaybeLanes,
) -> Result<Columns> {
    read_with(input, budget, rows, lanes, true)
}

/// Like [`read`], but it passes over the floats, which say nothing of the schema. No row can be read from the result.
pub(crate) fn read_schema(
    input: &mut Reader<'_>,
    mut budget: Budget,
    rows: usize,
    lanes: MaybeLanes,
) -> Result<Columns> {
    read_with(input, &mut budget, rows, lanes, false)
}

fn read_with(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    rows: usize,
    lanes: MaybeLanes,
    wants_floats: bool,
) -> Result<Columns> {
    let mut columns = Columns::with_rows(rows);
    budget.charge_shapes(1)?;
    // For each node in order: its id, and how many of its values no parent has claimed yet.
    let mut nodes: Vec<(u32, usize)> = Vec::new();
    let mut stack = vec![(0u32, rows, lanes)];
    while let Some((node, given, lanes)) = stack.pop() {
        let shape_count = input.count(MAX_SHAPES, "schema shapes in one block")?;
        let number = input.count(MAX_BLOCK_ITEMS, "items in one block")?;
        if shape_count == 0 {
            match number.checked_sub(1).map(|target| nodes.get_mut(target)) {
                None => ensure(given == 0, "a schema lacks a position that values need")?,
                Some(Some((target, unclaimed))) if *unclaimed >= given && holds_values(&columns, *target) => {
                    *unclaimed -= given;
                    columns.make_alias(node, *target);
                }
                Some(_) => return Err(FormatError::Malformed("a recursive position has no target")),
            }
            nodes.push((node, 0));
            continue;
        }
        let count = if number == 0 { given } else { number };
        ensure(count >= given, "a position has fewer values than its parent needs")?;
        budget.charge_items(count)?;
        nodes.push((node, count - given));

        let ids = read_shapes(input, budget, &mut columns, node, shape_count)?;
        let lanes = lanes.filter(|lanes| lanes.len() == count);
        let tags: Vec<u16> =
            numbers::read(input, budget, if ids.len() > 1 { count } else { 0 }, lanes.as_deref())?;
        let mut counts = vec![0; ids.len()];
        counts[0] = count - tags.len();
        for &tag in &tags {
            *counts
                .get_mut(usize::from(tag))
                .ok_or(FormatError::Malformed("a value has an unknown shape"))? += 1;
        }
        columns.shape_mut(node).tags = u16::into_column(tags.clone());
        let siblings = stack.len();
        for ((id, &count), lanes) in ids.into_iter().zip(&counts).zip(lanes_by_shape(lanes, &tags, &counts)) {
            let shape = columns.shape_mut(id);
            shape.count = count;
            let size = (count, shape.kind.width());
            match shape.kind {
                Kind::F32 | Kind::F64 if !wants_floats => {
                    numbers::skip(input, budget, size, lanes.as_deref())?
                }
                kind if kind.has_text() => texts::read(input, budget, shape, lanes.as_deref())?,
                _ => shape.numbers = numbers::read_bytes(input, budget, size, lanes.as_deref())?,
            }
            ensure(
                shape.kind != Kind::Bool || shape.numbers.iter().all(|&byte| byte <= 1),
                "a bool is neither 0 nor 1",
            )?;
            let (given, lanes) = for_children(shape, lanes);
            stack.extend(shape.children().map(|child| (child, given, lanes.clone())));
        }
        stack[siblings..].reverse();
    }
    // With every count balanced, no read can visit a node more often than was charged.
    ensure(
        nodes.iter().all(|&(_, unclaimed)| unclaimed == 0),
        "a position has values that nothing refers to",
    )?;
    Ok(columns)
}

fn holds_values(columns: &Columns, node: u32) -> bool {
    !matches!(columns.shapes()[node as usize].kind, Kind::Unused | Kind::Alias)
}

fn read_shapes(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    columns: &mut Columns,
    node: u32,
    count: usize,
) -> Result<Vec<u32>> {
    let read_shape = |_| {
        let id = input.byte()?;
        let kind = Kind::from_id(id).filter(|kind| !matches!(kind, Kind::Unused | Kind::Alias));
        let kind = kind.ok_or_else(|| FormatError::Unsupported { what: format!("value kind {id}") })?;
        let arity = if kind == Kind::Tuple { input.count(32, "items in a tuple")? } else { 0 };
        let name = if kind.has_name() { input.name()? } else { "" };
        let before = columns.shapes().len();
        let shape = columns.add_shape(node, kind, name, arity);
        budget.charge_shapes(columns.shapes().len() - before).map(|()| shape)
    };
    (0..count).map(read_shape).collect()
}

pub(crate) fn write_value(out: &mut Payload, value: &Value) -> Result<()> {
    write(out, &Columns::of_value(value)?, None)
}

pub(crate) fn read_value(input: &mut Reader<'_>, budget: &mut Budget) -> Result<Value> {
    Ok(read(input, budget, 1, None)?.value(0)?)
}

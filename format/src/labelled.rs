//! A list of named values, each with a number: externals and notes by tick, pending messages by actor.

use std::collections::BTreeMap;

use afteraction_core::Value;
use afteraction_core::limits::{MAX_MESSAGES_PER_TICK, MAX_TYPES, MAX_VALUE_ITEMS};
use afteraction_core::value::Columns;

use crate::error::{FormatError, Result, within};
use crate::wire::{Budget, Payload, Reader};
use crate::{numbers, values};

/// These values are all decoded at once, so together they have the limit of one.
const ITEMS: &str = "items in the externals, notes or pending messages of one block";

pub(crate) fn write<'a>(
    out: &mut Payload,
    list: impl Iterator<Item = (u64, &'a str, &'a Value)>,
) -> Result<()> {
    let mut indices = BTreeMap::new();
    let mut series: Vec<(&str, Columns)> = Vec::new();
    let (mut keys, mut order) = (Vec::new(), Vec::new());
    for (key, name, value) in list {
        let index = *indices.entry(name).or_insert_with(|| {
            series.push((name, Columns::default()));
            series.len() - 1
        });
        series[index].1.push_value(value)?;
        keys.push(key);
        order.push(index as u16);
    }
    out.count(within(keys.len(), MAX_MESSAGES_PER_TICK, ITEMS)?);
    out.count(within(series.len(), MAX_TYPES, "names of externals or notes in one block")?);
    numbers::write(out, &keys, None)?;
    numbers::write(out, &order, None)?;
    let items_before = out.budget.items;
    for (name, columns) in &series {
        out.name(name)?;
        values::write(out, columns, None)?;
    }
    within(out.budget.items - items_before, MAX_VALUE_ITEMS, ITEMS).map(drop)
}

pub(crate) fn read<T>(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    make: impl Fn(u64, &str, Value) -> T,
) -> Result<Vec<T>> {
    let count = input.count(MAX_MESSAGES_PER_TICK, ITEMS)?;
    let mut rows = vec![0; input.count(MAX_TYPES, "names of externals or notes in one block")?];
    let keys: Vec<u64> = numbers::read(input, budget, count, None)?;
    let order: Vec<u16> = numbers::read(input, budget, count, None)?;
    for &index in &order {
        *rows.get_mut(usize::from(index)).ok_or(FormatError::Malformed("a value has no name"))? += 1;
    }
    let items_before = budget.items;
    let mut series = Vec::new();
    let mut name_bytes = 0;
    for rows in rows {
        let name = input.name()?;
        name_bytes += rows * name.len();
        series.push((name, values::read(input, budget, rows, None)?, 0));
    }
    within(budget.items - items_before, MAX_VALUE_ITEMS, ITEMS)?;
    within(name_bytes, afteraction_core::limits::MAX_BLOCK_BYTES, "bytes of names in one block")?;
    let entry = |(key, index): (u64, u16)| {
        let (name, columns, row) = &mut series[usize::from(index)];
        *row += 1;
        Ok(make(key, name, columns.value(*row - 1)?))
    };
    keys.into_iter().zip(order).map(entry).collect()
}

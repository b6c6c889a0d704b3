//! Puts a row's cells together into a value, by the dots in their columns' names.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::limits::MAX_DEPTH;
use afteraction_core::steps::steps;
use anyhow::{Result, ensure};

use super::names::{ENVELOPE, FIRST_ITEM, VALUE, field_of_step, path_of};
use crate::content::{Content, Keys};
use crate::logged::{self, Fields};

/// A tuple has no more items, so a larger number is a key.
const MAX_INDEX: usize = 32;

/// What stands at one path.
#[derive(Default)]
struct Nest {
    columns: Vec<usize>,
    /// In the order of their names.
    children: Vec<(Arc<str>, Nest)>,
    /// Whether it has the step to a first item.
    may_be_list: bool,
}

/// Gives the value in a column, or `Value::None`.
pub(crate) trait Cells: FnMut(usize) -> Result<Value> {}

impl<F: FnMut(usize) -> Result<Value>> Cells for F {}

impl Nest {
    fn child(&mut self, name: &str) -> &mut Self {
        let found = self.children.binary_search_by(|(known, _)| (**known).cmp(name));
        let index = found.inspect_err(|&index| self.children.insert(index, (name.into(), Self::default())));
        &mut self.children[index.unwrap_or_else(|index| index)].1
    }

    fn add<'s>(&mut self, steps: impl Iterator<Item = &'s str>, column: usize) {
        let descend = steps.fold(self, |nest, step| {
            nest.may_be_list |= step == FIRST_ITEM;
            nest.child(&field_of_step(step))
        });
        descend.columns.push(column);
    }

    /// What another program's table has at this path. An empty cell is a null.
    #[inline(always)]
    fn value(&self, cells: &mut impl Cells) -> Result<Value> {
        match self.columns.first() {
            Some(&column) => cells(column),
            None => self.group(cells),
        }
    }

    fn group(&self, cells: &mut impl Cells) -> Result<Value> {
        let fields = self.children.iter().map(|(name, child)| Ok((name.clone(), child.value(cells)?)));
        Ok(self.list_or_struct(fields.collect::<Result<_>>()?))
    }

    fn list_or_struct(&self, fields: Fields) -> Value {
        let index = |name: &str| {
            name.parse::<usize>().ok().filter(|&index| index < MAX_INDEX && index.to_string() == name)
        };
        if !self.may_be_list || !fields.iter().all(|(name, _)| index(name).is_some()) {
            return Value::Struct(fields);
        }
        let mut items = Vec::new();
        for (index, item) in fields.into_iter().filter_map(|(name, item)| Some((index(&name)?, item))) {
            items.resize(items.len().max(index + 1), Value::None);
            items[index] = item;
        }
        Value::Seq(items)
    }

    /// This path's own cell in a row of an export, and the fields below it. An empty cell is no field.
    fn parts(&self, cells: &mut impl Cells) -> Result<(Value, Fields)> {
        let mut own = Value::None;
        for &column in &self.columns {
            if own == Value::None {
                own = cells(column)?;
            }
        }
        let mut fields = Vec::new();
        for (name, child) in &self.children {
            match child.parts(cells)? {
                (Value::None, below) if below.is_empty() => {}
                (cell, below) if below.is_empty() => fields.push((name.clone(), cell)),
                // The cell only names the variant that the fields are of.
                (_, below) => fields.push((name.clone(), child.list_or_struct(below))),
            }
        }
        Ok((own, fields))
    }
}

/// Reads the rows of another program's table.
pub(crate) struct Foreign {
    keys: Keys,
    root: Nest,
}

impl Foreign {
    /// A name stays one key if it has the look of words, or if a column has its start.
    pub fn new(names: &[String]) -> Self {
        let known: HashSet<&str> = names.iter().map(String::as_str).collect();
        let mut root = Nest::default();
        for (column, name) in names.iter().enumerate() {
            let is_step = |step: &str| !step.is_empty() && !step.contains([' ', '\\']);
            let is_path = name.split('.').all(is_step)
                && name.split('.').count() <= MAX_DEPTH as usize
                && name.match_indices('.').all(|(dot, _)| !known.contains(&name[..dot]));
            match is_path {
                true => root.add(name.split('.'), column),
                false => root.child(name).columns.push(column),
            }
        }
        Self { keys: root.children.iter().map(|(name, _)| name.clone()).collect(), root }
    }

    pub fn row(&self, cells: &mut impl Cells) -> Result<Content> {
        let mut values = Vec::with_capacity(self.keys.len());
        for (_, child) in &self.root.children {
            values.push(child.value(cells)?);
        }
        Ok(Content::Keyed(self.keys.clone(), values))
    }
}

/// Reads the rows of an export back into the objects that `cat --json` prints.
pub(crate) struct Exported {
    envelope: BTreeMap<Arc<str>, usize>,
    value: Nest,
}

impl Exported {
    /// `names` has each column that is read, with its index.
    pub fn new<'n>(names: impl Iterator<Item = (usize, &'n str)>) -> Result<Self> {
        let mut exported = Self { envelope: BTreeMap::new(), value: Nest::default() };
        for (column, name) in names {
            ensure!(
                steps(name).count() <= MAX_DEPTH as usize + 1,
                "column {} is nested more than {MAX_DEPTH} levels deep; rename it",
                column + 1
            );
            match ENVELOPE.contains(&name) {
                true => _ = exported.envelope.insert(name.into(), column),
                false => exported.value.add(path_of(name).into_iter().flat_map(steps), column),
            }
        }
        Ok(exported)
    }

    pub fn row(&self, cells: &mut impl Cells) -> Result<Content> {
        let (own, mut fields) = self.value.parts(cells)?;
        let names_a_variant = fields.iter().any(|(name, _)| own.as_str() == Some(name));
        let value = match own {
            own if fields.is_empty() => own,
            own if own == Value::None || names_a_variant => self.value.list_or_struct(fields),
            own => {
                fields.push((VALUE.into(), own));
                logged::object(fields)
            }
        };
        let mut row = Fields::with_capacity(self.envelope.len() + 1);
        for (name, &column) in &self.envelope {
            row.push((name.clone(), cells(column)?));
        }
        row.push((VALUE.into(), value));
        Ok(Value::Struct(row).into())
    }
}

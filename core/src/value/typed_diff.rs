//! Finds the fields in which two values of one Rust type differ, without making a [`Value`] of all that is equal.
//!
//! Allocating those is most of what a plain comparison costs, and a rollback game makes one in every frame.

use std::ops::ControlFlow::{self, Break, Continue};

use serde::Serialize;

use super::diff::{FieldDifference, Missing, field_difference, for_each_difference};
use super::{Columns, Kind, Reading, Value, ValueError};
use crate::steps::step_for;
use crate::text::join;

/// Compares values of one type by field. Keep it from one comparison to the next, and it keeps its memory.
#[derive(Debug, Default)]
pub struct Differ([Columns; 2]);

impl Differ {
    /// The first `limit` fields in which two values differ, as the state's hash sees them.
    pub fn differences<T: Serialize + ?Sized>(
        &mut self,
        a: &T,
        b: &T,
        limit: usize,
    ) -> Result<Vec<FieldDifference>, ValueError> {
        self.fill([a, b])?;
        let mut walk = Walk { sides: &mut self.0, path: Vec::new(), found: Vec::new(), limit };
        if walk.nodes([0, 0])? != Break(Stop::UnlikeStructs) {
            return Ok(walk.found);
        }
        self.fill([a, b])?;
        let values = [self.0[0].part_value(0)?, self.0[1].part_value(0)?];
        let mut walk = Walk { sides: &mut self.0, path: Vec::new(), found: Vec::new(), limit };
        let _ = walk.report(Some(&values[0]), Some(&values[1]));
        Ok(walk.found)
    }

    fn fill<T: Serialize + ?Sized>(&mut self, values: [&T; 2]) -> Result<(), ValueError> {
        for (columns, value) in self.0.iter_mut().zip(values) {
            columns.clear();
            columns.push_part(value).inspect_err(|_| *columns = Columns::default())?;
            // A hash set is then read as a map of keys, which are compared in any order.
            let reading = |shape| Reading { is_unordered: columns.is_unordered(shape), ..Reading::default() };
            columns.read_as((0..columns.shapes.len() as u32).map(reading).collect());
        }
        Ok(())
    }
}

#[derive(PartialEq)]
enum Stop {
    Full,
    /// Their fields cannot be read side by side.
    UnlikeStructs,
}

enum Step {
    Index(usize),
    /// The shape of a field or variant on the first side.
    Named(u32),
}

type Flow = Result<ControlFlow<Stop>, ValueError>;

struct Walk<'c> {
    sides: &'c mut [Columns; 2],
    path: Vec<Step>,
    found: Vec<FieldDifference>,
    limit: usize,
}

impl Walk<'_> {
    fn nodes(&mut self, [a, b]: [u32; 2]) -> Flow {
        let shapes = [self.sides[0].take_shape(a)?, self.sides[1].take_shape(b)?];
        self.shapes(shapes)
    }

    fn shapes(&mut self, shapes: [u32; 2]) -> Flow {
        let [a, b] = &mut *self.sides;
        let kind = a.kind_of(shapes[0]);
        let is_alike = kind == b.kind_of(shapes[1]);
        let payloads = [a.child_of(shapes[0]), b.child_of(shapes[1])];
        match kind {
            Kind::Field if is_alike => self.structs(shapes),
            Kind::Seq | Kind::Tuple if is_alike && !a.is_unordered(shapes[0]) => self.lists(shapes),
            Kind::Some if is_alike => self.nodes(payloads),
            Kind::Variant if is_alike && a.name_of(shapes[0]) == b.name_of(shapes[1]) => {
                self.under(Step::Named(shapes[0]), |walk| walk.nodes(payloads))
            }
            _ => {
                let values = [a.take_part_value(shapes[0])?, b.take_part_value(shapes[1])?];
                Ok(self.report(Some(&values[0]), Some(&values[1])))
            }
        }
    }

    fn under(&mut self, step: Step, compare: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.path.push(step);
        let flow = compare(self);
        self.path.pop();
        flow
    }

    fn structs(&mut self, mut links: [u32; 2]) -> Flow {
        loop {
            let [a, b] = &mut *self.sides;
            let (fields, values) = match (a.take_field(&mut links[0], 0)?, b.take_field(&mut links[1], 0)?) {
                (None, None) => return Ok(Continue(())),
                (Some(ours), Some(theirs)) if a.name_of(ours.0) == b.name_of(theirs.0) => {
                    ([ours.0, theirs.0], [ours.1, theirs.1])
                }
                _ => return Ok(Break(Stop::UnlikeStructs)),
            };
            if let stop @ Break(_) = self.under(Step::Named(fields[0]), |walk| walk.shapes(values))? {
                return Ok(stop);
            }
            links = [self.sides[0].take_link_after(fields[0])?, self.sides[1].take_link_after(fields[1])?];
        }
    }

    fn lists(&mut self, shapes: [u32; 2]) -> Flow {
        let lists = [self.sides[0].take_list(shapes[0])?, self.sides[1].take_list(shapes[1])?];
        for index in 0..lists[0].1.max(lists[1].1) {
            let nodes = lists.map(|(list, length)| (index < length).then(|| list.node_of(index)));
            let flow = self.under(Step::Index(index), |walk| match nodes {
                [Some(a), Some(b)] => walk.nodes([a, b]),
                _ => {
                    let [a, b] = [walk.value(0, nodes[0])?, walk.value(1, nodes[1])?];
                    Ok(walk.report(a.as_ref(), b.as_ref()))
                }
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(Continue(()))
    }

    fn value(&mut self, side: usize, node: Option<u32>) -> Result<Option<Value>, ValueError> {
        let columns = &mut self.sides[side];
        node.map(|node| columns.take_shape(node).and_then(|shape| columns.take_part_value(shape))).transpose()
    }

    /// Keeps the differences between two values at the present path.
    fn report(&mut self, a: Option<&Value>, b: Option<&Value>) -> ControlFlow<Stop> {
        let mut keep = |field: &str, a: Option<&Value>, b: Option<&Value>| {
            if self.found.len() == self.limit {
                return Break(());
            }
            let path = self.path.iter().fold(String::new(), |path, step| match *step {
                Step::Index(index) => join(&path, &index.to_string()),
                Step::Named(shape) => join(&path, &step_for(self.sides[0].name_of(shape))),
            });
            self.found.push(field_difference(&join(&path, field), a.cloned(), b.cloned()));
            Continue(())
        };
        match a.zip(b) {
            Some((a, b)) => for_each_difference(a, b, Missing::Differs, &mut keep),
            None => keep("", a, b),
        }
        .map_break(|()| Stop::Full)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashSet};

    use super::*;
    use crate::Rng;

    #[derive(Serialize)]
    enum Thing {
        Bare,
        Number(f32),
        Pair(Option<Box<Thing>>, String),
        List(Vec<Thing>),
        Map(BTreeMap<u64, Thing>),
        Named {
            #[serde(skip_serializing_if = "Option::is_none")]
            maybe: Option<u64>,
            inner: Box<Thing>,
        },
    }

    /// Equal `shape` streams give things that are alike but for the choices that `noise` upsets.
    fn thing(shape: &mut Rng, noise: &mut Rng, depth: u32) -> Thing {
        let mut pick = |bound: u64| (shape.below(bound) + u64::from(noise.chance(0.06))) % bound;
        let (kind, size, flag) = (pick(if depth == 0 { 2 } else { 6 }), pick(4), pick(2) == 0);
        let mut inner = || thing(shape, noise, depth - 1);
        match kind {
            0 => Thing::Bare,
            1 => Thing::Number([0.0, -0.0, f32::NAN, 1.0][size as usize]),
            2 => Thing::Pair(flag.then(|| inner().into()), size.to_string()),
            3 => Thing::List((0..size).map(|_| inner()).collect()),
            4 => Thing::Map((0..size).map(|key| (key, inner())).collect()),
            _ => Thing::Named { maybe: flag.then_some(size), inner: inner().into() },
        }
    }

    #[test]
    fn it_finds_what_a_comparison_of_whole_values_does() {
        let mut differ = Differ::default();
        let mut total = 0;
        for seed in 0..2000 {
            let [a, b] =
                ["a", "b"].map(|side| thing(&mut Rng::new(seed, "shape"), &mut Rng::new(seed, side), 4));
            let mut expected = Vec::new();
            let [whole_a, whole_b] = [&a, &b].map(|thing| Value::of(thing).unwrap());
            let _ = for_each_difference(&whole_a, &whole_b, Missing::Differs, &mut |field, a, b| {
                expected.push(field_difference(field, a.cloned(), b.cloned()));
                Continue(())
            });
            expected.truncate(3);
            total += expected.len();
            assert_eq!(
                format!("{:?}", differ.differences(&a, &b, 3).unwrap()),
                format!("{expected:?}"),
                "seed {seed}"
            );
        }
        assert!(total > 500);
    }

    #[test]
    fn the_order_of_a_hash_set_is_no_difference() {
        let [a, b]: [HashSet<u8>; 2] = [(0..99).collect(), (0..99).collect()];
        assert_eq!(Differ::default().differences(&a, &b, 9).unwrap(), []);
    }
}

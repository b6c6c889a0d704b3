//! Positions in a type, and a walk over those that some values have revealed.

use std::sync::Arc;

use super::{Columns, Kind};
use crate::steps::step_for;

/// Positions below this are compared by value, but their types are not followed.
pub const MAX_PATH_STEPS: usize = 64;

/// One step from a value to something in it. Options and newtypes take none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathStep {
    /// A field of a struct.
    Field(Arc<str>),
    /// A variant of an enum, and its payload.
    Variant(Arc<str>),
    /// An item of a tuple.
    Index(u8),
    /// Every item of a list, or every value of a map.
    Item,
    /// Every key of a map.
    Key,
}

/// A position in a type.
pub type Path = Vec<PathStep>;

impl PathStep {
    /// The name of a field or variant.
    pub fn name(&self) -> Option<&Arc<str>> {
        match self {
            Self::Field(name) | Self::Variant(name) => Some(name),
            _ => None,
        }
    }

    /// The same kind of step under another name.
    pub fn renamed(&self, name: Arc<str>) -> Self {
        match self {
            Self::Field(_) => Self::Field(name),
            Self::Variant(_) => Self::Variant(name),
            nameless => nameless.clone(),
        }
    }
}

/// A path as rules and reports spell it, such as `units.*.pos.0`.
pub fn path_text(path: &[PathStep]) -> String {
    let spell = |step: &PathStep| match step {
        PathStep::Field(name) | PathStep::Variant(name) => step_for(name).into_owned(),
        PathStep::Index(index) => index.to_string(),
        PathStep::Item => "*".to_owned(),
        PathStep::Key => "@key".to_owned(),
    };
    path.iter().map(spell).collect::<Vec<_>>().join(".")
}

/// A shape that [`Columns::walk`] has come to.
#[derive(Clone, Copy)]
pub struct Visit<'w> {
    /// The position of the value that it belongs to.
    pub position: &'w [PathStep],
    /// Its id.
    pub shape: u32,
    /// False for the second and later fields of a struct, and for the end after them.
    pub starts_value: bool,
}

impl Columns {
    /// Visits every shape, parents first, by the stored names. Recursion is followed once.
    pub fn walk(&self, mut visit: impl FnMut(Visit<'_>)) {
        let mut position = Path::new();
        // Each is a node, how many steps lead to its parent, its own step, and whether it starts a value.
        let mut stack: Vec<(u32, usize, Option<PathStep>, bool)> = vec![(0, 0, None, true)];
        while let Some((node, depth, step, starts_value)) = stack.pop() {
            position.truncate(depth);
            position.extend(step);
            let first_child = stack.len();
            for id in self.shapes_of(node) {
                visit(Visit { position: &position, shape: id, starts_value });
                let shape = &self.shapes[id as usize];
                for (index, child) in shape.children().enumerate() {
                    let step = match (shape.kind, index) {
                        (Kind::Field | Kind::Variant, 0) => self.step_into(id),
                        (Kind::Tuple, _) => Some(PathStep::Index(index as u8)),
                        (Kind::Map, 0) => Some(PathStep::Key),
                        (Kind::Seq | Kind::Map, _) => Some(PathStep::Item),
                        _ => None,
                    };
                    let is_next_field = shape.kind == Kind::Field && index == 1;
                    if step.is_none() || position.len() < MAX_PATH_STEPS {
                        stack.push((child, position.len(), step, !is_next_field));
                    }
                }
            }
            stack[first_child..].reverse();
        }
    }

    /// The step into a field or variant, by its stored name.
    pub fn step_into(&self, shape: u32) -> Option<PathStep> {
        let shape = &self.shapes[shape as usize];
        match shape.kind {
            Kind::Field => Some(PathStep::Field(shape.name.clone())),
            Kind::Label | Kind::Variant => Some(PathStep::Variant(shape.name.clone())),
            _ => None,
        }
    }

    /// The path of the field or variant that a walk has come to.
    pub fn named_path(&self, visit: Visit<'_>) -> Option<Path> {
        Some([visit.position, &[self.step_into(visit.shape)?]].concat())
    }
}

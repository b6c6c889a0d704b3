//! A series of paths, each written as the start that it shares with the one before, and the rest.

use afteraction_core::value::{Kind, MAX_PATH_STEPS, Path, PathStep};

use crate::error::{FormatError, Result, ensure};
use crate::wire::{Budget, Payload, Reader};

/// A path may end in a field's name just below the deepest position.
const MAX_STEPS: usize = MAX_PATH_STEPS + 1;

/// The path that was written or read last.
#[derive(Default)]
pub(super) struct Paths(Path);

fn charge(budget: &mut Budget, path: &[PathStep]) -> Result<()> {
    budget.charge_bytes(size_of::<Path>() + size_of_val(path))
}

impl Paths {
    pub fn write(&mut self, out: &mut Payload, path: &[PathStep]) -> Result<()> {
        charge(&mut out.budget, path)?;
        let shared = self.0.iter().zip(path).take_while(|(a, b)| a == b).count();
        out.count(shared);
        out.count(path.len() - shared);
        for step in &path[shared..] {
            out.byte(match step {
                PathStep::Field(_) => Kind::Field,
                PathStep::Variant(_) => Kind::Variant,
                PathStep::Index(_) => Kind::Tuple,
                PathStep::Item => Kind::Seq,
                PathStep::Key => Kind::Map,
            } as u8);
            match step {
                PathStep::Field(name) | PathStep::Variant(name) => out.name(name)?,
                PathStep::Index(index) => out.byte(*index),
                PathStep::Item | PathStep::Key => {}
            }
        }
        self.0 = path.to_vec();
        Ok(())
    }

    pub fn read(&mut self, input: &mut Reader<'_>, budget: &mut Budget) -> Result<Path> {
        let shared = input.count(MAX_STEPS, "steps in a path")?;
        ensure(shared <= self.0.len(), "a path shares more steps than there are")?;
        self.0.truncate(shared);
        for _ in 0..input.count(MAX_STEPS - shared, "steps in a path")? {
            self.0.push(match Kind::from_id(input.byte()?) {
                Some(Kind::Field) => PathStep::Field(input.name()?.into()),
                Some(Kind::Variant) => PathStep::Variant(input.name()?.into()),
                Some(Kind::Tuple) => PathStep::Index(input.byte()?),
                Some(Kind::Seq) => PathStep::Item,
                Some(Kind::Map) => PathStep::Key,
                _ => return Err(FormatError::Malformed("a path has an unknown step")),
            });
        }
        charge(budget, &self.0)?;
        Ok(self.0.clone())
    }
}

//! A struct whose fields are known only at run time.

use serde::Serialize;
use serde::ser::SerializeStruct;

use super::entries::AnyValue;
use super::hash::Hasher;
use super::serialize::{RecordFeeder, open_struct};
use super::{Columns, FieldHasher, ValueError};

/// Takes the fields of an entity, one for each of its components.
///
/// Each keeps its Rust type on the way. Behind a `dyn Serialize`, a `HashMap` could not be told from a map whose order matters.
pub struct Fields<'s> {
    open: Open<'s>,
    outcome: Result<(), ValueError>,
}

enum Open<'s> {
    Hash(RecordFeeder<'s, Hasher>),
    Columns(RecordFeeder<'s, Columns>),
    Fields(RecordFeeder<'s, FieldHasher>),
}

macro_rules! on_record {
    ($open:expr, $record:pat => $call:expr) => {
        match $open {
            Open::Hash($record) => $call,
            Open::Columns($record) => $call,
            Open::Fields($record) => $call,
        }
    };
}

impl Fields<'_> {
    /// Adds a field.
    pub fn add<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) {
        if self.outcome.is_ok() {
            self.outcome = on_record!(&mut self.open, record => record.serialize_field(name, value));
        }
    }

    /// Names a field that this entity lacks. A field that is never named is taken to be unknown to the build, and is not compared.
    pub fn lack(&mut self, name: &'static str) {
        if self.outcome.is_ok() {
            self.outcome = on_record!(&mut self.open, record => record.skip_field(name));
        }
    }
}

impl std::fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fields").finish_non_exhaustive()
    }
}

/// The value that a function writes field by field.
pub(crate) struct Written<F>(pub F);

impl<F: Fn(&mut Fields<'_>)> Written<F> {
    fn write(&self, open: Open<'_>) -> Result<(), ValueError> {
        let mut fields = Fields { open, outcome: Ok(()) };
        self.0(&mut fields);
        fields.outcome?;
        on_record!(fields.open, record => record.end())
    }
}

impl<F: Fn(&mut Fields<'_>)> AnyValue for Written<F> {
    fn hash(&self) -> Result<u64, ValueError> {
        let mut hasher = Hasher::default();
        self.write(Open::Hash(open_struct(&mut hasher, 0, 0)?))?;
        Ok(hasher.state)
    }

    fn feed_columns(&self, columns: &mut Columns, node: u32) -> Result<(), ValueError> {
        self.write(Open::Columns(open_struct(columns, node, 1)?))
    }

    fn feed_fields(&self, hasher: &mut FieldHasher, node: u32) -> Result<(), ValueError> {
        self.write(Open::Fields(open_struct(hasher, node, 1)?))
    }
}

//! A row's value, in the form that is quickest to build: rows with the same keys share one list of them.

use std::rc::Rc;
use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::value::{Columns, ValueError};

pub(crate) type Keys = Rc<[Arc<str>]>;

/// What stands for a value that has been taken out. No log has it.
pub(crate) const TAKEN: Value = Value::Unit;

pub(crate) enum Content {
    /// An object.
    Keyed(Keys, Vec<Value>),
    Whole(Value),
}

impl From<Value> for Content {
    fn from(value: Value) -> Self {
        let Value::Struct(fields) = value else { return Self::Whole(value) };
        let (keys, values): (Vec<_>, _) = fields.into_iter().unzip();
        Self::Keyed(keys.into(), values)
    }
}

fn is_there(value: &Value) -> bool {
    !matches!(value, Value::Unit)
}

impl Content {
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        let (keys, values) =
            if let Self::Keyed(keys, values) = self { (&**keys, &**values) } else { (&[][..], &[][..]) };
        keys.iter().map(|key| &**key).zip(values).filter(|(_, value)| is_there(value))
    }

    /// Whether it had keys, and all have been taken out.
    pub fn is_used_up(&self) -> bool {
        matches!(self, Self::Keyed(keys, values) if !keys.is_empty() && !values.iter().any(is_there))
    }

    pub fn into_value(self) -> Value {
        match self {
            Self::Whole(value) => value,
            Self::Keyed(keys, values) => {
                let fields = keys.iter().zip(values).filter(|(_, value)| is_there(value));
                Value::Struct(fields.map(|(key, value)| (key.clone(), value)).collect())
            }
        }
    }

    pub fn push_to(&self, columns: &mut Columns) -> Result<(), ValueError> {
        match self {
            Self::Whole(value) => columns.push_value(value),
            Self::Keyed(..) => columns.push_fields(self.fields()),
        }
    }
}

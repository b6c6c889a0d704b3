//! The kinds of value that a column has held, and the one type that holds them all exactly.

use afteraction_core::Value;

use crate::logged::NOT_FINITE;
use crate::table::cells::is_text;

const BOOL: u16 = 1;
const INTEGER: u16 = 1 << 1;
const NEGATIVE: u16 = 1 << 2;
/// An integer that a double would round.
const LARGE: u16 = 1 << 3;
const ABOVE_SIGNED: u16 = 1 << 4;
const SINGLE: u16 = 1 << 5;
const DOUBLE: u16 = 1 << 6;
/// A float that a log holds as text.
const SPELT_FLOAT: u16 = 1 << 7;
const TEXT: u16 = 1 << 8;
const OTHER: u16 = 1 << 9;

#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u16);

impl Kinds {
    pub fn add(&mut self, cell: &Value) {
        let flag = |is_set: bool, flag: u16| if is_set { flag } else { 0 };
        self.0 |= match *cell {
            Value::Bool(_) => BOOL,
            Value::I64(number) => {
                INTEGER | flag(number < 0, NEGATIVE) | flag(number.unsigned_abs() > 1 << 53, LARGE)
            }
            Value::U64(number) => {
                INTEGER | flag(number > 1 << 53, LARGE) | flag(number >= 1 << 63, ABOVE_SIGNED)
            }
            Value::F32(_) => SINGLE,
            Value::F64(_) => DOUBLE,
            Value::Str(ref text) if NOT_FINITE.contains(&&**text) => SPELT_FLOAT,
            _ if is_text(cell) => TEXT,
            _ => OTHER,
        };
    }
}

#[cfg(feature = "parquet")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Bool,
    Signed,
    Unsigned,
    Single,
    Double,
    Text,
    /// Text, in which a cell is JSON if it reads as that.
    Mixed,
}

#[cfg(feature = "parquet")]
impl Kinds {
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn narrowest_type(self) -> Type {
        let types = [
            (Type::Bool, BOOL),
            (Type::Signed, INTEGER | NEGATIVE | LARGE),
            (Type::Unsigned, INTEGER | LARGE | ABOVE_SIGNED),
            (Type::Single, if self.0 & SINGLE == 0 { 0 } else { SINGLE | SPELT_FLOAT }),
            (Type::Double, INTEGER | NEGATIVE | SINGLE | DOUBLE | SPELT_FLOAT),
            (Type::Text, TEXT | SPELT_FLOAT),
        ];
        types.into_iter().find(|(_, holds)| self.0 & !holds == 0).map_or(Type::Mixed, |(type_, _)| type_)
    }
}

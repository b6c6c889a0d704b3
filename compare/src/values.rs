//! Decides, under the rules, which fields of two values differ.

use std::ops::ControlFlow;

use afteraction_core::steps::step_for;
use afteraction_core::text::join;
use afteraction_core::value::{Missing, ValueTools, field_difference, for_each_difference, is_identical};
use afteraction_core::{FieldDifference, Value};

use crate::rules::pattern::covers;
use crate::rules::{Rules, Tolerance};

const MAX_FIELDS_SHOWN: usize = 64;

/// The rules as they apply to the values of one type or part.
#[derive(Clone, Copy)]
pub(crate) struct ValueRules<'a> {
    pub rules: &'a Rules,
    pub type_name: &'a str,
    /// Whole paths whose values are of another sort on each side.
    pub incomparable: &'a [String],
    /// Whether `-0.0` differs from `0.0` where there is no tolerance, as it does in a hash.
    pub is_bitwise: bool,
}

/// A number in the form in which it is compared.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl Number {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Some(inner) => Self::of(inner),
            Value::F32(single) => Some(Self::Single(*single)),
            Value::F64(double) => Some(Self::Double(*double)),
            _ => value.as_integer().map(Self::Integer),
        }
    }

    #[inline]
    fn widen(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Single(single) => single.into(),
            Self::Double(double) => double,
        }
    }

    /// How far apart two numbers are, unless they match. Widening a field is no change of its values.
    #[inline(always)]
    pub fn distance(self, other: Self, tolerance: Tolerance, is_bitwise: bool) -> Option<f64> {
        let (a, b) = (self.widen(), other.widen());
        if is_bitwise && a == b && a.to_bits() != b.to_bits() && tolerance.is_exact() {
            return Some(0.0);
        }
        let distance = match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.abs_diff(b) as f64,
            (Self::Single(_), Self::Double(_)) | (Self::Double(_), Self::Single(_))
                if a as f32 == b as f32 =>
            {
                0.0
            }
            // A large integer is rounded on its way to a float, and a float that large is whole.
            (Self::Integer(integer), float) | (float, Self::Integer(integer)) if is_whole(float.widen()) => {
                integer.abs_diff(float.widen() as i128) as f64
            }
            _ => float_distance(a, b).unwrap_or(0.0),
        };
        (distance != 0.0 && !tolerance.allows(a, b, distance)).then_some(distance)
    }
}

/// Whether an `i128` holds it, but for the one past the largest, which is as near as a float gets to that.
fn is_whole(float: f64) -> bool {
    float.fract() == 0.0 && float.abs() <= i128::MAX as f64
}

/// How far apart two floats are, unless they are equal. A NaN equals any other.
#[inline(always)]
pub(crate) fn float_distance(a: f64, b: f64) -> Option<f64> {
    (a != b && !(a.is_nan() && b.is_nan())).then(|| (a - b).abs())
}

pub(crate) type Report<'r> =
    dyn FnMut(&str, Option<&Value>, Option<&Value>, Option<f64>) -> ControlFlow<()> + 'r;

impl ValueRules<'_> {
    /// The tolerance at a field, or nothing if the field is not compared.
    pub fn tolerance(&self, field: &str) -> Option<Tolerance> {
        let path = join(self.type_name, field);
        let is_left_out =
            self.rules.ignores(&path) || self.incomparable.iter().any(|known| covers(known, &path));
        (!is_left_out).then(|| self.rules.tolerance_at(&path))
    }

    pub fn differences(&self, a: &Value, b: &Value, report: &mut Report<'_>) -> ControlFlow<()> {
        self.walk(a, b, Missing::IsNone, report)
    }

    fn walk(&self, a: &Value, b: &Value, missing: Missing, report: &mut Report<'_>) -> ControlFlow<()> {
        for_each_difference(a, b, missing, &mut |field, a, b| {
            let Some(tolerance) = self.tolerance(field) else { return ControlFlow::Continue(()) };
            match a.and_then(Number::of).zip(b.and_then(Number::of)) {
                Some((x, y)) => match x.distance(y, tolerance, self.is_bitwise) {
                    Some(distance) => report(field, a, b, Some(distance)),
                    None => ControlFlow::Continue(()),
                },
                None => report(field, a, b, None),
            }
        })
    }

    pub fn matches(&self, a: &Value, b: &Value) -> bool {
        is_identical(a, b) || self.differences(a, b, &mut |_, _, _, _| ControlFlow::Break(())).is_continue()
    }

    /// The first differing fields, as a report shows them.
    pub fn fields(&self, a: &Value, b: &Value) -> Vec<FieldDifference> {
        self.first_fields(a, b, Missing::IsNone)
    }

    fn first_fields(&self, a: &Value, b: &Value, missing: Missing) -> Vec<FieldDifference> {
        let mut fields = Vec::new();
        let _ = self.walk(a, b, missing, &mut |field, a, b, _| {
            fields.push(field_difference(field, a.cloned(), b.cloned()));
            if fields.len() < MAX_FIELDS_SHOWN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        fields
    }
}

/// The first 64 fields in which two values differ, with numbers matching within `tolerance`.
pub fn differing_fields(a: &Value, b: &Value, tolerance: f64) -> Vec<FieldDifference> {
    let rules = Rules { everywhere: Tolerance { abs: tolerance, rel: 0.0 }, ..Rules::new() };
    ValueRules { rules: &rules, type_name: "", incomparable: &[], is_bitwise: true }.first_fields(
        a,
        b,
        Missing::Differs,
    )
}

/// Rewrites a typed value as its JSON would be imported, so that it can be held against an imported log.
pub(crate) fn loosen(value: &mut Value) {
    *value = match std::mem::replace(value, Value::None) {
        Value::Unit => Value::None,
        Value::Char(letter) => Value::Str(letter.into()),
        Value::Actor(id) => Value::Str(id.to_string()),
        Value::Bytes(bytes) => Value::Seq(bytes.into_iter().map(|byte| Value::U64(byte.into())).collect()),
        Value::Variant(name, Some(payload)) => Value::Struct(vec![(name, *payload)]),
        Value::Map(entries) if entries.iter().all(|(key, _)| key.is_simple_key()) => Value::Struct(
            entries.into_iter().map(|(key, value)| (key.as_key().as_ref().into(), value)).collect(),
        ),
        Value::Map(entries) => {
            Value::Seq(entries.into_iter().map(|(key, value)| Value::Seq(vec![key, value])).collect())
        }
        number @ (Value::F32(_) | Value::F64(_))
            if number.as_f64().is_some_and(|float| !float.is_finite()) =>
        {
            Value::Str(number.to_string())
        }
        other => other,
    };
    match value {
        Value::Some(inner) => loosen(inner),
        Value::Seq(items) | Value::Tuple(items) => items.iter_mut().for_each(loosen),
        Value::Struct(fields) => fields.iter_mut().for_each(|(_, value)| loosen(value)),
        _ => {}
    }
}

/// Visits each value that has no others in it, with its dotted path, in which `*` is any item.
pub(crate) fn for_each_leaf(path: &mut String, value: &mut Value, visit: &mut impl FnMut(&str, &mut Value)) {
    let mut descend = |step: &str, child: &mut Value| {
        let length = path.len();
        path.extend([".", &step_for(step)]);
        for_each_leaf(path, child, visit);
        path.truncate(length);
    };
    match value {
        Value::Variant(name, Some(payload)) => descend(name, payload),
        Value::Struct(fields) if !fields.is_empty() => {
            fields.iter_mut().for_each(|(name, field)| descend(name, field))
        }
        Value::Seq(items) | Value::Tuple(items) => items.iter_mut().for_each(|item| descend("*", item)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, item)| descend("*", item)),
        Value::Some(inner) => for_each_leaf(path, inner, visit),
        leaf => visit(path, leaf),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_past_the_precision_of_a_float_has_its_exact_distance_from_one() {
        let distance = |float| {
            Number::Integer((1 << 53) + 1).distance(Number::Double(float), Tolerance::default(), false)
        };
        let near = (1u64 << 53) as f64;
        assert_eq!([near - 1.0, near, near + 2.0].map(distance), [2.0, 1.0, 1.0].map(Some));
        assert_eq!(distance(f64::INFINITY), Some(f64::INFINITY));
    }
}

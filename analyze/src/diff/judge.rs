//! Decides, under the rules, which fields of two values differ.

use std::ops::ControlFlow;

use afteraction_core::Value;
use afteraction_core::value::{ValueTools, for_each_difference};

use super::rules::{Rules, Tolerance, covers, join};
use super::schema::Reshaping;

/// The judge of one type or part.
#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub rules: &'a Rules,
    pub type_name: &'a str,
    pub reshaping: Option<&'a Reshaping>,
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
    #[inline]
    pub fn distance(self, other: Self, tolerance: Tolerance) -> Option<f64> {
        let (a, b) = (self.widen(), other.widen());
        let distance = match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.abs_diff(b) as f64,
            (Self::Single(_), Self::Double(_)) | (Self::Double(_), Self::Single(_))
                if a as f32 == b as f32 =>
            {
                0.0
            }
            _ if a == b || (a.is_nan() && b.is_nan()) => 0.0,
            _ => (a - b).abs(),
        };
        (distance != 0.0 && !tolerance.allows(a, b, distance)).then_some(distance)
    }
}

pub(crate) type Report<'r> =
    dyn FnMut(&str, Option<&Value>, Option<&Value>, Option<f64>) -> ControlFlow<()> + 'r;

impl Judge<'_> {
    /// The tolerance at a field, or nothing if the field is not compared.
    pub fn tolerance(&self, field: &str) -> Option<Tolerance> {
        let path = join(self.type_name, field);
        let is_incomparable =
            self.reshaping.is_some_and(|type_| type_.incomparable.iter().any(|known| covers(known, &path)));
        (!is_incomparable && !self.rules.ignores(&path)).then(|| self.rules.tolerance_at(&path))
    }

    pub fn is_type_change(&self, field: &str) -> bool {
        let ends_with = |name: &String| {
            field.strip_suffix(&**name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        self.reshaping.is_some_and(|reshaping| reshaping.one_sided_fields.iter().any(ends_with))
    }

    pub fn differences(&self, a: &Value, b: &Value, report: &mut Report<'_>) -> ControlFlow<()> {
        for_each_difference(a, b, false, &mut |field, a, b| {
            let Some(tolerance) = self.tolerance(field) else { return ControlFlow::Continue(()) };
            match (a, b) {
                (None, Some(Value::None)) | (Some(Value::None), None) if !is_index(field) => {
                    ControlFlow::Continue(())
                }
                (None, _) | (_, None) if self.is_type_change(field) => ControlFlow::Continue(()),
                _ => match a.and_then(Number::of).zip(b.and_then(Number::of)) {
                    Some((x, y)) => x
                        .distance(y, tolerance)
                        .map_or(ControlFlow::Continue(()), |far| report(field, a, b, Some(far))),
                    None => report(field, a, b, None),
                },
            }
        })
    }

    pub fn matches(&self, a: &Value, b: &Value) -> bool {
        a == b || self.differences(a, b, &mut |_, _, _, _| ControlFlow::Break(())).is_continue()
    }
}

fn is_index(field: &str) -> bool {
    field.rsplit('.').next().is_some_and(|step| step.parse::<usize>().is_ok())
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

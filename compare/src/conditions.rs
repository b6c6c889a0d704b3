//! Conditions such as `units.*.hp < 0`, as the viewer, `find` and `cat` take them.

use std::cmp::Ordering;
use std::str::FromStr;

use afteraction_core::Value;
use afteraction_core::text::join;
use afteraction_core::value::ValueTools;

use crate::branches::{ANY, children, step_into, step_to};

/// Longer ones first, so that `<=` is not read as `<`.
const OPERATORS: [&str; 8] = ["==", "!=", "<=", ">=", "=", "<", ">", "~"];

/// Text that is not a list of conditions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ConditionError {
    #[error("{condition:?} has no value; write it like damage > 20")]
    NoValue { condition: String },
    #[error("{condition:?} has a second operator; put a comma between conditions, or quotes around a text")]
    SecondOperator { condition: String },
    #[error(
        "{condition:?} has a comma between digits; write 0.5 or 1000, and a space after a comma that means \"and\""
    )]
    DecimalComma { condition: String },
    #[error(
        "{condition:?} compares with a whole list or variant; name what is inside it, as in pos.0 = 2, or put quotes around a text"
    )]
    Compound { condition: String },
}

/// One test of what stands at a path.
#[derive(Clone, Debug)]
pub struct Condition {
    /// Dotted, with `*` for any item. It is empty for the value as a whole.
    pub path: String,
    operator: &'static str,
    wanted: String,
    integer: Option<i128>,
    float: Option<f64>,
}

/// A number, or a bool as 0 or 1. An imported log spells what is not finite as text.
pub fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Some(inner) => number(inner),
        Value::Bool(is_set) => Some(f64::from(*is_set)),
        Value::Str(text) if ["NaN", "inf", "-inf"].contains(&&**text) => text.parse().ok(),
        _ => value.as_f64(),
    }
}

fn first_operator(text: &str) -> Option<(usize, &'static str)> {
    let unquoted = text.split('"').next().unwrap_or_default();
    OPERATORS
        .iter()
        .filter_map(|&operator| Some((unquoted.find(operator)?, operator)))
        .min_by_key(|(at, _)| *at)
}

impl Condition {
    fn parse(text: &str) -> Result<Self, ConditionError> {
        let (path, operator, wanted) = match first_operator(text) {
            Some((at, operator)) => (text[..at].trim(), operator, text[at + operator.len()..].trim()),
            None => ("", "~", text),
        };
        if wanted.is_empty() {
            return Err(ConditionError::NoValue { condition: text.to_owned() });
        }
        if first_operator(wanted).is_some() || !wanted.starts_with('"') && wanted.contains("||") {
            return Err(ConditionError::SecondOperator { condition: text.to_owned() });
        }
        if operator != "~" && !wanted.starts_with('"') && wanted.contains(['(', '[', '{']) {
            return Err(ConditionError::Compound { condition: text.to_owned() });
        }
        let wanted = wanted.trim_matches('"').to_lowercase();
        Ok(Self {
            path: path.to_owned(),
            operator,
            integer: wanted.parse().ok(),
            float: wanted.parse().ok(),
            wanted,
        })
    }

    fn order(&self, value: &Value) -> Option<Ordering> {
        let found = number(value).filter(|_| self.float.is_some());
        match (value, value.as_integer().zip(self.integer), found) {
            (_, Some((found, wanted)), _) => Some(found.cmp(&wanted)),
            (_, _, Some(found)) if found.is_nan() => self.float?.is_nan().then_some(Ordering::Equal),
            (Value::F32(found), ..) => found.partial_cmp(&(self.float? as f32)),
            (_, _, Some(found)) => found.partial_cmp(&self.float?),
            (Value::None, ..) if self.wanted == "null" => Some(Ordering::Equal),
            // A variant goes by its name, whatever its payload.
            (Value::Variant(name, Some(_)), ..) if name.to_lowercase() == self.wanted => {
                Some(Ordering::Equal)
            }
            // Text is neither more nor less than a number.
            _ => Some(value.as_key().to_lowercase().cmp(&self.wanted))
                .filter(|order| order.is_eq() || (self.float.is_none() && value.as_f64().is_none())),
        }
    }

    /// Whether a value meets it.
    pub fn passes(&self, value: &Value) -> bool {
        let holds = |is: fn(Ordering) -> bool| self.order(value).is_some_and(is);
        match self.operator {
            "~" => value.as_key().to_lowercase().contains(&self.wanted),
            "!=" => !holds(Ordering::is_eq),
            "<" => holds(Ordering::is_lt),
            "<=" => holds(Ordering::is_le),
            ">" => holds(Ordering::is_gt),
            ">=" => holds(Ordering::is_ge),
            _ => holds(Ordering::is_eq),
        }
    }

    /// Whether a value is of a sort that could ever meet it. A struct is no number, and a number no word.
    pub fn fits(&self, value: &Value) -> bool {
        let is_compound = matches!(value, Value::Struct(_) | Value::Seq(_) | Value::Tuple(_) | Value::Map(_));
        match self.operator {
            "~" => true,
            _ if is_compound => false,
            _ if self.float.is_some() => true,
            _ if matches!(value, Value::Bool(_)) => ["true", "false"].contains(&&*self.wanted),
            _ => value.as_f64().is_none(),
        }
    }
}

/// Conditions that must all hold, written with commas between them.
///
/// Those whose paths agree up to a `*` are about the same item: `units.*.hp < 0, units.*.team = red`.
#[derive(Clone, Debug, Default)]
pub struct Conditions(Vec<Condition>);

impl FromStr for Conditions {
    type Err = ConditionError;

    fn from_str(text: &str) -> Result<Self, ConditionError> {
        let is_within_number = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
        if text.split('"').step_by(2).any(|unquoted| unquoted.as_bytes().windows(3).any(is_within_number)) {
            return Err(ConditionError::DecimalComma { condition: text.to_owned() });
        }
        let mut is_quoted = false;
        let is_separator = move |c| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        };
        let conditions = text.split(is_separator).map(str::trim).filter(|condition| !condition.is_empty());
        conditions.map(Condition::parse).collect::<Result<_, _>>().map(Self)
    }
}

/// The values that meet some conditions, each with its whole path.
pub type Witnesses<'v> = Vec<(String, &'v Value)>;

/// A condition, and what is left of its path.
type Open<'c> = (&'c str, &'c Condition);

impl Conditions {
    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter()
    }

    /// The values that meet them, if they hold.
    pub fn witnesses<'v>(&self, value: &'v Value) -> Option<Witnesses<'v>> {
        self.witnesses_at(self.0.iter().map(|condition| &*condition.path), value)
    }

    /// The same, with another spelling of each one's path.
    pub fn witnesses_at<'v, 'p>(
        &'p self,
        paths: impl Iterator<Item = &'p str>,
        value: &'v Value,
    ) -> Option<Witnesses<'v>> {
        let mut found = Vec::new();
        search(value, "", &paths.zip(&self.0).collect::<Vec<_>>(), &mut found).then_some(found)
    }
}

/// Leaves `found` as it was unless all hold.
fn search<'v>(value: &'v Value, at: &str, open: &[Open<'_>], found: &mut Witnesses<'v>) -> bool {
    let known = found.len();
    let holds = search_all(value, at, open, found);
    if !holds {
        found.truncate(known);
    }
    holds
}

fn search_all<'v>(value: &'v Value, at: &str, open: &[Open<'_>], found: &mut Witnesses<'v>) -> bool {
    let mut of_any_item: Vec<Open<'_>> = Vec::new();
    let mut by_child: Vec<(&str, &Value, Vec<Open<'_>>)> = Vec::new();
    for &(path, condition) in open {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        if path.is_empty() {
            let value = value.get("").unwrap_or(value);
            if !condition.passes(value) {
                return false;
            }
            found.extend(found.last().is_none_or(|(last, _)| last != at).then(|| (at.to_owned(), value)));
        } else if step == ANY {
            of_any_item.push((rest, condition));
        } else {
            let Some((key, child, rest)) = step_into(value, path) else { return false };
            match by_child.iter_mut().find(|(known, ..)| *known == key) {
                Some((.., open)) => open.push((rest, condition)),
                None => by_child.push((key, child, vec![(rest, condition)])),
            }
        }
    }
    if !by_child.iter().all(|(key, child, open)| search(child, &join(at, key), open, found)) {
        return false;
    }
    let path_to = |key: &str, item| join(at, &step_to(value, key, item));
    of_any_item.is_empty()
        || children(value)
            .filter(|(key, item)| search(item, &path_to(key, item), &of_any_item, found))
            .count()
            > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_meeting(text: &str) -> Option<Vec<String>> {
        #[derive(serde::Serialize)]
        enum Mood {
            Calm,
            Angry { at: u8 },
        }
        #[derive(serde::Serialize)]
        struct Unit {
            hp: i32,
            mood: Mood,
        }
        let units = [Unit { hp: -1, mood: Mood::Calm }, Unit { hp: 5, mood: Mood::Angry { at: 0 } }];
        let value = Value::of(&std::collections::BTreeMap::from([("the.units", units)])).unwrap();
        let witnesses = text.parse::<Conditions>().unwrap().witnesses(&value)?;
        Some(witnesses.into_iter().map(|(path, _)| path).collect())
    }

    #[test]
    fn conditions_below_one_star_are_about_one_item() {
        assert_eq!(paths_meeting("the.units.*.hp < 0, the.units.*.mood = angry"), None);
        assert_eq!(
            paths_meeting("the.units.*.hp > 0, the.units.*.mood = ANGRY").unwrap(),
            ["the.units.1.hp", "the.units.1.mood"]
        );
        assert_eq!(paths_meeting("the.units.0.hp < 0, the.units.*.mood.Angry.at = 0").unwrap().len(), 2);
    }

    #[test]
    fn a_path_that_is_not_there_meets_nothing() {
        assert_eq!(paths_meeting("the.units.2.hp != 0"), None);
    }

    #[test]
    fn conditions_joined_in_another_way_are_refused_and_not_taken_for_text() {
        assert!(matches!(
            "hp < 0 && x > 1".parse::<Conditions>(),
            Err(ConditionError::SecondOperator { .. })
        ));
        assert!(matches!("speed > 0,2".parse::<Conditions>(), Err(ConditionError::DecimalComma { .. })));
        assert!(matches!("aim = Some(0)".parse::<Conditions>(), Err(ConditionError::Compound { .. })));
        assert!(r#"say = "a > b, c""#.parse::<Conditions>().is_ok_and(|it| it.iter().count() == 1));
    }
}

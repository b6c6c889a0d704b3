//! A case's `[[assert]]`, which needs no reference.

use afteraction_capture::differences;
use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use serde::{Deserialize, Deserializer};

use crate::capture_spec::{BAD_TOLERANCE, is_amount};
use crate::error::Result;
use crate::moment::At;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Assertion {
    pub at: At,
    pub path: String,
    equals: Option<serde_json::Value>,
    #[serde(default, deserialize_with = "json_in_text")]
    equals_json: Option<serde_json::Value>,
    min: Option<f64>,
    max: Option<f64>,
    #[serde(default)]
    tolerance: f64,
}

fn json_in_text<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Option<serde_json::Value>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

impl Assertion {
    fn equals(&self) -> Option<&serde_json::Value> {
        self.equals.as_ref().or(self.equals_json.as_ref())
    }

    /// Refuses one that could never fail, or that has a key without effect.
    pub fn check(&self) -> std::result::Result<(), &'static str> {
        let limits = [self.min, self.max];
        if !is_amount(self.tolerance) {
            Err(BAD_TOLERANCE)
        } else if limits.iter().flatten().any(|limit| limit.is_nan()) {
            Err("`min` and `max` cannot be nan")
        } else if self.equals.is_some() && self.equals_json.is_some() {
            Err("give it `equals` or `equals_json`, and not both")
        } else if self.equals().is_none() && !limits.iter().flatten().any(|limit| limit.is_finite()) {
            Err("give it `equals`, or a finite `min` or `max`")
        } else {
            Ok(())
        }
    }

    /// Whether it holds for what was found at its path, and a line that says so.
    pub fn judge(&self, found: Option<&Value>) -> Result<(bool, String)> {
        let number = found.and_then(Value::as_f64);
        let mut wanted = Vec::new();
        if let Some(expected) = self.equals().map(Value::of).transpose()? {
            let is_equal =
                found.is_some_and(|found| differences(&expected, found, self.tolerance).is_empty());
            wanted.push((is_equal, expected.brief()));
        }
        wanted.extend(self.min.map(|min| (number.is_some_and(|it| it >= min), format!("at least {min}"))));
        wanted.extend(self.max.map(|max| (number.is_some_and(|it| it <= max), format!("at most {max}"))));
        let (holds, texts): (Vec<bool>, Vec<String>) = wanted.into_iter().unzip();
        let found = found.map_or("not in the state".to_owned(), |found| found.brief());
        Ok((!holds.contains(&false), format!("it is {found}, and should be {}", texts.join(" and "))))
    }
}

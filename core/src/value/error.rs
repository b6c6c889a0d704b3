//! What goes wrong between a Rust value and its stored form.

use std::fmt;

use crate::text::{printable, suggest};

/// A value could not be stored, or a stored value does not fit the type that asked for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    /// Innermost first, the order in which an error passes them.
    path: Vec<String>,
    problem: String,
    remedy: Option<String>,
    /// What to do when the value was typed by a person, not stored by an earlier build.
    remedy_for_text: Option<String>,
}

impl ValueError {
    #[cold]
    pub(crate) fn new(problem: impl Into<String>, remedy: Option<&str>) -> Self {
        let remedy = remedy.map(str::to_owned);
        Self(Box::new(Details { path: Vec::new(), problem: problem.into(), remedy, remedy_for_text: None }))
    }

    #[cold]
    pub(crate) fn malformed() -> Self {
        Self::new("the stored value does not follow its own schema", None)
    }

    #[cold]
    pub(crate) fn past_limit(what: &str, limit: usize) -> Self {
        Self::new(format!("more than {limit} {what}"), Some("split the value, or make it an asset"))
    }

    #[cold]
    pub(crate) fn too_deep() -> Self {
        let problem = format!("nested more than {} levels deep", crate::limits::MAX_DEPTH);
        Self::new(problem, Some("keep long chains in a Vec"))
    }

    #[cold]
    pub(crate) fn inside(mut self, field: impl fmt::Display) -> Self {
        const KEPT: usize = 16;
        if self.0.path.len() == KEPT {
            self.0.path.remove(0);
        }
        self.0.path.push(field.to_string());
        self
    }

    pub(crate) fn for_text(mut self) -> Self {
        self.0.remedy = self.0.remedy_for_text.take();
        self
    }

    /// The dotted path of the field at fault; empty for the value as a whole.
    pub fn field(&self) -> String {
        self.0.path.iter().rev().map(String::as_str).collect::<Vec<_>>().join(".")
    }

    fn mismatch(found: impl fmt::Display, expected: &dyn serde::de::Expected) -> Self {
        let remedy = "give the field a type that holds the stored value, or a new name";
        Self::new(format!("found {found}, expected {expected}"), Some(remedy))
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_empty() {
            write!(f, "field `{}`: ", printable(&self.field()))?;
        }
        f.write_str(&printable(&self.0.problem))?;
        self.0.remedy.iter().try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}

impl std::error::Error for ValueError {}

impl serde::ser::Error for ValueError {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self::new(problem.to_string(), None)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self::new(problem.to_string(), None)
    }

    fn invalid_type(found: serde::de::Unexpected<'_>, expected: &dyn serde::de::Expected) -> Self {
        Self::mismatch(found, expected)
    }

    fn invalid_value(found: serde::de::Unexpected<'_>, expected: &dyn serde::de::Expected) -> Self {
        Self::mismatch(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn serde::de::Expected) -> Self {
        Self::mismatch(format_args!("{length} items"), expected)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        let remedy = "keep the variant, or name it in #[serde(alias)] on its successor";
        let mut error = Self::new(format!("unknown variant {variant:?}"), Some(remedy));
        error.0.remedy_for_text = Some(suggest(variant, expected.iter().copied()));
        error
    }

    fn missing_field(field: &'static str) -> Self {
        let remedy = "mark a new field #[serde(default)], and a renamed one #[serde(alias)]";
        Self::new("no value", Some(remedy)).inside(field)
    }
}

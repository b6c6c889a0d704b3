//! Builds values from the tokens of JSON.

use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::limits::MAX_DEPTH;
use jiter::{Jiter, JiterError, Peek};
use rustc_hash::FxHashSet;

use crate::logged;

/// A value may stand in a line's envelope.
const MAX_LEVELS: u32 = MAX_DEPTH + 1;
const REMEMBERED_KEYS: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JsonError {
    #[error("{}", .0.error_type)]
    Syntax(JiterError),
    #[error("it is nested more than {MAX_DEPTH} levels deep")]
    TooDeep { at: usize },
}

impl JsonError {
    /// The byte at fault.
    pub fn at(&self) -> usize {
        match self {
            Self::Syntax(error) => error.index,
            Self::TooDeep { at } => *at,
        }
    }
}

impl From<JiterError> for JsonError {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

#[derive(Default)]
pub(crate) struct Parser {
    sorts_keys: bool,
    keys: FxHashSet<Arc<str>>,
    /// The first key that an object has had twice.
    pub repeated_key: Option<Arc<str>>,
}

impl Parser {
    /// One that gives values in the form of [`logged`].
    pub fn for_logs() -> Self {
        Self { sorts_keys: true, ..Self::default() }
    }

    /// The one value in a text.
    pub fn whole(&mut self, text: &str) -> Result<Value, JsonError> {
        let (value, length) = self.first(text.as_bytes())?;
        let rest = Jiter::new(&text.as_bytes()[length..]).finish();
        rest.map_err(|error| JiterError { index: length + error.index, ..error })?;
        Ok(value)
    }

    /// The value that some bytes begin with, and its length.
    pub fn first(&mut self, bytes: &[u8]) -> Result<(Value, usize), JsonError> {
        let mut tokens = Jiter::new(bytes).with_allow_inf_nan();
        let next = tokens.peek()?;
        let value = self.value(&mut tokens, next, 0)?;
        Ok((value, tokens.current_index()))
    }

    fn value(&mut self, tokens: &mut Jiter<'_>, next: Peek, depth: u32) -> Result<Value, JsonError> {
        Ok(match next {
            Peek::Null => tokens.known_null().map(|()| Value::None)?,
            Peek::True | Peek::False => Value::Bool(tokens.known_bool(next)?),
            Peek::String => Value::Str(tokens.known_str()?.to_owned()),
            Peek::Array | Peek::Object if depth == MAX_LEVELS => {
                return Err(JsonError::TooDeep { at: tokens.current_index() });
            }
            Peek::Array => self.list(tokens, depth + 1)?,
            Peek::Object => self.object(tokens, depth + 1)?,
            _ => {
                let digits = str::from_utf8(tokens.known_number_bytes(next)?);
                digits.ok().and_then(logged::number).expect("Rust reads every number that JSON has")
            }
        })
    }

    fn list(&mut self, tokens: &mut Jiter<'_>, depth: u32) -> Result<Value, JsonError> {
        let mut items = Vec::new();
        let mut next = tokens.known_array()?;
        while let Some(item) = next {
            items.push(self.value(tokens, item, depth)?);
            next = tokens.array_step()?;
        }
        Ok(Value::Seq(items))
    }

    fn object(&mut self, tokens: &mut Jiter<'_>, depth: u32) -> Result<Value, JsonError> {
        let mut fields = Vec::new();
        let mut next = tokens.known_object()?.map(|key| self.key(key));
        while let Some(key) = next {
            let value = tokens.peek()?;
            fields.push((key, self.value(tokens, value, depth)?));
            next = tokens.next_key()?.map(|key| self.key(key));
        }
        if self.sorts_keys {
            let repeated = logged::sort_fields(&mut fields);
            self.repeated_key = self.repeated_key.take().or(repeated);
        }
        Ok(Value::Struct(fields))
    }

    /// Rows have the same keys, which are allocated once.
    fn key(&mut self, key: &str) -> Arc<str> {
        if let Some(known) = self.keys.get(key) {
            return known.clone();
        }
        if self.keys.len() == REMEMBERED_KEYS {
            self.keys.clear();
        }
        let key = Arc::<str>::from(key);
        self.keys.insert(key.clone());
        key
    }
}

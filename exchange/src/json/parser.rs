//! Builds values from the tokens of JSON.

use std::rc::Rc;
use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::limits::MAX_DEPTH;
use afteraction_core::text::is_same_name;
use jiter::{Jiter, JiterError, Peek};
use rustc_hash::FxHashMap;

use crate::content::{Content, Keys};
use crate::logged::{self, Fields};

/// A value may stand in a line's envelope.
const MAX_LEVELS: u32 = MAX_DEPTH + 1;
/// How many layouts are remembered, and how many keys one may have.
const LAYOUTS: usize = 1000;
const LAYOUT_KEYS: usize = 256;

/// The keys of an object.
struct Layout {
    sorted: Keys,
    /// Where each is among those, in the order in which they were written.
    places: Vec<usize>,
}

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
    /// By their first keys.
    layouts: FxHashMap<Arc<str>, Rc<Layout>>,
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
        let (content, length) = self.first(text.as_bytes())?;
        let rest = Jiter::new(&text.as_bytes()[length..]).finish();
        rest.map_err(|error| JiterError { index: length + error.index, ..error })?;
        Ok(content.into_value())
    }

    /// The value that some bytes begin with, and its length.
    pub fn first(&mut self, bytes: &[u8]) -> Result<(Content, usize), JsonError> {
        let mut tokens = Jiter::new(bytes).with_allow_inf_nan();
        let content = match tokens.peek()? {
            Peek::Object => self.object(&mut tokens, 1)?,
            next => Content::Whole(self.value(&mut tokens, next, 0)?),
        };
        Ok((content, tokens.current_index()))
    }

    #[inline(always)]
    fn value(&mut self, tokens: &mut Jiter<'_>, next: Peek, depth: u32) -> Result<Value, JsonError> {
        Ok(match next {
            Peek::Null => tokens.known_null().map(|()| Value::None)?,
            Peek::True | Peek::False => Value::Bool(tokens.known_bool(next)?),
            Peek::String => Value::Str(tokens.known_str()?.to_owned()),
            Peek::Array | Peek::Object if depth == MAX_LEVELS => {
                return Err(JsonError::TooDeep { at: tokens.current_index() });
            }
            Peek::Array => self.list(tokens, depth + 1)?,
            Peek::Object => self.object(tokens, depth + 1)?.into_value(),
            _ => {
                let digits = tokens.known_number_bytes(next)?;
                let long = || logged::number(str::from_utf8(digits).ok()?);
                logged::short_number(digits).or_else(long).expect("Rust reads every number that JSON has")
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

    /// Rows have the same keys in the same order. An object is first taken to be like the last that began as it does.
    fn object(&mut self, tokens: &mut Jiter<'_>, depth: u32) -> Result<Content, JsonError> {
        let Some(first) = tokens.known_object()? else { return Ok(Value::Struct(Vec::new()).into()) };
        let Some(layout) = self.layouts.get(first).cloned() else {
            let first = first.into();
            return self.rest_of_object(tokens, depth, Vec::new(), Some(first));
        };
        let mut values: Vec<Value> = layout.places.iter().map(|_| Value::None).collect();
        for (index, &place) in layout.places.iter().enumerate() {
            let next = tokens.peek()?;
            values[place] = self.value(tokens, next, depth)?;
            match (tokens.next_key()?, layout.places.get(index + 1)) {
                (Some(key), Some(&place)) if is_same_name(key, &layout.sorted[place]) => {}
                (None, None) => {}
                (key, _) => {
                    let key = key.map(Arc::from);
                    let take = |&place: &usize| {
                        (layout.sorted[place].clone(), std::mem::replace(&mut values[place], Value::None))
                    };
                    let read = layout.places[..=index].iter().map(take).collect();
                    return self.rest_of_object(tokens, depth, read, key);
                }
            }
        }
        Ok(Content::Keyed(layout.sorted.clone(), values))
    }

    /// Goes on after some fields, from the key of the next.
    fn rest_of_object(
        &mut self,
        tokens: &mut Jiter<'_>,
        depth: u32,
        mut fields: Fields,
        mut next: Option<Arc<str>>,
    ) -> Result<Content, JsonError> {
        while let Some(key) = next {
            let value = tokens.peek()?;
            fields.push((key, self.value(tokens, value, depth)?));
            next = tokens.next_key()?.map(Arc::from);
        }
        if self.sorts_keys {
            self.sort(&mut fields);
        }
        Ok(Value::Struct(fields).into())
    }

    fn sort(&mut self, fields: &mut Fields) {
        let written: Vec<Arc<str>> =
            fields.iter().take(LAYOUT_KEYS + 1).map(|(key, _)| key.clone()).collect();
        match logged::sort_fields(fields) {
            Some(repeated) => _ = self.repeated_key.get_or_insert(repeated),
            None if written.len() <= LAYOUT_KEYS => {
                if self.layouts.len() == LAYOUTS {
                    self.layouts.clear();
                }
                let sorted: Keys = fields.iter().map(|(key, _)| key.clone()).collect();
                let places = written.iter().map(|key| sorted.partition_point(|other| other < key)).collect();
                self.layouts.insert(written[0].clone(), Rc::new(Layout { sorted, places }));
            }
            None => {}
        }
    }
}

//! Finds the columns that give a message's type and actor, and takes a row apart by them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use afteraction_core::Value;
use afteraction_core::limits::MAX_NAME_BYTES;
use afteraction_core::steps::step_for;
use afteraction_core::text::suggest;
use afteraction_core::value::ValueTools;
use anyhow::{Result, bail, ensure};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::clock::{is_about_time, words};
use super::locator::{Locator, position};
use super::message::Message;
use super::options::Column;
use super::row::Row;
use super::sample::Sample;
use crate::content::{Content, TAKEN};
use crate::json::whole_number;
use crate::logged::{self, Fields};

/// The type of a row that names none. It is not the file's name, so that two logs can be compared.
pub(super) const UNTYPED: &str = "row";

const TYPE_NAMES: [&str; 6] = ["type", "eventtype", "event", "eventname", "messagetype", "msgtype"];
/// What a column's name ends in if it tells the rows of one frame apart.
const SUBJECT_WORDS: &str = "id uid uuid guid name label tag key player user client entity instance object node agent unit \
    character enemy npc bot team port slot vehicle car ship body bone joint sensor track source metric variable";
const REMEMBERED_NAMES: usize = 10_000;

#[derive(Clone)]
pub(super) struct Roles {
    pub type_column: Option<Locator>,
    pub actor: Option<Locator>,
    subjects: Vec<Locator>,
    /// Whether it has `tick` and `type`, as our own lines do. A `value` is then the message itself.
    pub is_own_shape: bool,
    /// Whether a frame may well have several rows about one subject.
    pub has_events: bool,
    /// Whether `seq` and `cause` are ours, and not the game's own numbers.
    has_causes: bool,
    needs_type: bool,
    value: Locator,
    untyped: Rc<str>,
    names: FxHashSet<Rc<str>>,
}

fn is_name(value: &Value) -> bool {
    value.is_simple_key() || value.as_f64().is_some()
}

fn chosen(
    wanted: &Column,
    flag: &str,
    sample: &Sample,
    find: impl FnOnce() -> Option<Locator>,
) -> Result<Option<Locator>> {
    match wanted {
        Column::Auto => Ok(find()),
        Column::None => Ok(None),
        Column::Named(name) if sample.has(&Locator::new(name)) => Ok(Some(Locator::new(name))),
        Column::Named(name) => {
            bail!("it has no column {name:?} for {flag}; {}", suggest(name, sample.keys()))
        }
    }
}

fn find_type(sample: &Sample) -> Option<Locator> {
    let keys = sample.keys();
    let named = TYPE_NAMES.iter().filter_map(|name| keys.iter().find(|key| words(key).concat() == *name));
    named.map(|key| Locator::new(&step_for(key))).find(|column| match column.is_key("type") {
        true => {
            2 * sample.column(column).flatten().filter(|value| is_name(value)).count() >= sample.rows.len()
        }
        false => sample.column(column).all(|value| value.and_then(Value::as_str).is_some()),
    })
}

/// Whether a column has the id of each row, which says nothing of whom it is about.
fn is_serial(column: &Locator, sample: &Sample) -> bool {
    let distinct: FxHashSet<_> = sample.column(column).flatten().map(Value::as_key).collect();
    sample.rows.len() >= 20 && distinct.len() == sample.rows.len()
}

/// The peer of an input, from its `sender` in an export.
fn peer_named(sender: &Value) -> Option<u64> {
    sender.as_str()?.strip_prefix("input of peer ")?.parse().ok()
}

/// Takes a key out if its value is of the sort that the key has in our own lines.
fn take_if<T>(fields: &mut Fields, key: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
    let index = position(fields.iter().map(|(key, _)| &**key), key)?;
    let read = read(&fields[index].1);
    if read.is_some() || fields[index].1 == Value::None {
        fields.remove(index);
    }
    read
}

/// Makes the `value` of one of our own lines the message. Keys that mean nothing there become its fields.
fn open_envelope(message: &mut Message, index: usize, has_causes: bool) {
    let Content::Keyed(keys, values) = &mut message.value else { return };
    let (key, value) = (keys[index].clone(), std::mem::replace(&mut values[index], TAKEN));
    let Value::Struct(mut others) =
        std::mem::replace(&mut message.value, Content::Whole(Value::None)).into_value()
    else {
        return;
    };
    let fields = &mut others;
    if has_causes {
        message.seq = take_if(fields, "seq", whole_number);
        message.cause = take_if(fields, "cause", whole_number);
    }
    let is_true = |value: &Value| matches!(value, Value::Bool(_)).then(|| *value == Value::Bool(true));
    let is_input = take_if(fields, "input", is_true);
    let is_exported = message.seq.is_some() && is_input.is_some();
    let sender = if is_exported { take_if(fields, "sender", |sender| Some(sender.clone())) } else { None };
    if is_input == Some(true) {
        let peer = take_if(fields, "peer", whole_number).or_else(|| peer_named(sender.as_ref()?));
        message.peer = Some(peer.and_then(|peer| peer.try_into().ok()).unwrap_or(0));
    }
    let value = match value {
        value if others.is_empty() => value,
        Value::Struct(own) if own.iter().all(|(name, _)| others.iter().all(|(other, _)| other != name)) => {
            others.extend(own);
            logged::object(others)
        }
        value => {
            others.push((key, value));
            logged::object(others)
        }
    };
    message.value = Content::Whole(value);
}

impl Roles {
    pub fn find(sample: &Sample, time: Option<&Locator>, [type_column, actor]: [&Column; 2]) -> Result<Self> {
        let has_channels = sample.rows[0].channel.is_some();
        let type_column =
            chosen(type_column, "--type", sample, || find_type(sample).filter(|_| !has_channels))?;
        let plain_actor = Locator::new("actor");
        let holds_names = sample.column(&plain_actor).flatten().all(is_name);
        let actor =
            chosen(actor, "--actor", sample, || (holds_names && !has_channels).then(|| plain_actor.clone()))?;
        let is_own_shape = time.is_some_and(|time| time.is_key("tick"))
            && type_column.as_ref().is_some_and(|it| it.is_key("type"));
        let is_subject = |key: &&str| {
            words(key).last().is_some_and(|word| SUBJECT_WORDS.split(' ').any(|known| known == word))
        };
        let subjects = sample.keys().into_iter().filter(is_subject).map(|key| Locator::new(&step_for(key)));
        let has_actors = actor.as_ref().is_some_and(|actor| sample.has(actor));
        let subjects = subjects.filter(|column| {
            !has_actors && time.is_none_or(|time| time.name != column.name) && !is_serial(column, sample)
        });
        let keys = sample.keys();
        let has_key = |name: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(name));
        let is_other_time = |key: &&str| is_about_time(key) && time.is_none_or(|time| time.name != *key);
        let needs_type = is_own_shape && sample.has(&Locator::new("value"));
        Ok(Self {
            subjects: subjects.collect(),
            type_column,
            actor,
            is_own_shape,
            has_events: is_own_shape || keys.iter().any(is_other_time),
            has_causes: has_key("seq") && (has_key("cause") || has_key("input")),
            needs_type,
            value: Locator::new("value"),
            untyped: UNTYPED.into(),
            names: FxHashSet::default(),
        })
    }

    /// `7` and `7.0` are one name. An empty one is none.
    fn name(
        names: &mut FxHashSet<Rc<str>>,
        column: &Option<Locator>,
        row: &mut Content,
    ) -> Result<Option<Rc<str>>> {
        let Some(column) = column else { return Ok(None) };
        let name = match column.get(row) {
            None => None,
            Some(value) => {
                let text = match value {
                    Value::Str(text) => text.into(),
                    Value::F64(_) | Value::F32(_) if let Some(whole) = whole_number(value) => {
                        whole.to_string().into()
                    }
                    _ => value.as_key(),
                };
                ensure!(
                    is_name(value) && text.len() <= MAX_NAME_BYTES,
                    "{} in {:?} is not a name; give text of up to 1024 bytes",
                    value.brief(),
                    column.name
                );
                Some(Self::remembered(names, &text)).filter(|name| !name.is_empty())
            }
        };
        column.remove(row);
        Ok(name)
    }

    fn remembered(names: &mut FxHashSet<Rc<str>>, text: &str) -> Rc<str> {
        names.get(text).cloned().unwrap_or_else(|| {
            if names.len() == REMEMBERED_NAMES {
                names.clear();
            }
            let name = Rc::<str>::from(text);
            names.insert(name.clone());
            name
        })
    }

    fn subject(&self, type_name: &str, actor: Option<&str>, row: &Content) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        (type_name, actor).hash(&mut hasher);
        for column in &self.subjects {
            match column.get(row) {
                Some(Value::I64(id)) => id.hash(&mut hasher),
                other => other.filter(|value| is_name(value)).map(Value::as_key).hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    pub fn message(
        &mut self,
        log: usize,
        moment: i128,
        Row { place, mut value, channel }: Row,
    ) -> Result<Message> {
        let named_type = Self::name(&mut self.names, &self.type_column, &mut value)?;
        ensure!(named_type.is_some() || !self.needs_type, "it has no \"type\"; add one");
        let type_name = named_type.or(channel.map(|(topic, _)| topic)).filter(|name| !name.is_empty());
        let type_name = type_name.unwrap_or_else(|| self.untyped.clone());
        let actor = Self::name(&mut self.names, &self.actor, &mut value)?;
        let subject = self.subject(&type_name, actor.as_deref(), &value);
        let mut message = Message {
            log,
            place,
            moment,
            subject,
            visit: 0,
            type_name,
            actor,
            peer: None,
            seq: None,
            cause: None,
            value,
        };
        match self.value.index(&message.value).filter(|_| self.is_own_shape) {
            Some(index) => open_envelope(&mut message, index, self.has_causes),
            None if message.value.is_used_up() => message.value = Content::Whole(Value::None),
            None => {}
        }
        Ok(message)
    }
}

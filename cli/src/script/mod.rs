//! Input scripts: CSV as a spreadsheet saves it, or JSON Lines as `cat --inputs --json` prints them.

mod lines;
mod table;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use afteraction_core::driver::{self, Boxed, Catalog, Input};
use afteraction_core::value::{Columns, Strictness};
use afteraction_core::{Bus, BusError, Value, ValueError};
use afteraction_store::scale_decimal;
use anyhow::{Context, anyhow, bail};

use crate::output::Result;
use crate::text_file;

enum When {
    Tick(u64),
    Time(Duration),
}

impl When {
    fn from_seconds(text: &str) -> Result<Self> {
        let number = text.trim().trim_start_matches('+').trim_end_matches('s').trim_end().replace(',', ".");
        // Exponents are rare enough to go through a float.
        let from_float = || Duration::try_from_secs_f64(number.parse().ok()?).ok();
        let time = scale_decimal(&number, 1_000_000_000).map(Duration::from_nanos).or_else(from_float);
        time.map(Self::Time).with_context(|| {
            format!("the time {text:?} is not a number of seconds from 0 up; write it like 1.25")
        })
    }
}

/// One line of a script, before the game's types are consulted.
struct Row {
    line: usize,
    when: When,
    type_name: Option<String>,
    actor: Option<String>,
    peer: u32,
    /// Ways to read its value, the most literal first.
    readings: Vec<Value>,
}

/// An input that is due in a tick.
pub(crate) struct Cue {
    pub tick: u64,
    line: usize,
    kind: u16,
    actor: Option<String>,
    peer: u32,
    message: Boxed,
}

impl Cue {
    /// An actor's name is looked up now, since it may be spawned only just before.
    pub fn send(self, bus: &Bus) -> Result<()> {
        let find = |name: &String| {
            let missing = || {
                anyhow!(
                    "line {}: there is no actor {name:?} in tick {}; check its name and the time",
                    self.line,
                    self.tick
                )
            };
            bus.find(name).or_else(|| name.parse().ok()).ok_or_else(missing)
        };
        let actor = self.actor.as_ref().map(find).transpose()?;
        Ok(driver::enqueue(bus, Input { kind: self.kind, actor, peer: self.peer, message: self.message })?)
    }
}

/// The inputs of a script, by tick and then in the order of the file.
pub(crate) fn load(path: &Path, catalog: &Catalog, tick_at: impl Fn(Duration) -> u64) -> Result<Vec<Cue>> {
    let text = text_file::read(path)?;
    let mut unused = BTreeSet::new();
    let rows = if text.trim_start().starts_with('{') { lines::rows(&text) } else { table::rows(&text) };
    let to_cue = |row: Row| {
        let (kind, message) =
            decode(&row, catalog, &mut unused).with_context(|| format!("line {}", row.line))?;
        let tick = match row.when {
            When::Tick(tick) => tick,
            When::Time(time) => tick_at(time),
        };
        Ok(Cue { tick, line: row.line, kind, actor: row.actor, peer: row.peer, message })
    };
    let cues = rows.and_then(|rows| rows.into_iter().map(to_cue).collect::<Result<Vec<_>>>());
    let mut cues = cues.with_context(|| format!("{path:?}"))?;
    if !unused.is_empty() {
        tracing::warn!("{path:?}: the game's inputs have no place for {unused:?}");
    }
    cues.sort_by_key(|cue| cue.tick);
    Ok(cues)
}

/// A reading of a row as one type, with the fields that the type has no place for.
fn decode_as(row: &Row, kind: u16, catalog: &Catalog) -> Result<(Boxed, Vec<String>)> {
    let mut first_error = None;
    for reading in &row.readings {
        let mut columns = Columns::of_value(reading)?;
        match catalog.messages[usize::from(kind)].decode(&mut columns, 0, Strictness::Text) {
            Ok(message) => return Ok((message, columns.ignored_fields())),
            Err(BusError::Unreadable { cause, .. }) => first_error = first_error.or(Some(cause.into())),
            Err(error) => first_error = first_error.or(Some(error.into())),
        }
    }
    Err(first_error.unwrap_or_else(|| anyhow!("it has no value")))
}

fn decode(row: &Row, catalog: &Catalog, unused: &mut BTreeSet<String>) -> Result<(u16, Boxed)> {
    let inputs = || (0..).zip(&catalog.messages).filter(|(_, message)| message.is_input);
    let kinds: Vec<u16> = match &row.type_name {
        None => inputs().map(|(kind, _)| kind).collect(),
        Some(name) => vec![catalog.input_named(name).or_else(|unknown| {
            inputs()
                .find(|(_, input)| input.name.eq_ignore_ascii_case(name))
                .map(|(kind, _)| kind)
                .ok_or(unknown)
        })?],
    };
    let (mut fits, mut misfits) = (Vec::new(), Vec::new());
    for kind in kinds {
        match decode_as(row, kind, catalog) {
            Ok((message, ignored)) => fits.push((ignored, kind, message)),
            Err(error) => {
                let field = error.downcast_ref().map(ValueError::field);
                let given = field.filter(|field| {
                    !field.is_empty() && row.readings.iter().any(|it| it.get(field).is_some())
                });
                misfits.push((given, format!("as the input {:?}, {error}", catalog.name_of(kind))));
            }
        }
    }
    fits.sort_by_key(|(ignored, ..)| ignored.len());
    // A type that fails on a given value is the likely one, also if another fits by ignoring that value.
    let is_likely = |given: &Option<String>| {
        given.as_ref().is_some_and(|field| fits.first().is_none_or(|(ignored, ..)| ignored.contains(field)))
    };
    if misfits.iter().any(|(given, _)| is_likely(given)) {
        misfits.retain(|(given, _)| is_likely(given));
        fits.clear();
    }
    let misfits: Vec<_> = misfits.into_iter().map(|(_, text)| text).collect();
    match &fits[..] {
        [] if misfits.is_empty() => bail!("this game has no inputs; register one with `Builder::input`"),
        [] => bail!("{}", misfits.join("; ")),
        [a, b, ..] if a.0.len() == b.0.len() => {
            bail!(
                "it fits both {:?} and {:?}; add a `type` column",
                catalog.name_of(a.1),
                catalog.name_of(b.1)
            )
        }
        _ => {
            let (ignored, kind, message) = fits.swap_remove(0);
            unused.extend(ignored);
            Ok((kind, message))
        }
    }
}

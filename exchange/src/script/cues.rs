//! Reads a script's rows as the game's input types.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use afteraction_core::access::Feed;
use afteraction_core::events::{Boxed, Input};
use afteraction_core::registry::Catalog;
use afteraction_core::value::{Columns, Strictness};
use afteraction_core::{Bus, BusError, ValueError};
use anyhow::{Context, Result, anyhow, bail};

use super::row::{Row, When};
use super::{lines, table};
use crate::{TextEncoding, text_file};

/// An input that is due in a tick.
pub(super) struct Cue {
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
        Ok(bus.enqueue(Input { kind: self.kind, actor, peer: self.peer, message: self.message })?)
    }
}

/// The inputs of a script, by tick and then in the order of the file.
pub(super) fn load(
    path: &Path,
    encoding: TextEncoding,
    catalog: &Catalog,
    tick_at: impl Fn(Duration) -> u64,
) -> Result<Vec<Cue>> {
    let text = text_file::read_text(path, encoding)?;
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
    let mut cues = rows?.into_iter().map(to_cue).collect::<Result<Vec<_>>>()?;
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

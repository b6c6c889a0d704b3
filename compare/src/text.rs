//! A comparison as a person reads it in a terminal.

use std::fmt::{self, Formatter};

use afteraction_core::text::{clock, join, printable};
use afteraction_core::value::{ValueTools, side_text};

use crate::{Cause, DiffReport, Difference, DifferenceKind, Tally, TypeChange};

const LISTED: usize = 20;

fn list<T>(f: &mut Formatter<'_>, items: &[T], line: impl Fn(&T) -> String) -> fmt::Result {
    items.iter().take(LISTED).try_for_each(|item| writeln!(f, "  {}", printable(&line(item))))?;
    if items.len() > LISTED { writeln!(f, "  and {} more", items.len() - LISTED) } else { Ok(()) }
}

fn about(actor: &Option<String>) -> String {
    actor.as_ref().map(|actor| format!(" about {actor}")).unwrap_or_default()
}

impl fmt::Display for TypeChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let path = join(&self.type_name, self.field.as_deref().unwrap_or(""));
        match (&self.a, &self.b) {
            (Some(a), Some(b))
                if let (Some(a), Some(b)) = (a.strip_prefix("named "), b.strip_prefix("named ")) =>
            {
                write!(f, "{}: renamed from {} to {}", printable(&path), printable(a), printable(b))
            }
            (Some(a), Some(b)) => write!(f, "{}: retyped from {a} to {b}", printable(&path)),
            (_, Some(b)) => write!(f, "{}: added ({b})", printable(&path)),
            (a, _) => write!(f, "{}: removed ({})", printable(&path), a.as_deref().unwrap_or("")),
        }
    }
}

/// What differs, in a few words.
pub fn headline(difference: &Difference) -> String {
    let sender = difference.sender.as_ref().map(|sender| format!(", from {sender},")).unwrap_or_default();
    let subject = format!("{}{}{sender}", difference.type_name, about(&difference.actor));
    match difference.kind {
        DifferenceKind::Changed => format!("{subject} has changed"),
        DifferenceKind::Added => format!("{subject} is only in B"),
        DifferenceKind::Removed => format!("{subject} is only in A"),
        DifferenceKind::Reordered => format!("{subject} has moved within its tick"),
        DifferenceKind::State if difference.state_tick == Some(difference.tick) => {
            format!("the saved state of {subject} differs")
        }
        DifferenceKind::State => format!("the state of {subject} differs after this tick"),
        DifferenceKind::Hash if let Some(until) = difference.until => {
            format!("the state of {subject} differs after this tick or a later one, up to tick {until}")
        }
        DifferenceKind::Hash => format!("the state of {subject} has another hash after this tick"),
        DifferenceKind::Length => "the recordings cover other ticks".to_owned(),
        DifferenceKind::External => format!("the external {subject} differs"),
        DifferenceKind::Crash => "the runs do not end in the same crash".to_owned(),
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "tick {} ({})", self.tick, clock(self.time))?;
        for tag in self.tags.iter().take(3) {
            write!(f, ", {} tag {:?}", if tag.tick == self.tick { "at" } else { "after" }, tag.name)?;
        }
        writeln!(f, "\n  {}", printable(&headline(self)))?;
        list(f, &self.fields, |field| {
            let name = if field.field.is_empty() { "value" } else { &field.field };
            match (&field.a, &field.b) {
                (None, None) => format!("  {name}: differs, but only its digest is stored"),
                (a, b) => format!("  {name}: {} -> {}", side_text(a.as_ref()), side_text(b.as_ref())),
            }
        })?;
        if let Some(since) = self.since {
            writeln!(f, "    it may have begun as early as tick {since}, when the state was last compared")?;
        }
        if !self.candidates.is_empty() {
            writeln!(f, "    in at least one of: {}", printable(&self.candidates.join(", ")))?;
        }
        let (near, root) = self.causes.split_at(self.causes.len().saturating_sub(1));
        let line = |cause: &Cause| cause_text(cause, self.tick);
        list(f, near, line).and_then(|()| list(f, root, line))
    }
}

/// A cause of something in a tick.
pub fn cause_text(cause: &Cause, tick: u64) -> String {
    let when = if cause.tick == tick { String::new() } else { format!(" in tick {}", cause.tick) };
    format!(
        "caused by {}{}{when}, from {}: {}",
        cause.type_name,
        about(&cause.actor),
        cause.sender,
        cause.value.brief()
    )
}

/// A tally's largest distance, in a few digits.
pub fn largest_text(tally: &Tally) -> String {
    match tally.largest {
        None => String::new(),
        Some(largest) if largest != 0.0 && !(1e-3..1e9).contains(&largest) => format!("{largest:.2e}"),
        Some(largest) => format!("{largest:.4}").trim_end_matches('0').trim_end_matches('.').to_owned(),
    }
}

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.context.is_empty() {
            writeln!(f, "what was run (A -> B)")?;
            list(f, &self.context, |change| format!("{}: {} -> {}", change.what, change.a, change.b))?;
        }
        if !self.type_changes.is_empty() {
            writeln!(f, "type changes")?;
            list(f, &self.type_changes, TypeChange::to_string)?;
        }
        if !self.actor_pairs.is_empty() {
            writeln!(f, "paired actors (A = B)")?;
            list(f, &self.actor_pairs, |[a, b]| format!("{a} = {b}"))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {}", printable(note)))?;
        self.write_differences(f)?;
        self.incomplete.iter().take(LISTED).try_for_each(|shortfall| write!(f, "\n{shortfall}"))?;
        match self.incomplete.len().saturating_sub(LISTED) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more things were not compared"),
        }
    }
}

impl DiffReport {
    fn write_differences(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [a, b] = &self.ticks;
        let Some(first) = &self.first else {
            if !self.incomplete.is_empty() {
                let what = if self.type_changes.is_empty() {
                    "incomplete: nothing"
                } else {
                    "apart from the types, nothing"
                };
                return write!(f, "{what} differs in what could be compared");
            }
            let what =
                if self.type_changes.is_empty() { "no differences" } else { "no differences of behaviour" };
            return write!(
                f,
                "{what} in {} tick{}",
                self.ticks_compared,
                if self.ticks_compared == 1 { "" } else { "s" }
            );
        };
        write!(f, "first difference: {first}")?;
        self.first_message.iter().try_for_each(|message| write!(f, "first differing message: {message}"))?;
        if a != b {
            writeln!(f, "A runs from tick {} to {}, and B from {} to {}", a.start, a.end, b.start, b.end)?;
        }
        if !self.summary.is_empty() {
            let paths =
                self.summary.iter().take(LISTED).map(|tally| tally.type_name.len() + tally.field.len() + 1);
            let width = paths.max().unwrap_or(0).clamp(14, 48);
            writeln!(
                f,
                "  {:width$}  {:9}  {:>9}  {:>10}  largest",
                "type and field", "how", "count", "first tick"
            )?;
            list(f, &self.summary, |tally| {
                let (path, how) = (join(&tally.type_name, &tally.field), tally.kind.label());
                let line = format!(
                    "{path:width$}  {how:9}  {:>9}  {:>10}  {}",
                    tally.count,
                    tally.first_tick,
                    largest_text(tally)
                );
                line.trim_end().to_owned()
            })?;
        }
        let Self { changed, added, removed, reordered, .. } = self;
        write!(f, "messages: {changed} changed, {added} added, {removed} removed, {reordered} reordered")
    }
}

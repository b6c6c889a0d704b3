//! Where a replay first left its recording, and how that reads.

use std::fmt;

use afteraction_compare::{Cause, Difference, DifferenceKind, cause_text};
use afteraction_core::FieldDifference;
use afteraction_core::text::{join, printable};
use afteraction_core::value::side_text;

const LISTED: usize = 8;

/// The first tick whose run differed from the recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick.
    pub tick: u64,
    /// Set if the state was not compared in the ticks before: it may have differed from this one on.
    pub since: Option<u64>,
    /// Set if the recording cannot tell in which tick it began: that is then from `tick` up to this one.
    pub until: Option<u64>,
    /// What to look at first: a part of the state if one differs, or else a message type or external.
    pub part: String,
    /// The first field of `part` that differs, if the recording can tell.
    pub field: Option<String>,
    /// Everything seen to differ in that tick.
    pub evidence: Vec<Evidence>,
    /// The messages that led to the first differing one, the nearest first.
    pub causes: Vec<Cause>,
}

/// One thing that differed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// What sort of thing it is.
    pub kind: EvidenceKind,
    /// The name of the message type, part or external.
    pub name: String,
    /// The name or id of the actor that a message is about.
    pub actor: Option<String>,
    /// The first field that differs, with the recorded value as `a` and the replayed one as `b`. A field that
    /// is stored only as a digest has neither.
    pub difference: Option<FieldDifference>,
    /// The further fields that differ.
    pub more: Vec<FieldDifference>,
    /// Where digests leave the field open: those that differ soon after, of which at least one differs here.
    pub candidates: Vec<String>,
}

/// What sort of thing differed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvidenceKind {
    /// A message.
    Message,
    /// A part of the state.
    State,
    /// An external was asked for that was not recorded, or the other way round.
    External,
    /// The game died where the recording goes on.
    Crash,
}

impl Divergence {
    /// From the earliest difference of each part and of the messages, in order.
    pub(super) fn of(mut firsts: Vec<Difference>) -> Option<Self> {
        let latest = firsts.iter().map(|first| first.until.unwrap_or(first.tick)).min()?;
        firsts.retain(|first| first.tick <= latest);
        if firsts.iter().any(|first| first.until.is_none()) {
            firsts.retain(|first| first.until.is_none());
        }
        let tick = firsts.iter().map(|first| first.tick).min()?;
        let since = firsts.iter().filter_map(|first| first.since).min();
        let causes = firsts.iter_mut().flat_map(|first| std::mem::take(&mut first.causes)).collect();
        let evidence: Vec<Evidence> = firsts.into_iter().map(Evidence::of).collect();
        let blamed =
            evidence.iter().find(|evidence| evidence.kind == EvidenceKind::State).or(evidence.first())?;
        let field = blamed
            .difference
            .as_ref()
            .map(|difference| difference.field.clone())
            .filter(|field| !field.is_empty());
        Some(Self {
            tick,
            since,
            until: (latest > tick).then_some(latest),
            part: blamed.name.clone(),
            field,
            causes,
            evidence,
        })
    }
}

impl Evidence {
    fn of(Difference { kind, type_name, mut actor, mut fields, candidates, .. }: Difference) -> Self {
        let kind = match kind {
            DifferenceKind::State | DifferenceKind::Hash => EvidenceKind::State,
            DifferenceKind::External => EvidenceKind::External,
            DifferenceKind::Crash => EvidenceKind::Crash,
            _ => EvidenceKind::Message,
        };
        // An actor type is saved as a map, in which the actor is a step of the path.
        if let Some(actor) = actor.take_if(|_| kind == EvidenceKind::State) {
            fields.iter_mut().for_each(|field| field.field = join(&actor, &field.field));
        }
        let mut fields = fields.into_iter();
        Self { kind, name: type_name, actor, difference: fields.next(), more: fields.collect(), candidates }
    }
}

fn values_text(difference: &FieldDifference) -> String {
    match (&difference.a, &difference.b) {
        (None, None) => "differs, but only its digest was recorded".to_owned(),
        (a, b) => format!("recorded {}, replayed {}", side_text(a.as_ref()), side_text(b.as_ref())),
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, without_fields) = match self.kind {
            EvidenceKind::Message => ("message", "has moved within its tick"),
            EvidenceKind::State => ("state", "its hash differs"),
            EvidenceKind::External => ("external", "not in the recording"),
            EvidenceKind::Crash => return f.write_str("the game crashed, where the recording goes on"),
        };
        let field = self.difference.as_ref().map_or("", |difference| &difference.field);
        write!(f, "{label} {}", printable(&join(&self.name, field)))?;
        self.actor.iter().try_for_each(|actor| write!(f, " about {}", printable(actor)))?;
        write!(f, ": {}", self.difference.as_ref().map_or(without_fields.to_owned(), values_text))?;
        if !self.candidates.is_empty() {
            write!(f, ", in at least one of {}", printable(&self.candidates.join(", ")))?;
        }
        for more in self.more.iter().take(LISTED) {
            write!(f, "\n    {}: {}", printable(&more.field), values_text(more))?;
        }
        if self.more.len() > LISTED { write!(f, "\n    and more") } else { Ok(()) }
    }
}

impl Divergence {
    /// Its evidence and causes, each on a line of its own.
    pub(super) fn write_details(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for evidence in &self.evidence {
            write!(f, "\n  {evidence}")?;
            let causes = self.causes.iter().take(LISTED).filter(|_| evidence.kind == EvidenceKind::Message);
            causes
                .map(|cause| cause_text(cause, self.tick))
                .try_for_each(|cause| write!(f, "\n    {}", printable(&cause)))?;
        }
        Ok(())
    }
}

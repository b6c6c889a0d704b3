//! Keeps what a comparison finds: the earliest differences in full, and the rest as counts.

use afteraction_core::FieldDifference;
use afteraction_core::registry::BUS_PART;
use afteraction_store::Recording;

use crate::tallies::Tallies;
use crate::{DiffReport, Difference, DifferenceKind};

const MAX_LISTED: usize = 100;

/// How a comparison is getting on. Ticks are A's.
#[derive(Clone, Copy)]
pub enum Event {
    /// It is about to compare this tick.
    Reached(u64),
    /// This tick's messages, externals or crashes differ.
    MessagesDiffer(u64),
    /// The keyframe at this tick differs, or the state after it. Digests report it some ticks late.
    StateDiffers(u64),
}

pub(crate) struct Findings {
    /// With all but the differences themselves.
    pub report: DiffReport,
    pub tallies: Tallies,
    pub events: Vec<Event>,
    /// The earliest of each part, and the earliest message, external and crash.
    firsts: Vec<Difference>,
    /// Set to gather every difference, and not only the earliest.
    listed: Option<Vec<Difference>>,
    /// Each file, with how many ticks later than A it is.
    files: Vec<(Recording, i64)>,
}

/// What a difference is in. Within a tick, they count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place<'n> {
    Part(&'n str),
    /// It follows what the game does, so it says the least.
    BusPart,
    Crash,
    External,
    Message,
}

impl<'n> Place<'n> {
    pub fn of_part(name: &'n str) -> Self {
        if name == BUS_PART { Self::BusPart } else { Self::Part(name) }
    }

    fn of(difference: &'n Difference) -> Self {
        match difference.kind {
            DifferenceKind::State | DifferenceKind::Hash => Self::of_part(&difference.type_name),
            DifferenceKind::Crash => Self::Crash,
            DifferenceKind::External => Self::External,
            _ => Self::Message,
        }
    }
}

/// The state when so many ticks have run stands before the next tick's messages.
fn moment(difference: &Difference) -> u64 {
    difference.state_tick.unwrap_or(difference.tick)
}

impl Findings {
    pub fn new(report: DiffReport, tallies: Tallies, files: Vec<(Recording, i64)>) -> Self {
        Self { report, tallies, events: Vec::new(), firsts: Vec::new(), listed: None, files }
    }

    pub fn list_all(&mut self) {
        self.listed = Some(Vec::new());
    }

    pub fn is_listing(&self) -> bool {
        self.listed.is_some()
    }

    pub fn take_list(&mut self) -> Vec<Difference> {
        self.listed.take().unwrap_or_default()
    }

    /// Whether a difference would be kept in full. If not, it need not be worked out.
    pub fn wants(&self, place: Place<'_>, at: u64) -> bool {
        match &self.listed {
            Some(listed) => listed.len() < MAX_LISTED,
            None => !self.firsts.iter().any(|first| Place::of(first) == place && moment(first) <= at),
        }
    }

    /// The moment of the earliest difference.
    pub fn earliest(&self) -> Option<u64> {
        self.firsts.iter().map(moment).min()
    }

    pub fn keep(&mut self, difference: Difference) {
        if !self.wants(Place::of(&difference), moment(&difference)) {
            return;
        }
        self.firsts.retain(|first| Place::of(first) != Place::of(&difference));
        self.listed.as_mut().unwrap_or(&mut self.firsts).push(difference);
    }

    /// A difference with its time and tags.
    pub fn difference(
        &self,
        kind: DifferenceKind,
        tick: u64,
        type_name: &str,
        fields: Vec<FieldDifference>,
    ) -> Difference {
        let mut tags = Vec::new();
        for (recording, shift) in &self.files {
            tags.extend(recording.tags().iter().cloned().filter_map(|mut tag| {
                tag.tick = tag.tick.checked_sub_signed(*shift).filter(|&tagged| tagged <= tick)?;
                Some(tag)
            }));
        }
        let latest = tags.iter().map(|tag| tag.tick).max();
        tags.retain(|tag| Some(tag.tick) == latest);
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        tags.dedup();
        let time_in = |(recording, shift): &(Recording, i64)| {
            recording.time_of(tick.saturating_add_signed(*shift)).ok()
        };
        Difference {
            kind,
            tick,
            since: None,
            until: None,
            state_tick: None,
            time: self.files.iter().find_map(time_in).unwrap_or_default(),
            type_name: type_name.to_owned(),
            actor: None,
            fields,
            candidates: Vec::new(),
            causes: Vec::new(),
            tags,
            sender: None,
        }
    }

    /// Counts something of which there is one difference in a tick.
    pub fn count_one(&mut self, kind: DifferenceKind, tick: u64, type_name: &str, field: &str) {
        let tally = self.tallies.index(kind, type_name, field);
        self.tallies.count(tally, tick, None, || None);
        self.tallies.mark(tick, 1);
        let event = if kind == DifferenceKind::Hash { Event::StateDiffers } else { Event::MessagesDiffer };
        self.events.push(event(tick));
    }

    /// The report, and the earliest difference of each place in order.
    ///
    /// A part that shows entities goes before the others, since it says more than the part that holds them.
    pub fn finish(mut self, is_shown: impl Fn(&str) -> bool) -> (DiffReport, Vec<Difference>) {
        // What may have begun anywhere in a stretch gives way to what is known to have happened in it.
        let known_by =
            |difference: &Difference| difference.until.map_or(moment(difference), |until| until + 1);
        let is_plain =
            |difference: &Difference| !matches!(Place::of(difference), Place::Part(name) if is_shown(name));
        self.firsts.sort_by(|a, b| {
            (known_by(a), is_plain(a), Place::of(a)).cmp(&(known_by(b), is_plain(b), Place::of(b)))
        });
        self.report.first = self.firsts.first().cloned();
        self.report.first_message =
            self.firsts.iter().skip(1).find(|it| Place::of(it) == Place::Message).cloned();
        (self.report.summary, self.report.timeline) = self.tallies.finish();
        (self.report, self.firsts)
    }
}

//! Compares two recordings, streaming, without the game's types.

mod align;
mod causes;
mod context;
mod judge;
mod messages;
mod page;
mod plots;
mod report;
mod rules;
mod schema;
mod side;
mod state;
mod survey;
mod tallies;
mod text;

use std::ops::{ControlFlow, Range};

use afteraction_core::value::whole_difference;
use afteraction_core::{FieldDifference, Value};
use afteraction_store::{self as store, Recording, ReplayError};
pub use causes::causes_of;
pub(crate) use context::assets;
pub use context::step_text;
use judge::Judge;
pub use report::{Cause, ContextChange, DiffReport, Difference, DifferenceKind, Tally, TypeChange};
pub use rules::{Rules, RulesError, general_tolerance};
use schema::Reshapings;
use side::{Side, TypeTable};
pub use side::{actor_label, sender_label};
pub use survey::{Event, Survey};
use tallies::Tallies;

type Result<T> = std::result::Result<T, ReplayError>;

const MAX_FIELDS_SHOWN: usize = 64;
const MAX_LISTED: usize = 100;

/// A comparison of two recordings, A and B.
///
/// Messages are paired by tick, type and actor. Their `seq` and `cause` are not compared.
///
/// ```no_run
/// use afteraction::{Diff, Recording, Rules};
///
/// let (before, after) = (Recording::open("before.aarec")?, Recording::open("after.aarec")?);
/// let report = Diff::new(&before, &after).rules(Rules::new().tolerance(0.001, 0.0)?).run()?;
/// assert!(report.is_same(), "{report}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until `run` is called"]
pub struct Diff {
    recordings: [Recording; 2],
    rules: Rules,
    counts_all: bool,
}

struct Comparison<'a> {
    rules: &'a Rules,
    counts_all: bool,
    sides: [Side; 2],
    types: TypeTable,
    reshapings: &'a Reshapings,
    on_event: &'a mut dyn FnMut(Event),
    /// Set to gather every difference, and not only the first.
    listed: Option<Vec<Difference>>,
    plans: messages::Plans,
    tallies: Tallies,
    first_message: Option<Difference>,
    first_state: Option<Difference>,
    report: DiffReport,
}

impl Diff {
    /// An exact comparison.
    pub fn new(a: &Recording, b: &Recording) -> Self {
        Self { recordings: [a.clone(), b.clone()], rules: Rules::new(), counts_all: false }
    }

    /// Tolerates, ignores and renames as the rules say.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Includes the bus's own `aa.` messages in the counts. They are compared either way.
    pub fn count_all(self) -> Self {
        Self { counts_all: true, ..self }
    }

    /// Compares the whole of both.
    pub fn run(&self) -> Result<DiffReport> {
        self.run_with_progress(|_| {})
    }

    /// One self-contained page for a report of this comparison, with a timeline and plots.
    pub fn html(&self, report: &DiffReport) -> Result<String> {
        Ok(page::render(&self.recordings, report, &plots::gather(&self.recordings, &self.rules, report)?))
    }

    /// Like [`run`](Self::run), reporting each tick that it reaches.
    pub fn run_with_progress(&self, mut progress: impl FnMut(u64)) -> Result<DiffReport> {
        Survey::of(self.clone())?.run(&mut |event| {
            if let Event::Reached(tick) = event {
                progress(tick);
            }
        })
    }
}

fn differing_fields(judge: Judge<'_>, a: &Value, b: &Value) -> Vec<FieldDifference> {
    let mut fields = Vec::new();
    let _ = judge.differences(a, b, &mut |field, a, b, _| {
        let mut difference = whole_difference(a.cloned(), b.cloned());
        difference.field = field.to_owned();
        fields.push(difference);
        if fields.len() < MAX_FIELDS_SHOWN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    fields
}

impl Comparison<'_> {
    fn run(&mut self, unequal: &[Range<u64>], is_mixed: bool) -> Result<()> {
        let recordings = self.sides.each_ref().map(|side| side.recording.clone());
        let omissions = recordings.each_ref().map(|recording| &store::header(recording).omissions);
        let omitted_actors: Vec<&String> = omissions.iter().flat_map(|omissions| &omissions.actors).collect();
        let gaps: Vec<Range<u64>> = recordings.iter().flat_map(Recording::gaps).collect();
        if omissions[0] != omissions[1] {
            self.report
                .warnings
                .push("the recordings leave out different messages; only what both hold is compared".into());
        }
        self.report.warnings.extend(
            gaps.iter().map(|gap| format!("{} lost to damage, and not compared", store::ticks_text(gap))),
        );
        let [a, b] = self.report.ticks.clone();
        let mut lost = gaps.clone();
        lost.sort_by_key(|gap| gap.start);
        let (mut from, end) = (a.start.max(b.start), a.end.min(b.end));
        for gap in lost.into_iter().chain(std::iter::once(end..end)) {
            self.report.ticks_compared += gap.start.min(end).saturating_sub(from);
            from = from.max(gap.end);
        }
        let hashed_parts = self.hashed_parts();

        let mut reached = 0;
        for stretch in unequal {
            if stretch.is_empty() {
                self.compare_keyframes(stretch.start)?;
            }
            for tick in (stretch.start.max(reached)..stretch.end)
                .filter(|tick| !gaps.iter().any(|gap| gap.contains(tick)))
            {
                (self.on_event)(Event::Reached(tick));
                let is_present = self.report.ticks.each_ref().map(|ticks| ticks.contains(&tick));
                let is_left_out = |name: &str| {
                    self.rules.ignores(name)
                        || (is_mixed && name.starts_with("aa."))
                        || omissions
                            .iter()
                            .any(|omissions| omissions.types.iter().any(|omitted| omitted == name))
                        || self
                            .reshapings
                            .get(&(false, name.to_owned()))
                            .is_some_and(|type_| type_.is_one_sided)
                };
                let mut inputs_only = omissions.iter().any(|omissions| omissions.inputs_only);
                for (side, _) in self.sides.iter_mut().zip(is_present).filter(|(_, is_present)| *is_present) {
                    if side.enter(tick, self.rules, &mut self.types, is_left_out)? {
                        self.plans.clear();
                    }
                    inputs_only |= side.cursor.current().info(tick).lacks_derived;
                }
                for (side, is_present) in self.sides.iter_mut().zip(is_present) {
                    if is_present { side.gather(inputs_only, &omitted_actors) } else { side.items.clear() }
                }
                self.compare_messages(tick)?;
                if is_present == [true, true] {
                    self.compare_hashes(tick, &hashed_parts);
                }
            }
            reached = reached.max(stretch.end);
        }
        Ok(())
    }

    fn has_room_in_list(&self) -> bool {
        self.listed.as_ref().is_some_and(|listed| listed.len() < MAX_LISTED)
    }

    fn list(&mut self, difference: Difference) {
        self.listed.get_or_insert_default().push(difference);
    }

    fn difference(
        &self,
        kind: DifferenceKind,
        tick: u64,
        type_name: &str,
        actor: Option<String>,
        fields: Vec<FieldDifference>,
    ) -> Difference {
        let recordings = || self.sides.iter().map(|side| &side.recording);
        let earlier = || recordings().flat_map(Recording::tags).filter(|tag| tag.tick <= tick);
        let latest = earlier().map(|tag| tag.tick).max();
        let mut tags: Vec<_> = earlier().filter(|tag| Some(tag.tick) == latest).cloned().collect();
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        tags.dedup();
        let time = recordings().find_map(|recording| recording.time_of(tick).ok()).unwrap_or_default();
        Difference {
            kind,
            tick,
            time,
            type_name: type_name.to_owned(),
            actor,
            fields,
            causes: Vec::new(),
            tags,
            sender: None,
        }
    }

    fn finish(mut self) -> DiffReport {
        // A keyframe stands before its tick's messages, and a hash after them.
        let comes_first = |state: &Difference| {
            let until = state.tick + u64::from(state.kind == DifferenceKind::Hash);
            self.first_message.as_ref().is_none_or(|message| until <= message.tick)
        };
        let [a, b] = self.report.ticks.clone();
        (self.report.first, self.report.first_message) = match self.first_state.take().filter(comes_first) {
            Some(state) => (Some(state), self.first_message.take()),
            None => (self.first_message.take(), None),
        };
        if self.report.first.is_none() && a != b {
            let (field, x, y) =
                if a.start == b.start { ("end", a.end, b.end) } else { ("start", a.start, b.start) };
            let mut difference = whole_difference(Some(Value::U64(x)), Some(Value::U64(y)));
            difference.field = field.to_owned();
            self.report.first =
                Some(self.difference(DifferenceKind::Length, x.min(y), "aa.length", None, vec![difference]));
        }
        (self.report.summary, self.report.timeline) = self.tallies.finish();
        let is_of_the_bus =
            |tally: &Tally| tally.type_name.starts_with("aa.") && tally.kind < DifferenceKind::State;
        self.report.summary.retain(|tally| self.counts_all || !is_of_the_bus(tally));
        self.report
    }
}

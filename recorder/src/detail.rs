//! Follows the state between keyframes on the game's thread: hashes, field digests and, if asked, values.

use afteraction_core::access::Inspect;
use afteraction_core::registry::{Omissions, Part};
use afteraction_core::saved::{Digest, Tracker};
use afteraction_core::value::{Columns, Hashing};
use afteraction_core::{BusError, State};
use afteraction_format::{FieldDigests, Held, PartDigests, PartValues, Span};

use crate::options::RecorderBuilder;
use crate::protocol::{Hashes, ToWorker};

/// The shortest window of a digest. The worker joins windows where they would take too much of the file.
const WINDOW_TICKS: u64 = 10;
/// Blocks end at the multiples of this, and at keyframes.
pub(crate) const BLOCK_TICKS: u64 = 600;
/// Past this many items, columns are no longer predicted from the tick before.
const BLOCK_ITEMS: usize = 1 << 20;
const BLOCK_BYTES: usize = 8 << 20;

pub(crate) struct Detail {
    tracker: Tracker,
    hash_every: u64,
    /// The ticks since the last block.
    span: Span,
    /// The closed windows of those ticks, each by part and field.
    windows: Vec<Vec<Vec<Digest>>>,
    /// The open block of each part whose values are kept.
    values: Vec<PartValues>,
}

fn empty_values(part: usize, start: Span) -> PartValues {
    PartValues { span: start, part, held: Vec::new(), columns: Columns::default() }
}

fn extend(span: &mut Span, dt_ns: u64) {
    span.ticks += 1;
    span.duration_ns = span.duration_ns.saturating_add(dt_ns);
}

impl Detail {
    pub fn new(options: &RecorderBuilder, state: &State, start: Span) -> Self {
        // The messages of a mirrored part hold its values already.
        let has_all_messages = options.omissions == Omissions::default();
        let is_kept = |part: &Part| {
            options.keeps_state == Some(true)
                && options.hash_every > 0
                && !(part.hashing == Hashing::Mirrored && has_all_messages)
        };
        let kept = state.catalog().parts.iter().enumerate().filter(|(_, part)| is_kept(part));
        Self {
            tracker: Tracker::new(state),
            hash_every: options.hash_every.into(),
            span: start,
            windows: Vec::new(),
            values: kept.map(|(index, _)| empty_values(index, start)).collect(),
        }
    }

    /// Takes in the state after a tick, and fills in its hashes. Returns the blocks that are full.
    pub fn after_tick(
        &mut self,
        state: &State,
        dt_ns: u64,
        hashes: &mut Hashes,
    ) -> Result<Vec<ToWorker>, BusError> {
        let parts = &state.catalog().parts;
        let is_hashed = state.recorded_tick().is_multiple_of(self.hash_every);
        if is_hashed {
            self.tracker.observe(state)?;
            hashes.of_parts.extend((0..parts.len()).map(|part| self.tracker.hash(part)));
            let order_free =
                (0..parts.len()).filter_map(|part| Some((part, self.tracker.order_free_hash(part)?)));
            hashes.order_free.extend(order_free);
        }
        let mut full = Vec::new();
        for values in &mut self.values {
            let last = values.held.iter().rfind(|&&held| held != Held::Unknown).copied();
            let held = match last.filter(|_| !self.tracker.has_changed(values.part)) {
                _ if !is_hashed => Held::Unknown,
                Some(unchanged) => unchanged,
                None => {
                    if values.columns.items() >= BLOCK_ITEMS || values.columns.bytes() >= BLOCK_BYTES {
                        full.push(take_values(values));
                    }
                    let row = values.columns.rows();
                    let is_awake = state.append_part(&parts[values.part], &mut values.columns)?;
                    if is_awake { Held::Row(row) } else { Held::Dormant }
                }
            };
            values.held.push(held);
            extend(&mut values.span, dt_ns);
        }
        extend(&mut self.span, dt_ns);
        if state.recorded_tick().is_multiple_of(BLOCK_TICKS) {
            full.extend(self.flush());
        } else if state.recorded_tick().is_multiple_of(WINDOW_TICKS) {
            self.close_window();
        }
        Ok(full)
    }

    fn close_window(&mut self) {
        if self.tracker.window_start() < self.span.end_tick() {
            self.windows.push(self.tracker.close_window(self.span.end_tick()));
        }
    }

    /// The blocks of the ticks so far.
    pub fn flush(&mut self) -> Vec<ToWorker> {
        if self.span.ticks == 0 {
            return Vec::new();
        }
        self.close_window();
        let windows = std::mem::take(&mut self.windows);
        let part_count = if self.hash_every == 1 { windows[0].len() } else { 0 };
        let digests = FieldDigests {
            span: self.span,
            build: None,
            facts: Vec::new(),
            window_ticks: WINDOW_TICKS,
            parts: (0..part_count).filter_map(|part| self.digests_of(part, &windows)).collect(),
        };
        self.span = self.span.end();
        self.values.iter_mut().map(take_values).chain([ToWorker::Digests(digests)]).collect()
    }

    fn digests_of(&self, part: usize, windows: &[Vec<Vec<Digest>>]) -> Option<PartDigests> {
        let course = |field: usize| {
            windows
                .iter()
                .map(|window| window[part].get(field).copied().unwrap_or(Digest::Steady(0)))
                .collect()
        };
        let fields = self.tracker.fields(part)?.into_iter().enumerate();
        let mut fields: Vec<_> = fields.map(|(field, (path, kinds))| (path, kinds, course(field))).collect();
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        Some(PartDigests { part, fields })
    }
}

fn take_values(values: &mut PartValues) -> ToWorker {
    let next = empty_values(values.part, values.span.end());
    ToWorker::Values(std::mem::replace(values, next))
}

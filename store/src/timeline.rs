//! Converts between a recording's ticks, times and tags.

use std::ops::Range;
use std::time::Duration;

use afteraction_core::text::suggest;
use afteraction_core::{Step, time};

use crate::cursor::TickCursor;
use crate::error::{ReplayError, Result};
use crate::{Position, Recording};

impl Recording {
    /// The ticks from one position up to another, by default all.
    ///
    /// A start before the recording and an end after it are clamped. A start after it is a mistake.
    pub fn ticks_between(&self, from: Option<Position>, to: Option<Position>) -> Result<Range<u64>> {
        let start = match from.map(|from| self.tick_at(from)) {
            None => self.start(),
            Some(Err(ReplayError::OutOfRange { tick, start, .. })) if tick < start => start,
            Some(tick) => tick?,
        };
        let end = match to.map(|to| self.tick_at(to)) {
            None => self.end(),
            Some(Err(ReplayError::OutOfRange { tick, start, end })) => tick.clamp(start, end),
            Some(tick) => tick?,
        };
        if end < start { Err(ReplayError::Backwards { start, end }) } else { Ok(start..end) }
    }

    /// The tick that a position names.
    ///
    /// # Errors
    /// If it is not from [`start`](Self::start) to [`end`](Self::end), or is an unknown tag.
    pub fn tick_at(&self, position: impl Into<Position>) -> Result<u64> {
        let tick = match position.into() {
            Position::Tick(tick) => tick,
            Position::Time(time) => self.tick_containing(time)?,
            Position::Tag(name) => match self.tags().iter().find(|tag| tag.name == name) {
                Some(tag) => tag.tick,
                None => {
                    let remedy = suggest(&name, self.tags().iter().map(|tag| &*tag.name));
                    return Err(ReplayError::UnknownTag { name, remedy });
                }
            },
        };
        if (self.start()..=self.end()).contains(&tick) { Ok(tick) } else { Err(self.0.out_of_range(tick)) }
    }

    fn tick_containing(&self, time: Duration) -> Result<u64> {
        if let Step::Fixed { seconds, ticks } = self.step_length() {
            return Ok(time::tick_containing(seconds, ticks, time));
        }
        let (time_ns, end) = (time::nanos(time), self.0.end());
        if time_ns < self.0.header.start.start_ns {
            return Ok(self.start().saturating_sub(1));
        }
        let Some(entry) = self.0.ticks.iter().find(|entry| time_ns < entry.span.end_ns()) else {
            return Ok(end.first_tick + u64::from(time_ns > end.start_ns));
        };
        let (mut cursor, mut end_ns) = (TickCursor::new(self), entry.span.start_ns);
        let block = cursor.block(entry.span.first_tick)?;
        let contains = |&tick: &u64| {
            end_ns = end_ns.saturating_add(block.info(tick).dt_ns);
            time_ns < end_ns
        };
        Ok(entry.span.range().find(contains).unwrap_or(entry.span.end_tick()))
    }

    /// The simulation time at the start of a tick.
    pub fn time_of(&self, tick: u64) -> Result<Duration> {
        let time_ns = match self.step_length() {
            Step::Fixed { seconds, ticks } => time::start_of_tick_ns(seconds, ticks, tick),
            _ if tick == self.end() => self.0.end().start_ns,
            _ => {
                let mut cursor = TickCursor::new(self);
                let block = cursor.block(tick)?;
                let lengths = (block.span().first_tick..tick).map(|tick| block.info(tick).dt_ns);
                lengths.fold(block.span().start_ns, u64::saturating_add)
            }
        };
        Ok(Duration::from_nanos(time_ns))
    }
}

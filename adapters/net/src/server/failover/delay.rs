//! How far a standby is behind, and whether waiting any longer would bring it closer.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// No standby can be expected to be closer.
const CLOSEST_TICKS: usize = 2;

#[derive(Default)]
pub(super) struct Delay {
    /// The states that it has not reached yet, each with when its tick was sent.
    awaited: VecDeque<(u64, Instant)>,
    /// How long its last answer took.
    latest: Option<Duration>,
    shortest: Option<Duration>,
    /// The last answer that was clearly quicker than before, and when it came. Jitter alone keeps giving new bests.
    gain: Option<(Duration, Instant)>,
}

impl Delay {
    pub fn sent(&mut self, ticks: u64, now: Instant) {
        self.awaited.push_back((ticks, now));
    }

    pub fn answered(&mut self, followed: u64, now: Instant) {
        while let Some((_, sent)) = self.awaited.pop_front_if(|(ticks, _)| *ticks <= followed) {
            self.latest = Some(now - sent);
        }
        let Some(latest) = self.latest else { return };
        self.shortest = Some(self.shortest.map_or(latest, |shortest| shortest.min(latest)));
        if self.gain.is_none_or(|(before, _)| latest < before * 9 / 10) {
            self.gain = Some((latest, now));
        }
    }

    /// How long the oldest tick has gone without an answer.
    pub fn waiting(&self, now: Instant) -> Duration {
        self.awaited.front().map_or(Duration::ZERO, |&(_, sent)| now - sent)
    }

    /// Answers get quicker while it works off a backlog. What remains after that is the round trip, however many ticks long.
    pub fn has_settled_within(&self, limit: Duration) -> bool {
        let is_steady = match self.latest.zip(self.shortest) {
            Some((latest, shortest)) => shortest < latest && latest <= limit,
            None => false,
        };
        is_steady || self.awaited.len() <= CLOSEST_TICKS
    }

    /// How long its quickest answer took, if it has gained next to nothing for so long.
    pub fn stuck_at(&self, patience: Duration, now: Instant) -> Option<Duration> {
        self.shortest.filter(|_| self.gain.is_some_and(|(_, since)| now - since > patience))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_when_answers_stop_getting_quicker_and_only_within_the_limit() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let mut delay = Delay::default();
        (0..100).for_each(|tick| delay.sent(tick, start + ms(10 * tick)));
        for (tick, now) in [(0, 400), (20, 450), (40, 500)] {
            delay.answered(tick, start + ms(now));
            assert!(!delay.has_settled_within(ms(500)));
        }
        delay.answered(41, start + ms(512));
        assert!(delay.has_settled_within(ms(500)) && !delay.has_settled_within(ms(100)));
        assert_eq!(delay.waiting(start + ms(520)), ms(100));
        assert_eq!(delay.stuck_at(ms(200), start + ms(600)), None);
        assert_eq!(delay.stuck_at(ms(200), start + ms(800)), Some(ms(100)));
        delay.answered(70, start + ms(799));
        assert_eq!(delay.stuck_at(ms(200), start + ms(800)), Some(ms(99)));
    }
}

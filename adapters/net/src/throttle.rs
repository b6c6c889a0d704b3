//! Slows down guesses at a token or password, for each source or account apart.
//!
//! While a source has to wait, no token of its is looked at. Guessing on many connections at once therefore gains nothing.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// Typing mistakes cost nothing.
const FREE_GUESSES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(250);
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(4);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(600);
/// Further sources count as one.
const MAX_SOURCES: usize = 4096;

pub(crate) struct Throttle<K> {
    /// How many wrong guesses each has made, and when the last was.
    sources: BTreeMap<Option<K>, (u32, Instant)>,
}

/// One machine has a whole /64 of IPv6 addresses.
pub(crate) fn machine(source: Option<IpAddr>) -> Option<IpAddr> {
    source.map(|source| match source.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    })
}

impl<K: Ord> Throttle<K> {
    pub fn new() -> Self {
        Self { sources: BTreeMap::new() }
    }

    fn key(&self, source: Option<K>) -> Option<K> {
        if self.sources.len() < MAX_SOURCES || self.sources.contains_key(&source) { source } else { None }
    }

    pub fn wrong_guesses(&self, source: Option<K>) -> u32 {
        self.sources.get(&self.key(source)).map_or(0, |&(guesses, _)| guesses)
    }

    /// Whether a token from this source may be looked at.
    pub fn allows(&self, source: Option<K>, now: Instant) -> bool {
        let Some(&(guesses, last)) = self.sources.get(&self.key(source)) else { return true };
        let Some(doublings) = guesses.checked_sub(FREE_GUESSES) else { return true };
        now.duration_since(last) >= FIRST_WAIT.saturating_mul(1 << doublings.min(16)).min(LONGEST_WAIT)
    }

    /// A right token forgives nothing, since a player could then guess at the control token between two logons.
    pub fn count_wrong_guess(&mut self, source: Option<K>, now: Instant) {
        self.sources.retain(|_, (_, last)| now.duration_since(*last) < FORGOTTEN_AFTER);
        let (guesses, last) = self.sources.entry(self.key(source)).or_insert((0, now));
        *guesses = guesses.saturating_add(1);
        *last = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many guesses are looked at in a minute, if each source in turn tries every millisecond.
    fn guesses_in_a_minute(throttle: &mut Throttle<IpAddr>, start: Instant, sources: &[&str]) -> usize {
        let attempts = (0..60_000).zip(sources.iter().cycle());
        let looked_at = attempts.filter(|&(ms, source)| {
            let (source, now) = (machine(source.parse().ok()), start + Duration::from_millis(ms));
            throttle.allows(source, now).then(|| throttle.count_wrong_guess(source, now)).is_some()
        });
        looked_at.count()
    }

    #[test]
    fn a_source_gets_a_few_guesses_a_minute_and_holds_up_no_other() {
        let (mut throttle, start) = (Throttle::new(), Instant::now());
        assert_eq!(guesses_in_a_minute(&mut throttle, start, &["192.0.2.1"]), 23);
        assert!(throttle.allows("192.0.2.2".parse().ok(), start + Duration::from_secs(60)));
    }

    #[test]
    fn the_addresses_of_one_machine_count_as_one() {
        let sources = ["2001:db8::1", "2001:db8::2", "2001:db8::ffff:3"];
        assert_eq!(guesses_in_a_minute(&mut Throttle::new(), Instant::now(), &sources), 23);
    }
}

//! Evens out a stream whose frames come late, in bursts, out of order or not at all.

use std::collections::{BTreeMap, VecDeque};

/// The delay comes down only when none of so many frames has needed it.
const REMEMBERED: usize = 100;
/// A frame that is so much later than the quickest is not worth waiting for.
const MAX_SPREAD: i64 = 10;
/// A frame that is so far off shows that its sender has started anew.
const JUMP: i64 = 50;

/// Frames of equal length, such as those of speech, on their way to be played.
///
/// The sender numbers them by time, so its pauses skip numbers. The receiver calls [`pop`](Self::pop) once for
/// each frame's time. The delay grows at once to what the slowest recent frame needed, and shrinks slowly.
///
/// ```
/// let mut buffer = afteraction_net::JitterBuffer::default();
/// buffer.push(7, 'a');
/// buffer.push(10, 'd');
/// buffer.push(8, 'b');
/// let played: Vec<_> = (0..5).map(|_| buffer.pop()).collect();
/// assert_eq!(played, [None, Some('a'), Some('b'), None, Some('d')]);
/// ```
#[derive(Clone, Debug)]
pub struct JitterBuffer<T> {
    /// How many frames' time has passed.
    clock: i64,
    /// A frame is played when the clock shows its number plus this.
    offset: Option<i64>,
    /// For the latest frames, the least offset at which each would have been in time.
    needed: VecDeque<i64>,
    waiting: BTreeMap<i64, T>,
    last_played: i64,
}

impl<T> Default for JitterBuffer<T> {
    fn default() -> Self {
        Self { clock: 0, offset: None, needed: VecDeque::new(), waiting: BTreeMap::new(), last_played: -1 }
    }
}

impl<T> JitterBuffer<T> {
    /// Adds a frame that has just arrived.
    pub fn push(&mut self, number: u32, frame: T) {
        let number = i64::from(number);
        let needed = self.clock - number;
        if self.offset.is_some_and(|offset| (needed - offset).abs() > JUMP) {
            *self = Self { clock: self.clock, ..Self::default() };
        }
        self.needed.push_back(needed);
        self.needed.drain(..self.needed.len().saturating_sub(REMEMBERED));
        let quickest = self.needed.iter().fold(needed, |least, &it| least.min(it));
        let slowest = self.needed.iter().fold(needed, |most, &it| most.max(it));
        let enough = slowest.min(quickest + MAX_SPREAD);

        // The first frame may have been a quick one.
        let offset = self.offset.get_or_insert(needed + 1);
        if enough > *offset {
            *offset = enough;
        } else if enough < *offset && self.needed.len() == REMEMBERED {
            // This drops a frame, so the next such step waits for some more.
            *offset -= 1;
            self.needed.drain(..REMEMBERED / 5);
        }
        if number > self.last_played {
            self.waiting.insert(number, frame);
        }
    }

    /// The frame that is due, or none if it is lost, late or was never sent.
    pub fn pop(&mut self) -> Option<T> {
        let due = self.clock - self.offset?;
        self.clock += 1;
        self.waiting = self.waiting.split_off(&due);
        self.waiting.remove(&due).inspect(|_| self.last_played = due)
    }

    /// The frame after the one that was just due, if it has come. A codec may rebuild a lost frame from it.
    pub fn peek(&self) -> Option<&T> {
        self.waiting.get(&(self.clock - self.offset?))
    }
}

#[cfg(test)]
mod tests {
    use afteraction_core::Rng;

    use super::*;

    /// Each frame that is played, with its delay. `lateness` gives none for a lost one.
    fn play(frames: u32, mut lateness: impl FnMut(u32) -> Option<u32>) -> Vec<(u32, u32)> {
        let arrivals: Vec<_> =
            (0..frames).filter_map(|number| Some((number + lateness(number)?, number))).collect();
        let mut buffer = JitterBuffer::default();
        let step = |now| {
            arrivals.iter().filter(|(at, _)| *at == now).for_each(|&(_, number)| buffer.push(number, number));
            buffer.pop().map(|number| (number, now - number))
        };
        (0..frames + 100).filter_map(step).collect()
    }

    #[test]
    fn frames_are_played_in_order_and_loss_adds_no_delay() {
        let mut random = Rng::new(1, "network");
        let played = play(2000, |_| (!random.chance(0.05)).then(|| random.below(4) as u32));
        assert!(played.is_sorted_by(|a, b| a.0 < b.0));
        assert!(played.len() > 1870, "{}", played.len());
        assert!(played[100..].iter().all(|&(_, delay)| delay == 3));
    }

    #[test]
    fn the_delay_comes_down_again_after_a_stall() {
        let played = play(600, |number| Some(if (100..130).contains(&number) { 130 - number } else { 0 }));
        assert_eq!(played.iter().map(|&(_, delay)| delay).max(), Some(MAX_SPREAD as u32));
        assert_eq!(played.last(), Some(&(599, 0)));
    }

    #[test]
    fn a_sender_that_starts_anew_is_heard_again() {
        let mut buffer = JitterBuffer::default();
        for number in [5000, 0, u32::MAX] {
            buffer.push(number, number);
            assert_eq!([buffer.pop(), buffer.pop()], [None, Some(number)]);
        }
    }
}

//! Differences of order 0 to 3 on a column's bits, and the choice among them.
//!
//! The choice is made per column from a sample: smooth motion wants a high order within each actor,
//! counters want order 1, and anything irregular is harmed by all of them.

use std::sync::LazyLock;

use crate::lanes::Grouping;
use crate::word::Word;

pub(crate) const MAX_ORDER: usize = 3;
const WINDOW: usize = 64;
const SAMPLE: usize = 1024;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Predictor {
    pub order: usize,
    pub is_grouped: bool,
}

/// Replaces each value from `from` on by its difference from the one before.
#[inline]
fn difference_once<W: Word>(lane: &mut [W], from: usize) {
    let Some((&mut mut previous, rest)) = lane.get_mut(from - 1..).and_then(<[W]>::split_first_mut) else {
        return;
    };
    for value in rest {
        (*value, previous) = (value.minus(previous), *value);
    }
}

/// The first values of a lane get the highest order that they have predecessors for.
pub(crate) fn difference<W: Word>(lane: &mut [W], order: usize) {
    (1..=order).for_each(|from| difference_once(lane, from));
}

/// Undoes [`difference`].
pub(crate) fn accumulate<W: Word>(lane: &mut [W], order: usize) {
    for from in (1..=order).rev() {
        let Some((&mut mut sum, rest)) = lane.get_mut(from - 1..).and_then(<[W]>::split_first_mut) else {
            continue;
        };
        for value in rest {
            sum = sum.plus(*value);
            *value = sum;
        }
    }
}

/// The best, and about how many bits it leaves of each value.
pub(crate) fn choose<W: Word>(values: &[W], grouping: Option<&Grouping>) -> (Predictor, f32) {
    if values.len() < 4 {
        return (Predictor::default(), 8.0 * W::BYTES as f32);
    }
    let budget = (values.len() / 16).clamp(WINDOW, SAMPLE);
    let windows = values.chunks(WINDOW).step_by(values.len().div_ceil(budget));
    let plain = Sample::gather(windows.map(|window| window.iter().copied()));
    let grouped =
        grouping.filter(|grouping| (2..=values.len() / 2).contains(&grouping.ends.len())).map(|grouping| {
            // Short pieces of many lanes, from all through each, say more than a few whole lanes.
            let piece = (values.len() / grouping.ends.len()).min(WINDOW / 4);
            let lanes = (0..grouping.ends.len()).step_by((grouping.ends.len() * piece).div_ceil(budget));
            Sample::gather(lanes.enumerate().map(|(nth, lane)| {
                let lane = &grouping.order[grouping.lane(lane)];
                let start = nth * piece % (lane.len().saturating_sub(piece) + 1);
                lane[start..].iter().take(piece).map(|&position| values[position as usize])
            }))
        });

    let mut best = (entropy(&plain.values) * 0.95, Predictor::default());
    for (sample, is_grouped) in [(Some(plain), false), (grouped, true)] {
        if let Some((order, residuals)) = sample.and_then(Sample::best_order) {
            let cost = entropy(&residuals);
            if cost < best.0 {
                best = (cost, Predictor { order, is_grouped });
            }
        }
    }
    (best.1, best.0)
}

struct Sample<W> {
    values: Vec<W>,
    pieces: Vec<std::ops::Range<usize>>,
}

impl<W: Word> Sample<W> {
    fn gather(pieces: impl Iterator<Item = impl Iterator<Item = W>>) -> Self {
        let mut sample = Self { values: Vec::new(), pieces: Vec::new() };
        for piece in pieces {
            let start = sample.values.len();
            sample.values.extend(piece);
            sample.pieces.push(start..sample.values.len());
        }
        sample
    }

    /// The order with the fewest significant bits, and its residuals.
    fn best_order(mut self) -> Option<(usize, Vec<W>)> {
        let mut best: Option<(u32, usize, Vec<W>)> = None;
        for order in 1..=MAX_ORDER {
            let mut residuals = Vec::with_capacity(self.values.len());
            for piece in &self.pieces {
                let piece = &mut self.values[piece.clone()];
                difference_once(piece, order);
                // Only a long piece can spare its start, which in the real lane has predecessors.
                let start = if piece.len() > 2 * MAX_ORDER { MAX_ORDER } else { 0 };
                residuals.extend(piece[start..].iter().map(|value| value.zigzag()));
            }
            let bits = residuals.iter().map(|&value| 64 - value.into().leading_zeros()).sum();
            if best.as_ref().is_some_and(|best| best.0 <= bits) {
                break;
            }
            best = Some((bits, order, residuals));
        }
        best.map(|(_, order, residuals)| (order, residuals))
    }
}

/// Bits per value if each byte plane is entropy-coded by itself.
fn entropy<W: Word>(values: &[W]) -> f32 {
    static N_LOG_N: LazyLock<Vec<f32>> =
        LazyLock::new(|| (0..=2 * SAMPLE).map(|n| n as f32 * (n.max(1) as f32).log2()).collect());
    let values = &values[..values.len().min(2 * SAMPLE)];
    let (table, used) = (&*N_LOG_N, values.iter().fold(W::default(), |used, &value| used | value));
    let plane_bits = |plane| {
        let mut counts = [0u16; 256];
        values.iter().for_each(|value| counts[usize::from(value.byte(plane))] += 1);
        table[values.len()] - counts.iter().map(|&count| table[usize::from(count)]).sum::<f32>()
    };
    (0..W::BYTES).filter(|&plane| used.byte(plane) != 0).map(plane_bits).sum::<f32>()
        / values.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::Lanes;

    #[test]
    fn accumulating_undoes_differences_of_every_order_and_length() {
        let values = [7u32, 0, u32::MAX, 12, 1 << 31, 5];
        for (order, length) in
            (0..=MAX_ORDER).flat_map(|order| (0..=values.len()).map(move |length| (order, length)))
        {
            let mut lane = values[..length].to_vec();
            difference(&mut lane, order);
            accumulate(&mut lane, order);
            assert_eq!(lane, values[..length], "order {order}");
        }
    }

    #[test]
    fn squares_have_no_third_differences() {
        let mut squares = [1u32, 4, 9, 16, 25, 36];
        difference(&mut squares, 3);
        assert_eq!(squares, [1, 3, 2, 0, 0, 0]);
    }

    #[test]
    fn counters_that_take_turns_are_predicted_each_by_itself() {
        let starts = [0x1234_5678u32, 0x9abc_def0, 0x0fed_cba9, 0x7531_8642, 0x4a3b_2c1d];
        let values: Vec<u32> = (0..1000).map(|index| starts[index % 5] + 3 * (index / 5) as u32).collect();
        let lanes = Lanes::new((0..1000).map(|index| index % 5).collect(), 5).unwrap();
        let (chosen, _) = choose(&values, Some(lanes.grouping()));
        assert!(chosen.is_grouped && chosen.order > 0);
    }
}

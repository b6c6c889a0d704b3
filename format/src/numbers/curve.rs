//! Floats that move smoothly. Each is foretold from those before it, and only the error in its last bits is stored.
//!
//! Differences of bits break wherever the exponent changes, so this foretells in floating point. Each short piece has
//! its own order and width, since an actor rests, turns and cruises within one block.
//!
//! Invariant: no step can give a NaN or a subnormal, which are all that processors and their modes disagree on.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::{CURVE, CURVE_IN_LANES};
use crate::error::{FormatError, Result, ensure};
use crate::lanes::{Lanes, grouping_of};
use crate::wire::{Content, Payload, Reader};
use crate::word::Word;

const MAX_ORDER: usize = 6;
const PIECE: usize = 8;
/// A piece, after the numbers that it is foretold from.
const WINDOW: usize = MAX_ORDER + PIECE;
/// A piece's code is its order times this, plus its width in 32nds of a number.
const WIDTHS: u8 = 33;
/// In place of a code: the rest of the lane equals the number before.
const AT_REST: u8 = u8::MAX;
const MAGNITUDES: Range<f64> = 1e-30..1e30;

/// By order, the weights that carry a polynomial on, from the oldest number to the latest.
const WEIGHTS: [[f64; MAX_ORDER]; MAX_ORDER + 1] = [
    [0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
    [0.0, 0.0, 0.0, 0.0, -1.0, 2.0],
    [0.0, 0.0, 0.0, 1.0, -3.0, 3.0],
    [0.0, 0.0, -1.0, 4.0, -6.0, 4.0],
    [0.0, 1.0, -5.0, 10.0, -10.0, 5.0],
    [-1.0, 6.0, -15.0, 20.0, -15.0, 6.0],
];

/// Calls a function with the order as a constant, which lets its loops be unrolled.
macro_rules! by_order {
    ($order:expr, $function:ident($($argument:expr),*)) => {
        match $order {
            0 => $function::<W, 0>($($argument),*),
            1 => $function::<W, 1>($($argument),*),
            2 => $function::<W, 2>($($argument),*),
            3 => $function::<W, 3>($($argument),*),
            4 => $function::<W, 4>($($argument),*),
            5 => $function::<W, 5>($($argument),*),
            _ => $function::<W, 6>($($argument),*),
        }
    };
}

#[inline(always)]
fn float_of<W: Word>(bits: W) -> f64 {
    if W::BYTES == 4 { f32::from_bits(bits.into() as u32).into() } else { f64::from_bits(bits.into()) }
}

#[inline(always)]
fn foretell<W: Word, const ORDER: usize>(window: &[f64], index: usize) -> W {
    let terms = (MAX_ORDER - ORDER..MAX_ORDER).map(|age| WEIGHTS[ORDER][age] * window[index + age]);
    let sum = terms.reduce(|sum, term| sum + term).unwrap_or(0.0);
    W::truncate(if W::BYTES == 4 { (sum as f32).to_bits().into() } else { sum.to_bits() })
}

/// A lane's first numbers have few before them, and so each an error of its own size.
#[inline(always)]
fn piece_at(start: usize, lane_length: usize) -> Range<usize> {
    let length = match start {
        0..4 => 1,
        4 => 4,
        _ => PIECE,
    };
    start..lane_length.min(start + length)
}

/// Finds, for each whole piece of a lane, the order whose differences are least.
#[derive(Default)]
struct Orders {
    differences: [Vec<f64>; 2],
    best: Vec<(f64, usize)>,
}

impl Orders {
    fn find(&mut self, lane: &[f64]) {
        let [differences, next] = &mut self.differences;
        differences.clear();
        differences.extend_from_slice(lane);
        next.resize(lane.len(), 0.0);
        self.best.clear();
        self.best.resize(lane.len() / PIECE, (f64::INFINITY, 1));
        for order in 1..=MAX_ORDER {
            let pairs = differences[1..].iter().zip(&*differences);
            next[1..].iter_mut().zip(pairs).for_each(|(next, (later, earlier))| *next = later - earlier);
            std::mem::swap(differences, next);
            for (best, piece) in self.best.iter_mut().zip(differences.as_chunks::<PIECE>().0).skip(1) {
                let half = |at: usize| {
                    (piece[at].abs() + piece[at + 2].abs()) + (piece[at + 4].abs() + piece[at + 6].abs())
                };
                let size = half(0) + half(1);
                best.1 = select_unpredictable(size < best.0, order, best.1);
                best.0 = select_unpredictable(size < best.0, size, best.0);
            }
        }
    }

    /// A lane's first pieces take all the numbers that there are, and a short last one follows its neighbour.
    fn at(&self, start: usize) -> usize {
        if start < PIECE { start } else { self.best[(start / PIECE).min(self.best.len() - 1)].1 }
    }
}

fn forecasts<W: Word, const ORDER: usize>(window: &[f64; WINDOW]) -> [W; PIECE] {
    from_fn(|index| foretell::<W, ORDER>(window, index))
}

/// An encoded column.
#[derive(Default)]
pub(super) struct Curve {
    is_grouped: bool,
    codes: Vec<u8>,
    errors: Vec<u8>,
    /// The bits that fill no byte of `errors` yet, and their number.
    pending: (u64, u32),
}

impl Curve {
    /// There is none through a number that is not finite, or is huge or tiny.
    pub fn through<W: Word>(values: &[W], lanes: Option<&Lanes>) -> Option<Self> {
        let is_ordinary = |bits: W| {
            let size = float_of(bits).abs();
            (bits.plus(bits) == W::default()) | MAGNITUDES.contains(&size)
        };
        if !values.iter().fold(true, |all, &bits| all & is_ordinary(bits)) {
            return None;
        }
        let mut curve = Self { is_grouped: lanes.is_some(), ..Self::default() };
        let floats = &mut Vec::new();
        let orders = &mut Orders::default();
        match lanes.map(Lanes::grouping) {
            Some(grouping) => {
                let grouped = grouping.gather(values);
                grouping.lanes().for_each(|lane| curve.add_lane(&grouped[lane], floats, orders));
            }
            None => curve.add_lane(values, floats, orders),
        }
        let (bits, count) = curve.pending;
        curve.errors.extend_from_slice(&bits.to_le_bytes()[..count.div_ceil(8) as usize]);
        Some(curve)
    }

    /// Appends the errors of a piece, of which those past its end are 0.
    #[inline(always)]
    fn add_piece<W: Word, const N: usize>(&mut self, order: usize, errors: [W; N], count: usize) {
        let used = errors.iter().fold(W::default(), |used, &error| used | error);
        // A wide error goes in two halves, so that each fits a word beside the pending bits.
        let halves = W::BYTES as u32 / 4;
        let width = (64 - used.into().leading_zeros()).div_ceil(halves);
        self.codes.push(order as u8 * WIDTHS + width as u8);
        let (mut bits, mut held) = self.pending;
        let mut bytes = [0; 8 * PIECE + 16];
        let mut length = 0;
        for &error in &errors[..count] {
            for half in 0..halves {
                bits |= (error.into() >> (half * width) & ((1 << width) - 1)) << held;
                held += width;
                bytes[length..][..8].copy_from_slice(&bits.to_le_bytes());
                length += held as usize / 8;
                bits >>= held / 8 * 8;
                held %= 8;
            }
        }
        self.pending = (bits, held);
        // A copy of a fixed length needs no call.
        let end = self.errors.len() + length;
        self.errors.extend_from_slice(&bytes[..W::BYTES * N]);
        self.errors.truncate(end);
    }

    fn add_lane<W: Word>(&mut self, lane: &[W], floats: &mut Vec<f64>, orders: &mut Orders) {
        let last = lane[lane.len() - 1];
        let moving = lane.iter().rposition(|&bits| bits != last).map_or(1, |index| index + 2);
        let needed = &lane[..lane.len().min(moving.next_multiple_of(PIECE))];
        floats.clear();
        floats.extend([0.0; MAX_ORDER]);
        floats.extend(needed.iter().map(|&bits| float_of(bits)));
        if moving > PIECE {
            orders.find(&floats[MAX_ORDER..]);
        }
        floats.extend([0.0; PIECE]);
        let mut start = 0;
        while start < moving {
            let piece = &lane[piece_at(start, lane.len())];
            let window: &[f64; WINDOW] =
                floats[start..].first_chunk().expect("the lane is padded at both ends");
            let order = orders.at(start);
            if let &[bits] = piece {
                self.add_piece(order, [bits.minus(by_order!(order, foretell(window, 0))).zigzag()], 1);
            } else {
                let foretold: [W; PIECE] = by_order!(order, forecasts(window));
                let errors: [W; PIECE] = match piece.first_chunk::<PIECE>() {
                    Some(whole) => from_fn(|index| whole[index].minus(foretold[index]).zigzag()),
                    None => from_fn(|index| {
                        piece.get(index).map_or(W::default(), |bits| bits.minus(foretold[index]).zigzag())
                    }),
                };
                self.add_piece(order, errors, piece.len());
            }
            start += piece.len();
        }
        self.codes.extend((start < lane.len()).then_some(AT_REST));
    }

    /// About how many it takes once its codes are compressed.
    pub fn bits(&self) -> usize {
        6 * self.codes.len() + 8 * self.errors.len()
    }

    pub fn write(&self, out: &mut Payload) {
        out.byte(if self.is_grouped { CURVE_IN_LANES } else { CURVE });
        for (bytes, content) in [(&self.codes, Content::Plane), (&self.errors, Content::Noise)] {
            out.count(bytes.len());
            out.run(bytes.len(), content, |out| out.extend_from_slice(bytes));
        }
    }
}

struct Decoder<'d> {
    codes: Reader<'d>,
    errors: &'d [u8],
    /// In bits.
    position: usize,
}

/// A lane's last numbers, the latest at the end.
type History = [f64; MAX_ORDER];

/// A piece's errors, the first of which begins at the bit `first`.
struct Errors<'e> {
    bytes: &'e [u8; REACH],
    first: usize,
    width: usize,
}

/// How many bytes are looked at for one piece.
const REACH: usize = 8 * PIECE + 16;

impl Errors<'_> {
    #[inline(always)]
    fn get<W: Word>(&self, index: usize) -> W {
        let at = self.first + index * self.width;
        let word =
            u128::from_le_bytes(*self.bytes[at / 8 % 64..].first_chunk().expect("the reach allows for it"));
        let shifted = if W::BYTES == 4 { word as u64 >> (at % 8) } else { (word >> (at % 8)) as u64 };
        W::truncate(shifted & ((1u128 << self.width) - 1) as u64)
    }
}

#[inline(always)]
fn restore<W: Word, const ORDER: usize>(history: &mut History, errors: &Errors<'_>, piece: &mut [W]) {
    for (index, number) in piece.iter_mut().enumerate() {
        *number = foretell::<W, ORDER>(history, 0).plus(errors.get::<W>(index).unzigzag());
        *history = from_fn(|age| history.get(age + 1).copied().unwrap_or(float_of(*number)));
    }
}

impl Decoder<'_> {
    /// Past the end of the errors there are zeros, which [`read`] finds out afterwards.
    fn read_lane<W: Word>(&mut self, lane: &mut [W]) -> Result<()> {
        let mut history = [0.0; MAX_ORDER];
        let mut start = 0;
        while start < lane.len() {
            let code = self.codes.byte()?;
            if code == AT_REST && start > 0 {
                let last = lane[start - 1];
                lane[start..].fill(last);
                break;
            }
            ensure(usize::from(code / WIDTHS) <= MAX_ORDER, "a piece of a curve has an unknown order")?;
            let rest = self.errors.get(self.position / 8..).unwrap_or_default();
            let mut padded;
            let bytes = match rest.first_chunk() {
                Some(bytes) => bytes,
                None => {
                    padded = [0; REACH];
                    padded[..rest.len()].copy_from_slice(rest);
                    &padded
                }
            };
            let errors =
                Errors { bytes, first: self.position % 8, width: usize::from(code % WIDTHS) * W::BYTES / 4 };
            let piece = piece_at(start, lane.len());
            start = piece.end;
            self.position += errors.width * piece.len();
            by_order!(code / WIDTHS, restore(&mut history, &errors, &mut lane[piece]));
        }
        Ok(())
    }
}

pub(super) fn read<W: Word>(input: &mut Reader<'_>, count: usize, lanes: Option<&Lanes>) -> Result<Vec<W>> {
    let grouping = (input.byte()? == CURVE_IN_LANES).then(|| grouping_of(lanes)).transpose()?;
    let mut decoder = Decoder { codes: Reader(input.blob()?), errors: input.blob()?, position: 0 };
    let mut values = vec![W::default(); count];
    match grouping {
        Some(grouping) => grouping.lanes().try_for_each(|lane| decoder.read_lane(&mut values[lane]))?,
        None => decoder.read_lane(&mut values)?,
    }
    if decoder.position > 8 * decoder.errors.len() {
        return Err(FormatError::Malformed("a curve ends too soon"));
    }
    Ok(grouping.map(|grouping| grouping.scatter(&values)).unwrap_or(values))
}

pub(super) fn skip(input: &mut Reader<'_>) -> Result<()> {
    input.byte()?;
    input.blob()?;
    input.blob().map(drop)
}

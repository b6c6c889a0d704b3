//! The hash of a value, as `docs/format.md` defines it.
//!
//! Invariant: it covers names and values only. The order of fields, the width of a number and the
//! bits of a NaN (which differ between debug and release builds) do not change it; `-0.0` does.

use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::serialize::feed;
use super::sink::{List, Name, Place, Sink};
use super::{Kind, ValueError};

/// Hashes any serde value.
pub fn hash<T: Serialize + ?Sized>(value: &T) -> Result<u64, ValueError> {
    let mut hasher = Hasher::default();
    feed(&mut hasher, 0, 0, value)?;
    Ok(hasher.state)
}

/// One hash that stands for several, in their order.
pub fn chain_hashes(hashes: impl IntoIterator<Item = u64>) -> u64 {
    let mut hasher = Hasher::default();
    hashes.into_iter().for_each(|hash| hasher.mix(Kind::U64, hash));
    hasher.state
}

/// The hash of an actor type, from the id and the hash of each actor.
#[inline]
pub(crate) fn hash_of_actors(
    actors: impl ExactSizeIterator<Item = Result<(u64, u64), ValueError>>,
) -> Result<u64, ValueError> {
    let mut words = Vec::with_capacity(actors.len());
    for actor in actors {
        let (id, hash) = actor?;
        words.push(word_of_actor(id, hash));
    }
    Ok(xxh3_64(words.as_flattened()))
}

pub(crate) fn word_of_actor(id: u64, hash: u64) -> [u8; 16] {
    (u128::from(hash) << 64 | u128::from(id)).to_le_bytes()
}

#[derive(Default)]
pub(super) struct Hasher {
    pub state: u64,
}

pub(super) struct FieldSum {
    state_before: u64,
    sum: u64,
}

impl Hasher {
    #[inline(always)]
    pub fn mix_bytes(&mut self, kind: Kind, bytes: &[u8]) {
        let seed = self.state.wrapping_add((kind as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        self.state = xxh3_64_with_seed(bytes, seed);
    }

    #[inline(always)]
    pub fn mix(&mut self, kind: Kind, bits: u64) {
        self.mix_bytes(kind, &bits.to_le_bytes());
    }

    #[inline(always)]
    fn float(&mut self, value: f64) {
        self.mix(Kind::F64, if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() });
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.mix(if value < 0 { Kind::I64 } else { Kind::U64 }, value as u64);
    }

    fn wide(&mut self, kind: Kind, bytes: [u8; 16]) {
        let negative = kind == Kind::I128 && i128::from_le_bytes(bytes) < 0;
        match (u64::try_from(u128::from_le_bytes(bytes)), i64::try_from(i128::from_le_bytes(bytes))) {
            (Ok(small), _) => self.mix(Kind::U64, small),
            (_, Ok(small)) if negative => self.signed(small),
            _ => self.mix_bytes(if negative { Kind::I128 } else { Kind::U128 }, &bytes),
        }
    }
}

impl Sink for Hasher {
    type Record = FieldSum;

    #[inline(always)]
    fn scalar(&mut self, _: u32, kind: Kind, bits: u64) {
        match kind {
            Kind::F32 => self.float(f32::from_bits(bits as u32).into()),
            Kind::F64 => self.float(f64::from_bits(bits)),
            Kind::U8 | Kind::U16 | Kind::U32 => self.mix(Kind::U64, bits),
            Kind::I8 | Kind::I16 | Kind::I32 | Kind::I64 => self.signed(kind.sign_extend(bits)),
            _ => self.mix(kind, bits),
        }
    }

    #[inline]
    fn text(&mut self, _: u32, kind: Kind, bytes: &[u8]) {
        match (kind, bytes.try_into()) {
            (Kind::U128 | Kind::I128, Ok(wide)) => self.wide(kind, wide),
            _ => self.mix_bytes(kind, bytes),
        }
    }

    #[inline(always)]
    fn named(&mut self, _: Place, kind: Kind, name: Name<'_>) -> u32 {
        self.mix_bytes(kind, name.text.as_bytes());
        0
    }

    #[inline(always)]
    fn open_list(&mut self, _: Place, kind: Kind, _: usize) -> List {
        List::new(kind, 0, 0)
    }

    #[inline(always)]
    fn close_list(&mut self, list: List, length: usize) {
        self.mix(if list.kind == Kind::Map { Kind::Map } else { Kind::Seq }, length as u64);
    }

    #[inline(always)]
    fn open_record(&mut self, _: Place) -> FieldSum {
        FieldSum { state_before: self.state, sum: 0 }
    }

    #[inline(always)]
    fn open_field(&mut self, _: &mut FieldSum, name: Name<'_>) -> u32 {
        self.state = xxh3_64(name.text.as_bytes());
        0
    }

    #[inline(always)]
    fn close_field(&mut self, record: &mut FieldSum) {
        record.sum = record.sum.wrapping_add(self.state);
    }

    fn skip_field(&mut self, _: &mut FieldSum, _: Name<'_>) {}

    #[inline(always)]
    fn close_record(&mut self, record: FieldSum) {
        self.state = record.state_before;
        self.mix(Kind::End, record.sum);
    }
}

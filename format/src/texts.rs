//! The texts of one shape: their lengths and bytes, or each distinct one once if they come again and again.

use afteraction_core::value::Shape;
use rustc_hash::FxHashMap;

use crate::error::{FormatError, Result};
use crate::lanes::Lanes;
use crate::numbers::{self, REPEATED_TEXTS};
use crate::wire::{Budget, Content, Effort, Payload, Reader};
use crate::word::Word;

/// With fewer texts than this, zstd finds the repeats about as well.
const LEAST_TEXTS: usize = 64;
/// If nearly all of so many at the start are new, the rest is not looked at.
const TRIAL_TEXTS: usize = 512;

fn total_of(lengths: &[u32]) -> usize {
    lengths.iter().fold(0, |total, &length| total.saturating_add(length as usize))
}

fn split<'t>(lengths: &[u32], mut bytes: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
    lengths
        .iter()
        .map(move |&length| bytes.split_off(..length as usize).expect("the lengths add up to the bytes"))
}

/// The distinct texts and each one's index among them, if a text comes four times on average.
fn repeats<'t>(lengths: &[u32], bytes: &'t [u8]) -> Option<(Vec<&'t [u8]>, Vec<u32>)> {
    let mut places: FxHashMap<&[u8], u32> = FxHashMap::default();
    let mut distinct = Vec::new();
    let mut indices = Vec::with_capacity(lengths.len());
    for text in split(lengths, bytes) {
        indices.push(*places.entry(text).or_insert_with(|| {
            distinct.push(text);
            distinct.len() as u32 - 1
        }));
        if distinct.len() > lengths.len() / 4
            || indices.len() == TRIAL_TEXTS && distinct.len() > TRIAL_TEXTS * 9 / 10
        {
            return None;
        }
    }
    Some((distinct, indices))
}

pub(crate) fn write(out: &mut Payload, shape: &Shape, lanes: Option<&Lanes>) -> Result<()> {
    let lengths = u32::from_column(&shape.numbers);
    out.budget.charge_bytes(shape.text.len())?;
    let may_repeat = out.effort != Effort::Least && lengths.len() >= LEAST_TEXTS;
    let Some((distinct, indices)) = may_repeat.then(|| repeats(&lengths, &shape.text)).flatten() else {
        numbers::write(out, &lengths, lanes)?;
        out.run(shape.text.len(), Content::Mixed, |bytes| bytes.extend_from_slice(&shape.text));
        return Ok(());
    };
    out.byte(REPEATED_TEXTS);
    out.count(distinct.len());
    numbers::write(out, &Vec::from_iter(distinct.iter().map(|text| text.len() as u32)), None)?;
    let text = distinct.concat();
    out.run(text.len(), Content::Mixed, |bytes| bytes.extend_from_slice(&text));
    numbers::write(out, &indices, lanes)
}

/// Fills in the lengths and bytes of a shape that has its count.
pub(crate) fn read(
    input: &mut Reader<'_>,
    budget: &mut Budget,
    shape: &mut Shape,
    lanes: Option<&Lanes>,
) -> Result<()> {
    if shape.count == 0 || !numbers::take_encoding(input, REPEATED_TEXTS) {
        let lengths = numbers::read(input, budget, shape.count, lanes)?;
        budget.charge_bytes(total_of(&lengths))?;
        shape.text = input.take(total_of(&lengths))?.to_vec();
        shape.numbers = u32::into_column(lengths);
        return Ok(());
    }
    let count = input.count(shape.count, "distinct texts in a column")?;
    let distinct_lengths = numbers::read(input, budget, count, None)?;
    let distinct: Vec<_> = split(&distinct_lengths, input.take(total_of(&distinct_lengths))?).collect();
    let indices: Vec<u32> = numbers::read(input, budget, shape.count, lanes)?;
    let lengths: Option<Vec<u32>> =
        indices.iter().map(|&index| distinct_lengths.get(index as usize).copied()).collect();
    let lengths = lengths.ok_or(FormatError::Malformed("a text is not among its column's"))?;
    budget.charge_bytes(total_of(&lengths))?;
    shape.text.reserve_exact(total_of(&lengths));
    indices.iter().for_each(|&index| shape.text.extend_from_slice(distinct[index as usize]));
    shape.numbers = u32::into_column(lengths);
    Ok(())
}

//! Joins streams that are each in the order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::Result;

use crate::import::message::{Message, Messages};

/// Of messages at one moment, those of the earlier stream come first.
pub(in crate::import) fn merge(mut streams: Vec<Messages<'_>>) -> Messages<'_> {
    if streams.len() == 1 {
        return streams.remove(0);
    }
    let mut heads: Vec<Option<Message>> = streams.iter().map(|_| None).collect();
    let mut to_refill: Vec<usize> = (0..streams.len()).collect();
    let mut queue = BinaryHeap::new();
    let mut next = move || -> Result<Option<Message>> {
        for index in to_refill.drain(..) {
            heads[index] = streams[index].next().transpose()?;
            queue.extend(heads[index].as_ref().map(|message| Reverse((message.moment, index))));
        }
        let Some(Reverse((_, index))) = queue.pop() else { return Ok(None) };
        to_refill.push(index);
        Ok(heads[index].take())
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}

//! Keeps the last version of each frame that a rollback has made come again.

use std::cell::Cell;
use std::collections::VecDeque;

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::import::message::{Message, Messages};

#[derive(Clone, Copy, Default)]
pub(in crate::import) struct Replaced {
    pub frames: u64,
    pub rows: u64,
}

/// Whether a frame has the subjects of the one before, twice or more over. A rollback of one frame looks so.
pub(super) fn is_doubled(subjects: &[u64], before: &[u64]) -> bool {
    !before.is_empty()
        && subjects.len() > before.len()
        && subjects.chunks(before.len()).all(|chunk| chunk == before)
}

fn subjects(messages: &[Message]) -> Vec<u64> {
    messages.iter().map(|message| message.subject).collect()
}

struct Versions<'m> {
    messages: std::iter::Peekable<Messages<'m>>,
    splits_doubled: bool,
    /// The subjects of the frame before.
    before: Vec<u64>,
    replaced: &'m Cell<Replaced>,
}

impl Versions<'_> {
    /// The rows of a frame that stood together in the log.
    fn next_visit(&mut self, moment: i128) -> Result<Vec<Message>> {
        let mut visit: Vec<Message> = Vec::new();
        let belongs = |visit: &[Message], next: &Message| {
            next.moment == moment && visit.first().is_none_or(|first| first.visit == next.visit)
        };
        while let Some(next) =
            self.messages.next_if(|next| next.as_ref().map_or(true, |next| belongs(&visit, next)))
        {
            visit.push(next?);
        }
        Ok(visit)
    }

    /// A later visit replaces the whole frame, so that what was only predicted is gone. One about others adds to it.
    fn next_frame(&mut self) -> Result<Vec<Message>> {
        let moment = self.messages.peek().and_then(|next| next.as_ref().ok()).map_or(0, |next| next.moment);
        let mut frame: Vec<Message> = Vec::new();
        let mut known = FxHashSet::default();
        let mut dropped = 0;
        loop {
            let mut visit = self.next_visit(moment)?;
            if visit.is_empty() {
                break;
            }
            if self.splits_doubled && is_doubled(&subjects(&visit), &self.before) {
                dropped += visit.drain(..visit.len() - self.before.len()).count();
            }
            if visit.iter().any(|message| known.contains(&message.subject)) {
                dropped += frame.drain(..).count();
                known.clear();
            }
            known.extend(visit.iter().map(|message| message.subject));
            frame.append(&mut visit);
        }
        let Replaced { frames, rows } = self.replaced.get();
        self.replaced.set(Replaced { frames: frames + u64::from(dropped > 0), rows: rows + dropped as u64 });
        self.before = subjects(&frame);
        Ok(frame)
    }
}

/// `messages` are sorted.
pub(in crate::import) fn last_versions<'m>(
    messages: Messages<'m>,
    splits_doubled: bool,
    replaced: &'m Cell<Replaced>,
) -> Messages<'m> {
    let mut versions =
        Versions { messages: messages.peekable(), splits_doubled, before: Vec::new(), replaced };
    let mut frame = VecDeque::new();
    Box::new(std::iter::from_fn(move || {
        if frame.is_empty() {
            match versions.next_frame() {
                Ok(next) => frame = next.into(),
                Err(error) => return Some(Err(error)),
            }
        }
        frame.pop_front().map(Ok)
    }))
}

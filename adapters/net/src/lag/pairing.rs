//! Pairs what one side sent with what the other received, by type and the tick in which it was sent.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use afteraction_core::{Sender, Value};
use afteraction_store::{RecordedMessage, RecordedMessages, Recording};

use super::LostMessage;
use crate::error::Result;
use crate::messages::{JOINED, LEFT, SERVER, STAMP, Stamp};

/// Messages about a new remote actor can overtake or fall behind others, but not by this many ticks.
const REORDERING_TICKS: u64 = 256;
const MAX_LISTED: usize = 20;

#[derive(Default)]
pub(super) struct Flow {
    /// By window and the difference between the two sides' times in milliseconds, how many arrived.
    pub gaps: BTreeMap<(i64, i64), u64>,
    pub lost: u64,
}

#[derive(Default)]
pub(super) struct Pairs {
    pub types: BTreeMap<String, Flow>,
    pub first_lost: Vec<LostMessage>,
}

/// One direction between a server and a client.
pub(super) struct Direction<'a> {
    /// Each with the ticks to look at.
    pub sender: (&'a Recording, Range<u64>),
    pub receiver: (&'a Recording, Range<u64>),
    pub client: u32,
    pub is_to_server: bool,
    /// Whether a type goes this way.
    pub carries: &'a dyn Fn(&str) -> bool,
}

struct Sent<'a> {
    direction: &'a Direction<'a>,
    messages: RecordedMessages,
    reached: Option<u64>,
    is_connected: bool,
    waiting: BTreeMap<(u64, String), u64>,
}

fn is_from(message: &RecordedMessage<'_>, peer: u32) -> bool {
    message.envelope().sender == Sender::Input { peer }
}

fn is_addressed(to: &Value, client: u32) -> bool {
    match to.get("peers") {
        Some(Value::Some(peers)) => {
            matches!(&**peers, Value::Seq(peers) if peers.contains(&Value::U64(client.into())))
        }
        Some(Value::Seq(peers)) => peers.contains(&Value::U64(client.into())),
        peers => peers.is_some() && to.get("message").is_some(),
    }
}

impl Sent<'_> {
    fn read_through(&mut self, tick: u64) -> Result<()> {
        let &Direction { client, is_to_server, carries, .. } = self.direction;
        let other = if is_to_server { SERVER } else { client };
        while self.reached.is_none_or(|reached| reached <= tick) {
            let Some(mut message) = self.messages.next_message()? else { break };
            let (sent, name) = (message.envelope().tick, message.type_name());
            self.reached = Some(sent);
            if [JOINED, LEFT].contains(&name) && is_from(&message, other) {
                self.is_connected = name == JOINED;
            } else if self.is_connected
                && carries(name)
                && (is_to_server || is_addressed(&message.value()?, client))
            {
                *self.waiting.entry((sent, message.type_name().to_owned())).or_default() += 1;
            }
        }
        Ok(())
    }

    /// What was sent before these ticks may have arrived before the receiver's recording began.
    fn give_up(&mut self, ticks: Range<u64>, pairs: &mut Pairs) {
        let later = self.waiting.split_off(&(ticks.end, String::new()));
        for ((tick, name), count) in std::mem::replace(&mut self.waiting, later) {
            if count > 0 && ticks.contains(&tick) {
                pairs.types.entry(name.clone()).or_default().lost += count;
                let lost =
                    LostMessage { type_name: name, is_to_server: self.direction.is_to_server, tick, count };
                pairs.first_lost.extend((pairs.first_lost.len() < MAX_LISTED).then_some(lost));
            }
        }
    }
}

/// Whether a peer joins within some ticks.
fn has_joining((recording, ticks): &(&Recording, Range<u64>), peer: u32) -> Result<bool> {
    let mut messages = recording.messages(ticks.clone());
    while let Some(message) = messages.next_message()? {
        if is_from(&message, peer) {
            return Ok(message.type_name() == JOINED);
        }
    }
    Ok(false)
}

fn milliseconds(recording: &Recording, tick: u64) -> Result<i64> {
    Ok(recording.time_of(tick)?.as_millis() as i64)
}

impl Pairs {
    /// The least gap in each window.
    pub fn quickest(&self) -> BTreeMap<i64, i64> {
        let mut least = BTreeMap::new();
        for &(window, gap) in self.types.values().flat_map(|flow| flow.gaps.keys()) {
            least.entry(window).and_modify(|known| *known = gap.min(*known)).or_insert(gap);
        }
        least
    }
}

impl Direction<'_> {
    /// The sender's first tick whose messages could not have arrived while the receiver was recording.
    /// A receiver that died has missed all that followed.
    fn horizon(&self, pairs: &Pairs) -> Result<u64> {
        let ((sender, sending), (receiver, receiving)) = (&self.sender, &self.receiver);
        let has_died =
            receiving.end == receiver.end() && (!receiver.is_complete() || receiver.crash().is_some());
        let Some((_, quickest)) = pairs.quickest().pop_last().filter(|_| !has_died) else {
            return Ok(sending.end);
        };
        let latest = Duration::from_millis((milliseconds(receiver, receiving.end)? - quickest).max(0) as u64);
        Ok(sender.tick_at(latest).map_or(sending.end, |tick| tick.min(sending.end)))
    }

    pub fn pair(&self) -> Result<Pairs> {
        let ((sender, sending), (receiver, receiving)) = (&self.sender, &self.receiver);
        let from = if self.is_to_server { self.client } else { SERVER };
        let is_connected = self.is_to_server || !has_joining(&self.sender, self.client)?;
        let (reached, waiting, mut pairs, mut stamp): (_, _, Pairs, Option<(u64, u64)>) = Default::default();
        let mut sent = Sent {
            direction: self,
            messages: sender.messages(sending.clone()),
            reached,
            is_connected,
            waiting,
        };
        let (mut arrivals, mut first) =
            (receiver.messages(receiving.clone()), has_joining(&self.receiver, from)?.then_some(0));
        while let Some(mut message) = arrivals.next_message()? {
            let now = message.envelope().tick;
            match message.type_name() {
                _ if !is_from(&message, from) => {}
                STAMP => {
                    let tick = message.decode::<Stamp>()?.tick;
                    stamp = Some((now, tick));
                    sent.read_through(tick)?;
                    let first = *first.get_or_insert(tick.saturating_add(1));
                    sent.give_up(first..tick.saturating_sub(REORDERING_TICKS), &mut pairs);
                }
                name => {
                    let Some((_, tick)) = stamp.filter(|&(stamped, _)| stamped == now) else { continue };
                    let Some(count @ 1..) = sent.waiting.get_mut(&(tick, name.to_owned())) else { continue };
                    *count -= 1;
                    let (left, arrived) = (milliseconds(sender, tick)?, milliseconds(receiver, now)?);
                    let gap = (window_of(if self.is_to_server { left } else { arrived }), arrived - left);
                    *pairs.types.entry(name.to_owned()).or_default().gaps.entry(gap).or_default() += 1;
                }
            }
        }
        let end = self.horizon(&pairs)?;
        for tick in
            (sent.reached.unwrap_or(sending.start)..end).step_by(REORDERING_TICKS as usize).chain([end])
        {
            sent.read_through(tick)?;
            sent.give_up(first.unwrap_or(u64::MAX)..tick, &mut pairs);
        }
        Ok(pairs)
    }
}

pub(super) const WINDOW_MS: i64 = 5000;

pub(super) fn window_of(client_ms: i64) -> i64 {
    client_ms / WINDOW_MS
}

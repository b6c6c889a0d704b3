//! Finds out on connecting whether one side can read all that the other may send.
//!
//! A type's schema cannot be had without values. So the sender makes some, which between them have every variant
//! and field, and the receiver reads those as it would in mid-game.

mod sampler;

use std::collections::BTreeSet;

use afteraction_core::text::printable;
use afteraction_core::value::{Columns, Strictness};
use afteraction_core::{Data, ValueError};
use afteraction_format::Packet;
use sampler::{Choices, Sampler};

use crate::Protocol;
use crate::protocol::Route;

const MAX_SAMPLES_OF_A_TYPE: usize = 512;
const MAX_ATTEMPTS: usize = 256;
/// A client's samples go into its hello, which a server reads before it knows the client.
pub(crate) const BYTES_IN_A_HELLO: usize = 32 << 10;
pub(crate) const BYTES_IN_A_WELCOME: usize = 1 << 20;

/// A value that makes the `forced` choices, if the type takes one and can read it back.
fn sample<M: Data>(forced: &Choices) -> Option<(M, Sampler)> {
    let mut sampler = Sampler::new(forced.clone());
    for _ in 0..MAX_ATTEMPTS {
        match M::deserialize(&mut sampler) {
            Ok(value) if reads_back(&value) => return Some((value, sampler)),
            _ if sampler.give_way() => {}
            _ => break,
        }
    }
    None
}

fn reads_back<M: Data>(value: &M) -> bool {
    Columns::of(value).and_then(|mut columns| read::<M>(&mut columns, 0)).is_ok()
}

pub(crate) fn read<M: Data>(columns: &mut Columns, row: usize) -> Result<(), ValueError> {
    columns.decode::<M>(row, Strictness::Stored).map(drop)
}

/// Adds a type's samples to a packet: one for each variant of each enum in it.
pub(crate) fn write<M: Data>(name: &str, packet: &mut Packet) -> Result<(), ValueError> {
    let mut plans = vec![Choices::new()];
    let mut explored = BTreeSet::new();
    for _ in 0..MAX_SAMPLES_OF_A_TYPE {
        let Some(plan) = plans.pop() else { break };
        let Some((value, sampler)) = sample::<M>(&plan) else { continue };
        packet.push((name, "", 0), |values| values.push(&value))?;
        for fork in sampler.forks().filter(|fork| explored.insert(fork.type_name)) {
            plans.extend(fork.other_ways);
        }
    }
    Ok(())
}

/// One packet for each route, as far as they fit.
pub(crate) fn of_routes<'r>(routes: impl Iterator<Item = &'r Route>, mut room: usize) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for route in routes {
        let mut packet = Packet::default();
        let written =
            (route.write_samples)(&route.name, &mut packet).ok().and_then(|()| packet.encode().ok());
        let name = printable(&route.name);
        match written.filter(|_| !packet.entries.is_empty()) {
            Some(bytes) if bytes.len() <= room => {
                room -= bytes.len();
                all.push(bytes);
            }
            Some(_) => tracing::warn!("{name} is not checked on connecting, since the protocol is too large"),
            None => {
                tracing::warn!("{name} is not checked on connecting, since no value of it can be made up")
            }
        }
    }
    all
}

/// Reads the other side's samples of the routes that `is_received` picks.
///
/// Between versions a variant may be missing, since the sender knows the version and can leave that variant out.
pub(crate) fn check(
    samples: &[u8],
    ours: &Protocol,
    their_version: u32,
    is_received: impl Fn(&Route) -> bool,
) -> Result<(), String> {
    let mut packet = Packet::decode(samples, 4 * samples.len() + 4096)
        .map_err(|error| format!("the samples of a message are garbled: {error}"))?;
    for (name, values) in &mut packet.streams {
        let Some((_, route)) = ours.route(name).filter(|(_, route)| is_received(route)) else { continue };
        let name = printable(name);
        let mut lacked = None;
        for row in 0..values.rows().min(MAX_SAMPLES_OF_A_TYPE) {
            let Err(error) = (route.read_sample)(values, row) else { continue };
            let lacks_variant = error.to_string().contains("unknown variant");
            if lacks_variant && their_version != ours.version {
                lacked.get_or_insert(error);
                continue;
            }
            return Err(format!(
                "version {} cannot read the {name} of a peer of version {their_version}: {error}",
                ours.version
            ));
        }
        if let Some(error) = lacked {
            tracing::warn!("a peer of version {their_version} must not send every kind of {name}: {error}");
        }
        let ignored = values.ignored_fields();
        if !ignored.is_empty() {
            tracing::warn!(
                "the {name} of a peer of version {their_version} has {ignored:?}, which are passed over"
            );
        }
    }
    Ok(())
}

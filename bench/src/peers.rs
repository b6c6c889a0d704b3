//! The same work done with the `mcap` and `bevy_ecs` crates.

use std::collections::BTreeMap;
use std::fs::File;
use std::hint::black_box;
use std::io::BufWriter;
use std::path::Path;

use anyhow::Result;
use bevy_ecs::prelude::{Event, On, World};
use mcap::WriteOptions;
use mcap::records::MessageHeader;

use crate::game::Stamped;
use crate::workload::{Workload, for_each_type, with_payload};

const BINCODE: bincode::config::Configuration = bincode::config::standard();

/// The tick and `seq` go in MCAP's own header, and the rest of the envelope before the bincode payload.
pub fn write_mcap(path: &Path, options: WriteOptions, messages: &[Stamped]) -> Result<()> {
    let mut writer = options.create(BufWriter::new(File::create(path)?))?;
    let mut channels = Vec::new();
    for_each_type!(
        |_M, name| channels.push((name, writer.add_channel(0, name, "bincode", &BTreeMap::new())?))
    );
    let mut bytes = Vec::new();
    for Stamped { tick, seq, source, cause, payload } in messages {
        bytes.clear();
        let name = with_payload!(payload, |payload, name| {
            bincode::serde::encode_into_std_write((source, cause, payload), &mut bytes, BINCODE)?;
            name
        });
        let channel_id = channels.iter().find(|(known, _)| *known == name).map_or(0, |(_, id)| *id);
        let time = u64::from(*tick);
        writer.write_to_known_channel(
            &MessageHeader { channel_id, sequence: *seq as u32, log_time: time, publish_time: time },
            &bytes,
        )?;
    }
    writer.finish()?;
    Ok(())
}

/// Uses the crate's reader that neither copies nor allocates per message.
pub fn read_mcap(path: &Path) -> Result<usize> {
    use mcap::sans_io::{LinearReadEvent, LinearReader};
    use std::io::Read;
    let (mut file, mut reader, mut topics, mut count) =
        (File::open(path)?, LinearReader::new(), Vec::new(), 0);
    while let Some(event) = reader.next_event() {
        match event? {
            LinearReadEvent::ReadRequest(bytes) => {
                let read = file.read(reader.insert(bytes.max(1 << 16)))?;
                reader.notify_read(read);
            }
            LinearReadEvent::Record { opcode, data } => match mcap::parse_record(opcode, data)? {
                mcap::records::Record::Channel(channel) => {
                    topics.resize(topics.len().max(usize::from(channel.id) + 1), String::new());
                    topics[usize::from(channel.id)] = channel.topic;
                }
                mcap::records::Record::Message { header, data } => {
                    for_each_type!(|M, name| if topics[usize::from(header.channel_id)] == name {
                        black_box((
                            header,
                            bincode::serde::decode_from_slice::<(u32, Option<u64>, M), _>(&data, BINCODE)?,
                        ));
                        count += 1;
                        continue;
                    });
                }
                _ => {}
            },
        }
    }
    Ok(count)
}

#[derive(Event)]
struct Enveloped<M: Send + Sync + 'static> {
    _envelope: (u32, u64, u32, Option<u64>),
    message: M,
}

pub fn bevy_world(handlers: usize) -> World {
    let mut world = World::new();
    for _ in 0..handlers {
        for_each_type!(|M, _name| world.add_observer(|event: On<Enveloped<M>>| _ = black_box(&event.message)));
    }
    world.flush();
    world
}

pub fn dispatch_bevy(world: &mut World, workload: &Workload) {
    let mut seq = 0u64;
    for (messages, tick) in workload.ticks.iter().zip(0..) {
        for message in messages {
            let _envelope =
                (tick, seq, message.source, message.cause.map(|distance| seq - u64::from(distance)));
            with_payload!(&message.payload, |payload, _name| world
                .trigger(Enveloped { _envelope, message: payload.clone() }));
            seq += 1;
        }
    }
}

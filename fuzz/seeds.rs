//! Writes the payloads of the recordings given as arguments into `corpus/`, as seeds for both targets.

use std::fs;

use afteraction_format::{Block, BlockKind, FRAME_BYTES, Frame, PREAMBLE_BYTES, Unpacker};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
    ["block", "value"].iter().try_for_each(|target| fs::create_dir_all(format!("{corpus}/{target}")))?;
    for (number, path) in std::env::args().skip(1).enumerate() {
        let (file, mut offset) = (fs::read(path)?, PREAMBLE_BYTES);
        while let Ok(frame) = Frame::parse(&file[offset..]) {
            let end = offset + FRAME_BYTES + frame.stored_bytes as usize;
            let bytes = file.get(offset..end).ok_or("the recording is cut short")?;
            let payload = Unpacker::default().payload(&Block::parse(bytes.to_vec())?)?;
            fs::write(
                format!("{corpus}/block/{number}-{offset}"),
                [&[frame.span.ticks as u8], &payload[..]].concat(),
            )?;
            if frame.kind == BlockKind::KEYFRAME {
                fs::write(format!("{corpus}/value/{number}-{offset}"), payload)?;
            }
            offset = end;
        }
    }
    Ok(())
}

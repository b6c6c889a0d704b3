//! Feeds every block decoder a payload behind valid checksums, which random bytes would never pass.
//!
//! The first byte is the number of ticks, and the rest is the payload.

#![no_main]

use std::cell::RefCell;

use afteraction_core::value::Columns;
use afteraction_format::{Block, BlockKind, FormatError, Packer, Span, TickBlockBuilder, Unpacker};

thread_local! {
    static CODECS: RefCell<(Packer, Unpacker)> = RefCell::default();
}

/// Shapes are numbered in another order once they have been read.
fn contents(columns: &Columns) -> Vec<(&[u8], &[u8])> {
    let mut all: Vec<_> =
        columns.shapes().iter().map(|shape| (&shape.numbers[..], &shape.text[..])).collect();
    all.sort_unstable();
    all
}

/// Copying reads every envelope and value, and what was read must be writable and readable again.
fn ticks(block: &Block, packer: &mut Packer, unpacker: &mut Unpacker) -> Result<(), FormatError> {
    let mut source = unpacker.ticks(block)?;
    let mut copy = TickBlockBuilder::new(source.span());
    source.span().range().try_for_each(|tick| copy.copy_tick(&mut source, tick))?;
    let mut copy = copy.finish(|actor| source.name_of(actor).cloned());
    for written in [packer.pack_ticks(&copy)?, Packer::thorough().pack_ticks(&copy)?] {
        let mut again = unpacker.ticks(&written).expect("a block that was written can be read");
        let streams = again.type_names().len() as u16;
        for stream in 0..streams {
            again.schema(stream).expect("a schema that was written can be read");
            let read = again.values(stream).expect("values that were written can be read");
            assert_eq!(contents(read), contents(copy.values(stream)?));
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = Block::parse(data.to_vec());
    let Some((&count, payload)) = data.split_first() else { return };
    CODECS.with_borrow_mut(|(packer, unpacker)| {
        let span = Span { ticks: count.into(), ..Span::default() };
        let block = packer.pack_bytes(BlockKind::TICKS, span, payload).expect("any small payload fits");
        let _ = ticks(&block, packer, unpacker);
        let _ = unpacker.keyframe(&block).map(|keyframe| keyframe.actor_names());
        let _ = (unpacker.header(&block), unpacker.index(&block, 1 << 20));
        let _ = (unpacker.tag(&block), unpacker.crash(&block), unpacker.notes(&block));
        let _ = unpacker.coverage(&block);
        let _ = (unpacker.order_free(&block), unpacker.part_values(&block));
        let _ =
            unpacker.digests(&block).map(|digests| digests.coarsened(digests.window_ticks.saturating_mul(2)));
    });
});

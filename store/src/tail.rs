//! Turns the crash tail beside a recording into blocks.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use afteraction_core::ActorId;
use afteraction_core::events::RESTORE;
use afteraction_core::limits::MAX_BLOCK_BYTES;
use afteraction_format::{
    Block, FormatError, Header, OrderFreeHashes, Packer, Span, TailTick, TickBlockBuilder, read_tail,
};

use crate::tail_path;

/// A log-only game's tail holds a few seconds of all its messages.
pub(crate) const MAX_TAIL_BYTES: u64 = 8 * MAX_BLOCK_BYTES as u64;

/// Empty if there is no tail. Read it before the recording: a tick leaves the tail only after it
/// has reached the file, so in this order none is missed while both are being written.
pub(crate) fn read(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file()
        && let Err(error) =
            File::open(path).and_then(|file| file.take(MAX_TAIL_BYTES).read_to_end(&mut bytes))
    {
        tracing::warn!("the crash tail {path:?} cannot be read, so the last ticks may be missing: {error}");
    }
    bytes
}

/// A tail may also have been put beside a link to its recording.
pub(crate) fn bytes_beside(recording: &Path) -> Vec<u8> {
    let own = tail_path(recording);
    read(&if own.exists() { own } else { recording.with_added_extension("tail") })
}

/// `names` are those of the latest stored state. `loaded_at` is its tick, if the game loaded it.
pub(crate) fn blocks(
    bytes: &[u8],
    header: &Header,
    mut start: Span,
    names: &BTreeMap<ActorId, String>,
    loaded_at: Option<u64>,
) -> Result<Vec<Block>, FormatError> {
    let (mut blocks, mut packer) = (Vec::new(), Packer::default());
    let mut ticks = read_tail(bytes, header.id, start.first_tick).into_iter().peekable();
    let follows_restore = |tick: &TailTick| tick.externals.iter().any(|external| external.name == RESTORE);
    let mut names = Some(names);
    while let Some(first) = ticks.peek() {
        // After a restore, the same id may be another actor. So a block ends there, and the old names with it.
        names = names.filter(|_| !follows_restore(first) || Some(first.tick) == loaded_at);
        let first_tick = first.tick;
        let mut block = TickBlockBuilder::new(start);
        let mut order_free = OrderFreeHashes::default();
        while let Some(tick) =
            ticks.next_if(|tick| tick.tick == first_tick || !(block.is_full() || follows_restore(tick)))
        {
            for &(part, hash) in ticks.peek().iter().flat_map(|next| &next.order_free_before) {
                order_free.push(part, tick.tick, hash);
            }
            let hashes = ticks.peek().map(|next| &next.hashes_before[..]);
            tick.append_to(
                &mut block,
                hashes.filter(|hashes| !hashes.is_empty() && hashes.len() == header.parts.len()),
                false,
            )?;
        }
        start = block.span().end();
        if !order_free.is_empty() {
            blocks.push(packer.pack_order_free(block.span(), &order_free)?);
        }
        blocks.push(
            packer.pack_ticks(&block.finish(|actor| names?.get(&actor).map(|name| name.as_str().into())))?,
        );
    }
    Ok(blocks)
}

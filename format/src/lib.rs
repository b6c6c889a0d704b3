//! The bytes of an `.aarec` file, as `docs/format.md` specifies them. Not for direct use: depend on
//! `afteraction`.
//!
//! Invariant: this crate opens no file, and treats every byte that it reads as untrusted.

mod compress;
mod coverage;
mod detail;
mod error;
mod frame;
mod index;
mod keyframe;
mod labelled;
mod lanes;
mod numbers;
mod packet;
mod records;
mod tail;
mod texts;
mod ticks;
mod values;
mod wire;
mod word;

pub use detail::{FieldDigests, Held, OrderFreeHashes, PartDigests, PartValues, Subject, windows};
pub use error::FormatError;
pub use frame::{
    Block, BlockKind, FRAME_BYTES, Frame, PREAMBLE_BYTES, Packer, SYNC, Span, Unpacker, VERSION,
    check_preamble,
};
pub use index::{BlockEntry, FileWriter, TRAILER_BYTES, index_offset};
pub use packet::{Packet, PacketEntry};
pub use records::{
    Crash, Header, Privacy, RecordingId, Tag, crash, recording_id, setup_of_log, tag, tag_bytes,
};
pub use tail::{TailEncoder, TailEnvelope, TailMessages, TailTick, last_tick_in_tail, read_tail};
pub use ticks::{MAX_TICKS_PER_BLOCK, SenderCode, Slot, TickBlock, TickBlockBuilder, TickInfo};

//! The bounds that both writers and readers enforce. `docs/limits.md` explains them.

/// Levels of nesting in one value.
pub const MAX_DEPTH: u32 = 256;
/// Numbers, strings, fields and containers in one message.
pub const MAX_VALUE_ITEMS: usize = 1 << 22;
/// Bytes of strings in one message.
pub const MAX_MESSAGE_TEXT_BYTES: usize = 16 << 20;
/// Bytes of one block or keyframe, both decompressed and decoded.
pub const MAX_BLOCK_BYTES: usize = 64 << 20;
/// Numbers, strings, fields and containers in one block or keyframe.
pub const MAX_BLOCK_ITEMS: usize = 1 << 25;
/// Distinct positions and shapes in the schemas of one block or keyframe.
pub const MAX_SHAPES: usize = 65_535;
/// Messages in one tick.
pub const MAX_MESSAGES_PER_TICK: usize = 1_000_000;
/// Registered message types, and registered parts of the state.
pub const MAX_TYPES: usize = 4096;
/// Bytes of the names and descriptions of one recording's tags, with 64 more for each tag.
pub const MAX_TAG_BYTES: usize = 256 << 20;
/// Bytes in the name of a type, part, actor or tag.
pub const MAX_NAME_BYTES: usize = 1024;
/// Shapes that are drawn in one tick.
pub const MAX_SHAPES_PER_TICK: usize = 50_000;
/// Points of all shapes that are drawn in one tick.
pub const MAX_POINTS_PER_TICK: usize = 200_000;
/// Ticks for which a shape shows. The viewer runs this many to find the shapes of one.
pub const MAX_LASTING_TICKS: u16 = 120;
/// Bytes in a shape's text, and in its layer's name.
pub const MAX_LABEL_BYTES: usize = 200;

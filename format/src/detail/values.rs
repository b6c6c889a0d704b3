//! The block with the value of one part after each of some ticks.

use afteraction_core::value::Columns;

use super::{read_index, tick_count};
use crate::error::{FormatError, Result, ensure};
use crate::lanes::Lanes;
use crate::wire::{Budget, Reader};
use crate::{Block, BlockKind, Packer, Span, Unpacker, numbers, values};

const UNKNOWN: u8 = 0;
const AS_BEFORE: u8 = 1;
const NEXT_ROW: u8 = 2;
const DORMANT: u8 = 3;

/// What a block holds of a part after one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// Nothing, since the tick was not hashed.
    Unknown,
    /// That it is a dormant component.
    Dormant,
    /// Its value, in this row. Rows rise by one or stay.
    Row(usize),
}

/// See the module's documentation.
#[derive(Clone, Debug)]
pub struct PartValues {
    /// The ticks that it covers.
    pub span: Span,
    /// The part's index in the header.
    pub part: usize,
    /// One for each tick.
    pub held: Vec<Held>,
    /// A row for each time that the part changed.
    pub columns: Columns,
}

/// All rows are in one lane, so each item of a list is predicted from itself a tick earlier.
fn one_lane(rows: usize) -> Option<std::rc::Rc<Lanes>> {
    Lanes::new(vec![0; rows], 1)
}

impl Packer {
    /// A block of one part's values.
    pub fn pack_part_values(&mut self, values: &PartValues) -> Result<Block> {
        ensure(values.held.len() == tick_count(values.span)?, "a tick lacks its state")?;
        self.pack(BlockKind::VALUES, values.span, |out| {
            let mut rows = 0;
            let code = |held: &Held| match *held {
                Held::Unknown => UNKNOWN,
                Held::Dormant => DORMANT,
                Held::Row(row) if row < rows => AS_BEFORE,
                Held::Row(_) => {
                    rows += 1;
                    NEXT_ROW
                }
            };
            let codes: Vec<u8> = values.held.iter().map(code).collect();
            ensure(rows == values.columns.rows(), "a state has no tick")?;
            out.count(values.part);
            numbers::write(out, &codes, None)?;
            values::write(out, &values.columns, one_lane(rows))
        })
    }
}

impl Unpacker {
    /// Which part a block of values is of.
    pub fn part_of_values(&mut self, block: &Block) -> Result<usize> {
        read_index(&mut Reader(&self.payload(block)?))
    }

    /// Reads a block of one part's values.
    pub fn part_values(&mut self, block: &Block) -> Result<PartValues> {
        let payload = self.payload(block)?;
        let input = &mut Reader(&payload);
        let budget = &mut Budget::default();
        let span = block.frame.span;
        let part = read_index(input)?;
        let mut rows = 0;
        let read = |code: u8| match code {
            UNKNOWN => Ok(Held::Unknown),
            DORMANT => Ok(Held::Dormant),
            AS_BEFORE if rows > 0 => Ok(Held::Row(rows - 1)),
            NEXT_ROW => {
                rows += 1;
                Ok(Held::Row(rows - 1))
            }
            _ => Err(FormatError::Malformed("a state has an unknown code")),
        };
        let codes = numbers::read(input, budget, tick_count(span)?, None)?;
        let held = codes.into_iter().map(read).collect::<Result<_>>()?;
        Ok(PartValues { span, part, held, columns: values::read(input, budget, rows, one_lane(rows))? })
    }
}

//! CSV that a spreadsheet opens without running anything.

use std::io::Write;

use afteraction_core::Value;
use afteraction_core::text::inert_cell;
use anyhow::Result;

use super::records::Records;
use super::table::{Table, text};

/// A value as the text of a cell, which a spreadsheet does not take for a formula.
pub fn csv_cell(cell: &Value) -> String {
    if cell.as_f64().is_some_and(f64::is_finite) { text(cell) } else { inert_cell(text(cell)) }
}

pub(super) fn write(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    let table = Table::of(records)?;
    let mut writer = ::csv::Writer::from_writer(out);
    let mut row = Vec::new();
    writer.write_record(table.columns.iter().map(|(name, _)| inert_cell(name.clone())))?;
    let count = records.for_each(|record| {
        table.fill(record, &mut row);
        Ok(writer.write_record(row.iter().map(|cell| cell.as_ref().map(csv_cell).unwrap_or_default()))?)
    })?;
    writer.flush()?;
    Ok(count)
}

//! CSV that a spreadsheet opens without running anything.

use std::io::Write;

use afteraction_core::Value;
use afteraction_core::text::inert_cell;
use anyhow::Result;

use super::records::Records;
use super::table::{Table, envelope};
use crate::table::cells::csv_cell;
use crate::table::names::{ENVELOPE, VALUE};

/// Without it, Excel reads the file in the machine's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The envelope's columns of text hold nothing else, so `7` needs no mark there.
fn envelope_cell(cell: Option<Value>) -> String {
    match cell {
        Some(Value::Str(text)) => inert_cell(&text),
        cell => cell.as_ref().map(csv_cell).unwrap_or_default(),
    }
}

pub(super) fn write(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    let table = Table::of(records)?;
    let is_value_taken = table.is_value_ambiguous || table.columns.iter().any(|column| column.name == VALUE);
    let mut header = ENVELOPE.map(str::to_owned).to_vec();
    let mut places = vec![0; table.columns.len()];
    for index in table.by_case(|column| &column.name).concat() {
        let column = &table.columns[index];
        places[index] = header.len();
        header.push(inert_cell(if is_value_taken { &column.name } else { column.short_name() }));
    }
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut writer = ::csv::Writer::from_writer(out);
    writer.write_record(&header)?;
    let count = records.for_each(|record| {
        let mut row = envelope(&record).map(envelope_cell).to_vec();
        row.resize(header.len(), String::new());
        table.fill(&record.value, |index, cell| row[places[index]] = csv_cell(cell));
        Ok(writer.write_record(row)?)
    })?;
    writer.flush()?;
    Ok(count)
}

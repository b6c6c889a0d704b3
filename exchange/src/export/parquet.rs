//! Parquet with one typed, nullable column for each field.

use std::io::Write;
use std::sync::Arc;

use afteraction_core::Value;
use anyhow::Result;
use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type as Schema;

use super::records::Records;
use super::table::{Table, Type, text};

/// A row group ends at this many cells or bytes of text, which bounds memory.
const GROUP_CELLS: usize = 1 << 21;
const GROUP_TEXT_BYTES: usize = 64 << 20;

fn column_schema(name: &str, type_: Type) -> Result<Arc<Schema>> {
    let (physical, converted) = match type_ {
        Type::Bool => (Physical::BOOLEAN, ConvertedType::NONE),
        Type::Integer | Type::Signed => (Physical::INT64, ConvertedType::NONE),
        Type::Unsigned => (Physical::INT64, ConvertedType::UINT_64),
        Type::Single => (Physical::FLOAT, ConvertedType::NONE),
        Type::Double => (Physical::DOUBLE, ConvertedType::NONE),
        Type::Text => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
    };
    let column = Schema::primitive_type_builder(name, physical).with_converted_type(converted);
    Ok(Arc::new(column.with_repetition(Repetition::OPTIONAL).build()?))
}

fn write_group(
    writer: &mut SerializedFileWriter<impl Write + Send>,
    columns: &mut [Vec<Option<Value>>],
) -> Result<()> {
    let mut group = writer.next_row_group()?;
    for cells in columns {
        let Some(mut column) = group.next_column()? else { break };
        let presence: Vec<i16> = cells.iter().map(|cell| cell.is_some().into()).collect();
        let (present, levels) = (cells.drain(..).flatten(), Some(&presence[..]));
        let number = |cell: Value| cell.as_f64().unwrap_or(f64::NAN);
        match column.untyped() {
            ColumnWriter::BoolColumnWriter(out) => {
                out.write_batch(&Vec::from_iter(present.map(|cell| cell == Value::Bool(true))), levels, None)
            }
            ColumnWriter::Int64ColumnWriter(out) => out.write_batch(
                &Vec::from_iter(present.map(|cell| cell.as_integer().unwrap_or(0) as i64)),
                levels,
                None,
            ),
            ColumnWriter::FloatColumnWriter(out) => {
                out.write_batch(&Vec::from_iter(present.map(|cell| number(cell) as f32)), levels, None)
            }
            ColumnWriter::DoubleColumnWriter(out) => {
                out.write_batch(&Vec::from_iter(present.map(number)), levels, None)
            }
            ColumnWriter::ByteArrayColumnWriter(out) => out.write_batch(
                &Vec::from_iter(present.map(|cell| ByteArray::from(text(&cell).into_bytes()))),
                levels,
                None,
            ),
            _ => unreachable!("the schema has no other types"),
        }?;
        column.close()?;
    }
    Ok(group.close().map(drop)?)
}

pub(super) fn write(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    let table = Table::of(records)?;
    // The id tells a fleet's recordings apart when their files are queried as one table.
    let (names, id) = (
        table.columns.iter().map(|(name, type_)| (name.as_str(), *type_)),
        records.recording.id().to_string(),
    );
    let fields = names
        .chain([("recording", Type::Text)])
        .map(|(name, type_)| column_schema(name, type_))
        .collect::<Result<Vec<_>>>()?;
    let mut columns = vec![Vec::new(); fields.len()];
    let schema = Schema::group_type_builder("message").with_fields(fields).build()?;
    let properties =
        WriterProperties::builder().set_compression(Compression::ZSTD(Default::default())).build();
    let mut writer = SerializedFileWriter::new(out, schema.into(), properties.into())?;
    let (mut row, mut text_bytes) = (Vec::new(), 0);
    let count = records.for_each(|record| {
        table.fill(record, &mut row);
        for (column, cell) in columns.iter_mut().zip(row.drain(..).chain([Some(Value::Str(id.clone()))])) {
            let cell = cell.map(|cell| {
                if matches!(cell, Value::Seq(_) | Value::Map(_) | Value::Bytes(_)) {
                    Value::Str(text(&cell))
                } else {
                    cell
                }
            });
            text_bytes += cell.as_ref().and_then(Value::as_str).map_or(0, str::len);
            column.push(cell);
        }
        if columns.len() * columns[0].len() >= GROUP_CELLS || text_bytes >= GROUP_TEXT_BYTES {
            text_bytes = 0;
            write_group(&mut writer, &mut columns)?;
        }
        Ok(())
    })?;
    if !columns[0].is_empty() {
        write_group(&mut writer, &mut columns)?;
    }
    writer.close()?;
    Ok(count)
}

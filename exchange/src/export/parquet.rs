//! Parquet with one typed, nullable column for each field.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::sync::Arc;

use afteraction_core::Value;
use anyhow::Result;
use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type as Schema;

use super::kinds::{Kinds, Type};
use super::records::Records;
use super::table::{Column, Table, envelope};
use crate::json;
use crate::table::cells::{is_text, text};
use crate::table::names::{ENVELOPE, PREFIX, RECORDING};
use crate::table::remarks::{self, Remarks};

const ENVELOPE_TYPES: [Type; 7] =
    [Type::Signed, Type::Signed, Type::Text, Type::Text, Type::Signed, Type::Bool, Type::Text];

/// A row group ends at this many cells or bytes of text, which bounds memory.
const GROUP_CELLS: usize = 1 << 21;
const GROUP_TEXT_BYTES: usize = 64 << 20;

fn column_schema(name: &str, type_: Type) -> Result<Arc<Schema>> {
    let (physical, converted) = match type_ {
        Type::Bool => (Physical::BOOLEAN, ConvertedType::NONE),
        Type::Signed => (Physical::INT64, ConvertedType::NONE),
        Type::Unsigned => (Physical::INT64, ConvertedType::UINT_64),
        Type::Single => (Physical::FLOAT, ConvertedType::NONE),
        Type::Double => (Physical::DOUBLE, ConvertedType::NONE),
        Type::Text | Type::Mixed => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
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
        let number = |cell: Value| afteraction_compare::number(&cell).unwrap_or(f64::NAN);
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

/// Where the table's fields go in the file.
struct Layout {
    columns: Vec<(String, Type)>,
    /// For each of the table's columns, the index of the file's.
    places: Vec<usize>,
    remarks: Remarks,
}

/// Names that differ in letter case are one to a database, so they share a column unless one type has both.
fn share_columns(table: &Table, group: Vec<usize>) -> Vec<Vec<usize>> {
    let mut shared: Vec<(BTreeSet<&String>, Vec<usize>)> = Vec::new();
    for index in group {
        let users = BTreeSet::from_iter(&table.columns[index].users);
        match shared.iter_mut().find(|(others, _)| others.is_disjoint(&users)) {
            Some((others, members)) => {
                others.extend(users);
                members.push(index);
            }
            None => shared.push((users, vec![index])),
        }
    }
    shared.into_iter().map(|(_, members)| members).collect()
}

impl Layout {
    fn of(table: &Table, step: Option<(u32, u32)>) -> Self {
        let mut layout = Self {
            columns: ENVELOPE.map(str::to_owned).into_iter().zip(ENVELOPE_TYPES).collect(),
            places: vec![0; table.columns.len()],
            remarks: Remarks { step, ..Remarks::default() },
        };
        let mut taken: HashSet<String> =
            table.columns.iter().map(|column| column.short_name().to_lowercase()).collect();
        for group in table.by_case(Column::short_name) {
            for (rank, members) in share_columns(table, group).into_iter().enumerate() {
                let mut name = table.columns[members[0]].short_name().to_owned();
                while rank > 0 && !taken.insert(name.to_lowercase()) {
                    name.insert_str(0, PREFIX);
                }
                layout.add(name, &members, table);
            }
        }
        // The id tells a fleet's recordings apart when their files are queried as one table.
        layout.columns.push((RECORDING.to_owned(), Type::Text));
        layout
    }

    fn add(&mut self, name: String, members: &[usize], table: &Table) {
        let mut kinds = Kinds::default();
        for &index in members {
            let column = &table.columns[index];
            kinds = kinds.with(column.kinds);
            self.places[index] = self.columns.len();
            for user in column.users.iter().filter(|_| column.name != name) {
                self.remarks
                    .spellings
                    .entry(user.clone())
                    .or_default()
                    .insert(name.clone(), column.name.clone());
            }
        }
        let type_ = kinds.narrowest_type();
        self.remarks.mixed.extend((type_ == Type::Mixed).then(|| name.clone()));
        self.columns.push((name, type_));
    }

    fn writer<W: Write + Send>(&self, out: W) -> Result<SerializedFileWriter<W>> {
        let fields = self.columns.iter().map(|(name, type_)| column_schema(name, *type_));
        let schema =
            Schema::group_type_builder("message").with_fields(fields.collect::<Result<_>>()?).build()?;
        let remarks = KeyValue::new(remarks::KEY.to_owned(), serde_json::to_string(&self.remarks)?);
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .set_key_value_metadata(Some(vec![remarks]));
        Ok(SerializedFileWriter::new(out, schema.into(), properties.build().into())?)
    }
}

/// Text that would read as JSON is put in quotes.
fn mixed_cell(cell: &Value) -> Value {
    let plain = text(cell);
    let is_misread = is_text(cell) && json::parse(&plain).is_some_and(|read| read.as_str() != Some(&plain));
    Value::Str(if is_misread { serde_json::Value::String(plain).to_string() } else { plain })
}

pub(super) fn write(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    let table = Table::of(records)?;
    let layout = Layout::of(&table, records.fixed_step());
    let mut writer = layout.writer(out)?;
    let id = Value::Str(records.recording.id().to_string());
    let mut columns = vec![Vec::new(); layout.columns.len()];
    let mut text_bytes = 0;
    let count = records.for_each(|record| {
        let mut row = envelope(&record).to_vec();
        row.resize(columns.len() - 1, None);
        row.push(Some(id.clone()));
        table.fill(&record.value, |index, cell| {
            let place = layout.places[index];
            row[place] =
                Some(if layout.columns[place].1 == Type::Mixed { mixed_cell(cell) } else { cell.clone() });
        });
        for (column, cell) in columns.iter_mut().zip(row) {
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

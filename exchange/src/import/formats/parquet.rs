//! The rows of a Parquet file.

use std::cell::Cell;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Once};

use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;
use jiff::tz::Offset;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::data_type::Decimal;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;

use crate::content::Content;
use crate::import::input::Input;
use crate::import::row::{Facts, Place, Row, Rows};
use crate::json::Parser;
use crate::logged;
use crate::table::names::{RECORDING, is_export};
use crate::table::nest::{Exported, Foreign};
use crate::table::remarks::{self, Remarks};

enum Shape {
    Log(Foreign),
    /// By message type, with `""` for those that spell no column otherwise.
    Export(HashMap<String, Exported>),
}

pub(super) struct ParquetRows {
    rows: RowIter<'static>,
    names: Vec<String>,
    /// Whether each column is a timestamp in nanoseconds, which the crate gives as a plain number.
    is_nanos: Vec<bool>,
    notes: Vec<String>,
    remarks: Remarks,
    shape: Shape,
    count: u64,
}

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// The crate panics on some damaged files. That becomes an error, and is not printed as a bug.
fn guarded<T>(read: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    let cause = match outcome {
        Ok(Ok(read)) => return Ok(read),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data does not fit its schema".to_owned(),
    };
    Err(anyhow!("{cause}; write the file again, with Snappy, zstd, gzip or LZ4"))
}

fn is_in_nanoseconds(field: &parquet::schema::types::Type) -> bool {
    matches!(field.get_basic_info().logical_type_ref(), Some(LogicalType::Timestamp(time)) if time.unit == TimeUnit::NANOS)
}

fn remarks_of(file: &FileMetaData) -> Result<Remarks> {
    let ours = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == remarks::KEY);
    let text = ours.and_then(|entry| entry.value.as_deref()).unwrap_or("{}");
    serde_json::from_str(text).context("its metadata is damaged; export it again")
}

fn export_shape(names: &[String], remarks: &Remarks) -> Result<Shape> {
    let plain = (&String::new(), &Default::default());
    let mut by_type = HashMap::new();
    for (type_name, spellings) in remarks.spellings.iter().chain([plain]) {
        let used = names.iter().enumerate().filter(|(_, name)| *name != RECORDING);
        let spelt = used.map(|(column, name)| (column, spellings.get(name).unwrap_or(name).as_str()));
        by_type.insert(type_name.clone(), Exported::new(spelt)?);
    }
    Ok(Shape::Export(by_type))
}

impl ParquetRows {
    pub fn open(input: &Input) -> Result<Self> {
        let file = input.seekable()?;
        let reader = guarded(|| SerializedFileReader::new(file))?;
        let file = reader.metadata().file_metadata();
        let columns = file.schema_descr().columns();
        if let Some(column) = columns.iter().find(|column| column.converted_type() == ConvertedType::INTERVAL)
        {
            bail!("the column {:?} is an interval; write it as a number of seconds", column.name());
        }
        let names: Vec<String> =
            file.schema().get_fields().iter().map(|field| field.name().to_owned()).collect();
        let is_nanos = file.schema().get_fields().iter().map(|field| is_in_nanoseconds(field)).collect();
        let old_times = columns.iter().filter(|column| column.physical_type() == Physical::INT96);
        let notes = old_times
            .map(|column| format!("the INT96 times in {:?} are cut to milliseconds", column.name()))
            .collect();
        let remarks = remarks_of(file)?;
        let shape = if is_export(&names) {
            export_shape(&names, &remarks)?
        } else {
            Shape::Log(Foreign::new(&names))
        };
        Ok(Self {
            rows: RowIter::from_file_into(Box::new(reader)),
            names,
            is_nanos,
            notes,
            remarks,
            shape,
            count: 0,
        })
    }

    fn value(&self, mut fields: Vec<(String, Field)>) -> Result<Content> {
        let type_name = fields.iter().find_map(|(name, field)| match field {
            Field::Str(text) if name == "type" => Some(text.clone()),
            _ => None,
        });
        let mut cell = |column: usize| match std::mem::replace(&mut fields[column].1, Field::Null) {
            Field::Str(text) if self.remarks.mixed.contains(&self.names[column]) => {
                Ok(Parser::for_logs().whole(&text).unwrap_or(Value::Str(text)))
            }
            Field::Long(nanos) if self.is_nanos[column] => {
                Ok(Value::Str(Timestamp::from_nanosecond(nanos.into())?.to_string()))
            }
            field => convert(&field).with_context(|| format!("column {:?}", self.names[column])),
        };
        match &self.shape {
            Shape::Log(nest) => nest.row(&mut cell),
            Shape::Export(by_type) => {
                by_type.get(&type_name.unwrap_or_default()).unwrap_or(&by_type[""]).row(&mut cell)
            }
        }
    }
}

fn decimal(number: &Decimal) -> Result<Value> {
    let bytes = number.data();
    let sign = if bytes.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
    let digits =
        bytes.iter().try_fold(sign, |sum: i128, &byte| Some(sum.checked_mul(256)? + i128::from(byte)));
    let digits = digits.context("a decimal has more than 38 digits; write it as text")?;
    Ok(match number.scale() {
        0 => logged::integer(digits),
        scale => logged::double(format!("{digits}e{}", -i64::from(scale)).parse()?),
    })
}

/// As ISO 8601, which the search for the time reads. One past the year 9999, such as infinity, stays its number.
fn moment(count: i64, unit_micros: i64, text: fn(Timestamp) -> String) -> Value {
    let time = Timestamp::from_microsecond(count.saturating_mul(unit_micros));
    time.map_or(Value::I64(count), |time| Value::Str(text(time)))
}

fn convert(field: &Field) -> Result<Value> {
    let date = |time| Offset::UTC.to_datetime(time).date().to_string();
    let time_of_day = |time| Offset::UTC.to_datetime(time).time().to_string();
    let both = |time: Timestamp| time.to_string();
    Ok(match *field {
        Field::Null => Value::None,
        Field::Bool(flag) => Value::Bool(flag),
        Field::Byte(number) => Value::I64(number.into()),
        Field::Short(number) => Value::I64(number.into()),
        Field::Int(number) => Value::I64(number.into()),
        Field::Long(number) => Value::I64(number),
        Field::UByte(number) => Value::I64(number.into()),
        Field::UShort(number) => Value::I64(number.into()),
        Field::UInt(number) => Value::I64(number.into()),
        Field::ULong(number) => logged::integer(number.into()),
        Field::Float16(number) => logged::single(number.to_f32()),
        Field::Float(number) => logged::single(number),
        Field::Double(number) => logged::double(number),
        Field::Decimal(ref number) => decimal(number)?,
        Field::Str(ref text) => Value::Str(text.clone()),
        Field::Bytes(ref bytes) => logged::bytes(bytes.data()),
        Field::Date(days) => moment(days.into(), 86_400_000_000, date),
        Field::TimeMillis(millis) => moment(millis.into(), 1000, time_of_day),
        Field::TimeMicros(micros) => moment(micros, 1, time_of_day),
        Field::TimestampMillis(millis) => moment(millis, 1000, both),
        Field::TimestampMicros(micros) => moment(micros, 1, both),
        Field::Group(ref row) => {
            let fields = row.get_column_iter().map(|(name, field)| Ok((Arc::from(&**name), convert(field)?)));
            logged::object(fields.collect::<Result<_>>()?)
        }
        Field::ListInternal(ref list) => {
            Value::Seq(list.elements().iter().map(convert).collect::<Result<_>>()?)
        }
        Field::MapInternal(ref map) => {
            let entry =
                |(key, value): &(Field, Field)| Ok((Arc::from(convert(key)?.as_key()), convert(value)?));
            logged::object(map.entries().iter().map(entry).collect::<Result<_>>()?)
        }
    })
}

impl Rows for ParquetRows {
    fn next_row(&mut self) -> Result<Option<Row>> {
        self.count += 1;
        let place = Place::Row(self.count);
        let Some(row) = guarded(|| self.rows.next().transpose()).context(place)? else { return Ok(None) };
        Ok(Some(Row { place, value: self.value(row.into_columns()).context(place)?, channel: None }))
    }

    fn facts(&self) -> Facts {
        Facts { step: self.remarks.step, notes: self.notes.clone() }
    }
}

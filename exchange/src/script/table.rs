//! The rows of a script in CSV, with any of the usual separators and whatever stands above the header.

use afteraction_core::Value;
use anyhow::{Context, Result, bail};
use csv::{ReaderBuilder, StringRecord};

use super::row::{Row, When};

/// How far down the header may be.
const HEADER_SEARCH_ROWS: usize = 100;

#[derive(Clone, PartialEq)]
enum Column {
    Tick,
    Time,
    Type,
    Actor,
    Peer,
    Field(String),
    Unnamed,
}

fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    // A space before a quote keeps the CSV reader from seeing the quote.
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

fn columns(header: &StringRecord) -> Vec<Column> {
    let has_tick = header.iter().any(|cell| clean(cell).eq_ignore_ascii_case("tick"));
    let column = |cell: &str| match cell.to_lowercase().replace([' ', '_', '(', ')', '[', ']'], "").as_str() {
        "" => Column::Unnamed,
        "tick" => Column::Tick,
        "time" | "times" | "timeseconds" | "seconds" if !has_tick => Column::Time,
        "type" => Column::Type,
        "actor" => Column::Actor,
        "peer" => Column::Peer,
        _ => Column::Field(cell.to_owned()),
    };
    header.iter().map(clean).map(column).collect()
}

/// Each record with the line that it starts on.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Text in memory is valid UTF-8 and any row length is allowed, so reading cannot fail.
    reader.into_records().map_while(std::result::Result::ok).map(|record| {
        let (line, offset) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        (line + text[offset..].bytes().take_while(|&byte| byte == b'\n').count(), record)
    })
}

pub(super) fn rows(text: &str) -> Result<Vec<Row>> {
    if text.trim().is_empty() {
        bail!("it is empty; give it a header such as `time,key,action` and a row for each input");
    }
    let header_with = |separator: u8| {
        let mut candidates =
            records(text, separator).take(HEADER_SEARCH_ROWS).map(|(line, record)| (line, columns(&record)));
        let is_header = |columns: &[Column]| {
            columns.len() > 1 && columns.iter().any(|c| matches!(c, Column::Tick | Column::Time))
        };
        candidates.find(|(_, columns)| is_header(columns)).map(|(line, columns)| (separator, line, columns))
    };
    let header = [b'|', b'\t', b';', b',']
        .into_iter()
        .filter_map(header_with)
        .max_by_key(|(.., columns)| columns.len());
    let (separator, header_line, columns) = header
        .context("no row has a `tick` or `time` column; start with a header such as `time,key,action`")?;
    let is_repeated =
        |(index, column): (usize, &Column)| *column != Column::Unnamed && columns[..index].contains(column);
    if let Some(index) = columns.iter().enumerate().position(is_repeated) {
        bail!("line {header_line}: column {} repeats an earlier one; remove it", index + 1);
    }
    let is_data = |record: &StringRecord| {
        let first = record.iter().map(clean).find(|cell| !cell.is_empty());
        let is_comment = first.is_some_and(|cell| cell.starts_with('#'))
            && record.iter().filter(|cell| !clean(cell).is_empty()).count() < columns.len();
        first.is_some() && !is_comment && self::columns(record) != columns
    };
    let data = records(text, separator).filter(|(line, record)| *line > header_line && is_data(record));
    data.map(|(line, record)| row(&columns, &record, line).with_context(|| format!("line {line}"))).collect()
}

fn row(columns: &[Column], record: &StringRecord, line: usize) -> Result<Row> {
    if record.iter().skip(columns.len()).any(|cell| !clean(cell).is_empty()) {
        bail!(
            "it has {} cells, but the header has {}; put quotes around a cell that holds the separator",
            record.len(),
            columns.len()
        );
    }
    let (mut when, mut type_name, mut actor, mut peer, mut fields) = (None, None, None, 0, Vec::new());
    for (column, cell) in columns.iter().zip(record.iter().map(clean)).filter(|(_, cell)| !cell.is_empty()) {
        match column {
            Column::Tick => {
                when = Some(When::Tick(crate::json::tick(&Value::Str(with_decimal_point(cell)))?))
            }
            Column::Time => when = Some(When::from_seconds(cell)?),
            Column::Type => type_name = Some(cell.to_owned()),
            Column::Actor => actor = Some(cell.to_owned()),
            Column::Peer => {
                peer = cell
                    .parse()
                    .ok()
                    .with_context(|| format!("the peer {cell:?} is not a whole number from 0 up"))?
            }
            Column::Field(name) => fields.push((name.as_str(), cell)),
            Column::Unnamed => {}
        }
    }
    let reading = |convert: fn(&str) -> Value| {
        let mut value = Value::Struct(Vec::new());
        fields.iter().for_each(|(path, cell)| place(&mut value, path, convert(cell)));
        numbered_to_lists(&mut value);
        value
    };
    let mut readings = vec![
        reading(|cell| Value::Str(cell.to_owned())),
        reading(|cell| Value::Str(with_decimal_point(cell))),
        reading(|cell| {
            crate::json::parse(&with_decimal_point(cell)).unwrap_or_else(|_| Value::Str(cell.to_owned()))
        }),
    ];
    // An input that is not a struct has its one cell under any heading.
    match fields[..] {
        [] => readings.push(Value::Unit),
        [_] => readings.extend(readings.clone().into_iter().filter_map(|reading| match reading {
            Value::Struct(mut fields) => fields.pop().map(|(_, value)| value),
            _ => None,
        })),
        _ => {}
    }
    readings.dedup();
    Ok(Row {
        line,
        when: when.context("it has no tick or time; fill that cell in")?,
        type_name,
        actor,
        peer,
        readings,
    })
}

fn with_decimal_point(cell: &str) -> String {
    Some(cell.replacen(',', ".", 1))
        .filter(|number| number.parse::<f64>().is_ok())
        .unwrap_or_else(|| cell.to_owned())
}

/// Puts a cell at a dotted path such as `aim.x`.
fn place(value: &mut Value, path: &str, cell: Value) {
    let mut slot = value;
    for step in path.splitn(afteraction_core::limits::MAX_DEPTH as usize / 2, '.') {
        let Value::Struct(fields) = slot else { return };
        let index = fields.iter().position(|(name, _)| **name == *step).unwrap_or_else(|| {
            fields.push((step.into(), Value::Struct(Vec::new())));
            fields.len() - 1
        });
        slot = &mut fields[index].1;
    }
    *slot = cell;
}

/// Columns `pos.0` and `pos.1` make a list.
fn numbered_to_lists(value: &mut Value) {
    let Value::Struct(fields) = value else { return };
    fields.iter_mut().for_each(|(_, value)| numbered_to_lists(value));
    if !fields.is_empty()
        && (0..fields.len()).all(|index| fields.iter().any(|(name, _)| name.parse() == Ok(index)))
    {
        fields.sort_by_key(|(name, _)| name.parse::<usize>().ok());
        *value = Value::Seq(fields.drain(..).map(|(_, item)| item).collect());
    }
}

//! The ways in which a row's cells can be read as one value, before the game's types choose among them.

use afteraction_core::Value;

/// Up to this many respelled numbers in a row are tried one by one.
const MAX_CHOICES: usize = 4;

/// A cell under a heading of the game's own.
pub(super) struct Cell<'r> {
    pub path: &'r str,
    pub text: &'r str,
    /// Its plain spelling, if it is a number and has another.
    pub respelled: Option<String>,
}

impl Cell<'_> {
    /// `1.000` for a thousand would be read as 1 by any field for numbers, so it has no literal reading.
    fn literal(&self) -> &str {
        self.respelled.as_deref().filter(|_| self.text.parse::<f64>().is_ok()).unwrap_or(self.text)
    }
}

/// The most literal first, so that a field for text keeps `1,5` as it is beside a number `0,5`.
pub(super) fn readings(cells: &[Cell<'_>]) -> Vec<Value> {
    let choices = cells.iter().filter(|cell| cell.respelled.is_some()).count();
    let mut masks: Vec<u64> =
        if choices <= MAX_CHOICES { (0..1 << choices).collect() } else { vec![0, u64::MAX] };
    masks.sort_by_key(|mask| mask.count_ones());
    let as_text = |text: &str| Value::Str(text.to_owned());
    let as_json = |text: &str| crate::json::parse(text).unwrap_or_else(|| as_text(text));
    let mut readings: Vec<Value> = masks.into_iter().map(|mask| reading(cells, mask, as_text)).collect();
    readings.push(reading(cells, u64::MAX, as_json));
    // An input that is not a struct has its one cell under any heading.
    match cells {
        [] => readings.push(Value::Unit),
        [_] => readings.extend(readings.clone().into_iter().filter_map(|reading| match reading {
            Value::Struct(mut fields) => fields.pop().map(|(_, value)| value),
            _ => None,
        })),
        _ => {}
    }
    readings.dedup();
    readings
}

/// `mask` has a bit for each cell that can be respelled, which is set if it is.
fn reading(cells: &[Cell<'_>], mut mask: u64, convert: impl Fn(&str) -> Value) -> Value {
    let mut value = Value::Struct(Vec::new());
    for cell in cells {
        let respelled = cell.respelled.as_deref().filter(|_| mask & 1 == 1);
        mask = mask.rotate_right(u32::from(cell.respelled.is_some()));
        place(&mut value, cell.path, convert(respelled.unwrap_or(cell.literal())));
    }
    numbered_to_lists(&mut value);
    value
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

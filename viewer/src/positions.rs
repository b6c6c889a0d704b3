//! Finds the fields that could be positions, and reads them.
//!
//! The path of a position may have `*` for each item of a list or map. Where its coordinates are fields among
//! others, its last step names them all, as in `pos_{x,y,z}`.

use std::collections::BTreeSet;

use afteraction_compare::{branches, children, step_to};
use afteraction_core::Value;
use afteraction_core::steps::{step_for, steps};
use afteraction_core::text::join;
use afteraction_core::value::ValueTools;

use crate::fields::{Field, Origin};

/// As the name of a field, it stands for the likeliest position of every type.
pub(crate) const EVERYONE: &str = "*";

const PLACE_WORDS: [&str; 5] = ["pos", "transl", "locat", "coord", "{l"];
/// What has two or three numbers too, and is no place.
const OTHER_WORDS: [&str; 18] = [
    "vel", "dir", "rot", "scale", "size", "normal", "force", "acc", "axis", "stick", "delta", "colo",
    "angle", "euler", "extent", "possess", "facing", "walk",
];
const MAX_DEPTH: usize = 5;
const MAX_FOUND: usize = 32;
/// Of a list or map, only the first few items are looked at.
const MAX_ITEMS: usize = 4;
const MAX_FIELDS: usize = 256;
const ON_THE_GLOBE: [[&str; 2]; 3] = [["lon", "lat"], ["lng", "lat"], ["longitude", "latitude"]];
const ID_ENDINGS: [&str; 2] = ["id", "name"];

fn has_number(value: &Value, name: &str) -> bool {
    value.child(name).and_then(Value::as_f64).is_some()
}

/// The steps to the two or three coordinates of a value that is a position by itself.
fn own_axes(value: &Value) -> Option<&'static [&'static str]> {
    let is_list = matches!(value.get("")?, Value::Seq(items) | Value::Tuple(items) if items.len() <= 3);
    let names: &[&str] = if is_list { &["0", "1", "2"] } else { &["x", "y", "z"] };
    let count = names.iter().take_while(|name| has_number(value, name)).count();
    (count >= 2 && value.child("w").is_none()).then(|| &names[..count])
}

/// `pos_{x,y}` for a field `pos_x` that has `pos_y` beside it.
fn family(parent: &Value, field: &str) -> Option<String> {
    if let Some(pair) = ON_THE_GLOBE.iter().find(|[east, north]| field == *east && has_number(parent, north))
    {
        return Some(format!("{{{}}}", pair.join(",")));
    }
    field.match_indices(['x', 'X']).filter(|_| field != "x").find_map(|(at, letter)| {
        let (before, after) = (&field[..at], &field[at + 1..]);
        let letters = if letter == "x" { ["x", "y", "z", "w"] } else { ["X", "Y", "Z", "W"] };
        let count = letters
            .iter()
            .take_while(|letter| has_number(parent, &format!("{before}{letter}{after}")))
            .count();
        (2..=3)
            .contains(&count)
            .then(|| format!("{}{{{}}}{}", step_for(before), letters[..count].join(","), step_for(after)))
    })
}

fn search(value: &Value, path: &str, depth: usize, found: &mut BTreeSet<String>) {
    found.extend(own_axes(value).map(|_| path.to_owned()));
    let is_struct = matches!(value.get(""), Some(Value::Struct(_)));
    let has_items = matches!(value.get(""), Some(Value::Seq(_) | Value::Map(_)));
    for (name, child) in children(value).take(if is_struct { MAX_FIELDS } else { MAX_ITEMS }) {
        if depth == MAX_DEPTH || found.len() >= MAX_FOUND {
            return;
        }
        if is_struct && child.as_f64().is_some() {
            found.extend(family(value, &name).map(|step| join(path, &step)));
        }
        // A log's maps are objects, known by their keys such as `unit_7`.
        let is_item =
            has_items || is_struct && name.contains(char::is_numeric) && matches!(child, Value::Struct(_));
        search(
            child,
            &join(path, &if is_item { "*".into() } else { step_to(value, &name, child) }),
            depth + 1,
            found,
        );
    }
}

/// The paths of all that could be a position in a value.
pub(crate) fn find(value: &Value) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    search(value, "", 0, &mut found);
    found
}

/// Whether a field is surely a place, may be one, or else is something else.
pub(crate) fn is_surely_a_place(Field { name, path, .. }: &Field) -> Option<bool> {
    let last = steps(path).filter(|step| *step != "*").last().unwrap_or(name).to_lowercase();
    let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let is_named_so = has_any(&format!("{name} {path}").to_lowercase(), &PLACE_WORDS);
    (!has_any(&last, &OTHER_WORDS)).then_some(is_named_so || path.is_empty() || path.starts_with('{'))
}

/// The fields that together show every actor, the likeliest first: those that surely are places, and those that may be.
/// A message type has one of them at most.
pub(crate) fn likeliest(all: &BTreeSet<Field>, origin: Origin) -> [Vec<Field>; 2] {
    let of_origin = all.iter().filter(|field| field.origin == origin);
    let mut rated: Vec<_> = of_origin.filter_map(|field| Some((is_surely_a_place(field)?, field))).collect();
    rated.sort_by_key(|(is_sure, field)| (!is_sure, steps(&field.path).count()));
    let mut types = BTreeSet::new();
    rated.retain(|(_, field)| origin == Origin::State || types.insert(&field.name));
    let has_sure = rated.iter().any(|(is_sure, _)| *is_sure);
    [true, false].map(|is_first| {
        let fitting = rated.iter().filter(|(is_sure, _)| (*is_sure == has_sure) == is_first);
        fitting.map(|(_, field)| Field::clone(field)).collect()
    })
}

/// All positions that the map can show, with one for everyone where no single field has them all.
pub(crate) fn offered(all: &BTreeSet<Field>) -> Vec<Field> {
    let is_spread = |origin: &Origin| likeliest(all, *origin).iter().flatten().count() > 1;
    let everyone = |origin| Field { origin, name: EVERYONE.to_owned(), path: String::new() };
    [Origin::Message, Origin::State]
        .into_iter()
        .filter(is_spread)
        .map(everyone)
        .chain(all.iter().cloned())
        .collect()
}

/// The path of a position, taken apart.
pub(crate) struct Position<'p> {
    /// The path to the value that has the coordinates.
    parent: &'p str,
    /// The steps from there to them, unless that value is a position by itself.
    named_axes: Option<Vec<String>>,
}

impl<'p> Position<'p> {
    pub fn new(path: &'p str) -> Self {
        let last = steps(path).last().unwrap_or_default();
        let family = last.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        match family {
            None => Self { parent: path, named_axes: None },
            Some((before, (letters, after))) => Self {
                parent: &path[..(path.len() - last.len()).saturating_sub(1)],
                named_axes: Some(
                    letters.split(',').map(|letter| format!("{before}{letter}{after}")).collect(),
                ),
            },
        }
    }

    pub fn has_items(&self) -> bool {
        steps(self.parent).any(|step| step == "*")
    }

    fn axes(&self, holder: &Value) -> Option<Vec<String>> {
        let own = || Some(own_axes(holder)?.iter().map(|&step| step.to_owned()).collect());
        self.named_axes.clone().or_else(own)
    }

    /// The whole path of each coordinate, as a value shows them. For a position without items.
    pub fn coordinates(&self, value: &Value) -> Option<Vec<String>> {
        Some(self.axes(value.get(self.parent)?)?.iter().map(|step| join(self.parent, step)).collect())
    }

    /// What tells an item from the others: its id if it is in a list, or else its key.
    fn label(&self, value: &Value, path: &str) -> String {
        let stars = steps(self.parent).enumerate().filter(|(_, step)| *step == "*");
        let Some((depth, _)) = stars.last() else { return String::new() };
        let item_path = steps(path).take(depth + 1).collect::<Vec<_>>().join(".");
        let key = steps(&item_path).last().unwrap_or_default();
        let fields = || {
            value.get(&item_path).into_iter().flat_map(children).filter(|(_, field)| field.is_simple_key())
        };
        let names_it = |name: &str, ending: &str| name.to_lowercase().ends_with(ending);
        let ids = ID_ENDINGS.iter().flat_map(|ending| fields().filter(|(name, _)| names_it(name, ending)));
        let id =
            ids.min_by_key(|(name, _)| name.to_lowercase().starts_with("team") as usize * 100 + name.len());
        id.filter(|_| key.parse::<usize>().is_ok())
            .map_or_else(|| key.to_owned(), |(_, id)| id.as_key().into_owned())
    }

    /// Each point in a value, with a label that is empty unless it is an item's.
    pub fn points(&self, value: &Value) -> Vec<(String, Vec<f32>)> {
        let mut taken = BTreeSet::new();
        let read = |(path, holder): (String, &Value)| {
            let found = point(self.axes(holder)?.iter().map(|step| holder.get(step)?.as_f64()))?;
            let label = self.label(value, &path);
            Some((if taken.insert(label.clone()) { label } else { path }, found))
        };
        branches(value, self.parent).into_iter().filter_map(read).collect()
    }
}

/// A third coordinate that is missing leaves a point on the plane.
pub(crate) fn point(coordinates: impl Iterator<Item = Option<f64>>) -> Option<Vec<f32>> {
    let finite = |number: Option<f64>| Some(number? as f32).filter(|number| number.is_finite());
    Some(coordinates.map_while(finite).collect::<Vec<_>>()).filter(|point| point.len() >= 2)
}

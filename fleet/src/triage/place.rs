//! Where on the level a game was when it died.

use afteraction_compare::{branches, children};
use afteraction_core::registry::BUS_PART;
use afteraction_core::text::join;
use afteraction_core::{Snapshot, Value};
use serde::{Deserialize, Serialize};

const MAX_DEPTH: usize = 5;
const MAX_CHILDREN: usize = 2000;
const PLACE_WORDS: [&str; 4] = ["pos", "transl", "locat", "coord"];
const PLAYER_WORDS: [&str; 3] = ["player", "hero", "avatar"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    /// Where in the state it was found.
    pub path: String,
    /// The third is 0 in a flat world.
    pub at: [f32; 3],
}

fn coordinates(value: &Value) -> Option<[f32; 3]> {
    let is_list = matches!(value.get("")?, Value::Seq(items) | Value::Tuple(items) if items.len() <= 3);
    let steps = if is_list { ["0", "1", "2"] } else { ["x", "y", "z"] };
    let [x, y, z] = steps.map(|step| Some(value.get(step)?.as_f64()? as f32));
    Some([x?, y?, z.unwrap_or(0.0)]).filter(|at| at.iter().all(|number| number.is_finite()))
}

fn has_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.to_lowercase().contains(word))
}

/// Adds all that has coordinates, and is named like a position or like the player.
fn search(value: &Value, path: &str, depth: usize, found: &mut Vec<Place>) {
    for (name, child) in children(value).take(MAX_CHILDREN).filter(|_| depth < MAX_DEPTH) {
        let path = join(path, &name);
        let is_named = has_word(&name, &PLACE_WORDS) || name == "at" || has_word(&name, &PLAYER_WORDS);
        match coordinates(child).filter(|_| is_named) {
            Some(at) => found.push(Place { path, at }),
            None => search(child, &path, depth + 1, found),
        }
    }
}

/// What stands at a path, or else the player's position, or else the only one that there is.
pub(super) fn locate(snapshot: &Snapshot, path: Option<&str>) -> Option<Place> {
    let state = snapshot.to_value(|part| part != BUS_PART).ok()?;
    if let Some(path) = path {
        return branches(&state, path)
            .into_iter()
            .find_map(|(path, value)| Some(Place { path, at: coordinates(value)? }));
    }
    let mut found = Vec::new();
    search(&state, "", 0, &mut found);
    let is_alone = found.len() == 1;
    found
        .into_iter()
        .filter(|place| is_alone || has_word(&place.path, &PLAYER_WORDS))
        .min_by_key(|it| it.path.len())
}

//! Rules as a team writes them down, in TOML.

use serde::Deserialize;

use super::{Rules, RulesError, Shift, Tolerance};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    abs: f64,
    rel: f64,
    ignore: Vec<String>,
    ignore_order: bool,
    messages_only: bool,
    match_actors: bool,
    shift: Option<toml::Value>,
    tolerance: toml::Table,
    rename: toml::Table,
    key: toml::Table,
}

/// TOML reads an unquoted `hit.damage` as nested tables, so those are joined up again.
fn flatten(table: toml::Table) -> Vec<(String, toml::Value)> {
    let entries = table.into_iter().flat_map(|(key, value)| match value {
        toml::Value::Table(inner) => {
            flatten(inner).into_iter().map(|(path, value)| (format!("{key}.{path}"), value)).collect()
        }
        value => vec![(key, value)],
    });
    entries.collect()
}

impl Rules {
    /// Reads rules as `docs/comparing.md` shows them.
    pub fn from_toml(text: &str) -> Result<Self, RulesError> {
        let text = text.trim_start_matches('\u{feff}');
        let syntax = |offset: usize, problem: String| RulesError::Syntax {
            line: text[..offset].matches('\n').count() + 1,
            problem,
        };
        let file: RulesFile = toml::from_str(text)
            .map_err(|error| syntax(error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
        let misread = |path: &str, remedy: &str| {
            let offset = text.find(path).or_else(|| text.find(path.rsplit_once('.')?.0)).unwrap_or(0);
            syntax(offset, format!("{path:?} cannot be read; {remedy}"))
        };
        let shift = match file.shift {
            None => Some(Shift::Ticks(0)),
            Some(toml::Value::Integer(ticks)) => Some(Shift::Ticks(ticks)),
            Some(other) => other.as_str().and_then(|text| text.parse().ok()),
        };
        let mut rules = Self {
            ignores_order: file.ignore_order,
            leaves_out_state: file.messages_only,
            matches_actors: file.match_actors,
            shift: shift.ok_or_else(|| misread("shift", "give a number of ticks, or \"auto\""))?,
            ..Self::new()
        };
        rules =
            file.ignore.iter().fold(rules, |rules, path| rules.ignore(path)).tolerance(file.abs, file.rel)?;
        for (key, value) in flatten(file.tolerance) {
            let number = value.as_float().or(value.as_integer().map(|integer| integer as f64));
            let known = |path: &str| rules.tolerances.get(path).copied().unwrap_or_default();
            let (path, Tolerance { abs, rel }) = match (key.rsplit_once('.'), number) {
                (Some((path, "abs")), Some(abs)) => (path, Tolerance { abs, ..known(path) }),
                (Some((path, "rel")), Some(rel)) => (path, Tolerance { rel, ..known(path) }),
                _ => {
                    return Err(misread(
                        &key,
                        "write a tolerance as \"hit.damage\" = { abs = 0.5, rel = 0 }",
                    ));
                }
            };
            rules = rules.tolerance_for(path, abs, rel)?;
        }
        for (from, to) in flatten(file.rename) {
            let to = to.as_str().ok_or_else(|| misread(&from, "give the new path in quotes"))?;
            rules = rules.rename(&from, to)?;
        }
        for (list, field) in flatten(file.key) {
            let field = field.as_str().ok_or_else(|| misread(&list, "give the field's name in quotes"))?;
            rules = rules.key(&list, field)?;
        }
        Ok(rules)
    }
}

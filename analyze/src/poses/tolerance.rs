//! How far each joint may be off.

use std::collections::BTreeMap;

use afteraction_core::text::suggest;
use serde::Deserialize;
use wildmatch::WildMatchPattern;

use super::JointDeviation;
use super::error::{PoseDiffError, Result};

const DEFAULT: JointDeviation = JointDeviation { distance: 0.001, degrees: 0.1, scale: 0.001 };

/// How far some joints may be off. What it leaves unsaid comes from shorter patterns, or else the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table for some joints, as in \"*\" = { degrees = 1 }")]
#[must_use]
pub struct JointTolerance {
    distance: Option<f32>,
    degrees: Option<f32>,
    scale: Option<f32>,
    model_distance: Option<f32>,
    model_degrees: Option<f32>,
}

impl JointTolerance {
    /// Says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Between local translations; 0.001 by default.
    pub fn distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// Between local rotations; 0.1 by default.
    pub fn degrees(self, degrees: f32) -> Self {
        Self { degrees: Some(degrees), ..self }
    }

    /// Between local scales, on any axis; 0.001 by default.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Between positions in model space, where small errors add up. By default there is no limit.
    pub fn model_distance(self, distance: f32) -> Self {
        Self { model_distance: Some(distance), ..self }
    }

    /// Between rotations in model space. By default there is no limit.
    pub fn model_degrees(self, degrees: f32) -> Self {
        Self { model_degrees: Some(degrees), ..self }
    }
}

/// A joint's limits in local and in model space.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub local: JointDeviation,
    pub model: JointDeviation,
}

/// Only `*` is a wildcard, since a joint's name may hold any other character.
fn fits(pattern: &str, name: &str) -> bool {
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(name)
}

/// A pattern that fits nothing is a typing mistake, and would leave its joints at other limits unnoticed.
pub(super) fn check<'a>(
    tolerances: &BTreeMap<String, JointTolerance>,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<()> {
    for (pattern, &JointTolerance { distance, degrees, scale, model_distance, model_degrees }) in tolerances {
        let mut limits = [distance, degrees, scale, model_distance, model_degrees].into_iter().flatten();
        let problem = if limits.any(|limit| limit.is_nan() || limit < 0.0) {
            "it is negative or no number; give 0 or more".to_owned()
        } else if !names.clone().any(|name| fits(pattern, name)) {
            format!("it fits no joint; {}", suggest(pattern, names))
        } else {
            continue;
        };
        return Err(PoseDiffError::Tolerance { pattern: pattern.clone(), problem });
    }
    Ok(())
}

pub(super) fn limits(tolerances: &BTreeMap<String, JointTolerance>, name: &str) -> Limits {
    let mut fitting: Vec<_> = tolerances.iter().filter(|(pattern, _)| fits(pattern, name)).collect();
    fitting.sort_by_key(|(pattern, _)| (*pattern == name, pattern.replace('*', "").len()));
    let find = |field: fn(&JointTolerance) -> Option<f32>, default| {
        fitting.iter().rev().find_map(|(_, tolerance)| field(tolerance)).unwrap_or(default)
    };
    Limits {
        local: JointDeviation {
            distance: find(|given| given.distance, DEFAULT.distance),
            degrees: find(|given| given.degrees, DEFAULT.degrees),
            scale: find(|given| given.scale, DEFAULT.scale),
        },
        model: JointDeviation {
            distance: find(|given| given.model_distance, f32::INFINITY),
            degrees: find(|given| given.model_degrees, f32::INFINITY),
            scale: f32::INFINITY,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_star_is_a_wildcard() {
        assert!(fits("hand_*", "hand_l") && fits("*a*a", "banana") && fits("*", ""));
        assert!(!fits("hand_?", "hand_l") && !fits("a*a", "a") && !fits("hand", "hand_l"));
    }

    #[test]
    fn the_pattern_that_spells_out_most_wins_and_the_rest_comes_from_others() {
        let loose = JointTolerance::new().degrees(5.0).distance(2.0);
        let tolerances =
            [("*".to_owned(), loose), ("hand_*".to_owned(), JointTolerance::new().degrees(1.0))].into();
        let local = limits(&tolerances, "hand_l").local;
        assert_eq!([local.degrees, local.distance, local.scale], [1.0, 2.0, DEFAULT.scale]);
    }
}

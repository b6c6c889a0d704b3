//! A comparison says "same" only of what it has looked at.

mod lining;
mod losses;
mod outside;
mod planted;
mod refactors;
mod seeks;
mod town;

use afteraction::compare::{DiffReport, Rules};
use afteraction::replay::Verdict;
use afteraction::{Diff, Game, Recording, Replay};

fn diff(a: &Recording, b: &Recording, rules: &str) -> DiffReport {
    Diff::new(a, b).rules(Rules::from_toml(rules).unwrap()).run().unwrap()
}

fn verify(game: &Game, recording: &Recording, rules: &str) -> Verdict {
    Replay::new(game, recording).rules(Rules::from_toml(rules).unwrap()).verify().unwrap()
}

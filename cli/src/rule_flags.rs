//! The flags that say what counts as a difference.

use std::path::{Path, PathBuf};

use afteraction_compare::{Rules, Shift};
use afteraction_exchange::read_rules;
use anyhow::Context;

use crate::output::{Output, Result};

/// The rules that bear on what a game is given, and not only on what is compared.
#[derive(clap::Args)]
pub(crate) struct RenameFlags {
    /// Read a type, part or field under a new name, such as hit.dmg=hit.damage; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<String>,
    /// A TOML file of rules, which flags add to
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl RenameFlags {
    pub fn file(&self) -> Option<&Path> {
        self.rules.as_deref()
    }

    pub fn rules(&self, output: Output) -> Result<Rules> {
        let mut rules = self.file().map_or(Ok(Rules::new()), |file| read_rules(file, output.encoding))?;
        for rule in &self.rename {
            let (from, to) = rule
                .split_once('=')
                .with_context(|| format!("{rule:?} is not a rename; write it like hit.dmg=hit.damage"))?;
            rules = rules.rename(from.trim(), to.trim())?;
        }
        Ok(rules)
    }
}

#[derive(clap::Args)]
pub(crate) struct RuleFlags {
    /// Numbers match if |a - b| <= abs + rel * max(|a|, |b|)
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    abs: Option<f64>,
    /// See --abs
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    rel: Option<f64>,
    /// A tolerance for one type or field, such as hit.damage=0.5 or tank.pos=0,1e-6; may be repeated
    #[arg(long, value_name = "TYPE[.FIELD]=ABS[,REL]")]
    tolerance: Vec<String>,
    /// Leave out a message type, part or field; may be repeated
    #[arg(long, value_name = "TYPE[.FIELD]")]
    ignore: Vec<String>,
    /// Let the messages of a tick come in any order
    #[arg(long)]
    ignore_order: bool,
    #[command(flatten)]
    renames: RenameFlags,
    /// Pair the items of a list by one of their fields, such as world.units=id; may be repeated
    #[arg(long, value_name = "LIST=FIELD")]
    key: Vec<String>,
    /// Leave out the state, and compare messages alone
    #[arg(long)]
    messages_only: bool,
}

impl RuleFlags {
    pub fn rules(&self, output: Output) -> Result<Rules> {
        let mut rules = self.renames.rules(output)?;
        let (abs, rel) = afteraction_compare::general_tolerance(&rules);
        rules = rules.tolerance(self.abs.unwrap_or(abs), self.rel.unwrap_or(rel))?;
        for rule in &self.tolerance {
            let parsed = rule.rsplit_once('=').and_then(|(path, numbers)| {
                let (abs, rel) = numbers.split_once(',').unwrap_or((numbers, "0"));
                Some((path, abs.trim().parse().ok()?, rel.trim().parse().ok()?))
            });
            let (path, abs, rel) = parsed
                .with_context(|| format!("{rule:?} is not a tolerance; write it like hit.damage=0.5"))?;
            rules = rules.tolerance_for(path.trim(), abs, rel)?;
        }
        for rule in &self.key {
            let (list, field) = rule
                .rsplit_once('=')
                .with_context(|| format!("{rule:?} is not a key; write it like world.units=id"))?;
            rules = rules.key(list.trim(), field.trim())?;
        }
        rules = self.ignore.iter().fold(rules, |rules, path| rules.ignore(path.trim()));
        rules = if self.messages_only { rules.messages_only() } else { rules };
        Ok(if self.ignore_order { rules.ignore_order() } else { rules })
    }
}

/// The rules for two recordings, which can also be lined up.
#[derive(clap::Args)]
pub(crate) struct PairFlags {
    #[command(flatten)]
    rules: RuleFlags,
    /// How many ticks later the second run is, or `auto` to find that out
    #[arg(long, value_name = "N|auto", allow_negative_numbers = true)]
    shift: Option<Shift>,
    /// Pair actors whose ids differ, by what they do
    #[arg(long)]
    match_actors: bool,
}

impl PairFlags {
    pub fn file(&self) -> Option<&Path> {
        self.rules.renames.file()
    }

    pub fn rules(&self, output: Output) -> Result<Rules> {
        let rules = self.shift.into_iter().fold(self.rules.rules(output)?, Rules::shift);
        Ok(if self.match_actors { rules.match_actors() } else { rules })
    }
}

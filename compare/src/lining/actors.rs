//! Pairs the actors of two runs by what their first messages hold, whatever their ids.
//!
//! The pairing is one to one, and all that the pairs do is then compared. Only in a log must it be guessed
//! which fields name actors.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::actor_pairs::ActorPairs;
use super::leaves::{feature, for_each_message};
use crate::terms::Terms;
use crate::types::Typing;
use crate::values::for_each_leaf;
use crate::{Result, Run, Runs};

const MESSAGES_PER_ACTOR: usize = 64;
const FEATURES_PER_ACTOR: usize = 512;
/// A value that more pairs of actors than this share tells nothing of any of them.
const MAX_PAIRS_PER_FEATURE: usize = 256;

/// How many more values must agree before a field of a log is taken to name actors.
const EVIDENCE_FOR_REFERENCE: usize = 3;

/// One actor's first messages.
#[derive(Default)]
struct ActorHistory {
    label: String,
    /// Whether the game gave it its label, so that it is the same actor wherever it has that.
    is_named: bool,
    messages: usize,
    /// Its first message's type and tick.
    first_message: (String, u64),
    /// Each with the tick and the path.
    leaves: Vec<(u64, String, Value)>,
}

/// The actors of one side, in the order of their first messages.
fn histories_of(run: &mut dyn Run, side: usize, terms: &Terms) -> Result<Vec<ActorHistory>> {
    let history = RefCell::new((Vec::<ActorHistory>::new(), HashMap::<String, usize>::new()));
    let is_typed = !run.header().types.is_empty() && !terms.is_mixed();
    let is_wanted = |_: &str, actor: Option<(&str, bool)>| {
        let Some((label, is_name)) = actor else { return false };
        let (actors, indices) = &mut *history.borrow_mut();
        let index = *indices.entry(label.to_owned()).or_insert_with(|| {
            actors.push(ActorHistory {
                label: label.to_owned(),
                is_named: is_name && is_typed,
                ..ActorHistory::default()
            });
            actors.len() - 1
        });
        actors[index].messages += 1;
        actors[index].messages <= MESSAGES_PER_ACTOR
    };
    for_each_message(run, side, terms, is_wanted, |label, mut message| {
        let (actors, indices) = &mut *history.borrow_mut();
        let Some(actor) = label.map(|label| &mut actors[indices[&label]]) else { return };
        let tick = terms.common_tick(side, message.tick);
        if actor.messages == 1 {
            actor.first_message = (message.type_name.to_owned(), tick);
        }
        for_each_leaf(&mut message.type_name.to_owned(), &mut message.value, &mut |path, leaf| {
            if actor.leaves.len() < FEATURES_PER_ACTOR
                && !matches!(leaf, Value::Actor(_))
                && !terms.rules.ignores(path)
            {
                actor.leaves.push((tick, path.to_owned(), leaf.clone()));
            }
        });
    })?;
    Ok(history.into_inner().0)
}

/// The paths at which both sides have nothing but labels of their own actors.
fn possible_references(histories: &[Vec<ActorHistory>; 2]) -> BTreeSet<String> {
    let mut paths: BTreeMap<&str, bool> = BTreeMap::new();
    for history in histories {
        let labels: FxHashSet<&str> = history.iter().map(|actor| &*actor.label).collect();
        for (_, path, leaf) in
            history.iter().flat_map(|actor| &actor.leaves).filter(|(.., leaf)| *leaf != Value::None)
        {
            *paths.entry(path).or_insert(true) &= labels.contains(&*leaf.as_key());
        }
    }
    paths.into_iter().filter(|(_, are_labels)| *are_labels).map(|(path, _)| path.to_owned()).collect()
}

/// How much each two actors have in common. A value counts for less the more actors have it.
fn likeness(histories: &[Vec<ActorHistory>; 2], left_out: &BTreeSet<String>) -> Vec<((usize, usize), f64)> {
    let mut holders: BTreeMap<u64, [Vec<usize>; 2]> = BTreeMap::new();
    for (side, history) in histories.iter().enumerate() {
        for (index, actor) in history.iter().enumerate() {
            let leaves = actor.leaves.iter().filter(|(_, path, _)| !left_out.contains(path));
            let features = leaves.flat_map(|(tick, path, leaf)| {
                let anytime = feature(path, leaf);
                [anytime, xxh3_64_with_seed(&tick.to_le_bytes(), anytime)]
            });
            for feature in features.collect::<FxHashSet<u64>>() {
                holders.entry(feature).or_default()[side].push(index);
            }
        }
    }
    let mut scores: FxHashMap<(usize, usize), f64> = FxHashMap::default();
    for [a, b] in holders.values().filter(|[a, b]| a.len() * b.len() <= MAX_PAIRS_PER_FEATURE) {
        for pair in a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b))) {
            *scores.entry(pair).or_default() += 1.0 / (a.len() * b.len()) as f64;
        }
    }
    scores.into_iter().collect()
}

/// Pairs of indices: equal names, then the most alike, then those that enter alike, then equal ids.
fn pair_up(histories: &[Vec<ActorHistory>; 2], left_out: &BTreeSet<String>) -> Vec<(usize, usize)> {
    let [a, b] = histories;
    let in_b: HashMap<&str, usize> =
        b.iter().enumerate().map(|(index, actor)| (&*actor.label, index)).collect();
    let same_label: Vec<_> =
        a.iter().enumerate().filter_map(|(x, actor)| Some((x, *in_b.get(&*actor.label)?))).collect();
    let mut alike = likeness(histories, left_out);
    let tie_breaker = |(x, y): (usize, usize)| (a[x].label != b[y].label, x, y);
    alike.sort_by(|one, other| other.1.total_cmp(&one.1).then(tie_breaker(one.0).cmp(&tie_breaker(other.0))));

    let mut is_free = [vec![true; a.len()], vec![true; b.len()]];
    let mut pairs = Vec::new();
    let mut join = |is_free: &mut [Vec<bool>; 2], (x, y): (usize, usize)| {
        if is_free[0][x] && is_free[1][y] {
            (is_free[0][x], is_free[1][y]) = (false, false);
            pairs.push((x, y));
        }
    };
    let named = same_label.iter().copied().filter(|&(x, y)| a[x].is_named && b[y].is_named);
    named.chain(alike.into_iter().map(|(pair, _)| pair)).for_each(|pair| join(&mut is_free, pair));
    let mut entering: BTreeMap<&(String, u64), [Vec<usize>; 2]> = BTreeMap::new();
    for (side, history) in histories.iter().enumerate() {
        for (index, actor) in history.iter().enumerate().filter(|(index, _)| is_free[side][*index]) {
            entering.entry(&actor.first_message).or_default()[side].push(index);
        }
    }
    let in_order = entering.into_values().flat_map(|[a, b]| a.into_iter().zip(b));
    in_order.chain(same_label).for_each(|pair| join(&mut is_free, pair));
    pairs.sort_unstable();
    pairs
}

impl ActorPairs {
    pub fn find(runs: &mut Runs<'_>, terms: &Terms) -> Result<Self> {
        let histories = [histories_of(runs[0], 0, terms)?, histories_of(runs[1], 1, terms)?];
        let is_log = matches!(terms.types.typing, Typing::Inferred | Typing::Mixed);
        let possible = if is_log { possible_references(&histories) } else { BTreeSet::new() };
        let pairs = pair_up(&histories, &possible);
        let [a, b] = &histories;

        let mut found = Self::default();
        let labels_in_a: FxHashSet<&str> = a.iter().map(|actor| &*actor.label).collect();
        let clashing = b.iter().filter(|actor| labels_in_a.contains(&*actor.label));
        found.common.extend(clashing.map(|actor| (actor.label.clone(), format!("{} of B", actor.label))));
        for &(x, y) in &pairs {
            found.common.remove(&b[y].label);
            if a[x].label != b[y].label {
                found.common.insert(b[y].label.clone(), a[x].label.clone());
                found.pairs.push([a[x].label.clone(), b[y].label.clone()]);
            }
        }
        // Small numbers may pass for ids by chance, so a field is one of references only if that explains more.
        let agreement = |path: &str, is_followed: bool| {
            let leaves = pairs.iter().flat_map(|&(x, y)| {
                let [a, b] =
                    [&a[x], &b[y]].map(|actor| actor.leaves.iter().filter(move |leaf| leaf.1 == path));
                a.zip(b).map(|(a, b)| (a.2.as_key(), b.2.as_key()))
            });
            leaves.filter(|(a, b)| *a == found.common_label(usize::from(is_followed), b)).count()
        };
        let (references, others): (BTreeSet<_>, BTreeSet<_>) = possible
            .into_iter()
            .partition(|path| agreement(path, true) >= agreement(path, false) + EVIDENCE_FOR_REFERENCE);
        let names_a_moved_actor = |path: &String| {
            let mut leaves = b.iter().flat_map(|actor| &actor.leaves).filter(|leaf| leaf.1 == *path);
            leaves.any(|leaf| found.common.contains_key(&*leaf.2.as_key()))
        };
        let doubtful = others.into_iter().filter(names_a_moved_actor).collect();
        Ok(Self { references, doubtful, ..found })
    }
}

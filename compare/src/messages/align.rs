//! Pairs up the messages that share a tick, type and actor, so that one insertion is one difference.
//!
//! Diff crates want exact equality and know no substitution. Here values match within a tolerance,
//! a changed message must stay one pair, and 100,000 messages must not take quadratic time.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

/// Up to this many cells, the fewest edits are found exactly.
const EXACT_CELLS: usize = 4096;
/// Up to this many, messages in any order are paired within their tolerances.
const UNORDERED_CELLS: usize = 1 << 18;
/// How far a long stretch is searched for the end of an insertion.
const LOOKAHEAD: usize = 32;

/// The two lists, by index.
pub(crate) trait Lists {
    fn matches(&self, a: usize, b: usize) -> bool;
    /// Whether their order means nothing, while values that are not identical may match.
    fn needs_search(&self) -> bool {
        false
    }
    /// Equal for identical values.
    fn hash_a(&self, a: usize) -> u64;
    fn hash_b(&self, b: usize) -> u64;
}

pub(crate) type Pairs = Vec<(usize, usize)>;

/// Pairs of indices. What is in no pair was removed or added.
pub(crate) fn align(lists: &impl Lists, length_a: usize, length_b: usize) -> Pairs {
    let mut pairs = Pairs::new();
    let (mut a, mut b) = trim(lists, 0..length_a, 0..length_b, &mut pairs);
    if lists.needs_search() && length_a * length_b <= UNORDERED_CELLS && !a.is_empty() && !b.is_empty() {
        // A match at either end may have taken the only partner of another.
        pairs.clear();
        (a, b) = (0..length_a, 0..length_b);
    }
    if a.is_empty() || b.is_empty() {
        return pairs;
    }
    let is_small = a.len() * b.len() <= EXACT_CELLS;
    let is_searched = is_small || lists.needs_search() && a.len() * b.len() <= UNORDERED_CELLS;
    let identical = if is_searched {
        matching(lists, a.clone(), b.clone())
    } else {
        identical(lists, a.clone(), b.clone())
    };
    let mut best =
        if is_small { exact(lists, a.clone(), b.clone()) } else { greedy(lists, a.clone(), b.clone()) };
    if !identical.is_empty() {
        let edits = |pairs: &Pairs| {
            let changed = pairs.iter().filter(|&&(a, b)| !lists.matches(a, b)).count();
            let moved = pairs.len() - rising(&pairs.iter().map(|pair| pair.1).collect::<Vec<_>>()).len();
            let differences = changed + a.len() + b.len() - 2 * pairs.len();
            // Where only the order has changed, that is the answer, however much has moved.
            if differences == 0 { (0, 0) } else { (differences + moved, moved) }
        };
        let anchored = around(lists, identical, a.clone(), b.clone());
        if edits(&anchored) < edits(&best) {
            best = anchored;
        }
    }
    pairs.extend(best);
    pairs
}

/// Pairs the matching start and end, and returns what lies between.
fn trim(
    lists: &impl Lists,
    mut a: Range<usize>,
    mut b: Range<usize>,
    pairs: &mut Pairs,
) -> (Range<usize>, Range<usize>) {
    while !a.is_empty() && !b.is_empty() && lists.matches(a.start, b.start) {
        pairs.extend(a.next().zip(b.next()));
    }
    while !a.is_empty() && !b.is_empty() && lists.matches(a.end - 1, b.end - 1) {
        pairs.extend(a.next_back().zip(b.next_back()));
    }
    (a, b)
}

/// Like [`identical`], but within the rules, which takes a comparison of each with each.
fn matching(lists: &impl Lists, a: Range<usize>, b: Range<usize>) -> Pairs {
    let candidates: Vec<Vec<usize>> =
        a.clone().map(|x| (0..b.len()).filter(|&y| lists.matches(x, b.start + y)).collect()).collect();
    let mut partners = vec![None; b.len()];
    for x in 0..a.len() {
        find_partner(x, &candidates, &mut partners, &mut vec![false; b.len()]);
    }
    let paired = partners.iter().zip(b).filter_map(|(x, y)| Some((a.start + (*x)?, y)));
    let mut pairs: Pairs = paired.collect();
    pairs.sort_unstable();
    pairs
}

/// Finds a partner for one of A, if need be by moving others to further ones of theirs.
fn find_partner(
    x: usize,
    candidates: &[Vec<usize>],
    partners: &mut [Option<usize>],
    is_tried: &mut [bool],
) -> bool {
    let free = candidates[x].iter().find(|&&y| partners[y].is_none());
    let freed = |&&y: &&usize| {
        !std::mem::replace(&mut is_tried[y], true)
            && partners[y].is_some_and(|other| find_partner(other, candidates, partners, is_tried))
    };
    let Some(&y) = free.or_else(|| candidates[x].iter().find(freed)) else { return false };
    partners[y] = Some(x);
    true
}

fn identical(lists: &impl Lists, a: Range<usize>, b: Range<usize>) -> Pairs {
    let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
    b.for_each(|b| waiting.entry(lists.hash_b(b)).or_default().push_back(b));
    a.filter_map(|a| Some((a, waiting.get_mut(&lists.hash_a(a))?.pop_front()?))).collect()
}

/// Keeps the identical pairs, and pairs the rest in order between those that have not moved.
fn around(lists: &impl Lists, mut pairs: Pairs, a: Range<usize>, b: Range<usize>) -> Pairs {
    let (mut is_free_a, mut is_free_b) = (vec![true; a.end], vec![true; b.end]);
    pairs.iter().for_each(|&(a, b)| (is_free_a[a], is_free_b[b]) = (false, false));
    let unmoved: Pairs = rising(&pairs.iter().map(|pair| pair.1).collect::<Vec<_>>())
        .into_iter()
        .map(|index| pairs[index])
        .collect();
    let mut from = (a.start, b.start);
    for to in unmoved.into_iter().chain([(a.end, b.end)]) {
        let rest = Rest {
            lists,
            a: (from.0..to.0).filter(|&a| is_free_a[a]).collect(),
            b: (from.1..to.1).filter(|&b| is_free_b[b]).collect(),
        };
        pairs.extend(
            greedy(&rest, 0..rest.a.len(), 0..rest.b.len()).into_iter().map(|(a, b)| (rest.a[a], rest.b[b])),
        );
        from = to;
    }
    pairs.sort_unstable();
    pairs
}

struct Rest<'l, L> {
    lists: &'l L,
    a: Vec<usize>,
    b: Vec<usize>,
}

impl<L: Lists> Lists for Rest<'_, L> {
    fn matches(&self, a: usize, b: usize) -> bool {
        self.lists.matches(self.a[a], self.b[b])
    }

    fn hash_a(&self, a: usize) -> u64 {
        self.lists.hash_a(self.a[a])
    }

    fn hash_b(&self, b: usize) -> u64 {
        self.lists.hash_b(self.b[b])
    }
}

/// Pairs in order, skipping ahead on the longer side where that finds a match.
fn greedy(lists: &impl Lists, mut a: Range<usize>, mut b: Range<usize>) -> Pairs {
    let mut pairs = Pairs::new();
    while !a.is_empty() && !b.is_empty() {
        let (surplus_a, surplus_b) = (a.len().saturating_sub(b.len()), b.len().saturating_sub(a.len()));
        let skips = (0..=surplus_a.max(surplus_b).min(LOOKAHEAD))
            .map(|skip| (skip.min(surplus_a), skip.min(surplus_b)));
        let mut skips = skips.filter(|_| surplus_a != surplus_b);
        let (skip_a, skip_b) = skips.find(|(x, y)| lists.matches(a.start + x, b.start + y)).unwrap_or((0, 0));
        pairs.extend(a.nth(skip_a).zip(b.nth(skip_b)));
    }
    pairs
}

/// The pairs of a shortest series of changes, removals and additions.
fn exact(lists: &impl Lists, a: Range<usize>, b: Range<usize>) -> Pairs {
    let width = b.len() + 1;
    // For each two suffixes: the fewest edits, and how far the first step takes each side.
    let mut table = vec![(0, 0, 0); (a.len() + 1) * width];
    for (x, y) in (0..=a.len()).rev().flat_map(|x| (0..=b.len()).rev().map(move |y| (x, y))) {
        let then = |step_a: usize, step_b: usize, cost: usize| {
            (table[(x + step_a) * width + y + step_b].0 + cost, step_a, step_b)
        };
        table[x * width + y] = if x == a.len() || y == b.len() {
            (a.len() - x + b.len() - y, 0, 0)
        } else {
            let pair = then(1, 1, usize::from(!lists.matches(a.start + x, b.start + y)));
            [pair, then(1, 0, 1), then(0, 1, 1)].into_iter().min_by_key(|step| step.0).unwrap_or(pair)
        };
    }
    let (mut pairs, mut x, mut y) = (Pairs::new(), 0, 0);
    while x < a.len() && y < b.len() {
        let (_, step_a, step_b) = table[x * width + y];
        pairs.extend((step_a == step_b).then_some((a.start + x, b.start + y)));
        (x, y) = (x + step_a, y + step_b);
    }
    pairs
}

/// The indices of a longest rising subsequence.
pub(crate) fn rising(values: &[usize]) -> Vec<usize> {
    let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) =
        (Vec::new(), Vec::with_capacity(values.len()));
    for (index, &value) in values.iter().enumerate() {
        let length = ends.partition_point(|&end| values[end] < value);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(index) } else { ends[length] = index }
    }
    let mut indices: Vec<usize> =
        std::iter::successors(ends.last().copied(), |&index| before[index]).collect();
    indices.reverse();
    indices
}

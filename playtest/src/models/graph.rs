//! A model's states and transitions up to a bound, and tests that go through them.

use std::collections::HashMap;

use afteraction_core::Rng;
use afteraction_core::value::hash;

use super::model::Model;
use crate::error::{PlaytestError, Result};

const MAX_TRANSITIONS: usize = 1_000_000;
/// A longer test would find no more, and take longer to read.
const MAX_TEST_ACTIONS: usize = 40;

/// Indexes into the model's actions.
pub(super) type Test = Vec<usize>;

struct Node {
    /// The state and action that first led here.
    parent: Option<(usize, usize)>,
    /// Each action, and where it leads. A state at the bound has none.
    transitions: Vec<(usize, usize)>,
}

pub(super) struct Graph {
    /// Breadth first.
    nodes: Vec<Node>,
    /// False if the bound cut it short.
    pub is_whole: bool,
}

impl Graph {
    pub fn explore<M: Model>(model: &M, actions: &[M::Action], depth: usize) -> Result<Self> {
        let mut graph = Self { nodes: vec![Node { parent: None, transitions: Vec::new() }], is_whole: true };
        let (mut known, mut frontier, mut count) =
            (HashMap::from([(hash(&model.start())?, 0)]), vec![(0, model.start())], 0);
        for reached in 0..depth {
            if frontier.is_empty() {
                break;
            }
            for (from, state) in std::mem::take(&mut frontier) {
                for (index, action) in
                    actions.iter().enumerate().filter(|(_, action)| model.allows(&state, action))
                {
                    let mut next = state.clone();
                    model.apply(&mut next, action);
                    let to = *known.entry(hash(&next)?).or_insert(graph.nodes.len());
                    if to == graph.nodes.len() {
                        graph.nodes.push(Node { parent: Some((from, index)), transitions: Vec::new() });
                        frontier.push((to, next));
                    }
                    graph.nodes[from].transitions.push((index, to));
                    count += 1;
                }
                if count > MAX_TRANSITIONS {
                    return Err(PlaytestError::Game(format!(
                        "the model has over a million transitions; give --depth {reached}"
                    )));
                }
            }
        }
        graph.is_whole = frontier.is_empty();
        Ok(graph)
    }

    pub fn states(&self) -> usize {
        self.nodes.len()
    }

    pub fn transitions(&self) -> usize {
        self.nodes.iter().map(|node| node.transitions.len()).sum()
    }

    /// Tests that together take every transition. Each goes the shortest way to one that is still
    /// untaken, and on through untaken ones for as long as it meets any.
    pub fn suite(&self) -> Vec<Test> {
        let (mut untaken, mut tests): (Vec<_>, _) =
            (self.nodes.iter().map(|node| node.transitions.iter()).collect(), Vec::new());
        for start in 0..self.nodes.len() {
            while untaken[start].len() > 0 {
                let way =
                    std::iter::successors(self.nodes[start].parent, |&(from, _)| self.nodes[from].parent);
                let (mut test, mut at): (Test, _) = (way.map(|(_, action)| action).collect(), start);
                test.reverse();
                let limit = test.len() + MAX_TEST_ACTIONS;
                while test.len() < limit
                    && let Some(&(action, to)) = untaken[at].next()
                {
                    test.push(action);
                    at = to;
                }
                tests.push(test);
            }
        }
        tests
    }

    /// The transitions that a test takes while it stays within the bound: from where, by what, and to where.
    pub fn trace<'a>(&'a self, test: &'a [usize]) -> impl Iterator<Item = (usize, usize, usize)> + 'a {
        test.iter().scan(0, |at, &action| {
            let &(_, to) = self.nodes[*at].transitions.iter().find(|(known, _)| *known == action)?;
            Some((std::mem::replace(at, to), action, to))
        })
    }
}

/// Random allowed actions, which no bound holds back.
pub(super) fn walk<M: Model>(model: &M, actions: &[M::Action], steps: usize, rng: &mut Rng) -> Test {
    let mut state = model.start();
    let step = || {
        let allowed: Vec<usize> =
            (0..actions.len()).filter(|&index| model.allows(&state, &actions[index])).collect();
        rng.pick(&allowed).copied().inspect(|&index| model.apply(&mut state, &actions[index]))
    };
    std::iter::from_fn(step).take(steps).collect()
}

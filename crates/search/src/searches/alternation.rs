//! Lazy greedy search whose open lists take turns: those of FF and of landmarks, as in Richter and
//! Westphal's LAMA, and the one for novel states that Corrêa and Seipp added in NOLAN.

use bdl_ground::{Cost, Fact, Operator};

use super::{
    edges::{EdgeList, EdgeStore},
    explorer::Explorer,
    greedy::BOOST,
    novelty::Novelty,
    team::Teammate,
};
use crate::{
    heuristics::{Heuristic, RelaxedPlan},
    landmarks::{LandmarkCount, Reached},
    search::{Ending, GO_ON, Search, Statistics, Step},
    space::{Edge, ROOT, Successor, push_gently},
};

/// With more variables, looking for new pairs of facts takes longer than the heuristics do.
const MAX_VARIABLES_FOR_PAIRS: usize = 100;

pub(super) struct Alternation<'a> {
    pub(super) explorer: Explorer<'a, RelaxedPlan<'a>>,
    landmarks: LandmarkCount,
    /// States are compared with those that have as many landmarks left.
    novelty: Option<Novelty<u32>>,
    nodes: Vec<Node>,
    open: Open,
    /// What the last step changed, if the number of landmarks left stayed the same.
    changed: Vec<Fact>,
    successors: Vec<Successor>,
}

#[derive(Clone, Copy)]
struct Node {
    reached: Reached,
    depth: u32,
    is_closed: bool,
}

/// What FF and the landmarks say of a state.
pub(super) type Estimates = [Cost; 2];

struct Open {
    store: EdgeStore,
    /// All edges and the helpful ones by each estimate, with ties broken by the other. Last, all edges
    /// by novelty.
    lists: [List; 5],
    best: Estimates,
}

struct List {
    edges: EdgeList<(Cost, Cost, u32)>,
    /// The turns that it has had, less those that it was granted.
    turns: i64,
}

impl Open {
    fn new() -> Self {
        let lists = std::array::from_fn(|_| List { edges: EdgeList::new(), turns: 0 });
        Self { store: EdgeStore::default(), lists, best: [Cost::MAX; 2] }
    }

    fn pop(&mut self) -> Option<Edge> {
        let lists = self.lists.iter_mut().filter(|list| !list.edges.is_empty());
        let list = lists.min_by_key(|list| list.turns)?;
        list.turns += 1;
        list.edges.pop(&self.store)
    }
}

impl<'a> Alternation<'a> {
    pub(super) fn new(
        explorer: Explorer<'a, RelaxedPlan<'a>>,
        mut landmarks: LandmarkCount,
        uses_novelty: bool,
    ) -> Self {
        let reached = landmarks.advance(None, explorer.space.facts());
        Self {
            novelty: uses_novelty.then(|| Novelty::new(explorer.space.task.facts())),
            explorer,
            landmarks,
            nodes: vec![Node { reached, depth: 0, is_closed: true }],
            open: Open::new(),
            changed: Vec::new(),
            successors: Vec::new(),
        }
    }

    /// Forgets all but the initial state.
    pub(super) fn restart(&mut self) {
        let space = &mut self.explorer.space;
        space.visit(ROOT);
        space.restart();
        self.nodes.truncate(1);
        self.novelty = self.novelty.take().map(|_| Novelty::new(space.task.facts()));
        self.open = Open::new();
        self.changed.clear();
    }

    /// Evaluates the current state and lists its operators, unless it is a dead end.
    pub(super) fn expand(&mut self) -> Option<Estimates> {
        let estimate = self.explorer.evaluate()?;
        self.explorer.expand();
        Some([estimate, self.node().reached.landmarks_left])
    }

    /// Queues the operators that were listed, and says whether an estimate is the best so far.
    pub(super) fn queue(&mut self, [ff, landmarks_left]: Estimates) -> bool {
        let depth = self.node().depth;
        let Explorer { space, heuristic, operators, .. } = &mut self.explorer;
        let Open { store, lists, best } = &mut self.open;
        let [by_ff, helpful_by_ff, by_landmarks, helpful_by_landmarks, by_novelty] = lists;
        let all = store.add(space.current(), operators.iter().copied());
        let helpful = operators.iter().copied().filter(|&it| heuristic.is_helpful(it));
        let helpful = store.add(space.current(), helpful);
        by_ff.edges.push((ff, landmarks_left, 0), all);
        helpful_by_ff.edges.push((ff, landmarks_left, 0), helpful);
        by_landmarks.edges.push((landmarks_left, ff, 0), all);
        helpful_by_landmarks.edges.push((landmarks_left, ff, 0), helpful);

        if let Some(novelty) = &mut self.novelty {
            let state = space.facts();
            let fresh = if self.changed.is_empty() { state } else { &self.changed };
            let has_new_fact = novelty.has_new_fact(landmarks_left, fresh);
            let has_new_pair = state.len() <= MAX_VARIABLES_FOR_PAIRS
                && novelty.has_new_pair(landmarks_left, fresh, state);
            let width = if has_new_fact { 1 } else { 3 - u32::from(has_new_pair) };
            by_novelty.edges.push((width, landmarks_left, depth), all);
        }

        let is_progress = ff < best[0] || landmarks_left < best[1];
        if is_progress {
            *best = [best[0].min(ff), best[1].min(landmarks_left)];
            helpful_by_ff.turns -= BOOST as i64;
            helpful_by_landmarks.turns -= BOOST as i64;
        }
        is_progress
    }

    /// Moves along queued edges until one leads to a state that is not closed, and closes that.
    pub(super) fn advance(&mut self) -> Step {
        while let Some(Edge { parent, operator }) = self.open.pop() {
            self.explorer.space.visit(parent);
            self.apply(operator);
            if self.close() {
                return GO_ON;
            }
        }
        Step::Break(Ending::Unsolvable)
    }

    /// Moves to a successor of the current state.
    pub(super) fn apply(&mut self, operator: Operator) {
        let parent = *self.node();
        let space = &mut self.explorer.space;
        self.changed.clear();
        space.changes(operator, |_, new| self.changed.push(new));
        space.successors(&[operator], &mut self.successors);
        let Successor { id, is_new, .. } = self.successors[0];
        space.visit(id);
        if is_new {
            let reached = self.landmarks.advance(Some(parent.reached), space.facts());
            let node = Node { reached, depth: parent.depth + 1, is_closed: false };
            push_gently(&mut self.nodes, node);
        }
        if self.node().reached.landmarks_left != parent.reached.landmarks_left {
            self.changed.clear();
        }
    }

    /// Closes the current state, so that it is expanded only once. False if it was closed already.
    pub(super) fn close(&mut self) -> bool {
        !std::mem::replace(&mut self.node().is_closed, true)
    }

    fn node(&mut self) -> &mut Node {
        &mut self.nodes[self.explorer.space.current() as usize]
    }
}

impl Search for Alternation<'_> {
    fn step(&mut self) -> Step {
        self.explorer.check_goal()?;
        if let Some(estimates) = self.expand() {
            self.queue(estimates);
        }
        self.advance()
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}

impl Teammate for Alternation<'_> {
    fn effort(&self) -> u64 {
        self.explorer.effort()
    }
}

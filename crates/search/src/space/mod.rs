//! The states that a search has met, and the moves between them.

mod axioms;
mod layout;
mod match_tree;
mod orbits;
mod registry;

use axioms::Axioms;
use bdl_ground::{Fact, Operator, Task};
use bdl_symmetry::Unfolding;
use layout::Layout;
use match_tree::MatchTree;
use orbits::Orbits;
pub(crate) use orbits::SYMMETRIES;
pub(crate) use registry::{Registry, push_gently};

/// The number of a state in a [`Space`]. States are numbered as they are met.
pub(crate) type StateId = u32;

/// The state that a search starts from.
pub(crate) const ROOT: StateId = 0;

/// An operator, and the state that it is applied in.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) parent: StateId,
    pub(crate) operator: Operator,
}

/// The state that an operator leads to.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    pub(crate) operator: Operator,
    pub(crate) id: StateId,
    pub(crate) is_new: bool,
}

/// A task, compiled for moving between states.
pub(crate) struct Transitions<'a> {
    pub(crate) task: &'a Task,
    layout: Layout,
    tree: MatchTree,
    axioms: Axioms,
}

impl<'a> Transitions<'a> {
    pub(crate) fn new(task: &'a Task) -> Self {
        Self {
            task,
            layout: Layout::new(task),
            tree: MatchTree::new(task),
            axioms: Axioms::new(task),
        }
    }
}

/// Stores states packed, and keeps one of them, the *current* state, unpacked.
pub(crate) struct Space<'a> {
    pub(crate) task: &'a Task,
    transitions: &'a Transitions<'a>,
    /// Numbers the states or, if there are `orbits`, their canonical states.
    registry: Registry,
    orbits: Option<Orbits>,
    /// How each state was reached.
    origins: Vec<Edge>,
    current: StateId,
    packed: Vec<u64>,
    facts: Vec<Fact>,
    /// Successors that are packed but not yet registered, and their hashes.
    batch: Vec<u64>,
    hashes: Vec<u32>,
    stack: Vec<u32>,
    counters: Vec<u32>,
}

impl<'a> Space<'a> {
    /// A space in which the initial state is the root, and current.
    pub(crate) fn new(transitions: &'a Transitions<'a>, uses_symmetries: bool) -> Self {
        let Transitions { task, layout, .. } = transitions;
        let mut packed = vec![0; layout.words()];
        task.initial.iter().for_each(|&fact| layout.set(&mut packed, fact));
        let mut facts = task.initial.clone();
        facts.resize(task.variables.len(), 0);
        let mut space = Self {
            task,
            transitions,
            registry: Registry::new(layout.words()),
            orbits: uses_symmetries.then(|| Orbits::new(task)).flatten(),
            origins: Vec::new(),
            current: ROOT,
            packed,
            facts,
            batch: Vec::new(),
            hashes: Vec::new(),
            stack: Vec::new(),
            counters: Vec::new(),
        };
        transitions.axioms.derive(task, &mut space.facts, &mut space.counters, &mut space.stack);
        space.restart();
        space
    }

    /// Forgets all states but the current one, which becomes the root.
    pub(crate) fn restart(&mut self) {
        self.registry = Registry::new(self.packed.len());
        let mut key = self.packed.clone();
        if let Some(orbits) = &mut self.orbits {
            orbits.restart(&self.packed);
            orbits.facts = self.facts[..self.task.basic_variables].to_vec();
            orbits.pack_canonical(&self.transitions.layout, &self.facts, &mut key);
        }
        self.current = self.registry.insert(&key).0;
        self.origins = vec![Edge { parent: ROOT, operator: 0 }];
    }

    /// Makes a state current. This is the cheaper, the more the two states are alike.
    pub(crate) fn visit(&mut self, id: StateId) {
        if id != self.current {
            self.current = id;
            let Transitions { layout, axioms, .. } = self.transitions;
            let target = match &self.orbits {
                Some(orbits) => orbits.representative(id, self.packed.len()),
                None => self.registry.get(id),
            };
            layout.update(&mut self.packed, &mut self.facts, target);
            axioms.derive(self.task, &mut self.facts, &mut self.counters, &mut self.stack);
        }
    }

    pub(crate) fn current(&self) -> StateId {
        self.current
    }

    /// The fact of each variable in the current state.
    pub(crate) fn facts(&self) -> &[Fact] {
        &self.facts
    }

    pub(crate) fn holds(&self, fact: Fact) -> bool {
        self.task.holds(&self.facts, fact)
    }

    pub(crate) fn is_goal(&self) -> bool {
        self.task.goal.iter().all(|&fact| self.holds(fact))
    }

    /// Lists the operators that apply in the current state.
    pub(crate) fn applicable(&mut self, operators: &mut Vec<Operator>) {
        self.transitions.tree.applicable(&self.facts, &mut self.stack, operators);
    }

    /// Calls `set` on the facts that an operator sets in the current state. Later ones override.
    #[inline]
    pub(crate) fn effects(&self, operator: Operator, set: impl FnMut(Fact)) {
        self.task.effects(&self.facts, operator, set);
    }

    /// Calls `change` on the old and the new fact wherever an operator changes the current state.
    #[inline]
    pub(crate) fn changes(&self, operator: Operator, mut change: impl FnMut(Fact, Fact)) {
        self.effects(operator, |new| {
            let old = self.facts[self.task.variable_of[new as usize] as usize];
            if old != new {
                change(old, new);
            }
        });
    }

    /// Writes the facts of the state that an operator leads to, without registering it.
    pub(crate) fn peek(&mut self, operator: Operator, successor: &mut Vec<Fact>) {
        self.task.apply(&self.facts, operator, successor);
        successor.resize(self.facts.len(), 0);
        self.transitions.axioms.derive(self.task, successor, &mut self.counters, &mut self.stack);
    }

    /// Registers the current state's successors under some applicable operators.
    pub(crate) fn successors(&mut self, operators: &[Operator], successors: &mut Vec<Successor>) {
        successors.clear();
        self.register(operators, |successor| successors.push(successor));
    }

    /// Follows an edge. If it leads to a new state, that becomes current and the answer is true.
    pub(crate) fn follow(&mut self, edge: Edge) -> bool {
        self.visit(edge.parent);
        let mut new = None;
        self.register(&[edge.operator], |to| new = to.is_new.then_some(to.id));
        new.inspect(|&id| self.visit(id)).is_some()
    }

    fn register(&mut self, operators: &[Operator], mut report: impl FnMut(Successor)) {
        let Self { task, facts, packed, batch, transitions: Transitions { layout, .. }, .. } = self;
        let pack = |operator, state: &mut [u64]| {
            state.copy_from_slice(packed);
            task.effects(facts, operator, |fact| layout.set(state, fact));
        };
        let words = packed.len();
        batch.resize(operators.len() * words, 0);
        self.hashes.clear();
        for (&operator, key) in operators.iter().zip(batch.chunks_exact_mut(words)) {
            match &mut self.orbits {
                Some(orbits) => {
                    task.apply(facts, operator, &mut orbits.facts);
                    key.copy_from_slice(packed);
                    orbits.pack_canonical(layout, facts, key);
                }
                None => pack(operator, key),
            }
            self.hashes.push(Registry::hash(key));
        }
        self.registry.prefetch(&self.hashes);
        let keys = batch.chunks_exact_mut(words).zip(&self.hashes);
        for (&operator, (key, &hash)) in operators.iter().zip(keys) {
            let (id, is_new) = self.registry.insert_hashed(key, hash);
            if is_new {
                push_gently(&mut self.origins, Edge { parent: self.current, operator });
                if let Some(orbits) = &mut self.orbits {
                    pack(operator, key);
                    orbits.push(key);
                }
            }
            report(Successor { operator, id, is_new });
        }
    }

    /// Records a better way to a state.
    pub(crate) fn reroute(&mut self, id: StateId, origin: Edge) {
        self.origins[id as usize] = origin;
    }

    /// The operators that lead from the root to the current state, or to a symmetric one if a state on
    /// the way was rerouted.
    pub(crate) fn path(&self) -> Vec<Operator> {
        let parent = |&id: &StateId| (id != ROOT).then(|| self.origins[id as usize].parent);
        let mut states: Vec<_> = std::iter::successors(Some(self.current), parent).collect();
        states.reverse();
        let operators = states[1..].iter().map(|&id| self.origins[id as usize].operator);
        let Some(orbits) = &self.orbits else { return operators.collect() };

        let Transitions { task, layout, axioms, .. } = self.transitions;
        let (mut packed, mut facts) = (self.packed.clone(), self.facts.clone());
        let mut unpack = |id, facts: &mut [Fact]| {
            layout.update(&mut packed, facts, orbits.representative(id, layout.words()));
            axioms.derive(task, facts, &mut Vec::new(), &mut Vec::new());
        };
        unpack(ROOT, &mut facts);
        let mut unfolding = Unfolding::new(&orbits.symmetries);
        let steps = operators.zip(&states[1..]).map(|(operator, &id)| {
            let (step, mut reached) = (unfolding.operator(operator), Vec::new());
            task.apply(&facts, operator, &mut reached);
            unpack(id, &mut facts);
            unfolding.jump(&reached, &facts[..task.basic_variables]);
            step
        });
        steps.collect()
    }

    /// The steps spent on recognising symmetric states.
    pub(crate) fn effort(&self) -> u64 {
        self.orbits.as_ref().map_or(0, |orbits| orbits.steps)
    }
}

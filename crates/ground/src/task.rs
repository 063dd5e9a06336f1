//! The ground task.

use std::ops::Range;

use bdl_pddl::{Domain, Problem};

use crate::Lists;

/// A variable with one of its values. The facts of a variable are numbered consecutively.
pub type Fact = u32;

/// The number of an operator.
pub type Operator = u32;

/// A cost, in units of `1 / Task::cost_scale`.
pub type Cost = u32;

/// A task over finite-domain variables, in which all conditions are conjunctions of facts.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// The facts of each variable, largest variables first. The last fact of each says that none
    /// of the variable's atoms is true, unless [`h2`](crate::h2) has pruned it.
    pub variables: Vec<Range<Fact>>,
    /// The variable of each fact.
    pub variable_of: Vec<u32>,
    /// The predicate of each fact that stands for an atom.
    pub predicates: Vec<Option<u32>>,
    /// How many variables operators set. The rest are derived: each has a true and a false fact,
    /// and is false unless an axiom makes it true.
    pub basic_variables: usize,
    /// The fact of each basic variable in the initial state.
    pub initial: Vec<Fact>,
    /// The facts that must hold in the end.
    pub goal: Vec<Fact>,
    /// The operators' preconditions and unconditional effects.
    pub operators: Rules,
    /// The cost of each operator.
    pub costs: Vec<Cost>,
    /// The power of ten by which the PDDL's costs were multiplied to make them whole.
    pub cost_scale: u32,
    /// The conditional effects. They take place after the unconditional ones, in this order.
    pub conditional: Rules,
    /// The axioms of each stratum, lowest first. Each has one effect.
    pub axioms: Vec<Rules>,
    /// Sets of facts of basic variables, of which no reachable state has two.
    pub mutex_groups: Lists,
    /// For each fact, those of other variables that it never holds with in the course of a plan.
    /// There are no lists unless the task comes from [`h2`](crate::h2).
    pub mutexes: Lists,
    /// Those of the `mutexes` that took reasoning from the goal, which a forward search may meet.
    pub backward_mutexes: Lists,
    /// Where each operator's conditional effects end.
    pub(crate) conditional_ends: Vec<u32>,
    /// Each operator's action name and arguments.
    pub(crate) steps: Lists,
}

impl Task {
    /// The number of facts.
    pub fn facts(&self) -> usize {
        self.variable_of.len()
    }

    /// Whether a fact holds in a state, which is given as the fact of each variable.
    #[inline]
    pub fn holds(&self, state: &[Fact], fact: Fact) -> bool {
        state[self.variable_of[fact as usize] as usize] == fact
    }

    /// Whether a fact belongs to a variable that operators set.
    pub fn is_basic(&self, fact: Fact) -> bool {
        (self.variable_of[fact as usize] as usize) < self.basic_variables
    }

    /// An operator's rules in [`Task::conditional`].
    #[inline]
    pub fn conditional_of(&self, operator: Operator) -> Range<u32> {
        if self.conditional.is_empty() {
            return 0..0;
        }
        let end_of = |operator: Operator| self.conditional_ends[operator as usize];
        operator.checked_sub(1).map_or(0, end_of)..end_of(operator)
    }

    /// Calls `set` on the facts that an operator sets in a state. Later ones override.
    #[inline]
    pub fn effects(&self, state: &[Fact], operator: Operator, mut set: impl FnMut(Fact)) {
        self.operators.effects[operator].iter().for_each(|&fact| set(fact));
        for rule in self.conditional_of(operator) {
            if self.conditional.conditions[rule].iter().all(|&fact| self.holds(state, fact)) {
                self.conditional.effects[rule].iter().for_each(|&fact| set(fact));
            }
        }
    }

    /// The number of the facts of the basic variables, which come first.
    pub fn basic_facts(&self) -> Fact {
        self.variables[..self.basic_variables].last().map_or(0, |it| it.end)
    }

    /// Writes the basic variables of the state that an operator leads to.
    #[inline]
    pub fn apply(&self, state: &[Fact], operator: Operator, successor: &mut Vec<Fact>) {
        successor.clear();
        successor.extend_from_slice(&state[..self.basic_variables]);
        let variable = |fact: Fact| self.variable_of[fact as usize] as usize;
        self.effects(state, operator, |fact| successor[variable(fact)] = fact);
    }

    /// An operator as a step of a plan: `(move a b)`.
    pub fn show(&self, operator: Operator, domain: &Domain, problem: &Problem) -> String {
        let step = &self.steps[operator];
        problem.show(domain.actions.name(step[0]), &step[1..])
    }
}

/// Rules of the form "if all these hold, make all those true". Each list is sorted.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// What each rule needs.
    pub conditions: Lists,
    /// What each rule brings about.
    pub effects: Lists,
}

impl Rules {
    /// The number of rules.
    #[inline]
    pub fn len(&self) -> usize {
        self.conditions.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each rule's conditions and effects.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], &[u32])> {
        self.conditions.iter().zip(self.effects.iter())
    }

    /// Appends a rule.
    pub fn push(&mut self, conditions: &[u32], effects: &[u32]) {
        self.conditions.push(conditions.iter().copied());
        self.effects.push(effects.iter().copied());
    }
}

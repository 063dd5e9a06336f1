//! Strong stubborn sets, computed over facts (Röger, Helmert, Seipp and Sievers, 2020).
//!
//! A stubborn set has all achievers of one missing goal. With each operator that does not apply, it
//! has all achievers of one missing precondition, and with each that does, all that interfere with
//! it. Some cheapest plan can then be reordered to start with an operator of the set.

use bdl_ground::{Fact, Lists, Operator, Task};

use super::method::{Pruning, PruningComponent};
use crate::options::{Parameter, Values};

pub(super) const STUBBORN_SETS: PruningComponent = PruningComponent {
    switch: Parameter {
        name: "stubborn",
        values: Values::Switch,
        description: "Try only one order of independent actions, as long as that prunes enough",
    },
    build: |task| {
        let is_sound = task.conditional.is_empty() && task.axioms.iter().all(|it| it.is_empty());
        is_sound.then(|| Box::new(StubbornSets::new(task)) as _)
    },
};

/// From this many states on, pruning ends for good unless it has removed one operator in `RARE`.
const TRIAL: u64 = 100;
const RARE: u64 = 5;

struct StubbornSets<'a> {
    task: &'a Task,
    producers: Wanted,
    consumers: Wanted,
    status: Vec<Status>,
    states: u64,
    applicable: u64,
    pruned: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Inapplicable,
    Applicable,
    Stubborn,
}

impl<'a> StubbornSets<'a> {
    fn new(task: &'a Task) -> Self {
        Self {
            task,
            producers: Wanted::new(task, &task.operators.effects),
            consumers: Wanted::new(task, &task.operators.conditions),
            status: vec![Status::Inapplicable; task.operators.len()],
            states: 0,
            applicable: 0,
            pruned: 0,
        }
    }

    /// Marks a stubborn set, or enough of one to show that it has all applicable operators.
    fn mark(&mut self, state: &[Fact], applicable: &[Operator]) {
        let Self { task, producers, consumers, status, .. } = self;
        status.fill(Status::Inapplicable);
        applicable.iter().for_each(|&operator| status[operator as usize] = Status::Applicable);
        producers.clear();
        consumers.clear();
        producers.add_one_missing(task, state, &task.goal);
        let mut left = applicable.len();
        let mut operators = Vec::new();
        while left > 0 && (producers.pop(&mut operators) || consumers.pop(&mut operators)) {
            for &operator in &operators {
                let conditions = &task.operators.conditions[operator];
                match std::mem::replace(&mut status[operator as usize], Status::Stubborn) {
                    Status::Stubborn => {}
                    Status::Inapplicable => producers.add_one_missing(task, state, conditions),
                    Status::Applicable => {
                        left -= 1;
                        conditions.iter().for_each(|&fact| producers.add_siblings(task, fact));
                        for &fact in &task.operators.effects[operator] {
                            producers.add_siblings(task, fact);
                            consumers.add_siblings(task, fact);
                        }
                    }
                }
            }
        }
    }
}

impl Pruning for StubbornSets<'_> {
    fn prune(&mut self, state: &[Fact], operators: &mut Vec<Operator>) {
        if self.states >= TRIAL && self.pruned * RARE < self.applicable {
            return;
        }
        self.mark(state, operators);
        let applicable = operators.len();
        operators.retain(|&operator| self.status[operator as usize] == Status::Stubborn);
        self.states += 1;
        self.applicable += applicable as u64;
        self.pruned += (applicable - operators.len()) as u64;
    }
}

/// The facts whose producers, or else whose consumers, belong in the set.
struct Wanted {
    operators: Lists,
    is_wanted: Vec<bool>,
    /// For each variable, the first fact whose siblings were added. Only it can still be missing.
    spared: Vec<Option<Fact>>,
    pending: Vec<Fact>,
}

impl Wanted {
    fn new(task: &Task, facts_of_operators: &Lists) -> Self {
        Self {
            operators: facts_of_operators.inverted(task.facts()),
            is_wanted: vec![false; task.facts()],
            spared: vec![None; task.variables.len()],
            pending: Vec::new(),
        }
    }

    fn clear(&mut self) {
        self.is_wanted.fill(false);
        self.spared.fill(None);
        self.pending.clear();
    }

    fn add(&mut self, fact: Fact) {
        if !std::mem::replace(&mut self.is_wanted[fact as usize], true) {
            self.pending.push(fact);
        }
    }

    /// Adds the other facts of a fact's variable.
    fn add_siblings(&mut self, task: &Task, fact: Fact) {
        let variable = task.variable_of[fact as usize] as usize;
        match self.spared[variable] {
            Some(spared) if spared == fact => {}
            Some(spared) => self.add(spared),
            None => {
                self.spared[variable] = Some(fact);
                task.variables[variable]
                    .clone()
                    .filter(|&it| it != fact)
                    .for_each(|it| self.add(it));
            }
        }
    }

    /// Sees to it that one of the facts that do not hold is wanted. Small variables come last, and
    /// tend to have fewer producers.
    fn add_one_missing(&mut self, task: &Task, state: &[Fact], facts: &[Fact]) {
        let mut missing = facts.iter().copied().filter(|&fact| !task.holds(state, fact));
        if !missing.clone().any(|fact| self.is_wanted[fact as usize])
            && let Some(fact) = missing.next_back()
        {
            self.add(fact);
        }
    }

    /// Lists the operators of a pending fact, if there is one.
    fn pop(&mut self, operators: &mut Vec<Operator>) -> bool {
        operators.clear();
        self.pending.pop().map(|fact| operators.extend(&self.operators[fact])).is_some()
    }
}

//! A task as BDDs, under one order of its variables.

use bdl_ground::Task;

use crate::{
    constraints::Constraints,
    diagrams::{Bdd, Diagrams},
    encoding::Encoding,
    relation::{Direction, image},
    transitions::{Transitions, transitions},
};

pub(crate) struct Encoded<'a> {
    pub(crate) task: &'a Task,
    pub(crate) diagrams: Diagrams,
    pub(crate) encoding: Encoding,
    /// For the forward search, then for the backward one.
    pub(crate) transitions: [Transitions; 2],
}

impl<'a> Encoded<'a> {
    pub(crate) fn new(task: &'a Task, order: &[u32]) -> Self {
        let diagrams = Diagrams::new(Encoding::state_bits(task));
        let encoding = Encoding::new(task, order, &diagrams);
        let mut constraints = Constraints::new(task, &encoding);
        let transitions = transitions(task, &encoding, &mut constraints, &diagrams);
        Self { task, diagrams, encoding, transitions }
    }

    /// The steps that it takes to expand a set in each direction, unless they are over budget.
    pub(crate) fn effort(&self, sets: &[Bdd], budget: u64) -> Option<u64> {
        let Self { diagrams, transitions, .. } = self;
        let start = diagrams.steps();
        diagrams.within(budget, || {
            for ((states, transitions), way) in sets.iter().zip(transitions).zip(Direction::BOTH) {
                transitions.values().for_each(|it| drop(image(states, it, way, diagrams)));
            }
            diagrams.steps() - start
        })
    }
}

//! Subtasks, each of which asks only to achieve one fact.

use bdl_ground::{Fact, Lists, Operator, Task, bits};

use crate::effort::Effort;

/// Every plan from a state within `region` has an operator that achieves `target`, and up to that
/// operator it stays within the region. Conditions on derived variables are taken to hold.
pub(super) struct Subtask {
    pub(super) target: Fact,
    /// A set of facts. It has all those of derived variables.
    pub(super) region: Vec<u64>,
}

pub(super) struct Index<'a> {
    pub(super) task: &'a Task,
    pub(super) producers: Lists,
    consumers: Lists,
    /// The first fact of a derived variable.
    basic_facts: Fact,
}

impl<'a> Index<'a> {
    pub(super) fn new(task: &'a Task) -> Self {
        Self {
            task,
            producers: task.operators.effects.inverted(task.facts()),
            consumers: task.operators.conditions.inverted(task.facts()),
            basic_facts: task.basic_facts(),
        }
    }

    pub(super) fn goals(&self) -> Vec<Subtask> {
        let subtask = |&target: &Fact| {
            let others = (0..self.task.facts() as Fact).filter(|&fact| fact != target);
            Subtask { target, region: bits::of(self.task.facts(), others) }
        };
        self.task.goal.iter().filter(|&&goal| goal < self.basic_facts).map(subtask).collect()
    }

    /// The facts without whose achievers the goal is out of reach even if nothing is deleted. Each is
    /// needed in every relaxed plan, so only the facts of one are tried.
    pub(super) fn landmarks(&self, effort: &mut Effort) -> Vec<Subtask> {
        let (_, achievers) = self.explore(None, effort);
        let mut needed = self.task.goal.clone();
        let mut is_tried = vec![false; self.task.facts()];
        let mut subtasks = Vec::new();
        while let Some(target) = needed.pop() {
            let Some(achiever) = achievers[target as usize] else { continue };
            if !std::mem::replace(&mut is_tried[target as usize], true) {
                needed.extend(&self.task.operators.conditions[achiever]);
                let (region, _) = self.explore(Some(target), effort);
                if !self.task.goal.iter().all(|&goal| bits::contains(&region, goal)) {
                    subtasks.push(Subtask { target, region });
                }
            }
        }
        subtasks
    }

    /// The facts that can be reached without deletes and without achieving `avoided`, and the first
    /// achiever of each.
    fn explore(
        &self,
        avoided: Option<Fact>,
        effort: &mut Effort,
    ) -> (Vec<u64>, Vec<Option<Operator>>) {
        let Task { operators, initial, .. } = self.task;
        effort.spend(2 * (operators.conditions.items().len() + operators.effects.items().len()));
        let mut missing: Vec<_> = operators.conditions.iter().map(|it| it.len() as u32).collect();
        avoided
            .iter()
            .flat_map(|&it| &self.producers[it])
            .for_each(|&it| missing[it as usize] += 1);
        let mut reached = bits::empty(self.task.facts());
        let mut achievers = vec![None; self.task.facts()];
        let mut ready: Vec<_> =
            (0..).zip(&missing).filter(|it| *it.1 == 0).map(|it| it.0).collect();
        let mut reach = |fact: Fact, achiever, ready: &mut Vec<Operator>| {
            if bits::insert(&mut reached, fact) {
                achievers[fact as usize] = achiever;
                for &operator in &self.consumers[fact] {
                    missing[operator as usize] -= 1;
                    ready.extend((missing[operator as usize] == 0).then_some(operator));
                }
            }
        };
        let given = initial.iter().copied().chain(self.basic_facts..self.task.facts() as Fact);
        given.for_each(|fact| reach(fact, None, &mut ready));
        let mut next = 0;
        while let Some(&operator) = ready.get(next) {
            next += 1;
            operators.effects[operator]
                .iter()
                .for_each(|&it| reach(it, Some(operator), &mut ready));
        }
        (reached, achievers)
    }
}

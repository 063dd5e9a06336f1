//! Finding where abstract plans fail, and choosing the split that mends it.

use bdl_ground::{Fact, Task};

use super::{
    paths::Paths,
    subtasks::{Index, Subtask},
    system::{GOAL, System},
};
use crate::{abstraction::Abstraction, mapping::AbstractState, round::Round};

/// Facts of one variable to take out of an abstract state.
struct Split {
    state: AbstractState,
    variable: u32,
    facts: Vec<Fact>,
}

/// Refines for the initial state and then for the round's samples, for about `budget` steps.
pub(super) fn refine(
    index: &Index<'_>,
    subtask: &Subtask,
    budget: u64,
    round: &mut Round<'_>,
) -> Abstraction {
    let mut system = System::new(index, subtask);
    let mut paths = Paths::new(&mut system, &round.costs);
    for start in [&index.task.initial].into_iter().chain(round.samples) {
        while (system.steps as u64) < budget
            && system.size() < round.size_limit
            && let Some(split) = find_flaw(index.task, &mut system, &paths, start)
        {
            let new = system.split(split.state, split.variable, &split.facts);
            paths.repair(&mut system, split.state, new);
        }
    }
    round.effort.spend(system.steps + index.task.operators.len() / 2);
    Abstraction::new(system.into_draft(), round.effort)
}

/// Follows the abstract plan from a state to the first step that does not work there.
fn find_flaw(
    task: &Task,
    system: &mut System<'_>,
    paths: &Paths<'_>,
    start: &[Fact],
) -> Option<Split> {
    let variable = |fact: Fact| task.variable_of[fact as usize];
    let mut facts = start[..task.basic_variables].to_vec();
    let mut state = system.state_of(&facts);
    loop {
        system.steps += 50 + facts.len();
        let (operator, target) = paths.next[state as usize]?;
        let is_unmet =
            |&it: &Fact| facts.get(variable(it) as usize).is_some_and(|&fact| fact != it);
        let unmet = task.operators.conditions[operator].iter().copied().filter(is_unmet);
        if let Some(fact) = most_refined(task, system, state, unmet) {
            return Some(Split { state, variable: variable(fact), facts: vec![fact] });
        }
        if target == GOAL {
            return None;
        }
        task.operators.effects[operator].iter().for_each(|&it| facts[variable(it) as usize] = it);
        let astray = facts.iter().copied().filter(|&fact| !system.has(target, fact));
        if let Some(fact) = most_refined(task, system, state, astray) {
            let domain = task.variables[variable(fact) as usize].clone();
            let facts =
                domain.filter(|&it| system.has(state, it) && system.has(target, it)).collect();
            return Some(Split { state, variable: variable(fact), facts });
        }
        state = target;
    }
}

/// Of some facts, the one of whose variable the state has the smallest share left.
fn most_refined(
    task: &Task,
    system: &System<'_>,
    state: AbstractState,
    facts: impl Iterator<Item = Fact>,
) -> Option<Fact> {
    facts.min_by_key(|&fact| {
        let domain = &task.variables[task.variable_of[fact as usize] as usize];
        (domain.clone().filter(|&it| system.has(state, it)).count() << 16) / domain.len()
    })
}

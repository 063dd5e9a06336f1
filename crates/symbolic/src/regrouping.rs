//! Other variables for the same task.
//!
//! Grounding makes variables of the largest mutex groups, such as what a hand holds. Where the small
//! groups, such as where an object is, describe a state in fewer bits, BDDs do better with those.

use bdl_ground::{Fact, Lists, Rules, Task};
use itertools::Itertools;

use crate::encoding::Encoding;

/// The task with the smallest mutex groups for variables, if that saves bits. Its operators have the
/// same numbers.
pub fn regrouped(task: &Task) -> Option<Task> {
    if !task.conditional.is_empty() || task.basic_variables < task.variables.len() {
        return None;
    }
    let variable = |fact: Fact| task.variable_of[fact as usize] as usize;
    let (mut variables, is_moved) = partition(task);
    // Each variable gets a number for "none of these", past the old facts.
    let none = |variable: usize| (task.facts() + variable) as Fact;
    let mut new_variable = vec![None; task.facts()];
    for (index, facts) in variables.iter().enumerate() {
        facts.iter().for_each(|&fact| new_variable[fact as usize] = Some(index));
    }
    // What is left of some facts, and "none" for the variables that they leave out among `emptied`.
    let complete = |facts: &[Fact], emptied: Vec<usize>| {
        let kept = facts.iter().filter_map(|&it| Some((new_variable[it as usize]?, it)));
        let all = kept.chain(emptied.into_iter().map(|it| (it, none(it))));
        all.unique_by(|&(variable, _)| variable).map(|(_, fact)| fact).collect_vec()
    };
    let initial = complete(&task.initial, (0..variables.len()).collect());
    let effects = task.operators.iter().map(|(conditions, effects)| {
        let is_changed = |fact: &&Fact| {
            is_moved[**fact as usize] && effects.iter().any(|&it| variable(it) == variable(**fact))
        };
        complete(
            effects,
            conditions
                .iter()
                .filter(is_changed)
                .filter_map(|&it| new_variable[it as usize])
                .collect(),
        )
    });
    let effects: Lists = effects.collect();
    for &fact in initial.iter().chain(effects.items()).filter(|&&it| it >= none(0)).unique() {
        variables[(fact - none(0)) as usize].push(fact);
    }

    let mut new = task.clone();
    let mut renamed = vec![None; none(variables.len()) as usize];
    (new.variables, new.variable_of, new.basic_variables) =
        (Vec::new(), Vec::new(), variables.len());
    for (index, facts) in (0..).zip(&variables) {
        new.variables.push(new.facts() as Fact..(new.facts() + facts.len()) as Fact);
        for &fact in facts {
            renamed[fact as usize] = Some(new.facts() as Fact);
            new.variable_of.push(index);
        }
    }
    if Encoding::state_bits(&new) >= Encoding::state_bits(task) {
        return None;
    }
    let rename = |facts: &[Fact]| facts.iter().filter_map(|&it| renamed[it as usize]).sorted();
    let rename_all = |lists: &Lists| lists.iter().map(rename).collect();
    let mutexes = |lists: &Lists| {
        let of = |&fact: &Fact| if (fact as usize) < lists.len() { &lists[fact] } else { &[] };
        let all = (0..).zip(variables.iter().flatten().map(of));
        let variable = |fact: Fact| new.variable_of[fact as usize];
        all.map(|(fact, others)| rename(others).filter(move |&it| variable(it) != variable(fact)))
            .collect()
    };
    (new.mutexes, new.backward_mutexes) = (mutexes(&task.mutexes), mutexes(&task.backward_mutexes));
    (new.initial, new.goal) = (rename(&initial).collect(), rename(&task.goal).collect());
    new.operators =
        Rules { conditions: rename_all(&task.operators.conditions), effects: rename_all(&effects) };
    new.mutex_groups = rename_all(&task.mutex_groups);
    Some(new)
}

/// The old facts of each new variable, and whether each fact has left its old variable.
fn partition(task: &Task) -> (Vec<Vec<Fact>>, Vec<bool>) {
    let variable = |fact: Fact| task.variable_of[fact as usize] as usize;
    let mut is_grouped = vec![false; task.facts()];
    task.mutex_groups.items().iter().for_each(|&fact| is_grouped[fact as usize] = true);
    // A variable can be taken apart if its facts outside mutex groups are never asked for, and if
    // operators only set it to those from a known value.
    let mut stays = vec![false; task.variables.len()];
    for (conditions, effects) in task.operators.iter().chain([(&task.goal[..], &[][..])]) {
        let blind = effects
            .iter()
            .filter(|&&it| conditions.iter().all(|&old| variable(old) != variable(it)));
        for &fact in conditions.iter().chain(blind) {
            stays[variable(fact)] |= !is_grouped[fact as usize];
        }
    }
    let is_moved =
        (0..task.facts()).map(|it| is_grouped[it] && !stays[variable(it as Fact)]).collect_vec();

    let whole = task.variables.iter().zip(&stays).filter(|(_, stays)| **stays);
    let mut variables = whole.map(|(facts, _)| facts.clone().collect_vec()).collect_vec();
    let mut is_left = is_moved.clone();
    for group in task.mutex_groups.iter().sorted_by_key(|group| group.len()) {
        let left = group.iter().copied().filter(|&it| std::mem::take(&mut is_left[it as usize]));
        variables.push(left.collect());
    }
    variables.retain(|facts| !facts.is_empty());
    (variables, is_moved)
}

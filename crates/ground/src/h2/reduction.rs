//! The task that is left when only some operators are kept.

use std::cmp::Reverse;

use crate::{Fact, Operator, Rules, Task};

/// Drops the facts that the operators never make true, and the variables that are then constant.
/// Also returns the operators' old numbers and the facts' new ones, or `None` if a goal is dropped.
pub(super) fn reduce(
    source: &Task,
    mut operators: Vec<Operator>,
) -> Option<(Task, Vec<Operator>, Vec<Option<Fact>>)> {
    let mut occurs: Vec<_> = (0..source.facts() as Fact).map(|it| !source.is_basic(it)).collect();
    let effects = operators.iter().flat_map(|&operator| {
        let unsure = source.conditional_of(operator).flat_map(|it| &source.conditional.effects[it]);
        source.operators.effects[operator].iter().chain(unsure)
    });
    effects.chain(&source.initial).for_each(|&fact| occurs[fact as usize] = true);
    let all_occur = |facts: &[Fact]| facts.iter().all(|&fact| occurs[fact as usize]);
    if !all_occur(&source.goal) {
        return None;
    }

    let mut variables: Vec<Vec<Fact>> = (source.variables.iter())
        .map(|facts| facts.clone().filter(|&fact| occurs[fact as usize]).collect())
        .collect();
    variables[..source.basic_variables].sort_by_key(|facts| Reverse(facts.len()));
    variables.retain(|facts| facts.len() > 1);
    let mut renamed = vec![None; source.facts()];
    (0..).zip(variables.concat()).for_each(|(new, old)| renamed[old as usize] = Some(new));
    let rename = |facts: &[Fact]| {
        let mut facts: Vec<_> = facts.iter().filter_map(|&it| renamed[it as usize]).collect();
        facts.sort_unstable();
        facts
    };
    let copy = |from: &Rules, rule: u32, to: &mut Rules| {
        let (conditions, effects) = (&from.conditions[rule], rename(&from.effects[rule]));
        if all_occur(conditions) && !effects.is_empty() {
            to.push(&rename(conditions), &effects);
        }
    };

    let mut task = Task { cost_scale: source.cost_scale, ..Task::default() };
    for (variable, facts) in (0..).zip(&variables) {
        task.variables.push(task.facts() as Fact..(task.facts() + facts.len()) as Fact);
        task.variable_of.extend(facts.iter().map(|_| variable));
        task.predicates.extend(facts.iter().map(|&fact| source.predicates[fact as usize]));
    }
    task.initial = rename(&source.initial);
    task.basic_variables = task.initial.len();
    task.goal = rename(&source.goal);
    task.mutex_groups = source.mutex_groups.iter().map(rename).filter(|it| it.len() > 1).collect();
    operators.retain(|&operator| all_occur(&source.operators.conditions[operator]));
    for &operator in &operators {
        let Rules { conditions, effects } = &source.operators;
        task.operators.push(&rename(&conditions[operator]), &rename(&effects[operator]));
        task.costs.push(source.costs[operator as usize]);
        task.steps.push(source.steps[operator].iter().copied());
        for rule in source.conditional_of(operator) {
            copy(&source.conditional, rule, &mut task.conditional);
        }
        task.conditional_ends.push(task.conditional.len() as u32);
    }
    for stratum in &source.axioms {
        let mut axioms = Rules::default();
        (0..stratum.len() as u32).for_each(|rule| copy(stratum, rule, &mut axioms));
        task.axioms.push(axioms);
    }
    Some((task, operators, renamed))
}

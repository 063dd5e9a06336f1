//! The operators as transition relations.

use std::collections::BTreeMap;

use bdl_ground::{Cost, Fact, Operator, Task};
use itertools::Itertools;

use crate::{
    constraints::Constraints,
    diagrams::{Bdd, Diagrams},
    encoding::Encoding,
    relation::{Direction, Relation, merge},
};

/// The merged relations of the operators of each cost.
pub(crate) type Transitions = BTreeMap<Cost, Vec<Relation>>;

/// The transitions for a forward and for a backward search, which avoid different mutexes.
pub(crate) fn transitions(
    task: &Task,
    encoding: &Encoding,
    constraints: &mut Constraints<'_>,
    diagrams: &Diagrams,
) -> [Transitions; 2] {
    // For each cost, the relations of each direction, and whether any constraint tells them apart.
    let mut parts: BTreeMap<Cost, ([Vec<Relation>; 2], bool)> = BTreeMap::new();
    for (operator, &cost) in (0..).zip(&task.costs) {
        let (plain, changed) = encode(task, operator, encoding, diagrams);
        let bits = changed.iter().flat_map(|&variable| encoding.bits[variable as usize].clone());
        let written = bits.sorted().collect_vec();
        let (relations, differ) = parts.entry(cost).or_default();
        for (way, relations) in Direction::BOTH.into_iter().zip(relations) {
            let restricted = constraints.restrict(&plain, operator, &changed, way, diagrams);
            *differ |= restricted.is_some();
            let transitions = restricted.unwrap_or_else(|| plain.clone());
            relations.push(Relation::new(transitions, written.clone()));
        }
    }
    let mut merged = [Transitions::new(), Transitions::new()];
    for (cost, ([forward, backward], differ)) in parts {
        let forward = merge(forward, diagrams);
        merged[1].insert(cost, if differ { merge(backward, diagrams) } else { forward.clone() });
        merged[0].insert(cost, forward);
    }
    merged
}

/// An operator's transitions over the old bits and the new bits of the variables that it may change,
/// and those variables.
fn encode(
    task: &Task,
    operator: Operator,
    encoding: &Encoding,
    diagrams: &Diagrams,
) -> (Bdd, Vec<u32>) {
    let variable = |fact: Fact| task.variable_of[fact as usize];
    let (conditions, effects) =
        (&task.operators.conditions[operator], &task.operators.effects[operator]);
    if task.conditional_of(operator).is_empty() {
        let changed = effects.iter().map(|&fact| variable(fact)).collect();
        return (encoding.all(task, conditions, effects, diagrams), changed);
    }
    let mut outcomes: BTreeMap<_, _> =
        effects.iter().map(|&fact| (variable(fact), encoding.new[fact as usize].clone())).collect();
    for rule in task.conditional_of(operator) {
        let fires = encoding.all(task, &task.conditional.conditions[rule], &[], diagrams);
        for &fact in &task.conditional.effects[rule] {
            let outcome = outcomes
                .entry(variable(fact))
                .or_insert_with(|| diagrams.frame(encoding.bits[variable(fact) as usize].clone()));
            let set = diagrams.and(&fires, &encoding.new[fact as usize]);
            let otherwise = diagrams.and_not(outcome, &fires);
            *outcome = diagrams.or(&set, &otherwise);
        }
    }
    let applies = encoding.all(task, conditions, &[], diagrams);
    (diagrams.all(outcomes.values().cloned().chain([applies])), outcomes.into_keys().collect())
}

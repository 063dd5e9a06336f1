//! Large patterns, by counterexample-guided refinement (Rovner, Sievers and Helmert, 2019).
//!
//! A pattern starts as one goal variable. A cheapest plan of its projection is tried on a state of
//! the search, and a variable on which the plan fails joins the pattern.

use bdl_ground::{Fact, Operator};
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rustc_hash::FxHashSet;

use super::projection::{Pattern, Projector, extended};
use crate::{
    abstraction::{Abstraction, Label},
    mapping::{AbstractState, DEAD_END},
    round::Round,
};

/// A round halves its size limit fewer times than this.
const HALVINGS: u32 = 4;

/// After this many variables have proved too large for a pattern, it stays as it is.
const MAX_REFUSALS: usize = 3;

pub(super) fn grow_patterns(
    projector: &Projector<'_>,
    selected: &mut FxHashSet<Pattern>,
    round: &mut Round<'_>,
) {
    // Some rounds make a few large patterns, and others many smaller ones.
    round.size_limit >>= round.random.random_range(0..HALVINGS);
    let state = round.samples.choose(round.random).expect("there is a sample");
    let mut goals: Vec<_> = projector.goal_variables().collect();
    goals.shuffle(round.random);
    while round.goes_on()
        && let Some(goal) = goals.pop()
    {
        let Some((pattern, projection)) = grow(projector, goal, state, round) else { continue };
        goals.retain(|goal| !pattern.contains(goal));
        if selected.contains(&pattern) {
            round.distances.consume(&projection, &mut round.costs, round.effort);
        } else if round.offer(projection) {
            selected.insert(pattern);
        }
    }
}

/// Returns a pattern and its projection, which is the last that the round has measured.
fn grow(
    projector: &Projector<'_>,
    goal: u32,
    state: &[Fact],
    round: &mut Round<'_>,
) -> Option<(Pattern, Abstraction)> {
    let mut pattern = vec![goal];
    let mut projection = projector.project(&pattern, round.size_limit, round.effort)?;
    round.measure(&projection);
    let mut refused = Vec::new();
    while refused.len() < MAX_REFUSALS && round.goes_on() {
        let Some(plan) = cheapest_plan(&projection, state, round) else { break };
        let mut flaws = flaws(projector, &plan, state, &[&pattern[..], &refused].concat(), round);
        if flaws.is_empty() {
            flaws = projector.neighbours(&pattern, round.effort);
            flaws.retain(|&it| projector.goals[it as usize].is_some() && !refused.contains(&it));
        }
        let Some(&variable) = flaws.choose(round.random) else { break };
        let larger = extended(&pattern, variable);
        match projector.project(&larger, round.size_limit, round.effort) {
            Some(finer) => {
                (pattern, projection) = (larger, finer);
                round.measure(&projection);
            }
            None => refused.push(variable),
        }
    }
    Some((pattern, projection))
}

/// A cheapest plan with the fewest steps. Each step is all operators that can take it.
fn cheapest_plan(
    projection: &Abstraction,
    state: &[Fact],
    round: &mut Round<'_>,
) -> Option<Vec<Vec<Operator>>> {
    let Round { distances, costs, effort, .. } = round;
    let distances = &*distances;
    let distance = |state: AbstractState| distances.of_states[state as usize];
    let cheapest_into = |target: AbstractState| {
        let is_cheapest = move |&&(source, label): &&(AbstractState, Label)| {
            distance(source) == distance(target) + distances.label_costs[label as usize]
        };
        projection.incoming(target).iter().filter(is_cheapest)
    };
    let start = projection.mapping.of(state);
    let mut next = vec![DEAD_END; projection.states()];
    let mut queue = std::collections::VecDeque::from(projection.goals.clone());
    projection.goals.iter().for_each(|&goal| next[goal as usize] = goal);
    while next[start as usize] == DEAD_END {
        let target = queue.pop_front()?;
        effort.spend(8 + 2 * projection.incoming(target).len());
        for &(source, _) in cheapest_into(target) {
            if next[source as usize] == DEAD_END {
                next[source as usize] = target;
                queue.push_back(source);
            }
        }
    }

    let (mut plan, mut current) = (Vec::new(), start);
    while next[current as usize] != current {
        let target = next[current as usize];
        let labels = cheapest_into(target).filter(|it| it.0 == current).map(|it| it.1);
        let cost = distance(current) - distance(target);
        let operators = labels.flat_map(|label| &projection.operators[label]).copied();
        plan.push(operators.filter(|&operator| costs[operator as usize] == cost).collect());
        current = target;
    }
    Some(plan)
}

/// The variables on which the first step fails that fails on any but the `ignored` ones.
fn flaws(
    projector: &Projector<'_>,
    plan: &[Vec<Operator>],
    state: &[Fact],
    ignored: &[u32],
    round: &mut Round<'_>,
) -> Vec<u32> {
    let task = projector.task;
    let mut state = state.to_vec();
    let variable = |fact: Fact| task.variable_of[fact as usize];
    for step in plan {
        round.effort.spend(50 + 20 * step.len());
        let unmet = |operator: Operator| {
            let unmet =
                task.operators.conditions[operator].iter().filter(|&&it| !task.holds(&state, it));
            let variables = unmet.map(|&fact| variable(fact));
            variables.filter(|it| (*it as usize) < task.basic_variables && !ignored.contains(it))
        };
        let operator = *step.iter().min_by_key(|&&it| unmet(it).count()).expect("a step has one");
        let flaws: Vec<_> = unmet(operator).collect();
        if !flaws.is_empty() {
            return flaws;
        }
        let mut successor = Vec::new();
        task.apply(&state, operator, &mut successor);
        state[..successor.len()].copy_from_slice(&successor);
    }
    // The plan may have counted on conditional effects that did not take place.
    let is_missed =
        |&&it: &&u32| projector.goals[it as usize].is_some_and(|goal| !task.holds(&state, goal));
    let missed = ignored.iter().filter(is_missed).filter(|_| !task.conditional.is_empty());
    let causes = missed.flat_map(|&it| &projector.behaviour(it, round.effort).causes);
    causes.copied().filter(|cause| !ignored.contains(cause)).collect()
}

//! The problem as an integer program, for choices of too many ranges to search through.

use std::collections::BTreeMap;

use bdl_mip::{Failure, Program, Variable};

use super::{Problem, Strictness, progress::Progress};

/// Most problems are decided among this many of their most promising ranges.
const FIRST_SHORTLIST: usize = 250;
/// After a shortlist this long, CBC would need seconds to gain a fraction of a point.
const LONG_SHORTLIST: usize = 1000;
/// Nodes of branch and bound per shortlist. With some thousands, CBC can take minutes.
const NODES: u32 = 400;

/// Lets CBC look for a better choice among the open ranges.
///
/// The relaxation gives each a bound on the cost of any choice that has it, and the integer program
/// sees only a shortlist of those with the lowest bounds. The ranges left out bound the gap.
pub(super) fn improve(problem: &Problem, progress: &mut Progress) {
    if progress.is_settled() {
        return;
    }
    let (program, variables) = program(problem, &progress.open);
    let relaxation = match program.relax() {
        Ok(relaxation) => relaxation,
        Err(failure) => return progress.bound = progress.bound.max(bound_after(failure)),
    };
    let bounds = variables.iter().map(|&variable| relaxation.bound_with(variable));
    let mut ranked = Vec::from_iter(bounds.zip(progress.open.iter().copied()));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    progress.bound = progress.bound.max(ranked[0].0);

    let mut length = FIRST_SHORTLIST;
    loop {
        ranked.retain(|&(bound, _)| progress.is_beaten_by(bound));
        if progress.is_settled() {
            return;
        }
        let (shortlist, left_out) = ranked.split_at(length.min(ranked.len()));
        let bound =
            solve_among(problem, &Vec::from_iter(shortlist.iter().map(|it| it.1)), progress);
        let bound = left_out.first().map_or(bound, |first| bound.min(first.0));
        progress.bound = progress.bound.max(bound);
        if left_out.is_empty() || (length >= LONG_SHORTLIST && !progress.best.is_empty()) {
            return;
        }
        length *= LONG_SHORTLIST / FIRST_SHORTLIST;
    }
}

/// Returns a bound on the choices that have only these ranges.
fn solve_among(problem: &Problem, shortlist: &[usize], progress: &mut Progress) -> f64 {
    let (program, variables) = program(problem, shortlist);
    program.with_cheap_nodes().solve(NODES).map_or_else(bound_after, |solution| {
        let chosen = shortlist.iter().zip(variables).filter(|&(_, it)| solution.is_set(it));
        let chosen = Vec::from_iter(chosen.map(|(&range, _)| range));
        problem.cost(&chosen).map_or(f64::MIN, |cost| {
            progress.offer(&chosen, cost);
            // CBC's costs are less exact than ours.
            cost - (solution.cost - solution.bound)
        })
    })
}

fn bound_after(failure: Failure) -> f64 {
    match failure {
        Failure::Infeasible => f64::INFINITY,
        Failure::Stopped => f64::MIN,
    }
}

/// The integer program over some of the ranges, and the variable of each.
fn program(problem: &Problem, shortlist: &[usize]) -> (Program, Vec<Variable>) {
    let Problem { tasks, ranges, rules, conflicts } = problem;
    let mut program = Program::default();
    let variables = Vec::from_iter(shortlist.iter().map(|&it| program.binary(ranges[it].cost)));
    let listed = || shortlist.iter().copied().zip(variables.iter().copied());

    let lengths = listed().map(|(range, variable)| (variable, ranges[range].steps.len() as f64));
    program.constrain(lengths, *tasks as f64..=*tasks as f64);

    let mut by_sequence = BTreeMap::<_, Vec<_>>::new();
    for (range, variable) in listed() {
        by_sequence.entry(ranges[range].sequence).or_default().push((&ranges[range], variable));
    }
    for alternatives in by_sequence.values() {
        program.constrain(alternatives.iter().map(|&(_, variable)| (variable, 1.0)), ..=1.0);
    }

    for rule in rules {
        let mut sum =
            Vec::from_iter(listed().map(|(r, variable)| (variable, rule.amounts[r] as f64)));
        if let Strictness::Soft(weight) = rule.strictness {
            // x² is the sum of the first x odd numbers, and the cheapest slack is used first.
            let odd_costs = (1..).step_by(2).map(|odd| weight * f64::from(odd));
            let reach = rule.reach(shortlist.iter().map(|&r| (r, ranges[r].steps.len())), *tasks);
            let excess = reach.saturating_sub(*rule.wanted.end());
            for (sign, units) in [(1.0, *rule.wanted.start()), (-1.0, excess)] {
                let slack = odd_costs.clone().take(units);
                sum.extend(slack.map(|cost| (program.real(cost, 1.0), sign)));
            }
        }
        program.constrain(sum, *rule.wanted.start() as f64..=*rule.wanted.end() as f64);
    }

    let mut clashes = Vec::new();
    for group in &conflicts.groups {
        let members = group.iter().flat_map(|part| {
            let alternatives = by_sequence.get(&part.sequence).into_iter().flatten();
            alternatives.filter(|(range, _)| range.meets(part))
        });
        let mut sequences = members.clone().map(|(range, _)| range.sequence);
        if sequences.next().is_some_and(|first| sequences.any(|other| other != first)) {
            let clash = program.real(conflicts.clash_cost, 1.0);
            let members = members.map(|&(_, variable)| (variable, 1.0));
            program.constrain(members.chain([(clash, -1.0)]), ..=1.0);
            clashes.push((clash, 1.0));
        }
    }
    program.constrain(clashes, ..=conflicts.most_clashes as f64);
    (program, variables)
}

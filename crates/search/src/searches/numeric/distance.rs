//! How far a condition is from holding, whatever the operators are (Chen and Thiébaux, 2024).

use bdl_ground::{NumericTask, Test};

use super::dynamics::Dynamics;

/// The sum of what its inequalities lack, and of 1 for each wrong atom.
pub(super) fn of_all(dynamics: &Dynamics<'_>, state: &[u64], tests: &[Test]) -> f64 {
    let distance = |&test: &Test| match test {
        Test::Atom(atom, truth) => f64::from(dynamics.is_true(state, atom) != truth),
        Test::Inequality(at) => {
            let inequality = &dynamics.task.inequalities[at as usize];
            let surplus = dynamics.value(state, &inequality.surplus);
            match inequality.holds_at(surplus) {
                true => 0.0,
                false => (-surplus).max(0.0) + f64::from(inequality.is_strict || surplus.is_nan()),
            }
        }
        Test::Disjunction(at) => {
            let disjuncts = dynamics.task.disjunctions[at as usize].iter();
            disjuncts.map(|it| of_all(dynamics, state, it)).fold(f64::INFINITY, f64::min)
        }
    };
    tests.iter().map(distance).fold(0.0, |sum, it| sum + it)
}

/// The steps that this takes.
pub(super) fn effort(task: &NumericTask, tests: &[Test]) -> u64 {
    let steps = |&test: &Test| match test {
        Test::Atom(..) => 1,
        Test::Inequality(at) => 1 + task.inequalities[at as usize].surplus.terms.len() as u64,
        Test::Disjunction(at) => {
            task.disjunctions[at as usize].iter().map(|it| effort(task, it)).sum()
        }
    };
    tests.iter().map(steps).sum()
}

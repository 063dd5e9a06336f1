//! Choosing which planners a portfolio of limited size holds.

use super::{Allotment, Demands, STEPS};

/// What `allot` makes of the demands, or else of those of the best `size` planners for it.
pub(crate) fn within_size(
    demands: &Demands,
    size: usize,
    allot: impl Fn(&Demands) -> Allotment,
) -> Allotment {
    let unlimited = allot(demands);
    if unlimited.members().count() <= size {
        return unlimited;
    }
    let allot_to = |planners: &[usize]| allot(&demands.of_planners(planners));
    let all: Vec<usize> = (0..demands.planners()).collect();
    allot_to(&best_subset(&all, size, |planners| demands.worth(&allot_to(planners))))
}

/// The `candidates`, or the `size` of them that do best with equal shares of the limit.
pub(crate) fn equal_shares(demands: &Demands, candidates: &[usize], size: usize) -> Vec<usize> {
    if candidates.len() <= size {
        return candidates.to_vec();
    }
    let share = STEPS / size as u32;
    let none = Allotment::none(demands.planners());
    best_subset(candidates, size, |planners| demands.worth(&none.clone().with(planners, share)))
}

/// Adds the best planner until there are `size`, then swaps members for as long as that helps.
fn best_subset(candidates: &[usize], size: usize, worth: impl Fn(&[usize]) -> f64) -> Vec<usize> {
    let extend = |members: &[usize]| {
        let others = candidates.iter().rev().filter(|planner| !members.contains(planner));
        others
            .map(|&planner| [members, &[planner]].concat())
            .map(|members| (worth(&members), members))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there are more candidates than members")
    };
    let mut best = (0.0, Vec::new());
    for _ in 0..size {
        best = extend(&best.1);
    }
    // The longest-serving member leaves, and returns unless another is better.
    let mut unchanged = 1;
    while unchanged < size {
        let swapped = extend(&best.1[1..]);
        if swapped.0 > best.0 {
            (best, unchanged) = (swapped, 1);
        } else {
            best.1.rotate_left(1);
            unchanged += 1;
        }
    }
    best.1
}

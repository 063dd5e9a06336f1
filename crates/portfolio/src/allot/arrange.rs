//! From an allotment of steps to a schedule.

use itertools::Itertools;

use super::{Allotment, Demands, STEPS, greedy_moves};
use crate::{Schedule, Target};

/// Stretches an allotment to the limit and puts it in order. For time, planners take turns so that
/// the most tasks fall soonest. Otherwise each has one slice, and the short ones come first.
pub(crate) fn arrange(
    demands: &Demands,
    allotment: Allotment,
    target: Target,
    limit: f64,
) -> Schedule<usize> {
    let allotment = if allotment.total() == 0 { allotment.with(&[0], STEPS) } else { allotment };
    let mut left = allotment.fill(STEPS);
    let mut turns = Vec::new();
    if target == Target::Time {
        turns = greedy_moves(&demands.met_by(&left), Allotment::none(demands.planners()), STEPS);
        turns.iter().for_each(|&(planner, steps)| left.0[planner] -= steps);
    }
    turns.extend(left.0.into_iter().enumerate().sorted_by_key(|&(_, steps)| steps));
    Schedule::new(turns.into_iter().map(|(planner, steps)| (planner, seconds(steps, limit))))
}

pub(crate) fn seconds(steps: u32, limit: f64) -> f64 {
    f64::from(steps) * limit / f64::from(STEPS)
}

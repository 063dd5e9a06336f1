//! The greedy rule of Streeter and Smith: always buy what gains the most per added step.

use super::{Allotment, Demands, earn};

/// Extends `start` for as long as anything can be gained within `budget` steps in all.
pub(crate) fn greedy(demands: &Demands, mut start: Allotment, budget: u32) -> Allotment {
    for (planner, steps) in greedy_moves(demands, start.clone(), budget) {
        start.0[planner] += steps;
    }
    start
}

/// The moves of [`greedy`] in their order: a planner, and the steps that it is given more.
pub(crate) fn greedy_moves(
    demands: &Demands,
    mut allotment: Allotment,
    budget: u32,
) -> Vec<(usize, u32)> {
    let mut earned = demands.earnings(&allotment);
    let mut open = demands.clone();
    let mut moves = Vec::new();
    loop {
        let left = budget.saturating_sub(allotment.total());
        let (mut best_rate, mut best) = (0.0, None);
        for (planner, demands) in open.by_planner.iter_mut().enumerate() {
            let has = allotment.0[planner];
            // Most tasks fall to the first few moves, which makes the later ones cheap.
            demands.retain(|demand| demand.gain(&earned) > 0.0 && demand.steps <= has + left);
            let mut gain = 0.0;
            for demand in demands {
                gain += demand.gain(&earned);
                let added = demand.steps - has;
                if gain > best_rate * f64::from(added) {
                    (best_rate, best) = (gain / f64::from(added), Some((planner, added)));
                }
            }
        }
        let Some((planner, added)) = best else { return moves };
        allotment.0[planner] += added;
        earn(&mut earned, open.within(planner, allotment.0[planner]));
        moves.push((planner, added));
    }
}

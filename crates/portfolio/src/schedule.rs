//! Schedules, and the simulator that says how one would have done.

use bdl_runs::{Outcome, Run};
use serde::{Deserialize, Serialize};

use crate::Target;

/// A run that needs just its slice must not be lost to rounding.
pub(crate) const ROUNDING: f64 = 1e-9;

/// Planners taking turns on one core. One that has a second slice goes on where it stopped.
///
/// As in Fast Downward, a slice is a share of the time that is left: what a planner leaves unused
/// by ending early goes to those after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schedule<Planner = String> {
    /// In the order in which they run. Together they take the whole time limit.
    pub slices: Vec<Slice<Planner>>,
}

/// One turn in a [`Schedule`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slice<Planner = String> {
    /// Who runs.
    pub planner: Planner,
    /// For how long.
    pub seconds: f64,
}

impl<Planner: PartialEq + Clone> Schedule<Planner> {
    /// Joins neighbouring turns of one planner, and leaves out empty ones.
    pub(crate) fn new(turns: impl IntoIterator<Item = (Planner, f64)>) -> Self {
        let mut slices: Vec<Slice<Planner>> = Vec::new();
        for (planner, seconds) in turns.into_iter().filter(|(_, seconds)| *seconds > 0.0) {
            match slices.last_mut() {
                Some(last) if last.planner == planner => last.seconds += seconds,
                _ => slices.push(Slice { planner, seconds }),
            }
        }
        Self { slices }
    }

    /// One slice of the same length for each planner.
    pub(crate) fn equal(planners: &[Planner], limit: f64) -> Self {
        Self::new(planners.iter().map(|planner| (planner.clone(), limit / planners.len() as f64)))
    }

    /// As many of the turns as fit the limit. They must not run out before it is reached.
    pub(crate) fn up_to(limit: f64, turns: impl IntoIterator<Item = (Planner, f64)>) -> Self {
        Self::new(turns.into_iter().scan(limit, |left, (planner, seconds)| {
            let seconds = seconds.min(*left);
            (*left > limit * ROUNDING).then(|| {
                *left -= seconds;
                (planner, seconds)
            })
        }))
    }

    /// The same time for each planner, in one slice each.
    #[must_use]
    pub fn merged(&self) -> Self {
        let mut slices: Vec<Slice<Planner>> = Vec::new();
        for slice in &self.slices {
            match slices.iter_mut().find(|earlier| earlier.planner == slice.planner) {
                Some(earlier) => earlier.seconds += slice.seconds,
                None => slices.push(slice.clone()),
            }
        }
        Self { slices }
    }

    /// The same proportions in so many seconds.
    pub(crate) fn stretched(&self, seconds: f64) -> Self {
        let factor = seconds / self.seconds();
        Self::new(self.slices.iter().map(|slice| (slice.planner.clone(), slice.seconds * factor)))
    }

    /// The time of all slices together.
    pub fn seconds(&self) -> f64 {
        self.slices.iter().map(|slice| slice.seconds).sum()
    }

    /// The run that this schedule would have made of a task, given its planners' `recorded` runs.
    pub fn simulate(&self, target: Target, recorded: impl Fn(&Planner) -> Run) -> Run {
        let limit = self.seconds();
        let mut best = Run::new(Outcome::OutOfTime);
        let mut turns = self.turns(limit);
        let mut suspended: Vec<(&Planner, f64)> = Vec::new();
        while let Some((planner, seconds)) = turns.take() {
            let run = recorded(planner);
            let earlier = suspended.iter().position(|&(other, _)| other == planner);
            let used = earlier.map_or(0.0, |at| suspended.swap_remove(at).1);
            let allowed = used + seconds;
            // A failure whose time is not recorded is taken to use all that it is given.
            let end =
                run.time.or(run.failed_after).filter(|&end| end <= allowed * (1.0 + ROUNDING));
            turns.spend(end.unwrap_or(allowed) - used);
            if end.is_none() {
                suspended.push((planner, allowed));
                continue;
            }
            if run.is_solved() && (!best.is_solved() || run.cost < best.cost) {
                best = Run { cost: run.cost, ..Run::solved_in(limit - turns.left()) };
                if target != Target::Quality {
                    break;
                }
            }
            turns.retire(planner);
        }
        best
    }
}

impl Schedule<usize> {
    pub(crate) fn named(&self, planners: &[String]) -> Schedule {
        Schedule::new(
            self.slices.iter().map(|slice| (planners[slice.planner].clone(), slice.seconds)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME_OUT: Run = Run::new(Outcome::OutOfTime);

    fn simulate(
        turns: &[(usize, f64)],
        target: Target,
        runs: &[Run],
    ) -> (Option<f64>, Option<f64>) {
        let run = Schedule::new(turns.to_vec()).simulate(target, |&planner| runs[planner]);
        (run.time, run.cost)
    }

    #[test]
    fn a_plan_must_come_within_its_slice() {
        let time = |second| {
            simulate(&[(0, 4.0), (1, 6.0)], Target::Coverage, &[TIME_OUT, Run::solved_in(second)]).0
        };
        assert_eq!((time(6.0), time(6.1)), (Some(10.0), None));
    }

    #[test]
    fn a_second_turn_resumes() {
        let turns = [(0, 1.0), (1, 2.0), (0, 3.0), (1, 4.0)];
        let runs = [Run::solved_in(3.5), TIME_OUT];
        assert_eq!(simulate(&turns, Target::Time, &runs).0, Some(5.5));
    }

    #[test]
    fn an_early_failure_leaves_its_time_to_the_others_in_proportion() {
        let crash = Run { failed_after: Some(1.0), ..Run::new(Outcome::Crashed) };
        let turns = [(0, 4.0), (1, 2.0), (0, 3.0), (2, 1.0)];
        let time =
            |third| simulate(&turns, Target::Coverage, &[crash, TIME_OUT, Run::solved_in(third)]).0;
        assert_eq!((time(3.0), time(3.1)), (Some(10.0), None));
    }

    #[test]
    fn only_quality_goes_on_after_the_first_plan() {
        let plan = |time, cost| Run { cost: Some(cost), ..Run::solved_in(time) };
        let (turns, runs) = ([(0, 5.0), (1, 5.0)], [plan(1.0, 9.0), plan(8.0, 7.0)]);
        assert_eq!(simulate(&turns, Target::Coverage, &runs), (Some(1.0), Some(9.0)));
        assert_eq!(simulate(&turns, Target::Quality, &runs), (Some(9.0), Some(7.0)));
    }
}

//! How a schedule would have done, by the recorded runs of its planners.

use bdl_runs::{Outcome, Run};

use crate::{Schedule, Target, schedule::ROUNDING};

impl<Planner: PartialEq + Clone> Schedule<Planner> {
    /// The run that this schedule would have made of a task, given its planners' `recorded` runs.
    pub fn simulate(&self, target: Target, recorded: impl Fn(&Planner) -> Run) -> Run {
        self.simulate_after(0.0, target, recorded)
    }

    /// The same, if it took so many seconds to choose the schedule. All slices shrink alike.
    pub(crate) fn simulate_after(
        &self,
        spent: f64,
        target: Target,
        recorded: impl Fn(&Planner) -> Run,
    ) -> Run {
        let limit = self.seconds();
        let mut best = Run::new(Outcome::OutOfTime);
        let mut turns = self.turns(limit - spent);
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

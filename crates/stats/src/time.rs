//! What a run says about the time that a planner needs.

use bdl_runs::{Outcome, Results, Run};
use itertools::Itertools;

/// Lab rounds times to this, so a time of zero is no longer.
const COARSEST_RESOLUTION: f64 = 0.01;
/// A run that fails for no stated cause after this share of its limit has run out of time.
const NEARLY_ALL: f64 = 0.9;

/// The seconds that a planner needs for a task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// Measured.
    Exactly(f64),
    /// The run was out of time, so the time is only known to be longer than this.
    MoreThan(f64),
    /// The run failed for another cause, such as memory, which says nothing about its speed.
    Unknown,
}

/// What it takes to read the times of one table.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// What stands in for zero in a logarithm: no more than the shortest time measured.
    pub resolution: f64,
    /// The longest time measured, which any limit that is not stated must have allowed.
    pub longest: f64,
}

impl Clock {
    /// Looks at all times in a table.
    pub fn of(results: &Results) -> Self {
        let times =
            || results.all_runs().iter().filter_map(|run| run.time).filter(|&time| time > 0.0);
        let resolution = times().fold(COARSEST_RESOLUTION, f64::min);
        Self { resolution, longest: times().fold(resolution, f64::max) }
    }

    /// The run's time as it was recorded, which may be zero.
    pub fn recorded(&self, run: &Run) -> Time {
        let horizon = run.time_limit.unwrap_or(self.longest);
        match (run.time, run.outcome, run.failed_after) {
            (Some(seconds), ..) => Time::Exactly(seconds),
            (_, Outcome::OutOfTime | Outcome::OutOfWallTime, _) | (_, Outcome::Unsolved, None) => {
                Time::MoreThan(horizon)
            }
            (_, Outcome::Unsolved, Some(spent)) => match run.time_limit {
                Some(limit) if spent >= NEARLY_ALL * limit => Time::MoreThan(limit),
                None if spent > 0.0 => Time::MoreThan(spent.min(horizon)),
                _ => Time::Unknown,
            },
            _ => Time::Unknown,
        }
    }

    /// The run's time, which is positive.
    pub fn time(&self, run: &Run) -> Time {
        self.positive(self.recorded(run))
    }

    /// The median time of a cell's repetitions, which is positive.
    pub fn median(&self, runs: &[Run]) -> Time {
        match runs {
            [run] => self.time(run),
            _ => median(runs.iter().map(|run| self.time(run)).filter(Time::is_known).collect()),
        }
    }

    /// Two planners' recorded times on a task, for methods that take one of each. They are medians
    /// of equally many repetitions, as the median of more would be distributed differently.
    pub fn matched(&self, results: &Results, task: usize, planners: [usize; 2]) -> [Time; 2] {
        if !results.is_repeated() {
            return planners.map(|planner| self.recorded(results.run(task, planner)));
        }
        let known = |planner| {
            results.drawn(task, planner).map(|run| self.recorded(run)).filter(Time::is_known)
        };
        let [a, b] = planners.map(|planner| known(planner).count());
        planners.map(|planner| median(known(planner).take(a.min(b).max(1)).collect_vec()))
    }

    /// A time that has a logarithm.
    pub fn positive(&self, time: Time) -> Time {
        match time {
            Time::Exactly(seconds) => Time::Exactly(seconds.max(self.resolution)),
            other => other,
        }
    }
}

/// Of an even number, the geometric mean of the middle two, which is a bound if one of them is.
fn median(mut times: Vec<Time>) -> Time {
    times.sort_by(|a, b| a.order().partial_cmp(&b.order()).expect("times are numbers"));
    let middle = times.get(times.len().saturating_sub(1) / 2).zip(times.get(times.len() / 2));
    match middle {
        Some((low, high)) if low == high => *low,
        Some((Time::Exactly(low), Time::Exactly(high))) => Time::Exactly((low * high).sqrt()),
        Some((Time::Exactly(low) | Time::MoreThan(low), Time::MoreThan(high))) if *low > 0.0 => {
            Time::MoreThan((low * high).sqrt())
        }
        _ => Time::Unknown,
    }
}

impl Time {
    fn is_known(&self) -> bool {
        *self != Self::Unknown
    }

    /// The seconds, if they were measured.
    pub fn measured(self) -> Option<f64> {
        match self {
            Self::Exactly(seconds) => Some(seconds),
            _ => None,
        }
    }

    /// A number that is right for ordering runs under one limit: a time-out is infinite.
    pub fn order(self) -> Option<f64> {
        match self {
            Self::Exactly(seconds) => Some(seconds),
            Self::MoreThan(_) => Some(f64::INFINITY),
            Self::Unknown => None,
        }
    }
}

//! What a run says about the time that a planner needs.

use bdl_runs::{Outcome, Results, Run};

/// Lab rounds times to this, so a time of zero is no longer.
const COARSEST_RESOLUTION: f64 = 0.01;

/// The seconds that a planner needs for a task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// Measured.
    Exactly(f64),
    /// The run hit a limit, so the time is only known to be longer than this.
    MoreThan(f64),
    /// The run failed for another cause, which says nothing about how hard the task is.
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
        let times = || results.runs().iter().filter_map(|run| run.time).filter(|&time| time > 0.0);
        let resolution = times().fold(COARSEST_RESOLUTION, f64::min);
        Self { resolution, longest: times().fold(resolution, f64::max) }
    }

    /// The run's time as it was recorded, which may be zero.
    pub fn recorded(&self, run: &Run) -> Time {
        match run.time {
            Some(seconds) => Time::Exactly(seconds),
            None if run.outcome.hit_a_limit() || run.outcome == Outcome::Unsolved => {
                Time::MoreThan(run.time_limit.unwrap_or(self.longest))
            }
            None => Time::Unknown,
        }
    }

    /// The run's time, which is positive.
    pub fn time(&self, run: &Run) -> Time {
        match self.recorded(run) {
            Time::Exactly(seconds) => Time::Exactly(seconds.max(self.resolution)),
            other => other,
        }
    }
}

impl Time {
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

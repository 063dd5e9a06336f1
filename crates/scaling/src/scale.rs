//! The published thresholds, scaled to any time limit.

use serde::{Deserialize, Serialize};

use crate::{PerRole, Role};

// The published values, in seconds.
const LIMIT: f64 = 1800.0;
const CUT_OFF: f64 = 180.0;
const TRIVIAL: f64 = 30.0;
const FLOOR: f64 = 5.0;
const GATES: [f64; 3] = [10.0, 60.0, 180.0];

/// A set should end between this many time limits and the square of it, as published.
pub const OUT_OF_REACH: f64 = 10.0;

/// A time below this many start-ups says more about the start-up than about the task.
const START_UPS_IGNORED: f64 = 3.0;

/// Every threshold of a build. They scale with the time limit, but start-up time does not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeScale {
    limit: f64,
    start_up: PerRole<f64>,
}

impl TimeScale {
    /// The least ratio of cut-off to floor that leaves room for a few well-spaced times.
    pub const NARROWEST_WINDOW: f64 = 8.0;

    /// The scale for a positive time limit and the planners' times on a task that needs no work.
    pub fn new(limit: f64, start_up: PerRole<f64>) -> Self {
        Self { limit, start_up }
    }

    /// The time limit for which the set is made.
    pub fn limit(&self) -> f64 {
        self.limit
    }

    /// What the planner needs for any task at all.
    pub fn start_up(&self, role: Role) -> f64 {
        self.start_up[role]
    }

    /// What a threshold that was published for a limit of 30 minutes becomes on this scale.
    pub fn scaled(&self, published_seconds: f64) -> f64 {
        published_seconds * self.limit / LIMIT
    }

    /// The longest run that tuning makes.
    pub fn cut_off(&self) -> f64 {
        self.scaled(CUT_OFF)
    }

    /// A task is trivial if the baseline solves it in less than this.
    pub fn trivial(&self) -> f64 {
        self.scaled(TRIVIAL) + self.start_up.baseline
    }

    /// The penalty ignores shorter times.
    pub fn floor(&self, role: Role) -> f64 {
        self.floor_after(self.start_up[role])
    }

    /// The floor of a planner that takes so long to start.
    pub fn floor_after(&self, start_up: f64) -> f64 {
        self.scaled(FLOOR).max(Self::lowest_floor(start_up))
    }

    /// The part of that floor which no shorter limit can lower.
    pub fn lowest_floor(start_up: f64) -> f64 {
        START_UPS_IGNORED * start_up
    }

    /// The times within which the baseline must solve a sequence's first three tasks.
    pub fn gates(&self) -> [f64; GATES.len()] {
        GATES.map(|gate| self.scaled(gate) + self.start_up.baseline)
    }

    /// Whether both planners have room between their floor and the cut-off.
    pub fn is_sensible(&self) -> bool {
        self.limit >= self.smallest_sensible_limit()
    }

    /// The shortest time limit that is sensible for planners with these start-up times.
    pub fn smallest_sensible_limit(&self) -> f64 {
        let floor = Self::lowest_floor(self.start_up.baseline.max(self.start_up.state_of_the_art));
        Self::NARROWEST_WINDOW * floor * LIMIT / CUT_OFF
    }

    /// The time limit above which a task that takes the baseline so long is trivial.
    pub fn limit_making_trivial(&self, baseline_seconds: f64) -> f64 {
        (baseline_seconds - self.start_up.baseline).max(0.0) * LIMIT / TRIVIAL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(limit: f64, baseline: f64, state_of_the_art: f64) -> TimeScale {
        TimeScale::new(limit, PerRole { baseline, state_of_the_art })
    }

    #[test]
    fn thirty_minutes_give_the_published_thresholds() {
        let scale = scale(1800.0, 0.0, 0.0);
        assert_eq!(scale.cut_off(), 180.0);
        assert_eq!(scale.trivial(), 30.0);
        assert_eq!(scale.floor(Role::Baseline), 5.0);
        assert_eq!(scale.gates(), [10.0, 60.0, 180.0]);
    }

    #[test]
    fn start_up_does_not_scale() {
        let scale = scale(18.0, 0.25, 0.001);
        assert_eq!(scale.trivial(), 0.55);
        assert_eq!(scale.gates(), [0.35, 0.85, 2.05]);
        assert_eq!(scale.floor(Role::Baseline), 0.75);
        assert_eq!(scale.floor(Role::StateOfTheArt), 0.05);
        assert_eq!(scale.limit_making_trivial(1.25), 60.0);
    }

    #[test]
    fn the_slower_start_up_sets_the_smallest_sensible_limit() {
        assert_eq!(scale(10.0, 0.002, 0.125).smallest_sensible_limit(), 30.0);
        assert!(!scale(29.0, 0.002, 0.125).is_sensible());
        assert!(scale(30.0, 0.002, 0.125).is_sensible());
    }
}

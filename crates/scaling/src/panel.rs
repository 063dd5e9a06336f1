//! The planners of a build, and the roles that they play.

use crate::{PerRole, Role, TimeScale};

/// The planners that a set is scaled to, which are known by their positions. A role's time on a
/// task is that of its fastest planner, and one planner may play both roles.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// Each planner's time on a task that needs no work.
    pub start_ups: Vec<f64>,
    /// Who plays each role. Neither list is empty, and a planner in none takes no part.
    pub roles: PerRole<Vec<usize>>,
}

impl Panel {
    /// One planner for each role, the baseline first.
    pub fn of_roles(scale: TimeScale) -> Self {
        Self {
            start_ups: Role::ALL.map(|role| scale.start_up(role)).into(),
            roles: PerRole { baseline: vec![0], state_of_the_art: vec![1] },
        }
    }

    /// The thresholds for these planners. A role starts as quickly as its quickest planner.
    pub fn scale(&self, time_limit: f64) -> TimeScale {
        let quickest = |role| {
            self.roles[role].iter().map(|&it| self.start_ups[it]).fold(f64::INFINITY, f64::min)
        };
        TimeScale::new(time_limit, PerRole::from_fn(quickest))
    }

    /// The roles of a planner, the baseline first.
    pub fn roles_of(&self, planner: usize) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(move |&role| self.roles[role].contains(&planner))
    }

    /// Each planner that takes part, with its first role.
    pub fn members(&self) -> impl Iterator<Item = (usize, Role)> {
        (0..self.start_ups.len())
            .filter_map(|planner| Some((planner, self.roles_of(planner).next()?)))
    }
}

//! What a method is.

use super::{Setting, Settings};
use crate::{Gap, Schedule, Scope, policy::Policy, training::Training};

/// A way to learn a portfolio.
#[derive(Debug)]
pub struct Method {
    /// As it is typed.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// What may follow its name.
    pub settings: &'static [Setting],
    pub(super) learner: Learner,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Learner {
    /// Fits one schedule to the tasks that it is given, which by custom are of this scope.
    Schedule(Scope, fn(&Training<'_>, &Settings) -> Fitted),
    /// Learns to make a schedule from a task's features.
    Policy(fn(&Training<'_>, &Settings) -> Policy),
}

/// A schedule, and what is known of its distance from the best.
pub(crate) struct Fitted {
    pub(crate) schedule: Schedule<usize>,
    pub(crate) gap: Option<Gap>,
}

impl From<Schedule<usize>> for Fitted {
    fn from(schedule: Schedule<usize>) -> Self {
        Self { schedule, gap: None }
    }
}

impl Method {
    /// What it makes a schedule for, unless the goal says otherwise.
    pub fn scope(&self) -> Scope {
        match self.learner {
            Learner::Schedule(scope, _) => scope,
            Learner::Policy(_) => Scope::Task,
        }
    }
}

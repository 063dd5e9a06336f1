//! When to work on the heuristic, and on what.
//!
//! The heuristic gets steps in proportion to the search's, and more while its estimates keep rising.
//! The activities share those steps. The constants were tuned on tasks of the built-in domains.

use crate::effort::Effort;

/// The heuristic's steps for each step of the search are `RATIO_AT_SUCCESS` times its recent rate of
/// success, kept between the other two.
const LEAST_RATIO: f64 = 0.4;
const HIGHEST_RATIO: f64 = 2.0;
const RATIO_AT_SUCCESS: f64 = 5.0;

/// The steps are shared in these proportions. The Cartesian share falls while few partitionings use
/// such abstractions, and that of partitioning while it raises no estimates.
const SYSTEMATIC: f64 = 0.15;
const GROWN: f64 = 0.35;
const CARTESIAN: f64 = 0.15;
const PARTITIONING: f64 = 0.4;

/// A round gets this share of what its activity has had so far.
const GROWTH: f64 = 0.18;

/// For each step spent the pool may grow by this much, up to a size of some hundred megabytes.
const POOL_PER_STEP: f64 = 1.0 / 400.0;
const MAX_POOL: usize = 1 << 25;

/// One abstraction may have a size of 1 for this many steps of its round.
pub(crate) const STEPS_PER_SIZE: usize = 100;

/// A round's budget stops growing when it can fill the largest pool.
const MAX_BUDGET: u64 = STEPS_PER_SIZE as u64 * MAX_POOL as u64;

/// All but the last are rounds of making abstractions. Each is followed by one partitioning.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Activity {
    SystematicPatterns,
    GrownPatterns,
    Cartesian,
    Partitioning,
}

pub(crate) struct Schedule {
    accounts: [Account; 4],
    /// The budget of a first round.
    least_budget: u64,
    searched: u64,
    granted: f64,
    spent: u64,
    /// How often, lately, a partitioning has raised an estimate: by itself, and after a round.
    partitioning_success: f64,
    round_success: f64,
}

struct Account {
    activity: Activity,
    steps: u64,
    /// Its steps, each divided by the share that it had at the time. The lowest goes next.
    turn: f64,
}

impl Schedule {
    pub(crate) fn new(task_size: usize) -> Self {
        use Activity::{Cartesian, GrownPatterns, Partitioning, SystematicPatterns};
        let activities = [SystematicPatterns, GrownPatterns, Cartesian, Partitioning];
        Self {
            accounts: activities.map(|activity| Account { activity, steps: 0, turn: 0.0 }),
            least_budget: 200 * task_size as u64,
            searched: 0,
            granted: 0.0,
            spent: 0,
            partitioning_success: 0.5,
            round_success: 0.5,
        }
    }

    /// What is due now that the search has taken so many steps, and its budget.
    #[inline]
    pub(crate) fn next(&mut self, searched: u64) -> Option<(Activity, Effort)> {
        let success = self.partitioning_success.max(self.round_success / 2.0);
        let ratio = (RATIO_AT_SUCCESS * success).clamp(LEAST_RATIO, HIGHEST_RATIO);
        self.granted += ratio * (searched - std::mem::replace(&mut self.searched, searched)) as f64;
        if self.spent as f64 > self.granted {
            return None;
        }
        let account = self.accounts.iter().min_by(|a, b| a.turn.total_cmp(&b.turn))?;
        let budget = self.least_budget + (GROWTH * account.steps as f64) as u64;
        Some((account.activity, Effort::with_budget(budget.min(MAX_BUDGET))))
    }

    /// Accounts for an activity, with the partitioning that it ended with. `cartesian_use` is the share
    /// of the partitionings in use that have such an abstraction.
    pub(crate) fn record(
        &mut self,
        activity: Activity,
        effort: &Effort,
        has_risen: bool,
        cartesian_use: f64,
    ) {
        let (success, memory) = match activity {
            Activity::Partitioning => (&mut self.partitioning_success, 16.0),
            _ => (&mut self.round_success, 8.0),
        };
        *success += (f64::from(has_risen) - *success) / memory;
        self.spent += effort.spent();

        // A round that ends early pays for some of its budget, so that the next one has larger limits.
        let round = effort.spent() + effort.left() / 2;
        let (steps, share) = match activity {
            Activity::SystematicPatterns => (round, SYSTEMATIC),
            Activity::GrownPatterns => (round, GROWN),
            Activity::Cartesian => (round, CARTESIAN * cartesian_use.max(0.25)),
            Activity::Partitioning => {
                (effort.spent(), PARTITIONING * (5.0 * *success).clamp(0.2, 1.0))
            }
        };
        let account = &mut self.accounts[activity as usize];
        account.steps += steps;
        account.turn += steps as f64 / share;
    }

    /// The size to which the pool may have grown.
    pub(crate) fn pool_limit(&self) -> usize {
        MAX_POOL.min(self.least_budget as usize + (POOL_PER_STEP * self.spent as f64) as usize)
    }
}

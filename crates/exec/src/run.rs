//! A finished run, and what it says about the same job under other limits.

use bdl_planners::Planner;
use bdl_process::{Accounting, Limit, Limits, MemoryKind};
use bdl_runs::Outcome;
use bdl_store::Digest;
use serde::{Deserialize, Serialize};

/// The first line of such a cause. Saved runs tell it in no other way, so it is part of their format.
pub(crate) const WRONG_PLAN: &str = "wrote a wrong plan";

/// How one job ended. Its serialised form is part of the store's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Finds its plan and log in the store.
    pub id: i64,
    /// Solved means that we have validated a plan.
    pub outcome: Outcome,
    /// The limits that the outcome is for.
    pub limits: Limits,
    /// The limit that ended the run. An anytime planner can reach one and have solved the task.
    pub limit_reached: Option<Limit>,
    /// CPU time of the whole process tree: what the run cost.
    pub cpu_seconds: f64,
    /// Time on the clock.
    pub wall_seconds: f64,
    /// Peak resident memory of the whole process tree, in bytes.
    pub peak_memory: u64,
    /// If the planner exited by itself.
    pub exit_code: Option<i32>,
    /// The valid plans, in the order in which they were written.
    pub plans: Vec<Plan>,
    /// What went wrong: one line, and then perhaps the end of the log. A solved run has a cause if
    /// another of its plans was wrong.
    pub cause: Option<String>,
    /// What the planner's patterns found in the log.
    pub figures: Vec<(String, f64)>,
    /// Whether the log lost its middle.
    pub log_is_cut: bool,
    /// What reading the task showed, if it could be read.
    pub task: Option<TaskFacts>,
    /// Where and how it was measured. A missing run has none.
    pub site: Option<Site>,
    /// The version of the patterns behind `figures`.
    pub(crate) figures_version: u64,
    /// See [`Run::is_doubtful`]. The first release saved none.
    #[serde(default)]
    pub(crate) doubtful: Option<bool>,
    /// The identity of the user's validator, if that has judged its plans.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) validator: Option<Digest>,
    /// See [`Planner::file_names`]. The first release saved none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file_names: Option<Digest>,
}

/// A valid plan.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// CPU time until it was found. If it is the only one and the planner exits at once, that is all of it.
    pub seconds: f64,
    /// Its cost, as we computed it.
    pub cost: f64,
    /// Its number of steps.
    pub length: usize,
}

/// Figures of a task that reports use. A run reads its task anyway, so they come free with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskFacts {
    /// The number of objects, with constants.
    pub objects: usize,
    /// Equal for tasks that differ only in layout, comments, names of problems and order.
    pub fingerprint: Digest,
}

/// Where, when and how a run was measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The host's name.
    pub node: String,
    /// As the kernel names it.
    pub cpu_model: String,
    /// How CPU time was counted.
    pub accounting: Accounting,
    /// When the run ended, in milliseconds since 1970.
    pub ended: u64,
}

impl Run {
    /// CPU time until the first valid plan, or all of it if there was none.
    pub fn seconds(&self) -> f64 {
        self.plans.first().map_or(self.cpu_seconds, |plan| plan.seconds)
    }

    /// The cheapest valid plan, and the earliest of those.
    pub fn best_plan(&self) -> Option<&Plan> {
        self.plans.iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The cost of the best valid plan.
    pub fn cost(&self) -> Option<f64> {
        self.best_plan().map(|plan| plan.cost)
    }

    /// That cost, if the planner vouches that no plan is cheaper. One that was cut off does not, as
    /// it might have gone on to a better plan.
    pub fn optimal_cost(&self, planner: &Planner) -> Option<f64> {
        self.cost().filter(|_| planner.optimal == Some(true) && self.limit_reached.is_none())
    }

    /// Whether the validator has refused one of its plans. It may have valid ones too.
    pub fn has_wrong_plan(&self) -> bool {
        self.cause.as_ref().is_some_and(|cause| cause.starts_with(WRONG_PLAN))
    }

    /// A run that has not been made, or that the machine has spoiled.
    pub fn missing(limits: Limits, cause: Option<String>) -> Self {
        Self {
            id: 0,
            outcome: Outcome::Missing,
            limits,
            limit_reached: None,
            cpu_seconds: 0.0,
            wall_seconds: 0.0,
            peak_memory: 0,
            exit_code: None,
            plans: Vec::new(),
            cause,
            figures: Vec::new(),
            log_is_cut: false,
            task: None,
            site: None,
            figures_version: 0,
            doubtful: Some(false),
            validator: None,
            file_names: None,
        }
    }

    /// The run that other limits would have given, if this one shows that. The planner must not
    /// have been told its limits.
    pub(crate) fn under(self, limits: Limits) -> Option<Self> {
        if limits == self.limits {
            return Some(self);
        }
        let had_the_same_room = match limits.memory_kind {
            kind if kind != self.limits.memory_kind => false,
            // Peak resident memory says nothing about address space.
            MemoryKind::AddressSpace => limits.memory == self.limits.memory,
            _ if self.limit_reached == Some(Limit::Memory)
                || self.outcome == Outcome::OutOfMemory =>
            {
                limits.memory == self.limits.memory
            }
            _ => self.peak_memory <= limits.memory,
        };
        // A run that hung or was starved proves nothing about CPU time.
        if !had_the_same_room || self.limit_reached == Some(Limit::Wall) {
            return None;
        }
        let cut = limits.cpu.as_secs_f64();
        let run = match self.limit_reached {
            Some(Limit::Cpu) if limits.cpu > self.limits.cpu => return None,
            Some(Limit::Cpu) if limits.cpu == self.limits.cpu => self,
            _ if self.cpu_seconds <= cut => self,
            _ => self.cut_off(cut)?,
        };
        (run.wall_seconds <= limits.wall.as_secs_f64()).then_some(Self { limits, ..run })
    }

    /// The run up to a CPU time. Its peak memory stays, as an upper bound.
    fn cut_off(mut self, seconds: f64) -> Option<Self> {
        let best = self.best_plan().copied();
        self.plans.retain(|plan| plan.seconds <= seconds);
        // Only the best plan's text is kept, so no other can stand in for it.
        if !self.plans.is_empty() && self.best_plan().copied() != best {
            return None;
        }
        Some(Self {
            outcome: if self.plans.is_empty() { Outcome::OutOfTime } else { Outcome::Solved },
            limit_reached: Some(Limit::Cpu),
            cpu_seconds: seconds,
            wall_seconds: self.wall_seconds * seconds / self.cpu_seconds,
            exit_code: None,
            cause: None,
            figures: Vec::new(),
            ..self
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn limits(seconds: u64, memory: u64) -> Limits {
        Limits::new(Duration::from_secs(seconds), memory)
    }

    /// A run under 10 seconds and 100 bytes that used 50 bytes.
    fn run(
        outcome: Outcome,
        cpu_seconds: f64,
        limit_reached: Option<Limit>,
        plans: &[(f64, f64)],
    ) -> Run {
        let plans =
            plans.iter().map(|&(seconds, cost)| Plan { seconds, cost, length: 1 }).collect();
        let base = Run::missing(limits(10, 100), None);
        Run {
            outcome,
            cpu_seconds,
            wall_seconds: cpu_seconds,
            limit_reached,
            plans,
            peak_memory: 50,
            ..base
        }
    }

    fn under(run: &Run, seconds: u64, memory: u64) -> Option<(Outcome, f64)> {
        run.clone().under(limits(seconds, memory)).map(|run| (run.outcome, run.cpu_seconds))
    }

    #[test]
    fn a_solved_run_holds_wherever_it_fits_and_is_a_time_out_below() {
        let run = run(Outcome::Solved, 4.0, None, &[(4.0, 7.0)]);
        assert_eq!(under(&run, 99, 50), Some((Outcome::Solved, 4.0)));
        assert_eq!(under(&run, 4, 999), Some((Outcome::Solved, 4.0)));
        assert_eq!(under(&run, 3, 100), Some((Outcome::OutOfTime, 3.0)));
        assert_eq!(under(&run, 10, 49), None);
        let address_space = Limits { memory_kind: MemoryKind::AddressSpace, ..run.limits };
        assert_eq!(run.under(address_space), None);
    }

    #[test]
    fn a_limit_that_was_reached_says_nothing_about_a_higher_one() {
        let time_out = run(Outcome::OutOfTime, 10.003, Some(Limit::Cpu), &[]);
        assert_eq!(under(&time_out, 5, 200), Some((Outcome::OutOfTime, 5.0)));
        assert_eq!(under(&time_out, 11, 100), None);
        let memory_out = run(Outcome::OutOfMemory, 4.0, Some(Limit::Memory), &[]);
        assert_eq!(under(&memory_out, 99, 100), Some((Outcome::OutOfMemory, 4.0)));
        assert_eq!(under(&memory_out, 10, 200), None);
    }

    #[test]
    fn a_starved_run_is_no_proof_of_a_time_out() {
        let starved = run(Outcome::OutOfWallTime, 6.0, Some(Limit::Wall), &[]);
        assert_eq!(under(&starved, 10, 100), Some((Outcome::OutOfWallTime, 6.0)));
        assert_eq!([5, 9, 11].map(|seconds| under(&starved, seconds, 100)), [None; 3]);
    }

    #[test]
    fn an_anytime_run_keeps_only_the_plans_found_in_time() {
        let anytime = run(Outcome::Solved, 10.003, Some(Limit::Cpu), &[(1.5, 9.0), (3.5, 7.0)]);
        assert_eq!(under(&anytime, 1, 100), Some((Outcome::OutOfTime, 1.0)));
        assert_eq!(under(&anytime, 2, 100), None);
        assert_eq!(under(&anytime, 4, 100), Some((Outcome::Solved, 4.0)));
        assert_eq!(under(&anytime, 11, 100), None);
    }
}

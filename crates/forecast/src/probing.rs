//! Which run says most, per second, about which tasks a role solves.

use bdl_model::Normal;
use bdl_scaling::Role;
use bdl_spec::Parameters;

use crate::{extrapolation::Extrapolation, forecaster::Forecaster, frontier::Posterior};

/// Who may run at the frontier, and at what cost.
pub struct Inquiry<'a> {
    /// Whose planners are run.
    pub role: Role,
    /// The runs that are under way. They are counted on.
    pub pending: &'a [FrontierProbe<'a>],
    /// The time limits that a run may have.
    pub limits: &'a [f64],
    /// The seconds that any run counts as, on top of its own.
    pub overhead: f64,
    /// What a run must promise for each cut-off that it costs.
    pub least_value: f64,
}

/// One planner on one task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrontierProbe<'a> {
    /// Its position in the panel.
    pub planner: usize,
    /// The task.
    pub task: &'a Parameters,
    /// The time limit in seconds.
    pub limit: f64,
}

impl Forecaster {
    /// The run, of those that are open, that says most about which tasks of the `sequences` are
    /// solved. `None` if no run says enough.
    ///
    /// A planner's fate on a task matters only as far as the others fail on it. So one that cannot
    /// win at the full limit is paid for no longer.
    pub fn next_probe<'a>(
        &self,
        sequences: &'a [Vec<Parameters>],
        inquiry: &Inquiry<'_>,
        is_open: impl Fn(&FrontierProbe<'_>) -> bool,
    ) -> Option<FrontierProbe<'a>> {
        let tasks: Vec<&Parameters> = sequences.iter().flatten().collect();
        let planners = &self.panel().roles[inquiry.role];
        let beliefs: Vec<(Vec<Extrapolation>, Vec<Posterior>)> =
            planners.iter().map(|&planner| self.beliefs(planner, sequences)).collect();

        let mut best = (inquiry.least_value, None);
        for (own, &planner) in planners.iter().enumerate() {
            let (model, (extrapolated, posteriors)) = (self.planner(planner), &beliefs[own]);
            let (levels, resolution) = (model.levels(), model.runtime().resolution);
            let on_new_seed = |belief: Normal, at: usize| {
                Normal::new(belief.mean, belief.deviation.hypot(posteriors[at].noise))
            };
            // In proportion to the square of how fast the task's chance changes with its level.
            let weight = |at: usize| {
                let others = beliefs.iter().enumerate().filter(|&(other, _)| other != own);
                let all_fail: f64 = others.map(|(_, it)| 1.0 - it.1[at].chance_solved).product();
                let Posterior { chance_solved: chance, excess, .. } = posteriors[at];
                (all_fail * chance * (1.0 - chance) / on_new_seed(excess, at).deviation).powi(2)
            };
            let mut covariance =
                model.frontier().covariance(extrapolated, (0..tasks.len()).map(weight).collect());
            let precision = |variance: f64, at: usize, limit: f64| {
                let Posterior { time, excess, .. } = posteriors[at];
                // Memory may end the run before its limit does.
                let gap = excess.mean + levels.limit() - time.mean;
                let end = levels.level(limit).min(levels.limit() - gap);
                let share = on_new_seed(time, at).information_between(resolution, end);
                (share / (variance + posteriors[at].noise.powi(2)), end)
            };
            for probe in inquiry.pending.iter().filter(|it| it.planner == planner) {
                if let Some(at) = tasks.iter().position(|&task| task == probe.task) {
                    covariance.expect(at, precision(covariance.variance(at), at, probe.limit).0);
                }
            }
            for (at, &task) in tasks.iter().enumerate() {
                let promise = self.worth_trying(planner, task) * covariance.gain(at, 1.0);
                for &limit in inquiry.limits {
                    let (precision, end) = precision(covariance.variance(at), at, limit);
                    let cost = levels.expected_seconds(on_new_seed(posteriors[at].time, at), end);
                    let value =
                        promise * precision / (cost + inquiry.overhead) * levels.seconds(0.0);
                    let probe = FrontierProbe { planner, task, limit };
                    if value > best.0 && is_open(&probe) {
                        best = (value, Some(probe));
                    }
                }
            }
        }
        best.1
    }

    /// What is expected of a planner on each task of the sequences, before the probes and after.
    fn beliefs(
        &self,
        planner: usize,
        sequences: &[Vec<Parameters>],
    ) -> (Vec<Extrapolation>, Vec<Posterior>) {
        let model = self.planner(planner);
        let of_sequence = |tasks: &Vec<Parameters>| {
            let extrapolated = model.extrapolate_all(tasks);
            let posteriors = model.frontier().posteriors(&extrapolated);
            extrapolated.into_iter().zip(posteriors)
        };
        sequences.iter().flat_map(of_sequence).unzip()
    }
}

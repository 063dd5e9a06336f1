//! All models of both roles, kept up to date as runs come in.

use std::sync::OnceLock;

use bdl_model::{Normal, TINY};
use bdl_scaling::{Estimate, Forecast, PerRole, Role, TimeScale};
use bdl_spec::Parameters;

use crate::{
    axes::Axes,
    ending::Ending,
    extrapolation::Extrapolation,
    failure::Failures,
    frontier::{Frontier, Posterior},
    levels::Levels,
    memory::MemoryUse,
    priors::Priors,
    record::{Record, TaskRuns},
    runtime::Runtime,
};

/// Models of both roles' time and memory. They are fitted when first needed after a change.
pub struct Forecaster {
    priors: Priors,
    axes: Axes,
    origin: Vec<f64>,
    memory_limit: u64,
    roles: PerRole<Knowledge>,
}

/// One task of a sequence, with forecasts.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskForecast {
    /// What the generator receives.
    pub parameters: Parameters,
    /// What each role is expected to need.
    pub estimates: PerRole<Estimate>,
    /// The chance that the task cannot be generated, has no plan or crashes the state of the art.
    pub chance_failed: f64,
}

struct Knowledge {
    levels: Levels,
    /// Kept apart, so that no run that was paid for is lost in the sample of a large record.
    recorded: Record,
    own: Record,
    /// Runs at the full limit.
    probes: Vec<(Parameters, Ending)>,
    runtime: OnceLock<Runtime>,
    failures: OnceLock<Failures>,
    memory: OnceLock<MemoryUse>,
    frontier: OnceLock<Frontier>,
}

impl Knowledge {
    fn forget_models(&mut self) -> &mut Self {
        (self.runtime, self.failures, self.memory, self.frontier) = Default::default();
        self
    }

    /// The runs that are not at the frontier.
    fn short_runs(&self, axes: &Axes) -> Vec<TaskRuns> {
        [&self.recorded, &self.own].map(|record| record.sample(axes, self.levels)).concat()
    }

    fn all_runs(&self, axes: &Axes) -> Vec<TaskRuns> {
        let mut tasks = self.short_runs(axes);
        tasks.extend(self.probes.iter().map(|(task, ending)| TaskRuns {
            coordinates: axes.coordinates(task),
            endings: vec![*ending],
        }));
        tasks
    }
}

impl Forecaster {
    /// A forecaster for tasks like the `examples`, which should show each value of each choice.
    /// `growing` says for each parameter whether it may grow along a sequence.
    ///
    /// # Panics
    ///
    /// If there are no examples.
    pub fn new(
        scale: TimeScale,
        memory_limit: u64,
        growing: &[bool],
        examples: &[Parameters],
        priors: Priors,
    ) -> Self {
        let axes = Axes::new(growing, examples);
        let roles = PerRole::from_fn(|role| Knowledge {
            levels: Levels::new(scale, role),
            recorded: Record::default(),
            own: Record::default(),
            probes: Vec::new(),
            runtime: OnceLock::new(),
            failures: OnceLock::new(),
            memory: OnceLock::new(),
            frontier: OnceLock::new(),
        });
        Self { priors, origin: axes.coordinates(&examples[0]), axes, memory_limit, roles }
    }

    /// Takes in a recorded run.
    pub fn learn(&mut self, role: Role, task: Parameters, ending: Ending) {
        self.roles[role].forget_models().recorded.add(task, ending);
    }

    /// Takes in a short run that was made for this forecaster.
    pub fn learn_in_tuning(&mut self, role: Role, task: Parameters, ending: Ending) {
        self.roles[role].forget_models().own.add(task, ending);
    }

    /// Takes in a run at the full limit.
    pub fn learn_at_frontier(&mut self, role: Role, task: Parameters, ending: Ending) {
        let known = &mut self.roles[role];
        known.probes.push((task, ending));
        (known.failures, known.memory, known.frontier) = Default::default();
    }

    /// The forecasts for tasks that are in order of growing size.
    pub fn estimate(&self, sequence: &[Parameters]) -> Vec<TaskForecast> {
        let estimates = PerRole::from_fn(|role| self.estimates(role, sequence));
        let task = |(at, task): (usize, &Parameters)| TaskForecast {
            parameters: task.clone(),
            estimates: PerRole::from_fn(|role| estimates[role][at]),
            chance_failed: self.chance_failed(Role::StateOfTheArt, task),
        };
        sequence.iter().enumerate().map(task).collect()
    }

    /// The forecasts of [`Forecaster::estimate`] for one role.
    pub fn estimates(&self, role: Role, sequence: &[Parameters]) -> Vec<Estimate> {
        let (runtime, tasks) = (self.runtime(role), self.extrapolate_all(role, sequence));
        // Beyond a billion cut-offs, all levels and deviations mean the same.
        let (levels, farthest) = (runtime.levels, -TINY.ln());
        let estimate = |(task, posterior): (&Extrapolation, Posterior)| {
            let Posterior { time, effort, chance_solved, .. } = posterior;
            let deviation = time.deviation.hypot(runtime.deviation(task.noise));
            let run = Normal::new(time.mean.min(farthest), deviation.min(farthest));
            let median = levels.seconds(run.mean);
            // Start-up takes no part in the scatter.
            let spread = (run.deviation * (1.0 - levels.start_up() / median)).max(TINY);
            Estimate {
                seconds: Forecast { median, spread },
                memory: self.memory(role).model().and_then(|it| it.peak(&task.coordinates, run)),
                effort: levels.seconds(effort.min(farthest)),
                chance_solved,
            }
        };
        tasks.iter().zip(self.frontier(role).posteriors(&tasks)).map(estimate).collect()
    }

    /// The task on which a run at the full limit says most about which tasks of the `sequences`
    /// the role solves. `None` if no run says anything.
    ///
    /// Runs on the `pending` tasks are counted on, and `is_open` says whether a task may be run.
    pub fn next_probe<'a>(
        &self,
        role: Role,
        sequences: &'a [Vec<Parameters>],
        pending: &[&Parameters],
        is_open: impl Fn(&Parameters) -> bool,
    ) -> Option<&'a Parameters> {
        let extrapolated: Vec<_> =
            sequences.iter().map(|it| self.extrapolate_all(role, it)).collect();
        let tasks: Vec<&Parameters> = sequences.iter().flatten().collect();
        let place = |task| tasks.iter().position(|other| other == task);
        let pending: Vec<usize> = pending.iter().filter_map(place).collect();
        let usable = |task| f64::from(is_open(task)) * self.worth_trying(role, task);
        let usable: Vec<f64> = tasks.iter().copied().map(usable).collect();
        Some(tasks[self.frontier(role).choose(&extrapolated, &pending, &usable)?])
    }

    /// How tasks become points.
    pub fn axes(&self) -> &Axes {
        &self.axes
    }

    /// How the role's runs on this task ended, at the frontier or not.
    pub fn endings(&self, role: Role, task: &Parameters) -> impl Iterator<Item = Ending> {
        let Knowledge { recorded, own, probes, .. } = &self.roles[role];
        let probes = probes.iter().filter(move |(probed, _)| probed == task);
        let earlier = recorded.endings(task).iter().chain(own.endings(task));
        earlier.chain(probes.map(|(_, ending)| ending)).copied()
    }

    /// The role's model of short runs.
    pub fn runtime(&self, role: Role) -> &Runtime {
        let known = &self.roles[role];
        known.runtime.get_or_init(|| {
            let runs = known.short_runs(&self.axes);
            Runtime::fit(known.levels, self.axes.sizes(), &self.origin, &runs, &self.priors)
        })
    }

    /// The chance that a run fails for another reason than hardness.
    pub fn chance_failed(&self, role: Role, task: &Parameters) -> f64 {
        let (known, range) = (&self.roles[role], 0.5 * self.priors.region);
        let fit = || Failures::new(known.all_runs(&self.axes), &self.axes.sizes(), range);
        known.failures.get_or_init(fit).chance(&self.axes.coordinates(task))
    }

    /// The share of a run's promise that is left by the risk of failing. Where runs fail there are
    /// no data, so they promise much. None is left once failing is as likely as not.
    pub fn worth_trying(&self, role: Role, task: &Parameters) -> f64 {
        (1.0 - 2.0 * self.chance_failed(role, task)).max(0.0)
    }

    /// The level at which a typical run reaches the memory limit, if anything is known of that.
    pub fn wall(&self, role: Role) -> Option<f64> {
        Some(self.memory(role).model()?.wall(self.runtime(role).basis.centre()).mean)
    }

    fn memory(&self, role: Role) -> &MemoryUse {
        let known = &self.roles[role];
        known.memory.get_or_init(|| {
            let (all, short) = (known.all_runs(&self.axes), known.short_runs(&self.axes));
            MemoryUse::fit(&all, &short, self.runtime(role), self.memory_limit, &self.priors)
        })
    }

    fn frontier(&self, role: Role) -> &Frontier {
        let Knowledge { probes, frontier, .. } = &self.roles[role];
        frontier.get_or_init(|| {
            let probe = |(task, ending): &(_, Ending)| (self.extrapolate(role, task), *ending);
            let probes: Vec<_> = probes.iter().map(probe).collect();
            Frontier::fit(self.runtime(role), &probes, &self.priors)
        })
    }

    fn extrapolate(&self, role: Role, task: &Parameters) -> Extrapolation {
        let (runtime, coordinates) = (self.runtime(role), self.axes.coordinates(task));
        let gap = self.memory(role).gap(&coordinates, runtime.levels.limit());
        Extrapolation::new(coordinates, gap, runtime, &self.priors)
    }

    fn extrapolate_all(&self, role: Role, tasks: &[Parameters]) -> Vec<Extrapolation> {
        tasks.iter().map(|task| self.extrapolate(role, task)).collect()
    }
}

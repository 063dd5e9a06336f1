//! All models of one planner, kept up to date as its runs come in.

use std::sync::{Arc, OnceLock};

use bdl_model::{Normal, TINY};
use bdl_scaling::{Estimate, Forecast};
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

/// What the models of all planners share.
pub(crate) struct Setting {
    pub priors: Priors,
    pub axes: Axes,
    /// The coordinates of the smallest task.
    pub origin: Vec<f64>,
    pub memory_limit: u64,
}

/// One planner's runs, and the models of its time and memory. Each model is fitted when it is first
/// needed after a change.
pub struct PlannerModel {
    setting: Arc<Setting>,
    levels: Levels,
    /// Kept apart, so that no run that was paid for is lost in the sample of a large record.
    recorded: Record,
    own: Record,
    /// Runs at the frontier.
    probes: Vec<(Parameters, Ending)>,
    runtime: OnceLock<Runtime>,
    failures: OnceLock<Failures>,
    memory: OnceLock<MemoryUse>,
    frontier: OnceLock<Frontier>,
}

/// What a run was made for, which decides the model that learns from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It was made earlier, by somebody else.
    Recorded,
    /// It is a short run of this build.
    Tuning,
    /// It is to correct the model of short runs where a sequence stops being solvable.
    Frontier,
}

impl PlannerModel {
    pub(crate) fn new(setting: Arc<Setting>, levels: Levels) -> Self {
        let (recorded, own, probes, runtime, failures, memory, frontier) = Default::default();
        Self { setting, levels, recorded, own, probes, runtime, failures, memory, frontier }
    }

    pub(crate) fn learn(&mut self, task: Parameters, ending: Ending, purpose: Purpose) {
        (self.failures, self.memory, self.frontier) = Default::default();
        match purpose {
            Purpose::Recorded => self.recorded.add(task, ending),
            Purpose::Tuning => self.own.add(task, ending),
            Purpose::Frontier => return self.probes.push((task, ending)),
        }
        self.runtime = OnceLock::new();
    }

    /// The scale of its times.
    pub fn levels(&self) -> Levels {
        self.levels
    }

    /// How its runs on this task ended, at the frontier or not.
    pub fn endings(&self, task: &Parameters) -> impl Iterator<Item = Ending> {
        let probes = self.probes.iter().filter(move |(probed, _)| probed == task);
        let earlier = self.recorded.endings(task).iter().chain(self.own.endings(task));
        earlier.chain(probes.map(|(_, ending)| ending)).copied()
    }

    /// The model of short runs.
    pub fn runtime(&self) -> &Runtime {
        let Setting { priors, axes, origin, .. } = &*self.setting;
        self.runtime.get_or_init(|| {
            Runtime::fit(self.levels, axes.sizes(), origin, &self.short_runs(), priors)
        })
    }

    /// The level at which a typical run reaches the memory limit, if anything is known of that.
    pub fn out_of_memory_at(&self) -> Option<f64> {
        Some(self.memory().model()?.out_of_memory_at(self.runtime().basis.centre()).mean)
    }

    /// The forecasts for tasks that are in order of growing size.
    pub fn estimates(&self, sequence: &[Parameters]) -> Vec<Estimate> {
        let (runtime, tasks) = (self.runtime(), self.extrapolate_all(sequence));
        // Beyond a billion cut-offs, all levels and deviations mean the same.
        let (levels, farthest) = (self.levels, -TINY.ln());
        let estimate = |(task, posterior): (&Extrapolation, Posterior)| {
            let Posterior { time, effort, noise, chance_solved, .. } = posterior;
            let deviation = time.deviation.hypot(runtime.deviation(noise));
            let run = Normal::new(time.mean.min(farthest), deviation.min(farthest));
            let median = levels.seconds(run.mean);
            // Start-up takes no part in the scatter.
            let spread = (run.deviation * (1.0 - levels.start_up() / median)).max(TINY);
            Estimate {
                seconds: Forecast { median, spread },
                memory: self.memory().model().and_then(|it| it.peak(&task.coordinates, run)),
                effort: levels.seconds(effort.min(farthest)),
                chance_solved,
            }
        };
        tasks.iter().zip(self.frontier().posteriors(&tasks)).map(estimate).collect()
    }

    pub(crate) fn failures(&self) -> &Failures {
        self.failures.get_or_init(|| {
            Failures::new(self.all_runs(), &self.setting.axes, &self.setting.priors)
        })
    }

    pub(crate) fn frontier(&self) -> &Frontier {
        self.frontier.get_or_init(|| {
            let probe = |(task, ending): &(_, Ending)| (self.extrapolate(task), *ending);
            let probes: Vec<_> = self.probes.iter().map(probe).collect();
            Frontier::fit(self.runtime(), &probes, &self.setting.priors)
        })
    }

    pub(crate) fn extrapolate_all(&self, tasks: &[Parameters]) -> Vec<Extrapolation> {
        tasks.iter().map(|task| self.extrapolate(task)).collect()
    }

    pub(crate) fn all_runs(&self) -> Vec<TaskRuns> {
        let mut tasks = self.short_runs();
        tasks.extend(self.probes.iter().map(|(task, ending)| TaskRuns {
            coordinates: self.setting.axes.coordinates(task),
            endings: vec![*ending],
        }));
        tasks
    }

    /// The runs that are not at the frontier.
    fn short_runs(&self) -> Vec<TaskRuns> {
        let sample = |record: &Record| record.sample(&self.setting.axes, self.levels);
        [&self.recorded, &self.own].map(sample).concat()
    }

    fn memory(&self) -> &MemoryUse {
        let Setting { priors, memory_limit, .. } = &*self.setting;
        self.memory.get_or_init(|| {
            MemoryUse::fit(
                &self.all_runs(),
                &self.short_runs(),
                self.runtime(),
                *memory_limit,
                priors,
            )
        })
    }

    fn extrapolate(&self, task: &Parameters) -> Extrapolation {
        let coordinates = self.setting.axes.coordinates(task);
        let gap = self.memory().gap(&coordinates, self.levels.limit());
        Extrapolation::new(coordinates, gap, self.runtime(), &self.setting.priors)
    }
}

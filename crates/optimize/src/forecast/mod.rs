//! Forecasts of time and memory for single tasks, from the runs made so far.

mod axes;
mod basis;
mod clock;
mod failure;
mod frontier;
mod memory;
mod record;
mod runtime;

use std::sync::OnceLock;

pub(crate) use axes::Axes;
pub(crate) use basis::{Basis, Features};
use bdl_model::Normal;
use bdl_scaling::{Estimate, Forecast, PerRole, Role, TimeScale};
use bdl_spec::Parameters;
pub(crate) use clock::Clock;
pub(crate) use failure::Failures;
use frontier::{Frontier, Spot};
use memory::Memory;
pub(crate) use record::Record;
use record::Site;
pub(crate) use runtime::{Prediction, Runtime};

use crate::{Ending, Task};

/// Beyond the data, time grows at least as this power of the task's bulk. A fitted curve may well
/// turn down out there, but a planner does not.
const LEAST_POWER: f64 = 1.0;

/// Levels so far above the time limit's all mean the same.
const FARTHEST: f64 = 25.0;

/// Where records do not say why runs failed, memory is taken to run out so many levels before time
/// does. It ended three quarters of the best planners' failures on Autoscale's tasks.
const UNKNOWN_GAP: f64 = 0.7;
const UNKNOWN_GAP_DOUBT: f64 = 0.6;
const ONSET: f64 = 1.0;

/// Models of both roles' time and memory. They are fitted when first needed after a change.
pub struct Forecaster {
    axes: Axes,
    origin: Vec<f64>,
    memory_limit: u64,
    roles: PerRole<Knowledge>,
}

struct Knowledge {
    clock: Clock,
    record: Record,
    /// Runs at the full limit, each with its sequence up to its own task.
    probes: Vec<(Vec<Parameters>, Ending)>,
    runtime: OnceLock<Runtime>,
    reach: OnceLock<Reach>,
    frontier: OnceLock<Frontier>,
}

/// What ends a run other than time.
struct Reach {
    memory: Option<Memory>,
    failures: Failures,
    has_unexplained_endings: bool,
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
    ) -> Self {
        let axes = Axes::new(growing, examples);
        let roles = PerRole::from_fn(|role| Knowledge {
            clock: Clock::new(scale, role),
            record: Record::default(),
            probes: Vec::new(),
            runtime: OnceLock::new(),
            reach: OnceLock::new(),
            frontier: OnceLock::new(),
        });
        Self { origin: axes.coordinates(&examples[0]), axes, memory_limit, roles }
    }

    /// Takes in a run of tuning, or a recorded one.
    pub fn learn(&mut self, role: Role, task: Parameters, ending: Ending) {
        let known = &mut self.roles[role];
        known.record.add(task, ending);
        (known.runtime, known.reach, known.frontier) = Default::default();
    }

    /// Takes in a run at the full limit, on the last task of `sequence`.
    pub fn learn_at_frontier(&mut self, role: Role, sequence: &[Parameters], ending: Ending) {
        let known = &mut self.roles[role];
        known.probes.push((sequence.to_vec(), ending));
        (known.reach, known.frontier) = Default::default();
    }

    /// The forecasts for tasks that are in order of growing size.
    pub fn estimate(&self, sequence: &[Parameters]) -> Vec<Task> {
        let estimates = PerRole::from_fn(|role| self.estimates(role, sequence));
        let failures = self.failures(Role::StateOfTheArt);
        let task = |(at, task): (usize, &Parameters)| Task {
            parameters: task.clone(),
            estimates: PerRole::from_fn(|role| estimates[role][at]),
            chance_failed: failures.chance(&self.axes.coordinates(task)),
        };
        sequence.iter().enumerate().map(task).collect()
    }

    /// The forecasts of [`Forecaster::estimate`] for one role.
    pub fn estimates(&self, role: Role, sequence: &[Parameters]) -> Vec<Estimate> {
        let (clock, frontier) = (self.roles[role].clock, self.frontier(role));
        let mut before: Option<(Normal, Normal, f64)> = None;
        let estimate = |spot: &Spot| {
            let frontier::Outlook { mut time, mut effort } = frontier.outlook(spot);
            let mut chance_solved = effort.chance_below(clock.limit());
            if let Some((last_time, last_effort, last_chance)) = before {
                time.mean = time.mean.max(last_time.mean);
                effort.mean = effort.mean.max(last_effort.mean);
                chance_solved = effort.chance_below(clock.limit()).min(last_chance);
            }
            before = Some((time, effort, chance_solved));
            let seconds = |level: f64| clock.seconds(level.min(clock.limit() + FARTHEST));
            let median = seconds(time.mean);
            // Start-up takes no part in the scatter.
            let spread = (time.deviation * (1.0 - clock.start_up() / median)).clamp(0.05, FARTHEST);
            let memory = self.reach(role).memory.as_ref();
            Estimate {
                seconds: Forecast { median, spread },
                memory: memory.and_then(|memory| memory.peak(&spot.coordinates, time)),
                effort: seconds(effort.mean),
                chance_solved,
            }
        };
        self.spots(role, sequence).iter().map(estimate).collect()
    }

    /// Where a run at the full limit says most about which tasks of the `sequences` the role
    /// solves: one of them up to that task. `None` if no run is worth its time.
    ///
    /// Runs on the `pending` tasks are counted on, and `is_open` says whether a task may be run.
    pub fn next_probe<'a>(
        &self,
        role: Role,
        sequences: &'a [Vec<Parameters>],
        pending: &[&Parameters],
        is_open: impl Fn(&Parameters) -> bool,
    ) -> Option<&'a [Parameters]> {
        let spots: Vec<Spot> = sequences.iter().flat_map(|tasks| self.spots(role, tasks)).collect();
        let tasks: Vec<&Parameters> = sequences.iter().flatten().collect();
        let place = |task| tasks.iter().position(|other| other == task);
        let pending: Vec<usize> = pending.iter().filter_map(place).collect();
        let usable = |(task, spot): (&&Parameters, &Spot)| {
            let chance_failed = self.failures(role).chance(&spot.coordinates);
            f64::from(is_open(task)) * (1.0 - 2.0 * chance_failed).max(0.0)
        };
        let usable: Vec<f64> = tasks.iter().zip(&spots).map(usable).collect();
        let best = self.frontier(role).choose(&spots, &pending, &usable)?;
        sequences.iter().flat_map(|tasks| (1..=tasks.len()).map(|end| &tasks[..end])).nth(best)
    }

    pub(crate) fn axes(&self) -> &Axes {
        &self.axes
    }

    /// How the role's runs on this task ended, at the frontier or not.
    pub(crate) fn endings(&self, role: Role, task: &Parameters) -> impl Iterator<Item = Ending> {
        let Knowledge { record, probes, .. } = &self.roles[role];
        let probes = probes.iter().filter(move |(sequence, _)| sequence.last() == Some(task));
        record.endings(task).iter().copied().chain(probes.map(|&(_, ending)| ending))
    }

    pub(crate) fn runtime(&self, role: Role) -> &Runtime {
        let Knowledge { clock, record, runtime, .. } = &self.roles[role];
        runtime.get_or_init(|| {
            Runtime::fit(*clock, self.axes.sizes(), &self.origin, &record.sites(&self.axes, *clock))
        })
    }

    pub(crate) fn failures(&self, role: Role) -> &Failures {
        &self.reach(role).failures
    }

    /// The level at which a typical run reaches the memory limit, if anything is known of that.
    pub(crate) fn wall(&self, role: Role) -> Option<f64> {
        let memory = self.reach(role).memory.as_ref()?;
        Some(memory.wall(self.runtime(role).basis.centre()).mean)
    }

    fn reach(&self, role: Role) -> &Reach {
        let Knowledge { clock, record, probes, reach, .. } = &self.roles[role];
        reach.get_or_init(|| {
            let mut sites = record.sites(&self.axes, *clock);
            sites.extend(probes.iter().filter_map(|(sequence, ending)| {
                let coordinates = self.axes.coordinates(sequence.last()?);
                Some(Site { coordinates, endings: vec![*ending] })
            }));
            let mut endings = sites.iter().flat_map(|site| &site.endings);
            Reach {
                memory: Memory::fit(&sites, self.runtime(role), self.memory_limit),
                failures: Failures::new(&sites),
                has_unexplained_endings: endings.any(|run| matches!(run, Ending::Unsolved { .. })),
            }
        })
    }

    fn frontier(&self, role: Role) -> &Frontier {
        let Knowledge { probes, frontier, .. } = &self.roles[role];
        frontier.get_or_init(|| {
            let spot =
                |(tasks, ending): &(Vec<_>, _)| Some((self.spots(role, tasks).pop()?, *ending));
            Frontier::fit(self.runtime(role), probes.iter().filter_map(spot).collect())
        })
    }

    /// The tasks as the models see them before the probes, kept growing beyond the data.
    fn spots(&self, role: Role, sequence: &[Parameters]) -> Vec<Spot> {
        let (runtime, reach) = (self.runtime(role), self.reach(role));
        let limit = runtime.clock.limit();
        let mut before: Option<(f64, f64)> = None;
        let spot = |task| {
            let coordinates = self.axes.coordinates(task);
            let features = runtime.basis.features(&coordinates);
            let prediction = runtime.predict(&features);
            let bulk = self.axes.bulk(&coordinates);
            let mut level = prediction.median.mean;
            if let Some((last, last_bulk)) = before.filter(|&(last, _)| last > runtime.top) {
                level = level.max(last + LEAST_POWER * (bulk - last_bulk).max(0.0));
            }
            before = Some((level, bulk));
            let gap = match &reach.memory {
                Some(memory) => {
                    let wall = memory.wall(&coordinates);
                    Normal::new(limit - wall.mean, wall.deviation).positive_part()
                }
                None if reach.has_unexplained_endings => {
                    Normal::new(UNKNOWN_GAP, UNKNOWN_GAP_DOUBT)
                }
                None => Normal::new(0.0, f64::MIN_POSITIVE),
            };
            Spot {
                level,
                loadings: runtime.fit.trend.loadings(&features.trend),
                noise: prediction.noise,
                beyond: (level - runtime.top + ONSET).max(0.0),
                gap,
                coordinates,
            }
        };
        sequence.iter().map(spot).collect()
    }
}

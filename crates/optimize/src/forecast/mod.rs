//! Forecasts of time and memory for single tasks, from the runs made so far.

mod axes;
mod basis;
mod clock;
mod failure;
mod frontier;
mod memory;
mod record;
mod runtime;
mod spot;

use std::sync::OnceLock;

pub(crate) use axes::Axes;
pub(crate) use basis::{Basis, Features};
use bdl_scaling::{Estimate, Forecast, PerRole, Role, TimeScale};
use bdl_spec::Parameters;
pub(crate) use clock::Clock;
use failure::Failures;
use frontier::{Frontier, Outlook};
use memory::MemoryUse;
pub(crate) use record::Record;
use record::Site;
pub(crate) use runtime::{Prediction, Runtime};
use spot::Spot;

use crate::{Ending, Task};

/// Levels so far above the time limit's all mean the same.
const FARTHEST: f64 = 25.0;

/// Models of both roles' time and memory. They are fitted when first needed after a change.
pub struct Forecaster {
    axes: Axes,
    origin: Vec<f64>,
    memory_limit: u64,
    roles: PerRole<Knowledge>,
}

struct Knowledge {
    clock: Clock,
    /// Kept apart, so that no run that was paid for is lost in the sample of a large record.
    recorded: Record,
    own: Record,
    /// Runs at the full limit, each with its sequence up to its own task.
    probes: Vec<(Vec<Parameters>, Ending)>,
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
    fn sites(&self, axes: &Axes) -> Vec<Site> {
        [&self.recorded, &self.own].map(|record| record.sites(axes, self.clock)).concat()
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
    ) -> Self {
        let axes = Axes::new(growing, examples);
        let roles = PerRole::from_fn(|role| Knowledge {
            clock: Clock::new(scale, role),
            recorded: Record::default(),
            own: Record::default(),
            probes: Vec::new(),
            runtime: OnceLock::new(),
            failures: OnceLock::new(),
            memory: OnceLock::new(),
            frontier: OnceLock::new(),
        });
        Self { origin: axes.coordinates(&examples[0]), axes, memory_limit, roles }
    }

    /// Takes in a recorded run.
    pub fn learn(&mut self, role: Role, task: Parameters, ending: Ending) {
        self.roles[role].forget_models().recorded.add(task, ending);
    }

    pub(crate) fn learn_in_tuning(&mut self, role: Role, task: Parameters, ending: Ending) {
        self.roles[role].forget_models().own.add(task, ending);
    }

    /// Takes in a run at the full limit, on the last task of `sequence`.
    pub fn learn_at_frontier(&mut self, role: Role, sequence: &[Parameters], ending: Ending) {
        let known = &mut self.roles[role];
        known.probes.push((sequence.to_vec(), ending));
        (known.failures, known.memory, known.frontier) = Default::default();
    }

    /// The forecasts for tasks that are in order of growing size.
    pub fn estimate(&self, sequence: &[Parameters]) -> Vec<Task> {
        let estimates = PerRole::from_fn(|role| self.estimates(role, sequence));
        let task = |(at, task): (usize, &Parameters)| Task {
            parameters: task.clone(),
            estimates: PerRole::from_fn(|role| estimates[role][at]),
            chance_failed: self.chance_failed(Role::StateOfTheArt, task),
        };
        sequence.iter().enumerate().map(task).collect()
    }

    /// The forecasts of [`Forecaster::estimate`] for one role.
    pub fn estimates(&self, role: Role, sequence: &[Parameters]) -> Vec<Estimate> {
        let (clock, spots) = (self.roles[role].clock, self.spots(role, sequence));
        let seconds = |level: f64| clock.seconds(level.min(clock.limit() + FARTHEST));
        let estimate = |(spot, outlook): (&Spot, Outlook)| {
            let (time, memory) = (outlook.time, self.memory(role).model());
            let median = seconds(time.mean);
            // Start-up takes no part in the scatter.
            let spread = (time.deviation * (1.0 - clock.start_up() / median)).clamp(0.05, FARTHEST);
            Estimate {
                seconds: Forecast { median, spread },
                memory: memory.and_then(|memory| memory.peak(&spot.coordinates, time)),
                effort: seconds(outlook.effort),
                chance_solved: outlook.chance_solved(),
            }
        };
        spots.iter().zip(self.frontier(role).outlooks(&spots)).map(estimate).collect()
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
        let spots: Vec<Vec<Spot>> = sequences.iter().map(|tasks| self.spots(role, tasks)).collect();
        let tasks: Vec<&Parameters> = sequences.iter().flatten().collect();
        let place = |task| tasks.iter().position(|other| other == task);
        let pending: Vec<usize> = pending.iter().filter_map(place).collect();
        let usable =
            |task| f64::from(is_open(task)) * (1.0 - 1.5 * self.chance_failed(role, task)).max(0.0);
        let usable: Vec<f64> = tasks.iter().copied().map(usable).collect();
        let best = self.frontier(role).choose(&spots, &pending, &usable)?;
        sequences.iter().flat_map(|tasks| (1..=tasks.len()).map(|end| &tasks[..end])).nth(best)
    }

    pub(crate) fn axes(&self) -> &Axes {
        &self.axes
    }

    /// How the role's runs on this task ended, at the frontier or not.
    pub(crate) fn endings(&self, role: Role, task: &Parameters) -> impl Iterator<Item = Ending> {
        let Knowledge { recorded, own, probes, .. } = &self.roles[role];
        let probes = probes.iter().filter(move |(sequence, _)| sequence.last() == Some(task));
        let earlier = recorded.endings(task).iter().chain(own.endings(task));
        earlier.chain(probes.map(|(_, ending)| ending)).copied()
    }

    pub(crate) fn runtime(&self, role: Role) -> &Runtime {
        let known = &self.roles[role];
        known.runtime.get_or_init(|| {
            Runtime::fit(known.clock, self.axes.sizes(), &self.origin, &known.sites(&self.axes))
        })
    }

    /// The chance that a run fails for another reason than hardness.
    pub(crate) fn chance_failed(&self, role: Role, task: &Parameters) -> f64 {
        let fit = || Failures::new(self.all_sites(role), &self.axes.sizes());
        self.roles[role].failures.get_or_init(fit).chance(&self.axes.coordinates(task))
    }

    /// The level at which a typical run reaches the memory limit, if anything is known of that.
    pub(crate) fn wall(&self, role: Role) -> Option<f64> {
        let memory = self.memory(role).model()?;
        Some(memory.wall(self.runtime(role).basis.centre()).mean)
    }

    fn memory(&self, role: Role) -> &MemoryUse {
        let known = &self.roles[role];
        known.memory.get_or_init(|| {
            let runtime = self.runtime(role);
            MemoryUse::measured(&self.all_sites(role), runtime, self.memory_limit)
                .unwrap_or_else(|| MemoryUse::guessed(&known.sites(&self.axes), known.clock))
        })
    }

    /// The runs of tuning and those at the frontier.
    fn all_sites(&self, role: Role) -> Vec<Site> {
        let mut sites = self.roles[role].sites(&self.axes);
        sites.extend(self.roles[role].probes.iter().filter_map(|(sequence, ending)| {
            let coordinates = self.axes.coordinates(sequence.last()?);
            Some(Site { coordinates, endings: vec![*ending] })
        }));
        sites
    }

    fn frontier(&self, role: Role) -> &Frontier {
        let Knowledge { probes, frontier, .. } = &self.roles[role];
        frontier.get_or_init(|| {
            let spot =
                |(tasks, ending): &(Vec<_>, _)| Some((self.spots(role, tasks).pop()?, *ending));
            Frontier::fit(self.runtime(role), probes.iter().filter_map(spot).collect())
        })
    }

    fn spots(&self, role: Role, sequence: &[Parameters]) -> Vec<Spot> {
        let (runtime, memory) = (self.runtime(role), self.memory(role));
        let gap = |coordinates: &[f64]| memory.gap(coordinates, runtime.clock.limit());
        Spot::along(
            sequence.iter().map(|task| self.axes.coordinates(task)),
            &self.axes,
            runtime,
            gap,
        )
    }
}

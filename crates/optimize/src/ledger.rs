//! The books: probes in flight, their seeds, and the budget.

use std::collections::BTreeMap;

use bdl_forecast::FrontierProbe;
use bdl_scaling::Role;
use bdl_spec::Parameters;
use rand::RngExt;

use crate::{Probe, space::Random};

/// Probes use generator seeds below this. A set takes higher ones, so tuning never saw its tasks.
pub const TUNING_SEEDS: u64 = 1_000_000;

/// Every probe is issued here, so no method can overspend.
pub(crate) struct Ledger {
    budget: f64,
    spent: f64,
    issued: u64,
    in_flight: BTreeMap<u64, Flight>,
    seeds: BTreeMap<Parameters, Seeds>,
    random: Random,
}

struct Flight {
    probe: Probe,
    reserved: f64,
}

/// All who run go through the same seeds, so that a task is generated once for them.
struct Seeds {
    first: u64,
    used: BTreeMap<Runner, u64>,
}

/// Who is to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Runner {
    pub role: Role,
    /// As in a [`Probe`].
    pub planner: Option<usize>,
}

impl Ledger {
    pub(crate) fn new(budget: f64, random: Random) -> Self {
        let (in_flight, seeds) = Default::default();
        Self { budget, spent: 0.0, issued: 0, in_flight, seeds, random }
    }

    pub(crate) fn budget(&self) -> f64 {
        self.budget
    }

    pub(crate) fn spent(&self) -> f64 {
        self.spent
    }

    pub(crate) fn issued(&self) -> u64 {
        self.issued
    }

    /// What is left if every probe in flight runs to its limit.
    pub(crate) fn free(&self) -> f64 {
        let reserved: f64 = self.in_flight.values().map(|flight| flight.reserved).sum();
        self.budget - self.spent - reserved
    }

    pub(crate) fn in_flight(&self) -> impl ExactSizeIterator<Item = &Probe> {
        self.in_flight.values().map(|flight| &flight.probe)
    }

    /// The runs of single planners that are in flight.
    pub(crate) fn pending(&self) -> impl Iterator<Item = FrontierProbe<'_>> {
        self.in_flight().filter_map(|Probe { planner, parameters: task, limit, .. }| {
            Some(FrontierProbe { planner: (*planner)?, task, limit: *limit })
        })
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
    }

    pub(crate) fn is_in_flight(&self, Runner { role, planner }: Runner, task: &Parameters) -> bool {
        self.in_flight().any(|it| (it.role, it.planner, &it.parameters) == (role, planner, task))
    }

    pub(crate) fn add_budget(&mut self, seconds: f64) {
        self.budget += seconds;
    }

    /// A probe on the task's next seed, if the budget can bear its whole limit.
    pub(crate) fn issue(&mut self, runner: Runner, task: &Parameters, limit: f64) -> Option<Probe> {
        if limit > self.free() {
            return None;
        }
        let seeds = self.seeds.entry(task.clone()).or_insert_with(|| Seeds {
            first: self.random.random_range(0..TUNING_SEEDS),
            used: BTreeMap::new(),
        });
        let (Runner { role, planner }, used) = (runner, seeds.used.entry(runner).or_default());
        let seed = (seeds.first + *used) % TUNING_SEEDS;
        *used += 1;
        let probe = Probe { id: self.issued, role, planner, parameters: task.clone(), seed, limit };
        self.issued += 1;
        self.in_flight.insert(probe.id, Flight { probe: probe.clone(), reserved: limit });
        Some(probe)
    }

    /// Reserves more for a probe in flight, if the budget can bear it.
    pub(crate) fn extend(&mut self, id: u64, seconds: f64) -> bool {
        let affordable = seconds <= self.free();
        let flight = self.in_flight.get_mut(&id).filter(|_| affordable);
        flight.map(|flight| flight.reserved += seconds).is_some()
    }

    /// Pays for a probe, and returns it if it was in flight.
    pub(crate) fn settle(&mut self, id: u64, charge: f64) -> Option<Probe> {
        let flight = self.in_flight.remove(&id)?;
        self.spent += charge;
        Some(flight.probe)
    }
}

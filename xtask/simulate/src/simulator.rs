//! A domain with simulated planners, on which a whole set can be built.

use std::{collections::BTreeMap, hash::BuildHasher, path::Path};

use anyhow::{Context, Result, ensure};
use bdl_design::Observation;
use bdl_runs::Outcome;
use bdl_scaling::PerRole;
use bdl_source::Source;
use bdl_spec::{Parameters, Spec, Track};
use itertools::Itertools;
use rand::{RngExt, SeedableRng, distr::Open01};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::{
    figures::TIME_LIMIT,
    network::{Network, Times, dot, near_data, sigmoid},
};

/// The folder in `xtask/data` that has those fitted to our own planners.
pub const FOLDER: &str = "fitted";

/// One case for `bench builds`, as its file has it.
#[derive(Serialize, Deserialize)]
pub struct Simulator {
    pub domain: String,
    pub track: String,
    /// Whether it was kept out of all choices of method and constants.
    pub held_out: bool,
    pub spec: String,
    pub time_limit: f64,
    pub memory_limit: u64,
    /// The generator fails where a parameter exceeds its entry.
    pub fails_above: BTreeMap<String, f64>,
    /// Positions in `planners`.
    pub roles: PerRole<Vec<usize>>,
    /// The chance that a seed is as lucky for one planner as for the others.
    pub shared_luck: f64,
    pub planners: Vec<SimulatedPlanner>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SimulatedPlanner {
    pub(crate) name: String,
    pub(crate) time: Network,
    /// The logit of the chance that it gets stuck for good is linear in [`stuck_features`].
    pub(crate) stuck: Vec<f64>,
    /// The bytes that any run takes.
    pub(crate) base_memory: f64,
    /// The logarithm of all further bytes is linear in [`memory_features`].
    pub(crate) memory: Vec<f64>,
}

/// One task, with what each planner makes of it.
pub(crate) struct SimulatedTask<'a> {
    simulator: &'a Simulator,
    identity: u64,
    is_deterministic: bool,
    /// Empty if the generator fails.
    planners: Vec<Behaviour<'a>>,
}

struct Behaviour<'a> {
    planner: &'a SimulatedPlanner,
    times: Times<'a>,
    chance_stuck: f64,
    /// The logarithm of the bytes above the base after one second.
    ln_memory: f64,
}

impl Simulator {
    pub(crate) fn name(&self) -> String {
        format!("{}-{}", self.domain, self.track)
    }

    pub(crate) fn track(&self) -> Result<Track> {
        Ok(self.track.parse()?)
    }

    pub(crate) fn parse_spec(&self) -> Result<Spec> {
        Ok(Spec::parse(&Source::new(&self.domain, &self.spec))?)
    }

    pub(crate) fn task(&self, spec: &Spec, parameters: &Parameters) -> SimulatedTask<'_> {
        let numbers = numbers(parameters);
        let fails = spec.params().iter().zip(&numbers).any(|(param, value)| {
            self.fails_above.get(&param.name).is_some_and(|most| value > most)
        });
        let behaviour = |planner| Behaviour::new(planner, &numbers);
        SimulatedTask {
            simulator: self,
            identity: FxBuildHasher.hash_one(parameters),
            is_deterministic: spec.is_deterministic(),
            planners: self.planners.iter().filter(|_| !fails).map(behaviour).collect(),
        }
    }
}

impl SimulatedTask<'_> {
    pub(crate) fn can_be_generated(&self) -> bool {
        !self.planners.is_empty()
    }

    /// One run. The same task, planner and seed always need the same time.
    pub(crate) fn run(
        &self,
        planner: usize,
        seed: u64,
        limit: f64,
        memory_limit: f64,
    ) -> Observation {
        let Some(Behaviour { planner: own, times, chance_stuck, ln_memory }) =
            self.planners.get(planner)
        else {
            return Observation {
                outcome: Outcome::GeneratorFailed,
                seconds: 0.0,
                charge: 0.0,
                memory: None,
            };
        };
        let seed = if self.is_deterministic { 0 } else { seed };
        let mut random = ChaCha8Rng::seed_from_u64(FxBuildHasher.hash_one((self.identity, seed)));
        let mut draw = || -> f64 { random.sample(Open01) };
        let (is_shared, shared) = (draw() < self.simulator.shared_luck, draw());
        let (own_luck, fate) =
            (0..=planner).map(|_| (draw(), draw())).last().expect("one at least");
        let unit = self.simulator.time_limit / TIME_LIMIT;
        let needed = match fate < *chance_stuck {
            true => f64::INFINITY,
            false => unit * times.quantile(if is_shared { shared } else { own_luck }),
        };
        let power = own.memory[1];
        let memory_lasts = (((memory_limit - own.base_memory).ln() - ln_memory) / power).exp();
        let ends = [
            (needed, Outcome::Solved),
            (limit, Outcome::OutOfTime),
            (memory_lasts, Outcome::OutOfMemory),
        ];
        let (seconds, outcome) =
            ends.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("three ends");
        let memory = own.base_memory + (ln_memory + power * seconds.ln()).exp();
        Observation { outcome, seconds, charge: seconds, memory: Some(memory as u64) }
    }
}

impl<'a> Behaviour<'a> {
    fn new(planner: &'a SimulatedPlanner, parameters: &[f64]) -> Self {
        let (times, inputs) = (planner.time.times(parameters), planner.time.inputs(parameters));
        Self {
            planner,
            times,
            chance_stuck: sigmoid(dot(&planner.stuck, &stuck_features(times.trend, &inputs))),
            ln_memory: dot(&planner.memory, &memory_features(1.0, &inputs)),
        }
    }
}

pub(crate) fn stuck_features(trend: f64, inputs: &[f64]) -> Vec<f64> {
    [vec![1.0, trend], near_data(inputs)].concat()
}

pub(crate) fn memory_features(seconds: f64, inputs: &[f64]) -> Vec<f64> {
    [vec![1.0, seconds.ln()], near_data(inputs)].concat()
}

/// A simulated task's parameters, which are all numbers.
pub fn numbers(task: &Parameters) -> Vec<f64> {
    task.iter().filter_map(|value| value.to_f64()).collect()
}

/// What `parse` makes of each JSON file in a folder, in the order of their names.
pub(crate) fn read_folder<T>(folder: &Path, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let paths: Vec<_> = fs_err::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
    let files = paths.iter().filter(|path| path.extension().is_some_and(|end| end == "json"));
    let read = |path: &Path| {
        parse(&Source::read(path)?.text).with_context(|| format!("in {}", path.display()))
    };
    let all: Vec<T> = files.sorted().map(|path| read(path)).try_collect()?;
    ensure!(!all.is_empty(), "{} holds no simulator", folder.display());
    Ok(all)
}

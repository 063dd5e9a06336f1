//! The databases of one track, merged and put in the terms of our specs.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use bdl::domain::Registry;
use bdl_formats::autoscale::{self, Sequence, TIME_LIMIT};
use bdl_scaling::{PerRole, Role};
use bdl_spec::{Parameters, Spec};
use rustc_hash::FxHashMap;

/// The size of a set, and the most tasks that a sequence has.
pub(super) const TASKS: usize = 30;

/// All rounds of tuning for one domain.
pub(super) struct Records {
    pub(super) spec: Spec,
    pub(super) samples: FxHashMap<Parameters, PerRole<Sample>>,
    pub(super) sequences: Vec<Sequence>,
}

/// The runs of one role on one task, with any seeds.
#[derive(Default)]
pub(super) struct Sample {
    pub(super) solved: Vec<f64>,
    pub(super) unsolved: usize,
    /// Of `solved`, in units of [`TICK`].
    sum: u128,
}

/// Every recorded time is a whole number of these, so sums are exact. Equal means must stay equal,
/// as their order decides what is a neighbour.
const TICK: f64 = 1.0 / (1u128 << 90) as f64;

/// Reads the rounds in the order given. The result has the domains' names as its keys.
pub(super) fn read(rounds: &[PathBuf]) -> Result<BTreeMap<String, Records>> {
    let (registry, mut all) = (Registry::built_in(), BTreeMap::new());
    for round in rounds {
        for (name, recorded) in autoscale::read(round)? {
            let spec = registry.find(&name)?.spec().clone();
            let empty = Records { spec, samples: FxHashMap::default(), sequences: Vec::new() };
            all.entry(name).or_insert(empty).add(recorded)?;
        }
    }
    Ok(all)
}

impl Records {
    fn add(&mut self, autoscale::Domain { runs, sequences }: autoscale::Domain) -> Result<()> {
        self.sequences.extend(sequences);
        for role in Role::ALL {
            for task in &runs[role] {
                let is_param = |name: &str| self.spec.params().iter().any(|it| it.name == name);
                let params = task.parameters.iter().filter(|(name, _)| is_param(name));
                let sample =
                    &mut self.samples.entry(self.spec.from_pairs(params)?).or_default()[role];
                task.seconds.iter().for_each(|&seconds| sample.add(seconds));
            }
        }
        Ok(())
    }
}

impl Sample {
    fn add(&mut self, run: Option<f64>) {
        match run {
            Some(seconds) => {
                self.solved.push(seconds);
                self.sum += (seconds / TICK) as u128;
            }
            None => self.unsolved += 1,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.solved.len() + self.unsolved
    }

    /// The mean of the solved runs, of which there must be one.
    pub(super) fn mean(&self) -> f64 {
        (self.sum / self.solved.len() as u128) as f64 * TICK
    }

    /// The mean of all runs, where an unsolved one takes twice the limit.
    pub(super) fn penalised_mean(&self) -> f64 {
        let unsolved = self.unsolved as u128 * (2.0 * TIME_LIMIT / TICK) as u128;
        ((self.sum + unsolved) / self.len() as u128) as f64 * TICK
    }
}

//! The optimiser's answer, and when two sequences are as good as the same.

use std::hash::BuildHasher;

use bdl_scaling::{Estimate, PerRole};
use bdl_spec::{Configuration, Parameters};
use rustc_hash::FxBuildHasher;

/// The selector's program grows with the candidates, and gains nothing from more than these.
pub(crate) const MOST_CANDIDATES: usize = 200;

/// Up to so many candidates, even a sequence that resembles a better one is offered.
pub(crate) const FEWEST_CANDIDATES: usize = 50;

/// A task tells something about its sequence from this share of the floor up to the cut-off.
pub(crate) const RELEVANT_FROM: f64 = 0.4;

/// A sequence that the selector may take a range from.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The bases, slopes and choices that make it.
    pub configuration: Configuration,
    /// The sum of both roles' penalties: expected on new seeds, or for the published method as
    /// observed. Either is hopeful, since the sequence was chosen for it.
    pub penalty: f64,
    /// Its tasks. Their estimated times and efforts never fall.
    pub tasks: Vec<Task>,
}

/// One task of a sequence, with forecasts.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// What the generator receives.
    pub parameters: Parameters,
    /// What each role is expected to need.
    pub estimates: PerRole<Estimate>,
    /// The chance that the task cannot be generated, has no plan or crashes the state of the art.
    pub chance_failed: f64,
}

/// The tasks of a sequence, and those of them that tell something about it, as hashes.
#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    all: Vec<u64>,
    relevant: Vec<u64>,
}

impl Footprint {
    /// If no position is relevant, all count as such.
    pub(crate) fn new(tasks: &[Parameters], is_relevant: impl Fn(usize) -> bool) -> Self {
        let all: Vec<u64> = tasks.iter().map(|task| FxBuildHasher.hash_one(task)).collect();
        let relevant: Vec<u64> =
            (0..all.len()).filter(|&at| is_relevant(at)).map(|at| all[at]).collect();
        Self { relevant: if relevant.is_empty() { all.clone() } else { relevant }, all }
    }

    /// Whether each sequence has at least four fifths of the other's relevant tasks.
    pub(crate) fn is_redundant_with(&self, other: &Self) -> bool {
        self.covers(other) && other.covers(self)
    }

    pub(crate) fn has_same_tasks(&self, other: &Self) -> bool {
        self.all == other.all
    }

    fn covers(&self, other: &Self) -> bool {
        let mut lacking = other.relevant.iter().filter(|task| !self.all.contains(task));
        lacking.nth(other.relevant.len() / 5).is_none()
    }
}

/// Splits a ranking into those that repeat no better one, and those that nearly do. Exact repeats
/// are dropped.
pub(crate) fn split_redundant<T>(
    ranking: impl IntoIterator<Item = T>,
    footprint: impl Fn(&T) -> &Footprint,
) -> (Vec<T>, Vec<T>) {
    let (mut distinct, mut redundant) = (Vec::new(), Vec::new());
    for item in ranking {
        let own = footprint(&item);
        if distinct.iter().chain(&redundant).any(|other| own.has_same_tasks(footprint(other))) {
            continue;
        }
        let repeats = distinct.iter().any(|other| own.is_redundant_with(footprint(other)));
        if repeats { &mut redundant } else { &mut distinct }.push(item);
    }
    (distinct, redundant)
}

//! The optimiser's answer, and when two sequences are as good as the same.

use std::hash::BuildHasher;

use bdl_forecast::TaskForecast;
use bdl_spec::{Configuration, Parameters};
use rustc_hash::FxBuildHasher;

/// Two sequences repeat each other if each lacks at most one in so many of the other's relevant tasks.
const LACKING_ONE_IN: usize = 5;

/// A sequence that the selector may take tasks from.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The bases, slopes and choices that make it.
    pub configuration: Configuration,
    /// The sum of both roles' penalties: expected on new seeds, or for the published method as
    /// observed. Either is hopeful, since the sequence was chosen for it.
    pub penalty: f64,
    /// What it costs on top of that for switching off parts of the domain.
    pub corner_cost: f64,
    /// Its tasks. Their estimated times and efforts never fall.
    pub tasks: Vec<TaskForecast>,
}

/// The tasks of a sequence, and those of them that tell something about it, as hashes. A task
/// is relevant from half the floor up to the cut-off.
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

    pub(crate) fn is_redundant_with(&self, other: &Self) -> bool {
        self.covers(other) && other.covers(self)
    }

    pub(crate) fn has_same_tasks(&self, other: &Self) -> bool {
        self.all == other.all
    }

    fn covers(&self, other: &Self) -> bool {
        let mut lacking = other.relevant.iter().filter(|task| !self.all.contains(task));
        lacking.nth(other.relevant.len() / LACKING_ONE_IN).is_none()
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

//! The cost partitionings in use, and which of them are worth the time that they take.

use std::rc::Rc;

use bdl_ground::{Cost, Fact};
use rustc_hash::FxHashMap;

use crate::{
    effort::Effort,
    mapping::Mapping,
    pool::Partitioning,
    samples::Samples,
    tables::{self, Tables},
};

/// The evaluated states on which partitionings are compared.
const SAMPLES: usize = 400;

/// How much the logarithm of the search's size is taken to fall if all estimates rise by one mean
/// cost. It is on the high side, as the samples lack the states that the partitionings have pruned.
const WORTH_OF_UNIT: f64 = 6.0;

/// Between two siftings, evaluations take this many times the steps of one.
const PAUSE: u64 = 10;

/// The steps that the search spends on a state apart from its evaluation.
const STEPS_PER_STATE: f64 = 200.0;

pub(crate) struct Estimator {
    tables: Box<dyn Tables>,
    /// The abstractions of each partitioning.
    parts: Vec<Vec<Rc<Mapping>>>,
    /// The abstractions that are kept for their dead ends.
    refuters: Vec<Rc<Mapping>>,
    /// States that were evaluated lately.
    samples: Samples,
    /// The mean cost of the operators that have one.
    unit: f64,
    /// The highest estimate that a partitioning was made for.
    highest: Cost,
    /// The share of the partitionings with a Cartesian abstraction, as of the last sifting.
    pub(crate) cartesian_use: f64,
    /// The steps of all evaluations that the search has asked for.
    pub(crate) steps: u64,
    /// The partitionings are next sifted at this many steps, or when there are this many of them.
    due: (u64, usize),
}

impl Estimator {
    pub(crate) fn new(state: &[Fact], costs: &[Cost]) -> Self {
        let total: f64 = costs.iter().copied().map(f64::from).sum();
        Self {
            tables: tables::new(0, state),
            parts: Vec::new(),
            refuters: Vec::new(),
            samples: Samples::new(SAMPLES, state),
            unit: total.max(1.0) / costs.iter().filter(|&&cost| cost > 0).count().max(1) as f64,
            highest: 0,
            cartesian_use: 0.5,
            steps: 0,
            due: (1 << 20, 16),
        }
    }

    #[inline]
    pub(crate) fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        self.samples.offer(state);
        let estimate = self.tables.evaluate(state);
        self.steps += self.tables.take_steps() as u64;
        estimate
    }

    /// Makes it cheap to evaluate the successors of a state.
    #[inline]
    pub(crate) fn anchor(&mut self, state: &[Fact]) {
        self.tables.anchor(state);
    }

    pub(crate) fn add_dead_ends(&mut self, mapping: &Rc<Mapping>) {
        self.tables.add_dead_ends(mapping);
        self.refuters.push(Rc::clone(mapping));
    }

    /// Adds a partitioning that gives `estimate` to some state.
    pub(crate) fn add(&mut self, partitioning: &Partitioning, estimate: Cost, effort: &mut Effort) {
        self.highest = self.highest.max(estimate);
        if !self.tables.fits(estimate) {
            self.sift(usize::MAX, effort);
        }
        self.tables.add(partitioning);
        self.parts.push(partitioning.iter().map(|(mapping, _)| Rc::clone(mapping)).collect());
        effort.spend(self.tables.take_steps());
    }

    /// Sifts the partitionings now and then, and whenever they take more than `bytes`.
    pub(crate) fn tidy(&mut self, bytes: usize, effort: &mut Effort) {
        let is_full = self.parts.len() > 1 && self.tables.bytes() > bytes;
        if is_full || self.steps > self.due.0 || self.parts.len() >= self.due.1 {
            self.sift(bytes / 2, effort);
        }
    }

    /// Keeps the partitionings that are worth it, the best first, as far as they fit into `bytes`.
    fn sift(&mut self, bytes: usize, effort: &mut Effort) {
        let before = effort.spent();
        let mut sifted = tables::new(self.highest, &self.samples.states()[0]);
        self.refuters.iter().for_each(|mapping| sifted.add_dead_ends(mapping));
        let mut parts = Vec::new();
        for index in self.choose(effort) {
            if parts.is_empty() || sifted.bytes() < bytes {
                sifted.add(&self.tables.get(index));
                parts.push(std::mem::take(&mut self.parts[index]));
            }
        }
        effort.spend(2 * sifted.take_steps());
        let cartesian = parts.iter().filter(|it| it.iter().any(|it| it.is_cartesian())).count();
        self.cartesian_use = cartesian as f64 / parts.len().max(1) as f64;
        let pause = PAUSE * (effort.spent() - before + 100_000);
        self.due = (self.steps + pause, (parts.len() * 3 / 2 + 8).next_multiple_of(16));
        (self.tables, self.parts) = (sifted, parts);
    }

    /// Picks partitionings greedily. The number of states falls exponentially with the mean estimate,
    /// so a partitioning is worth what it adds to that, less the logarithm of how it slows each state.
    fn choose(&mut self, effort: &mut Effort) -> Vec<usize> {
        let mut estimates = vec![Vec::new(); self.parts.len()];
        for sample in self.samples.states() {
            if self.tables.evaluate(sample).is_some() {
                estimates
                    .iter_mut()
                    .zip(self.tables.estimates())
                    .for_each(|(all, one)| all.push(one));
            }
        }
        let samples = estimates.first().map_or(0, Vec::len);
        effort.spend(self.tables.take_steps() + 3 * samples * estimates.len());

        // The steps that each abstraction adds to an evaluation. They are paid only once.
        let (mut numbers, mut prices) = (FxHashMap::default(), Vec::new());
        let mut number = |mapping: &Rc<Mapping>| {
            *numbers.entry(Rc::as_ptr(mapping)).or_insert_with(|| {
                prices.push(mapping.price(&self.samples.states()[..samples.clamp(1, 8)]));
                prices.len() - 1
            })
        };
        let parts: Vec<Vec<_>> =
            self.parts.iter().map(|it| it.iter().map(&mut number).collect()).collect();
        effort.spend(200 * prices.len());

        let (mut chosen, mut highest, mut steps) = (Vec::new(), vec![0; samples], STEPS_PER_STATE);
        let mut candidates: Vec<_> = (0..parts.len()).collect();
        let scale = WORTH_OF_UNIT / self.unit / samples.max(1) as f64;
        loop {
            effort.spend(candidates.len() * (samples + prices.len()) / 2);
            let mut best = (if chosen.is_empty() { f64::MIN } else { 0.0 }, None);
            candidates.retain(|&index| {
                let rises = estimates[index].iter().zip(&highest);
                let rise: u64 = rises.map(|(new, &old)| u64::from(new.saturating_sub(old))).sum();
                let price = steps / 200.0 + parts[index].iter().map(|&it| prices[it]).sum::<f64>();
                let worth = scale * rise as f64 - libm::log1p(price / steps);
                if worth > best.0 {
                    best = (worth, Some((index, price)));
                }
                rise > 0
            });
            let Some((index, price)) = best.1 else { return chosen };
            highest.iter_mut().zip(&estimates[index]).for_each(|(old, &new)| *old = new.max(*old));
            parts[index].iter().for_each(|&it| prices[it] = 0.0);
            steps += price;
            chosen.push(index);
        }
    }
}

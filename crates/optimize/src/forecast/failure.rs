//! Where runs fail for other reasons than hardness.

use super::{Site, axes::squared_distance};
use crate::Ending;

/// A run's say falls by a factor of e over this distance.
const RANGE: f64 = 0.25;

/// So many runs that did not fail are imagined everywhere, so one failure decides nothing.
const BENEFIT_OF_DOUBT: f64 = 1.2;

/// The chance that a run fails: the share of failures among the nearest runs, or among those with
/// one of its choices if that is higher. Tasks far from all runs take after the nearest, so a
/// generator that gives up at some size is expected to give up at all larger ones.
pub(crate) struct Failures {
    /// Empty if nothing failed.
    sites: Vec<(Vec<f64>, Count)>,
    /// By axis and coordinate.
    choices: Vec<((usize, f64), Count)>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    failed: f64,
    all: f64,
}

impl Count {
    fn add(&mut self, other: Self, weight: f64) {
        self.failed += weight * other.failed;
        self.all += weight * other.all;
    }

    fn chance(self) -> f64 {
        self.failed / (self.all + BENEFIT_OF_DOUBT)
    }
}

impl Failures {
    /// `sizes` says for each axis whether it is a size, and not a choice.
    pub(crate) fn new(sites: Vec<Site>, sizes: &[bool]) -> Self {
        let mut failures = Self { sites: Vec::new(), choices: Vec::new() };
        if !sites.iter().any(|site| site.endings.contains(&Ending::Failed)) {
            return failures;
        }
        for Site { coordinates, endings } in sites {
            let failed = endings.iter().filter(|&&ending| ending == Ending::Failed).count();
            let count = Count { failed: failed as f64, all: endings.len() as f64 };
            for choice in coordinates.iter().copied().enumerate().filter(|&(axis, _)| !sizes[axis])
            {
                match failures.choices.iter_mut().find(|(known, _)| *known == choice) {
                    Some((_, total)) => total.add(count, 1.0),
                    None => failures.choices.push((choice, count)),
                }
            }
            failures.sites.push((coordinates, count));
        }
        failures
    }

    pub(crate) fn chance(&self, coordinates: &[f64]) -> f64 {
        let distance = |(site, _): &(Vec<f64>, _)| squared_distance(site, coordinates).sqrt();
        let distances: Vec<f64> = self.sites.iter().map(distance).collect();
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let mut nearby = Count::default();
        for (&(_, count), distance) in self.sites.iter().zip(distances) {
            nearby.add(count, ((nearest - distance) / RANGE).exp());
        }
        let made = self.choices.iter().filter(|&&((axis, value), _)| coordinates[axis] == value);
        made.map(|(_, count)| count.chance()).fold(nearby.chance(), f64::max)
    }
}

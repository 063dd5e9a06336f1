//! Where runs fail for other reasons than hardness.

use super::{Site, axes::squared_distance};
use crate::Ending;

/// A run's say falls by a factor of e over this distance.
const RANGE: f64 = 0.2;

/// So many runs that did not fail are imagined everywhere, so one failure decides nothing.
const BENEFIT_OF_DOUBT: f64 = 1.2;

/// The share of failures among the nearest runs. Tasks far from all runs take after the nearest,
/// so a generator that gives up at some size is expected to give up at all larger ones.
pub(crate) struct Failures {
    /// Coordinates, failed runs and all runs. Empty if nothing failed.
    sites: Vec<(Vec<f64>, f64, f64)>,
}

impl Failures {
    pub(crate) fn new(sites: &[Site]) -> Self {
        let failed =
            |site: &Site| site.endings.iter().filter(|&&run| run == Ending::Failed).count();
        let counts = |site: &Site| {
            (site.coordinates.clone(), failed(site) as f64, site.endings.len() as f64)
        };
        let any = sites.iter().any(|site| failed(site) > 0);
        Self { sites: if any { sites.iter().map(counts).collect() } else { Vec::new() } }
    }

    pub(crate) fn any(&self) -> bool {
        !self.sites.is_empty()
    }

    pub(crate) fn chance(&self, coordinates: &[f64]) -> f64 {
        let distances: Vec<f64> = self
            .sites
            .iter()
            .map(|(site, ..)| squared_distance(site, coordinates).sqrt())
            .collect();
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let (mut failed, mut all) = (0.0, BENEFIT_OF_DOUBT);
        for ((_, own_failed, own_all), distance) in self.sites.iter().zip(distances) {
            let say = ((nearest - distance) / RANGE).exp();
            failed += say * own_failed;
            all += say * own_all;
        }
        failed / all
    }
}

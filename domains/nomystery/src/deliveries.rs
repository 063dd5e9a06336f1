//! What a tour must do.

use std::mem;

/// The task without its packages. A tour is a list of places in which, for every trip, a visit to
/// its origin comes before a visit to its destination. The truck's start counts as visited.
pub(crate) struct Deliveries {
    pub(crate) distances: Vec<Vec<usize>>,
    pub(crate) start: usize,
    /// Each origin and destination of a package, once.
    pub(crate) trips: Vec<(usize, usize)>,
}

impl Deliveries {
    pub(crate) fn new(
        distances: Vec<Vec<usize>>,
        start: usize,
        trips: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let mut trips: Vec<_> = trips.collect();
        trips.sort_unstable();
        trips.dedup();
        Self { distances, start, trips }
    }

    pub(crate) fn length(&self, tour: impl Iterator<Item = usize>) -> usize {
        let mut position = self.start;
        tour.map(|place| self.distances[mem::replace(&mut position, place)][place]).sum()
    }
}

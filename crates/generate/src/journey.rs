//! Objects that start in one place and may have to end in another.

use crate::{Draft, Object, Random};

/// A traveller, such as a package or a truck. Places are given by their index.
#[derive(Clone, Copy, Debug)]
pub struct Journey {
    /// Who travels.
    pub traveller: Object,
    /// Where it is: first its origin, and then wherever the witness has taken it.
    pub position: usize,
    /// Where it must end, if that matters.
    pub destination: Option<usize>,
}

impl Journey {
    /// For each traveller, a journey between two different places.
    pub fn draw_distinct(
        travellers: &[Object],
        places: &[Object],
        random: &mut Random,
    ) -> Vec<Self> {
        let draw = |&traveller| {
            let (position, destination) = random.distinct_pair(places.len());
            Self { traveller, position, destination: Some(destination) }
        };
        travellers.iter().map(draw).collect()
    }

    /// For each traveller an origin and, by chance, a destination, which may be the origin.
    pub fn draw_some(
        travellers: &[Object],
        places: &[Object],
        goal_chance: f64,
        random: &mut Random,
    ) -> Vec<Self> {
        let draw = |&traveller| Self {
            traveller,
            position: random.below(places.len()),
            destination: random.chance(goal_chance).then(|| random.below(places.len())),
        };
        travellers.iter().map(draw).collect()
    }

    /// For each traveller, an origin and no destination.
    pub fn draw_origins(
        travellers: &[Object],
        places: &[Object],
        random: &mut Random,
    ) -> Vec<Self> {
        Self::draw_some(travellers, places, 0.0, random)
    }

    /// The destination, if the traveller has yet to get there.
    pub fn pending(&self) -> Option<usize> {
        self.destination.filter(|&destination| destination != self.position)
    }

    /// The traveller, position and destination of each journey that is still to be made.
    pub fn all_pending(journeys: &[Self]) -> impl Iterator<Item = (Object, usize, usize)> {
        journeys.iter().filter_map(|it| Some((it.traveller, it.position, it.pending()?)))
    }
}

impl Draft {
    /// Relates each traveller to its origin in the initial state, and its destination in the goal.
    pub fn journeys(&mut self, predicate: &str, journeys: &[Journey], places: &[Object]) {
        for journey in journeys {
            self.fact(predicate, &[journey.traveller, places[journey.position]]);
            if let Some(destination) = journey.destination {
                self.goal(predicate, &[journey.traveller, places[destination]]);
            }
        }
    }
}

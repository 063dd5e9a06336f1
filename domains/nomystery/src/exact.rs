//! The shortest tour, by branch and bound within a fixed amount of work.

use std::iter;

use rustc_hash::FxHashMap;

use crate::deliveries::Deliveries;

/// The most states to look at: some tens of milliseconds, and enough for about a dozen places.
const BUDGET: usize = 300_000;

/// A set of places, one bit each. Larger maps are far beyond the budget anyway.
type Places = u64;

/// Replaces the tour by the shortest one found, and says whether there is none shorter.
pub(crate) fn improve(deliveries: &Deliveries, tour: &mut Vec<usize>) -> bool {
    let places = deliveries.distances.len();
    if places > Places::BITS as usize {
        return false;
    }
    let mut state = State { position: deliveries.start, pickups: 0, deliveries: 0 };
    let mut origins = vec![0; places];
    for &(origin, destination) in &deliveries.trips {
        state.pickups |= 1 << origin;
        state.deliveries |= 1 << destination;
        origins[destination] |= 1 << origin;
    }
    let mut search = Search {
        distances: &deliveries.distances,
        origins,
        best_length: deliveries.length(tour.iter().copied()),
        best: tour,
        path: Vec::new(),
        reached: FxHashMap::default(),
        tree_lengths: FxHashMap::default(),
        budget: BUDGET,
    };
    search.explore(search.arrive(state, deliveries.start), 0);
    search.budget > 0
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    position: usize,
    /// Where packages still wait.
    pickups: Places,
    /// Where packages are still missing.
    deliveries: Places,
}

struct Search<'a> {
    distances: &'a [Vec<usize>],
    /// For each place, where its packages come from.
    origins: Vec<Places>,
    best: &'a mut Vec<usize>,
    best_length: usize,
    path: Vec<usize>,
    /// The least fuel with which each state has been explored.
    reached: FxHashMap<State, usize>,
    tree_lengths: FxHashMap<Places, usize>,
    budget: usize,
}

impl Search<'_> {
    fn explore(&mut self, state: State, length: usize) {
        self.budget = self.budget.saturating_sub(1);
        let pending = state.pickups | state.deliveries;
        if self.budget == 0
            || length + self.tree_length(pending | 1 << state.position) >= self.best_length
            || self.reached.get(&state).is_some_and(|&before| before <= length)
        {
            return;
        }
        self.reached.insert(state, length);
        if pending == 0 {
            self.best_length = length;
            self.best.clone_from(&self.path);
        }
        for place in members(pending) {
            let next = self.arrive(state, place);
            if (next.pickups, next.deliveries) != (state.pickups, state.deliveries) {
                self.path.push(place);
                self.explore(next, length + self.distances[state.position][place]);
                self.path.pop();
            }
        }
    }

    fn arrive(&self, state: State, place: usize) -> State {
        let is_complete = self.origins[place] & state.pickups == 0;
        State {
            position: place,
            pickups: state.pickups & !(1 << place),
            deliveries: state.deliveries & !(Places::from(is_complete) << place),
        }
    }

    /// The length of a minimum spanning tree, which no walk through the places undercuts.
    fn tree_length(&mut self, places: Places) -> usize {
        *self.tree_lengths.entry(places).or_insert_with(|| {
            // Each place outside the tree, after its distance from the tree.
            let mut outside: Vec<_> = members(places).map(|place| (usize::MAX, place)).collect();
            outside[0].0 = 0;
            let mut total = 0;
            while let Some(nearest) = (0..outside.len()).min_by_key(|&index| outside[index].0) {
                let (distance, joined) = outside.swap_remove(nearest);
                total += distance;
                for (distance, place) in &mut outside {
                    *distance = self.distances[joined][*place].min(*distance);
                }
            }
            total
        })
    }
}

fn members(mut places: Places) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = places.trailing_zeros() as usize;
        places &= places.checked_sub(1)?;
        Some(lowest)
    })
}

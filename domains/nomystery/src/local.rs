//! A short tour, by taking stops out of a tour and putting them back where they cost least.

use bdl_generate::Random;

use crate::deliveries::Deliveries;

/// The rounds grow with the square of the stops, up to this many.
const MOST_ROUNDS: usize = 10_000;
/// The longest run of stops that a round takes out.
const LONGEST_RUN: usize = 10;
/// At first a round may add this share to the tour's length. The allowance then falls to nothing.
const FIRST_ALLOWANCE: f64 = 0.1;

/// A visit that collects all packages from a place, or one that brings all packages to it.
struct Stop {
    place: usize,
    is_pickup: bool,
    /// The stops at the other end of its trips.
    partners: Vec<usize>,
}

pub(crate) fn search(deliveries: &Deliveries, random: &mut Random) -> Vec<usize> {
    let stops = stops(deliveries);
    let places = |tour: &[usize]| tour.iter().map(|&stop| stops[stop].place).collect::<Vec<_>>();
    let length = |tour: &[usize]| deliveries.length(tour.iter().map(|&stop| stops[stop].place));
    let mut builder = Builder { deliveries, stops: &stops, is_partner: vec![false; stops.len()] };
    let mut current = Vec::new();
    builder.insert_all(&mut current, &random.permutation(stops.len()));
    let mut current_length = length(&current);
    let mut best = (current_length, places(&current));

    let rounds = (2 * stops.len() * stops.len()).min(MOST_ROUNDS);
    for rounds_left in (0..rounds).rev() {
        let mut tour = current.clone();
        let mut removed = Vec::new();
        // Two runs, as a place is often visited twice.
        for _ in 0..2 {
            let run = random.between(0, LONGEST_RUN.min(tour.len()));
            let first = random.between(0, tour.len() - run);
            removed.extend(tour.drain(first..first + run));
        }
        random.shuffle(&mut removed);
        builder.insert_all(&mut tour, &removed);
        let length = length(&tour);
        if length < best.0 {
            best = (length, places(&tour));
        }
        let allowance = FIRST_ALLOWANCE * random.fraction() * rounds_left as f64 / rounds as f64;
        if length as f64 <= current_length as f64 * (1.0 + allowance) {
            (current, current_length) = (tour, length);
        }
    }
    best.1
}

fn stops(deliveries: &Deliveries) -> Vec<Stop> {
    let mut stops = Vec::new();
    let mut indices = vec![[None; 2]; deliveries.distances.len()];
    for &(origin, destination) in &deliveries.trips {
        let [pickup, delivery] =
            [(origin, true), (destination, false)].map(|(place, is_pickup)| {
                *indices[place][usize::from(is_pickup)].get_or_insert_with(|| {
                    stops.push(Stop { place, is_pickup, partners: Vec::new() });
                    stops.len() - 1
                })
            });
        stops[pickup].partners.push(delivery);
        stops[delivery].partners.push(pickup);
    }
    stops
}

struct Builder<'a> {
    deliveries: &'a Deliveries,
    stops: &'a [Stop],
    /// All false, except while one stop is inserted.
    is_partner: Vec<bool>,
}

impl Builder<'_> {
    fn insert_all(&mut self, tour: &mut Vec<usize>, stops: &[usize]) {
        for &stop in stops {
            let partners = &self.stops[stop].partners;
            partners.iter().for_each(|&partner| self.is_partner[partner] = true);
            tour.insert(self.cheapest_slot(tour, &self.stops[stop]), stop);
            partners.iter().for_each(|&partner| self.is_partner[partner] = false);
        }
    }

    /// There always is a slot: a pickup can go first, and a delivery last.
    fn cheapest_slot(&self, tour: &[usize], stop: &Stop) -> usize {
        let is_partner = |&other: &usize| self.is_partner[other];
        let slots = if stop.is_pickup {
            0..tour.iter().position(is_partner).unwrap_or(tour.len()) + 1
        } else {
            tour.iter().rposition(is_partner).map_or(0, |last| last + 1)..tour.len() + 1
        };
        let Deliveries { distances, start, .. } = self.deliveries;
        let place = |slot: usize| tour.get(slot).map(|&other| self.stops[other].place);
        let from_stop = &distances[stop.place];
        let detour = |&slot: &usize| {
            let before = slot.checked_sub(1).and_then(place).unwrap_or(*start);
            match place(slot) {
                Some(after) => from_stop[before] + from_stop[after] - distances[before][after],
                None => from_stop[before],
            }
        };
        slots.min_by_key(detour).expect("a slot")
    }
}

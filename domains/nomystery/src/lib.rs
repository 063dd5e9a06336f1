//! Nomystery: the truck's fuel is a multiple of what the shortest delivery tour takes.
//!
//! Finding that tour is NP-hard. A local search finds a good one, and an exact search then tries to
//! beat it. Both stop after a fixed number of steps, so the result does not depend on the machine.

mod deliveries;
mod exact;
mod local;

use std::{collections::BTreeMap, mem};

use bdl_generate::{Draft, Graph, Journey, Random, Result, check_size};
use deliveries::Deliveries;

bdl_generate::generator!("nomystery.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let count = params.locations;
    let road_count = params.edgefactor.floor_times(count).min(count * count);
    check_size(count * (count + road_count) + 4 * params.packages)?;
    let places = task.objects("l", count, "location");
    let [truck] = task.named(["t0"], "truck");
    let packages = task.objects("p", params.packages, "package");

    let map = Graph::tree_with_chords(count, road_count, random);
    let costs: BTreeMap<_, _> =
        map.edges().map(|road| (road, random.between(1, params.edgeweight))).collect();
    let cost = |a: usize, b: usize| costs[&(a.min(b), a.max(b))];
    let (routes, distances): (Vec<_>, _) =
        (0..count).map(|place| map.shortest_paths(place, &cost)).unzip();
    let start = random.below(count);
    let journeys = Journey::draw_distinct(&packages, &places, random);
    let trips = Journey::all_pending(&journeys).map(|(_, from, to)| (from, to));
    let deliveries = Deliveries::new(distances, start, trips);
    let mut tour = local::search(&deliveries, random);
    let is_least = exact::improve(&deliveries, &mut tour);

    let needed = deliveries.length(tour.iter().copied());
    let mut fuel = params.constrainedness.floor_times(needed);
    let mut amounts: Vec<_> = costs.values().copied().collect();
    amounts.sort_unstable();
    amounts.dedup();
    check_size(fuel.max(params.edgeweight).saturating_mul(amounts.len() + 1))?;
    let levels = task.counter("level", fuel.max(params.edgeweight), "fuellevel");
    let verdict = if is_least { "which is proven to be the least" } else { "and less may do" };
    task.comment(&format!("The best tour found takes {needed} fuel, {verdict}."));
    task.minimize_cost();
    task.addition_table("sum", &levels, &amounts);
    task.edges("connected", &map, &places);
    for (from, to) in map.arcs() {
        task.fact("fuelcost", &[levels[cost(from, to)], places[from], places[to]]);
    }
    task.fact("at", &[truck, places[start]]);
    task.fact("fuel", &[truck, levels[fuel]]);
    task.journeys("at", &journeys, &places);

    // The witness drives the tour, and at each stop loads and unloads all that it can.
    let (mut waiting, mut aboard) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for (package, origin, destination) in Journey::all_pending(&journeys) {
        waiting[origin].push((package, destination));
    }
    let mut position = start;
    for stop in [start].into_iter().chain(tour) {
        for (from, to) in routes[stop].travel(&mut position, stop) {
            let [new, burnt, old] =
                [fuel - cost(from, to), cost(from, to), fuel].map(|n| levels[n]);
            task.step("drive", &[truck, places[from], places[to], new, burnt, old]);
            fuel -= cost(from, to);
        }
        for (package, destination) in mem::take(&mut waiting[stop]) {
            task.step("load", &[package, truck, places[stop]]);
            aboard[destination].push(package);
        }
        for package in mem::take(&mut aboard[stop]) {
            task.step("unload", &[package, truck, places[stop]]);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw_deliveries(places: usize, packages: usize, random: &mut Random) -> Deliveries {
        let map = Graph::tree_with_chords(places, places * 3 / 2, random);
        let salt = random.between(1, 100);
        let cost = |a: usize, b: usize| 1 + (salt * (a + b) + 7 * a * b) % 25;
        let distances = (0..places).map(|place| map.shortest_paths(place, &cost).1).collect();
        Deliveries::new(distances, 0, (0..packages).map(|_| random.distinct_pair(places)))
    }

    /// Tries every order of loading and unloading. A trip's stage is the number of those done.
    fn least_fuel(deliveries: &Deliveries, position: usize, stages: &mut [usize]) -> usize {
        let totals = (0..stages.len()).filter_map(|trip| {
            let place = *<[_; 2]>::from(deliveries.trips[trip]).get(stages[trip])?;
            stages[trip] += 1;
            let rest = least_fuel(deliveries, place, stages);
            stages[trip] -= 1;
            Some(deliveries.distances[position][place] + rest)
        });
        totals.min().unwrap_or(0)
    }

    #[test]
    fn the_exact_search_agrees_with_trying_everything() {
        let mut random = Random::new(0);
        for round in 0..60 {
            let deliveries = draw_deliveries(3 + round % 5, 4, &mut random);
            let mut tour = deliveries.trips.iter().flat_map(|&(from, to)| [from, to]).collect();
            assert!(exact::improve(&deliveries, &mut tour));
            let least = least_fuel(&deliveries, 0, &mut vec![0; deliveries.trips.len()]);
            assert_eq!(deliveries.length(tour.into_iter()), least);
        }
    }

    #[test]
    fn the_local_search_comes_within_a_percent_of_the_least_fuel() {
        let mut random = Random::new(0);
        let (mut found, mut least) = (0, 0);
        for _ in 0..30 {
            let deliveries = draw_deliveries(11, 16, &mut random);
            let mut tour = local::search(&deliveries, &mut random);
            found += deliveries.length(tour.iter().copied());
            assert!(exact::improve(&deliveries, &mut tour));
            least += deliveries.length(tour.into_iter());
        }
        assert!(found * 100 <= least * 101, "{found} against {least}");
    }
}

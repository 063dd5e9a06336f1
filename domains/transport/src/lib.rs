//! Transport: one, two or three random cities, and a single road between any two of them.

mod city;

use bdl_generate::{Draft, Graph, Journey, Random, Result, check_size};
use city::{City, Layout, distance};

bdl_generate::generator!("transport.bdl", "domain.pddl", draw);

const SMALLEST_TRUCK: usize = 2;
const LARGEST_TRUCK: usize = 4;
const DISTANCE_PER_COST: f64 = 10.0;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { nodes, .. } = *params;
    let city_count = match params.generator.as_str() {
        "city-generator.py" => 1,
        "two-cities-generator.py" => 2,
        _ => 3,
    };
    let facts = nodes * (20 + 3 * params.degree.min(nodes)) + params.trucks;
    check_size(city_count * (facts + params.packages * (4 + 2 * nodes.isqrt())))?;
    let places: Vec<_> = (1..=city_count)
        .flat_map(|city| task.objects(&format!("city-{city}-loc-"), nodes, "location"))
        .collect();
    let trucks = task.objects("truck-", params.trucks, "vehicle");
    let packages = task.objects("package-", params.packages, "package");
    let rooms = task.counter("capacity-", LARGEST_TRUCK, "capacity-number");

    task.minimize_cost();
    task.chain("capacity-predecessor", &rooms);
    let Params { size, degree, mindistance: least_distance, .. } = *params;
    let layout = Layout { nodes, size, least_distance, degree };
    let cities: Vec<_> = (0..city_count).map(|_| City::draw(layout, random)).collect();
    let mut map = Graph::new(places.len());
    for (a, b, length) in roads(&cities) {
        map.link(a, b);
        for ends in [[places[a], places[b]], [places[b], places[a]]] {
            task.fact("road", &ends);
            task.value("road-length", &ends, (length / DISTANCE_PER_COST).ceil() as usize);
        }
    }
    let mut parked = Journey::draw_origins(&trucks, &places, random);
    let mut journeys = Journey::draw_distinct(&packages, &places, random);
    if city_count == 2 {
        // All packages wait in the first city. The trucks and the destinations are in the second.
        parked.iter_mut().for_each(|truck| truck.position = nodes + random.below(nodes));
        for journey in &mut journeys {
            journey.position = random.below(nodes);
            journey.destination = Some(nodes + random.below(nodes));
        }
    }
    task.journeys("at", &parked, &places);
    task.journeys("at", &journeys, &places);
    let capacities: Vec<_> =
        trucks.iter().map(|_| random.between(SMALLEST_TRUCK, LARGEST_TRUCK)).collect();
    for (&truck, &capacity) in trucks.iter().zip(&capacities) {
        task.fact("capacity", &[truck, rooms[capacity]]);
    }

    // In the witness one truck delivers one package at a time.
    let Journey { traveller: truck, mut position, .. } = parked[0];
    let (routes, less, more) =
        (map.spanning_tree(position), rooms[capacities[0] - 1], rooms[capacities[0]]);
    for (package, origin, destination) in Journey::all_pending(&journeys) {
        for (stop, action) in [(origin, "pick-up"), (destination, "drop")] {
            for (from, to) in routes.travel(&mut position, stop) {
                task.step("drive", &[truck, places[from], places[to]]);
            }
            task.step(action, &[truck, places[stop], package, less, more]);
        }
    }
    Ok(())
}

/// The two ends and the length of every road. Places are numbered through all cities.
fn roads(cities: &[City]) -> Vec<(usize, usize, f64)> {
    let nodes = cities[0].points.len();
    let mut roads = Vec::new();
    for (first, City { points, roads: streets, .. }) in (0..).step_by(nodes).zip(cities) {
        roads.extend(
            streets.edges().map(|(a, b)| (first + a, first + b, distance(points[a], points[b]))),
        );
    }
    // As in the competition, all links take their ends from the layouts of the first two cities,
    // and their length from these two lying side by side. This makes the third city's arbitrary.
    if let [left, right, ..] = cities {
        let side = left.side.max(right.side);
        let beside = [2.0 * side, 0.0];
        let links = [(0, 1, beside), (0, 2, [side, 2.0 * side]), (1, 2, [side, -2.0 * side])];
        for (from, to, offset) in links.into_iter().filter(|&(_, to, _)| to < cities.len()) {
            let (a, b) = left.closest_pair(right, offset);
            roads.push((from * nodes + a, to * nodes + b, left.distance_to(a, right, b, beside)));
        }
    }
    roads
}

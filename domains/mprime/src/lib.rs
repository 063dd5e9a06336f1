//! Mprime: places on a ring with a few chords, and vehicles, cargos and fuel anywhere on it.

use bdl_generate::{
    Draft, Graph, Journey, Object, Random, Result, UNTYPED, check_size, check_work,
};

bdl_generate::generator!("mprime.bdl", "domain.pddl", draw);

/// The competition's maps have about one chord for so many places.
const PLACES_PER_CHORD: usize = 4;

const MOST_SPACE: usize = 3;

/// One vehicle's part in the witness. It carries one cargo, and is empty before and after.
struct Delivery {
    cargo: Object,
    vehicle: usize,
    /// The drives to the cargo, and those from there to its destination.
    legs: [Vec<(usize, usize)>; 2],
    stops: [usize; 2],
}

/// The fuel of each place, and how much of it the witness will not need there.
struct Fuel {
    amounts: Vec<usize>,
    /// A place for each spare unit.
    spare: Vec<usize>,
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { locations, goals, vehicles, cargos, fuel } = *params;
    check_size(5 * locations + 2 * fuel + 3 * (cargos + vehicles) + 60 * goals)?;
    // Each goal takes a search of the map, and each unit of fuel is listed.
    check_work(&[goals, 20 * locations + vehicles])?;
    check_work(&[locations, fuel, 100])?;
    let mut declare = |kind, count| {
        let objects = task.objects(kind, count, UNTYPED);
        task.each(kind, &objects);
        objects
    };
    let places = declare("food", locations);
    let vehicles = declare("pleasure", vehicles);
    let cargos = declare("pain", cargos);

    let roads =
        Graph::ring_with_chords(locations, locations + locations / PLACES_PER_CHORD, random);
    let mut fleet = Journey::draw_origins(&vehicles, &places, random);
    let orders = Journey::draw_distinct(&cargos[..goals], &places, random);
    let bystanders = Journey::draw_origins(&cargos[goals..], &places, random);
    task.edges("eats", &roads, &places);
    task.journeys("craves", &[&fleet[..], &orders, &bystanders].concat(), &places);

    let deliveries = dispatch(&orders, &mut fleet, &roads);
    let mut fuel = Fuel::draw(params, &deliveries, random);
    let most_fuel = fuel.amounts.iter().copied().fold(params.fuel, usize::max);
    let levels = scale(task, "province", "attacks", most_fuel);
    for (&place, &amount) in places.iter().zip(&fuel.amounts) {
        task.fact("locale", &[place, levels[amount]]);
    }
    let spaces = scale(task, "planet", "orbits", MOST_SPACE);
    let capacities: Vec<_> = vehicles.iter().map(|_| random.between(1, MOST_SPACE)).collect();
    for (&vehicle, &capacity) in vehicles.iter().zip(&capacities) {
        task.fact("harmony", &[vehicle, spaces[capacity]]);
    }

    for Delivery { cargo, vehicle, legs, stops } in deliveries {
        let [less, free] = [1, 0].map(|load| spaces[capacities[vehicle] - load]);
        for ((leg, stop), action) in legs.into_iter().zip(stops).zip(["overcome", "succumb"]) {
            for (here, there) in leg {
                let [left, before] = fuel.burn(task, here, &places, &levels);
                task.step("feast", &[vehicles[vehicle], places[here], places[there], left, before]);
            }
            task.step(action, &[cargo, vehicles[vehicle], places[stop], less, free]);
        }
    }
    Ok(())
}

/// Declares and orders the amounts `0..=highest` of a kind.
fn scale(task: &mut Draft, kind: &str, order: &str, highest: usize) -> Vec<Object> {
    let amounts = task.counter(kind, highest, UNTYPED);
    task.each(kind, &amounts);
    task.chain(order, &amounts);
    amounts
}

/// Sends the nearest vehicle for each cargo in turn.
fn dispatch(orders: &[Journey], fleet: &mut [Journey], roads: &Graph) -> Vec<Delivery> {
    let deliver = |(cargo, origin, destination)| {
        let paths = roads.spanning_tree(origin);
        let vehicle = (0..fleet.len()).min_by_key(|&vehicle| paths.depth(fleet[vehicle].position));
        let (vehicle, stops) = (vehicle.expect("a vehicle"), [origin, destination]);
        let legs = stops.map(|stop| paths.travel(&mut fleet[vehicle].position, stop));
        Delivery { cargo, vehicle, legs, stops }
    };
    Journey::all_pending(orders).map(deliver).collect()
}

impl Fuel {
    /// Uniform amounts, and further units in random places until all drives can be made.
    fn draw(params: &Params, deliveries: &[Delivery], random: &mut Random) -> Self {
        let mut departures = vec![0_usize; params.locations];
        for &(here, _) in deliveries.iter().flat_map(|it| it.legs.iter().flatten()) {
            departures[here] += 1;
        }
        let mut amounts: Vec<_> =
            departures.iter().map(|_| random.between(0, params.fuel)).collect();
        // The last unit of a place cannot be sent away, so it is of no use if nobody leaves on it.
        let (mut spare, mut lacking) = (Vec::new(), 0);
        for (place, (&amount, &needed)) in amounts.iter().zip(&departures).enumerate() {
            spare.extend((needed + 1..amount).map(|_| place));
            lacking += needed.saturating_sub(amount);
        }
        while spare.len() < lacking {
            let place = random.below(params.locations);
            amounts[place] += 1;
            if amounts[place] <= departures[place] {
                lacking -= 1;
            } else if amounts[place] > departures[place] + 1 {
                spare.push(place);
            }
        }
        Self { amounts, spare }
    }

    /// Takes a unit from a place, which is first sent one if it has none. Returns its level after
    /// that and before.
    fn burn(
        &mut self,
        task: &mut Draft,
        place: usize,
        places: &[Object],
        levels: &[Object],
    ) -> [Object; 2] {
        if self.amounts[place] == 0 {
            let source = self.spare.pop().expect("enough fuel was added");
            let [supply, less, least] = [0, 1, 2].map(|gone| levels[self.amounts[source] - gone]);
            let [from, to] = [places[source], places[place]];
            task.step("drink", &[from, to, supply, less, least, levels[0], levels[1]]);
            self.amounts[source] -= 1;
        } else {
            self.amounts[place] -= 1;
        }
        [levels[self.amounts[place]], levels[self.amounts[place] + 1]]
    }
}

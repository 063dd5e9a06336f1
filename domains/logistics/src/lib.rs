//! Logistics: equal cities, each with a truck and an airport. A package may start at its goal.

use bdl_generate::{Draft, Journey, Object, Random, Result, UNTYPED, check_size, hop};

bdl_generate::generator!("logistics.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let size = params.city_size;
    check_size(
        params.num_cities * (2 * size + 4) + 2 * params.num_airplanes + 15 * params.num_packages,
    )?;
    let planes = task.objects("a", params.num_airplanes, UNTYPED);
    let names = task.objects("c", params.num_cities, UNTYPED);
    let trucks = task.objects("t", params.num_cities, UNTYPED);
    let places = task.objects("l", params.num_cities * size, UNTYPED);
    let packages = task.objects("p", params.num_packages, UNTYPED);

    task.each("airplane", &planes);
    task.each("city", &names);
    task.each("truck", &trucks);
    task.each("location", &places);
    task.each("obj", &packages);
    let mut cities = Vec::new();
    for ((&name, &truck), places) in names.iter().zip(&trucks).zip(places.chunks(size)) {
        let city = City { name, truck, airport: places[0], truck_position: random.pick(places) };
        for &place in places {
            task.fact("in-city", &[place, name]);
        }
        task.fact("airport", &[city.airport]);
        task.fact("at", &[truck, city.truck_position]);
        cities.push(city);
    }
    let airports: Vec<_> = cities.iter().map(|city| city.airport).collect();
    let mut planes = Journey::draw_origins(&planes, &airports, random);
    let packages = Journey::draw_some(&packages, &places, 1.0, random);
    task.journeys("at", &planes, &airports);
    task.journeys("at", &packages, &places);

    // The witness delivers one package at a time, and uses one airplane.
    let plane = &mut planes[0];
    for (package, origin, destination) in Journey::all_pending(&packages) {
        let (from, to, mut place) = (origin / size, destination / size, places[origin]);
        if from != to {
            cities[from].haul(task, package, place, airports[from]);
            for (city, action) in [(from, "load-airplane"), (to, "unload-airplane")] {
                if let Some(left) = hop(&mut plane.position, city) {
                    task.step("fly-airplane", &[plane.traveller, airports[left], airports[city]]);
                }
                task.step(action, &[package, plane.traveller, airports[city]]);
            }
            place = airports[to];
        }
        cities[to].haul(task, package, place, places[destination]);
    }
    Ok(())
}

struct City {
    name: Object,
    airport: Object,
    truck: Object,
    truck_position: Object,
}

impl City {
    /// Takes a package across the city, unless it is there already.
    fn haul(&mut self, task: &mut Draft, package: Object, from: Object, to: Object) {
        if from == to {
            return;
        }
        for (place, action) in [(from, "load-truck"), (to, "unload-truck")] {
            if let Some(left) = hop(&mut self.truck_position, place) {
                task.step("drive-truck", &[self.truck, left, place, self.name]);
            }
            task.step(action, &[package, self.truck, place]);
        }
    }
}

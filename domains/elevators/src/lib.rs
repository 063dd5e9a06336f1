//! Elevators: neighbouring areas share a floor, and fast lifts stop twice in each area.

use bdl_generate::{Draft, Journey, Object, Random, Result, check_size, hop};

bdl_generate::generator!("elevators.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { num_areas, area_size, .. } = *params;
    let top = num_areas * area_size;
    let lifts = params.fast_elevators + 2 * params.slow_elevators;
    check_size(top.saturating_mul(top + lifts).saturating_add(4 * num_areas * params.passengers))?;
    let floors = task.counter("n", top, "count");
    let passengers = task.objects("p", params.passengers, "passenger");

    task.minimize_cost();
    task.chain("next", &floors);
    task.total_order("above", &floors);
    let journeys = Journey::draw_distinct(&passengers, &floors, random);
    task.journeys("passenger-at", &journeys, &floors);

    let express = Shaft { floors: &floors, stops: (0..=top).step_by(area_size / 2).collect() };
    let fast_lifts = task.objects("fast", params.fast_elevators, "fast-elevator");
    express.install(task, &fast_lifts, params.fast_capacity, random);
    if !fast_lifts.is_empty() {
        express.price(task, "travel-fast", params.stop_fast_cost, params.fast_cost);
    }
    let mut local_lifts = Vec::new();
    for area in 0..num_areas {
        let stops = (area * area_size..=(area + 1) * area_size).collect();
        let shaft = Shaft { floors: &floors, stops };
        let lifts = task.objects(&format!("slow{area}-"), params.slow_elevators, "slow-elevator");
        local_lifts.push((lifts[0], shaft.install(task, &lifts, params.slow_capacity, random)[0]));
        shaft.price(task, "travel-slow", params.stop_slow_cost, params.slow_cost);
    }

    // The witness takes one passenger at a time in slow lifts, changing at the shared floors.
    for (passenger, mut floor, destination) in Journey::all_pending(&journeys) {
        while floor != destination {
            let area = if destination > floor { floor } else { floor - 1 } / area_size;
            let exit = destination.clamp(area * area_size, (area + 1) * area_size);
            let (lift, position) = &mut local_lifts[area];
            for (stop, action, load) in [(floor, "board", 0), (exit, "leave", 1)] {
                if let Some(left) = hop(position, stop) {
                    let ride = if left < stop { "move-up-slow" } else { "move-down-slow" };
                    task.step(ride, &[*lift, floors[left], floors[stop]]);
                }
                task.step(
                    action,
                    &[passenger, *lift, floors[stop], floors[load], floors[1 - load]],
                );
            }
            floor = exit;
        }
    }
    Ok(())
}

/// The floors that a group of lifts serves.
struct Shaft<'a> {
    floors: &'a [Object],
    stops: Vec<usize>,
}

impl Shaft<'_> {
    /// Puts empty lifts at random stops, and returns those.
    fn install(
        &self,
        task: &mut Draft,
        lifts: &[Object],
        capacity: usize,
        random: &mut Random,
    ) -> Vec<usize> {
        let positions: Vec<_> = lifts.iter().map(|_| random.pick(&self.stops)).collect();
        for (&lift, &position) in lifts.iter().zip(&positions) {
            task.fact("lift-at", &[lift, self.floors[position]]);
            task.fact("passengers", &[lift, self.floors[0]]);
            for &load in &self.floors[1..=capacity] {
                task.fact("can-hold", &[lift, load]);
            }
            for &stop in &self.stops {
                task.fact("reachable-floor", &[lift, self.floors[stop]]);
            }
        }
        positions
    }

    fn price(&self, task: &mut Draft, function: &str, stop_cost: usize, floor_cost: usize) {
        for (index, &lower) in self.stops.iter().enumerate() {
            for &higher in &self.stops[index + 1..] {
                let cost = stop_cost + floor_cost * (higher - lower);
                task.value(function, &[self.floors[lower], self.floors[higher]], cost);
            }
        }
    }
}

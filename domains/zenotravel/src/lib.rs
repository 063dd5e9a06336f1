//! Zenotravel: planes and people start anywhere. All tanks are empty, as in Autoscale's tasks.

use bdl_generate::{Draft, Journey, Random, Result, check_size, hop};

bdl_generate::generator!("zenotravel.bdl", "domain.pddl", draw);

const FULL_TANK: usize = 6;
const PLANE_GOAL_CHANCE: f64 = 0.3;
const PERSON_GOAL_CHANCE: f64 = 0.97;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(4 * params.planes + 8 * params.people + params.cities)?;
    let planes = task.objects("plane", params.planes, "aircraft");
    let people = task.objects("person", params.people, "person");
    let cities = task.objects("city", params.cities, "city");
    let levels = task.counter("fl", FULL_TANK, "flevel");

    task.chain("next", &levels);
    for &plane in &planes {
        task.fact("fuel-level", &[plane, levels[0]]);
    }
    let mut planes = Journey::draw_some(&planes, &cities, PLANE_GOAL_CHANCE, random);
    let people = Journey::draw_some(&people, &cities, PERSON_GOAL_CHANCE, random);
    task.journeys("at", &planes, &cities);
    task.journeys("at", &people, &cities);

    // In the witness one plane carries one person at a time. Then all planes fly to their goals.
    let fly = |task: &mut Draft, plane: &mut Journey, city| {
        if let Some(left) = hop(&mut plane.position, city) {
            task.step("refuel", &[plane.traveller, cities[left], levels[0], levels[1]]);
            task.step("fly", &[plane.traveller, cities[left], cities[city], levels[1], levels[0]]);
        }
    };
    for (person, origin, destination) in Journey::all_pending(&people) {
        for (city, action) in [(origin, "board"), (destination, "debark")] {
            fly(task, &mut planes[0], city);
            task.step(action, &[person, planes[0].traveller, cities[city]]);
        }
    }
    for plane in &mut planes {
        if let Some(city) = plane.destination {
            fly(task, plane, city);
        }
    }
    Ok(())
}

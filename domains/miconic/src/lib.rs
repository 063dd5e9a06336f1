//! Miconic: the lift starts on the lowest floor, and every passenger changes floors.

use bdl_generate::{Draft, Journey, Random, Result, check_size, hop};

bdl_generate::generator!("miconic.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(params.floors * params.floors / 2 + 7 * params.passengers)?;
    let passengers = task.objects("p", params.passengers, "passenger");
    let floors = task.counter("f", params.floors - 1, "floor");

    task.total_order("above", &floors);
    task.fact("lift-at", &[floors[0]]);
    let (mut entries, mut exits) = (Vec::new(), Vec::new());
    let journeys = Journey::draw_distinct(&passengers, &floors, random);
    for (passenger, origin, destination) in Journey::all_pending(&journeys) {
        task.fact("origin", &[passenger, floors[origin]]);
        task.fact("destin", &[passenger, floors[destination]]);
        task.goal("served", &[passenger]);
        entries.push((origin, "board", passenger));
        exits.push((destination, "depart", passenger));
    }

    // The witness boards everybody on the way up, and delivers them on the way down.
    entries.sort_by_key(|&(floor, ..)| floor);
    exits.sort_by_key(|&(floor, ..)| floor);
    let mut position = 0;
    for (floor, action, passenger) in entries.into_iter().chain(exits.into_iter().rev()) {
        if let Some(left) = hop(&mut position, floor) {
            task.step(if left < floor { "up" } else { "down" }, &[floors[left], floors[floor]]);
        }
        task.step(action, &[floors[floor], passenger]);
    }
    Ok(())
}

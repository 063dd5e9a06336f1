//! Ferry: the ferry starts anywhere, and each car must get from one location to another.

use bdl_generate::{Draft, Journey, Random, Result, check_size, hop};

bdl_generate::generator!("ferry.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(6 * params.cars + params.locations)?;
    let cars = task.objects("car", params.cars, "car");
    let locations = task.objects("loc", params.locations, "location");

    let mut ferry = random.pick(&locations);
    task.fact("at-ferry", &[ferry]);
    task.fact("empty-ferry", &[]);
    let journeys = Journey::draw_distinct(&cars, &locations, random);
    task.journeys("at", &journeys, &locations);

    for (car, origin, destination) in Journey::all_pending(&journeys) {
        for (action, port) in [("board", locations[origin]), ("debark", locations[destination])] {
            if let Some(left) = hop(&mut ferry, port) {
                task.step("sail", &[left, port]);
            }
            task.step(action, &[car, port]);
        }
    }
    Ok(())
}

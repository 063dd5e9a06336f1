//! Hiking: everything starts at the head of the trail. Only whether a tent stands is random.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("hiking.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size((params.n_couples + 8) * (params.n_places + 8) + params.n_cars)?;
    let cars = task.objects("car", params.n_cars, "car");
    let tents = task.objects("tent", params.n_couples, "tent");
    let couples = task.objects("couple", params.n_couples, "couple");
    let places = task.objects("place", params.n_places, "place");
    let guys = task.objects("guy", params.n_couples, "person");
    let girls = task.objects("girl", params.n_couples, "person");

    let (start, end) = (places[0], places[places.len() - 1]);
    task.chain("next", &places);
    for &car in &cars {
        task.fact("at_car", &[car, start]);
    }
    let is_up: Vec<_> = tents.iter().map(|_| random.chance(0.5)).collect();
    for (i, &couple) in couples.iter().enumerate() {
        task.fact("partners", &[couple, guys[i], girls[i]]);
        task.fact("at_person", &[guys[i], start]);
        task.fact("at_person", &[girls[i], start]);
        task.fact("at_tent", &[tents[i], start]);
        task.fact(if is_up[i] { "up" } else { "down" }, &[tents[i]]);
        task.fact("walked", &[couple, start]);
        task.goal("walked", &[couple, end]);
    }

    // In the witness one couple does all the driving, with two cars and one tent.
    let (guy, girl, tent) = (guys[0], girls[0], tents[0]);
    for &[here, there] in places.array_windows() {
        if here != start || is_up[0] {
            task.step("put_down", &[guy, here, tent]);
        }
        task.step("drive_tent", &[guy, here, there, cars[0], tent]);
        task.step("drive", &[girl, here, there, cars[1]]);
        task.step("put_up", &[guy, there, tent]);
        task.step("drive_passenger", &[guy, there, here, cars[0], girl]);
        for (i, &couple) in couples.iter().enumerate() {
            task.step("walk_together", &[tent, there, guys[i], here, girls[i], couple]);
        }
        if there != end {
            task.step("drive_passenger", &[guy, there, here, cars[1], girl]);
            task.step("drive", &[guy, here, there, cars[0]]);
            task.step("drive", &[girl, here, there, cars[1]]);
        }
    }
    Ok(())
}

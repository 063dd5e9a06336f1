//! Depots: crates are stacked on random pallets, and most of them have a place in a goal stack.

use std::mem;

use bdl_generate::{Draft, Object, Random, Result, check_size, hop};

bdl_generate::generator!("depots.bdl", "domain.pddl", draw);

/// The crates with a goal are drawn with replacement, which leaves out about one in seven.
const GOAL_DRAWS_PER_CRATE: usize = 2;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let place_count = params.depots + params.distributors;
    let (pallet_count, hoist_count) =
        (params.pallets.max(place_count), params.hoists.max(place_count));
    check_size(10 * params.crates + 2 * (pallet_count + hoist_count) + params.trucks)?;
    let mut places = task.objects("depot", params.depots, "depot");
    places.extend(task.objects("distributor", params.distributors, "distributor"));
    let trucks = task.objects("truck", params.trucks, "truck");
    let pallets = task.objects("pallet", pallet_count, "pallet");
    let crates = task.objects("crate", params.crates, "crate");
    let hoists = task.objects("hoist", hoist_count, "hoist");

    let parked: Vec<_> = trucks.iter().map(|_| random.pick(&places)).collect();
    for (&truck, &place) in trucks.iter().zip(&parked) {
        task.fact("at", &[truck, place]);
    }
    for (&hoist, place) in hoists.iter().zip(random.covering(hoist_count, place_count)) {
        task.fact("at", &[hoist, places[place]]);
    }
    task.each("available", &hoists);
    let sites = random.covering(pallet_count, place_count);
    let start = stacks(&pallets, &crates, random);
    let goal = stacks(&pallets, &draw_wanted(&crates, random), random);

    // The witness collects all crates in one truck, and then unloads the goal's stacks.
    let (truck, mut position) = (trucks[0], parked[0]);
    let mut drive = |task: &mut Draft, place| {
        if let Some(left) = hop(&mut position, place) {
            task.step("drive", &[truck, left, place]);
        }
    };
    for (stack, &site) in start.iter().zip(&sites) {
        let (place, hoist) = (places[site], hoists[site]);
        task.fact("at", &[stack[0], place]);
        task.fact("clear", &[stack[stack.len() - 1]]);
        for &[below, top] in stack.array_windows().rev() {
            task.fact("at", &[top, place]);
            task.fact("on", &[top, below]);
            drive(task, place);
            task.step("lift", &[hoist, top, below, place]);
            task.step("load", &[hoist, top, truck, place]);
        }
    }
    for (stack, &site) in goal.iter().zip(&sites) {
        let (place, hoist) = (places[site], hoists[site]);
        for &[below, top] in stack.array_windows() {
            task.goal("on", &[top, below]);
            drive(task, place);
            task.step("unload", &[hoist, top, truck, place]);
            task.step("drop", &[hoist, top, below, place]);
        }
    }
    Ok(())
}

/// Each pallet and what is on it, after the crates have gone in order onto random stacks.
fn stacks(pallets: &[Object], crates: &[Object], random: &mut Random) -> Vec<Vec<Object>> {
    let mut stacks: Vec<_> = pallets.iter().map(|&pallet| vec![pallet]).collect();
    for &top in crates {
        stacks[random.below(pallets.len())].push(top);
    }
    stacks
}

/// The crates with a goal, in the order in which they were first drawn.
fn draw_wanted(crates: &[Object], random: &mut Random) -> Vec<Object> {
    let mut drawn = vec![false; crates.len()];
    let draws = (0..GOAL_DRAWS_PER_CRATE * crates.len()).map(|_| random.below(crates.len()));
    draws
        .filter(|&index| !mem::replace(&mut drawn[index], true))
        .map(|index| crates[index])
        .collect()
}

//! Rovers: each rover drives on a tree of its own, and goals are drawn from what some rover can do.

mod images;
mod planet;
mod rover;

use bdl_generate::{Draft, Graph, Random, Result, check_size};
use planet::{Planet, Science, some_of_three};
use rover::Rover;

bdl_generate::generator!("rovers.bdl", "domain.pddl", draw);

const SIGHT_DRAWS_PER_WAYPOINT: usize = 5;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { waypoints: count, objectives, goals, .. } = *params;
    let facts = count * (12 + 2 * params.rovers + objectives / 2) + 6 * params.cameras;
    check_size(facts + params.rovers * objectives + 50 * goals)?;
    let [lander] = task.named(["general"], "lander");
    let names = task.objects("rover", params.rovers, "rover");
    let stores = task.objects("store", params.rovers, "store");
    let waypoints = task.objects("waypoint", count, "waypoint");

    let sight = Graph::from_pair_draws(count, SIGHT_DRAWS_PER_WAYPOINT, random);
    let mut planet = Planet { waypoints, sight, lander, base: random.below(count) };
    let mut rovers: Vec<_> = (names.into_iter().zip(stores))
        .map(|(name, store)| Rover::draw(task, name, store, &mut planet, random))
        .collect();
    task.edges("visible", &planet.sight, &planet.waypoints);
    task.fact("at_lander", &[lander, planet.waypoints[planet.base]]);
    task.fact("channel_free", &[lander]);

    let abilities: Vec<_> = rovers.iter().map(|_| some_of_three(random)).collect();
    let [soil, rock, imaging] = [0, 1, 2].map(|kind| Science {
        able: (0..rovers.len()).filter(|&rover| abilities[rover][kind]).collect(),
        goals: random.between(1, goals) + goals / 3,
    });
    // The witness achieves each goal as it is drawn.
    draw_samples(task, "soil", soil, &mut rovers, &planet, random);
    draw_samples(task, "rock", rock, &mut rovers, &planet, random);
    images::draw(task, [params.cameras, objectives], imaging, &mut rovers, &planet, random);
    Ok(())
}

/// Scatters soil or rock, and makes goals of sites that an equipped rover reaches.
fn draw_samples(
    task: &mut Draft,
    kind: &str,
    science: Science,
    rovers: &mut [Rover],
    planet: &Planet,
    random: &mut Random,
) {
    let Planet { waypoints, .. } = planet;
    let mut has_sample = Vec::new();
    for &waypoint in waypoints {
        let is_site = random.below(waypoints.len()) < waypoints.len().div_ceil(2);
        if is_site {
            task.fact(&format!("at_{kind}_sample"), &[waypoint]);
        }
        has_sample.push(is_site);
    }
    // A site is listed for each rover that reaches it, and so is that much likelier to be a goal.
    let mut jobs = Vec::new();
    for rover in science.able {
        task.fact(&format!("equipped_for_{kind}_analysis"), &[rovers[rover].name]);
        jobs.extend(rovers[rover].terrain.nodes().iter().map(|&site| (site, rover)));
    }
    random.shuffle(&mut jobs);
    jobs.retain(|&(site, _)| std::mem::take(&mut has_sample[site]));
    for (site, rover) in jobs.into_iter().take(science.goals) {
        let rover = &mut rovers[rover];
        task.goal(&format!("communicated_{kind}_data"), &[waypoints[site]]);
        rover.navigate(task, site, planet);
        task.step(&format!("sample_{kind}"), &[rover.name, rover.store, waypoints[site]]);
        task.step("drop", &[rover.name, rover.store]);
        rover.send(task, kind, &[waypoints[site]], planet);
    }
}

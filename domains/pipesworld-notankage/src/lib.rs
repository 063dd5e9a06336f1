//! Pipesworld: batches of random products lie anywhere in a random network, and the goal is where
//! some of them are after many random pushes and pops.
//!
//! The variant with tankage is this one with more rules, so its crate calls [`draw_world`] too.

mod network;
mod tanks;

use bdl_generate::{Draft, Random, Result, check_size, check_work};
use network::Network;
pub use network::World;

bdl_generate::generator!("pipesworld-notankage.bdl", "domain.pddl", draw);

/// A round has one run of pushes or pops for each batch. After the least number of rounds, the walk
/// goes on only while too few batches have changed their area.
const LEAST_ROUNDS: usize = 20;
const MOST_ROUNDS: usize = 60;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { areas, pipes, volume, batches, goals } = *params;
    draw_world(&World { areas, pipes, volume, batches, goals, tankage: None }, random, task)
}

/// Draws a task of either variant.
pub fn draw_world(world: &World, random: &mut Random, task: &mut Draft) -> Result {
    let World { areas, pipes, volume, batches, goals, tankage } = *world;
    let slots = tankage.map_or(0, |share| areas * (5 + share.ceil_times(batches)));
    check_size(2 * slots + LEAST_ROUNDS * batches * (2 + volume / pipes))?;
    check_work(&[MOST_ROUNDS, batches, 1 + volume / pipes, batches / areas])?;
    let mut network = Network::draw(task, world, random);

    let origins = network.whereabouts();
    let has_moved = |now: &[Option<usize>], batch: usize| now[batch] != origins[batch];
    let mut now = origins.clone();
    for round in 1..=MOST_ROUNDS {
        (0..batches).for_each(|_| network.pump(task, random));
        now = network.whereabouts();
        let delivered =
            (0..batches).filter(|&batch| now[batch].is_some() && has_moved(&now, batch));
        if round >= LEAST_ROUNDS && delivered.count() >= goals {
            break;
        }
    }
    // A batch that starts in a pipe may be one push from its goal, so it is the second choice.
    let mut stored = random.permutation(batches);
    stored.sort_by_key(|&batch| (!has_moved(&now, batch), origins[batch].is_none()));
    let stored = stored.into_iter().filter_map(|batch| Some((batch, now[batch]?)));
    network.demand(task, stored.take(goals));
    Ok(())
}

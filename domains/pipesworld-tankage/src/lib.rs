//! Pipesworld with tankage: as without, but an area has room for only some batches of each product.

use bdl_domain_pipesworld_notankage::{World, draw_world};
use bdl_generate::{Draft, Random, Result};

bdl_generate::generator!("pipesworld-tankage.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { areas, pipes, volume, batches, goals, tankage } = *params;
    let world = World { areas, pipes, volume, batches, goals, tankage: Some(tankage) };
    draw_world(&world, random, task)
}

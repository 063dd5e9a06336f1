//! Farmland with cars, whose cost the harvest must also cover. In the witness everyone walks.

use bdl_domain_farmland::draw_farms;
use bdl_generate::{Draft, Random, Result};

bdl_generate::generator!("fo-farmland.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    task.value("num-of-cars", &[], 0);
    draw_farms(params.farms, params.workers, random, task, |harvest| {
        format!("(- {harvest} (cost))")
    })
}

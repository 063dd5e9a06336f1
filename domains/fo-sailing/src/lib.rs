//! Sailing with speeds. Boats start at the lowest, which is that of plain sailing.

use bdl_domain_sailing::draw_rescue;
use bdl_generate::{Draft, Random, Result};

bdl_generate::generator!("fo-sailing.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    for boat in draw_rescue(params.boats, params.people, params.distance, random, task)? {
        task.value("v", &[boat], 1);
    }
    Ok(())
}

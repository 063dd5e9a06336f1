//! Counters with rates, which all start at 0.

use bdl_domain_counters::draw_counters;
use bdl_generate::{Draft, Random, Result};

bdl_generate::generator!("fo-counters.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    task.minimize_cost();
    draw_counters(params.counters, params.max_int, random, task, |task, counter| {
        task.value("rate_value", &[counter], 0);
        task.step("increase_rate", &[counter]);
    })
}

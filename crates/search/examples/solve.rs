//! Solves one task, for profiling a planner without building the whole command.
//!
//!     cargo run --release -p bdl-search --example solve -- domain.pddl p01.pddl lmcut

use std::{env, error::Error, fs, time::Instant};

use bdl_ground::{Limits, ground};
use bdl_pddl::{Domain, Problem};
use bdl_search::{Ending, Planner};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, domain, problem, planner] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: solve DOMAIN PROBLEM PLANNER".into());
    };
    let planner: Planner = planner.parse()?;
    let start = Instant::now();
    let domain = Domain::parse(&fs::read_to_string(domain)?).map_err(|it| format!("{it:?}"))?;
    let problem =
        Problem::parse(&domain, &fs::read_to_string(problem)?).map_err(|it| format!("{it:?}"))?;
    let task = ground(&domain, &problem, Limits::default())?;
    let (variables, facts, operators) = (task.variables.len(), task.facts(), task.costs.len());
    let elapsed = start.elapsed();
    eprintln!("{variables} variables, {facts} facts, {operators} operators after {elapsed:.1?}");

    let (ending, statistics) = planner.solve(&task, |_| true);
    eprintln!("{statistics:?} after {:.1?}", start.elapsed());
    let Ending::Solved(plan) = ending else { return Err(format!("{ending:?}").into()) };
    let steps: String = plan.iter().map(|&it| task.show(it, &domain, &problem) + "\n").collect();
    let cost: f64 = plan.iter().map(|&it| f64::from(task.costs[it as usize])).sum();
    println!("{steps}; cost = {}", cost / f64::from(task.cost_scale));
    Ok(())
}

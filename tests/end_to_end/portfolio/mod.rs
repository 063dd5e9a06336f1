//! `bdl portfolio`, on a small table whose right answers are known, and with stand-in planners.

mod cedalion;
mod evaluate;
mod export;
mod guide;
mod inputs;
mod planner;
mod reference;
mod solve;
mod train;

use itertools::Itertools;
use serde_json::json;

use crate::sandbox::Sandbox;

/// Six domains of ten tasks, at a limit of 100 s. `narrow` solves the domains of small width and
/// `wide` the others, in 8 s per unit of size. `quick` solves sizes up to 3 at once, but dearly.
fn sandbox() -> Sandbox {
    let mut runs = vec!["domain,problem,algorithm,coverage,time,cost,time_limit".to_owned()];
    let mut features = vec!["domain,problem,width,size".to_owned()];
    for (domain, size) in (0..6).cartesian_product(1..=10) {
        let (task, is_wide) = (format!("d{domain},p{size}.pddl"), domain % 3 == 2);
        features.push(format!("{task},{},{size}", if is_wide { 20 } else { 2 }));
        let planners = [
            ("narrow", !is_wide, 8 * size, 10),
            ("wide", is_wide, 8 * size, 10),
            ("quick", size <= 3, 1, 40),
        ];
        runs.extend(planners.map(|(planner, solves, time, cost)| match solves {
            true => format!("{task},{planner},1,{time},{cost},100"),
            false => format!("{task},{planner},0,,,100"),
        }));
    }
    let sandbox = Sandbox::new();
    sandbox.write("runs.csv", runs.join("\n")).write("features.csv", features.join("\n"));
    sandbox
}

/// Writes `p.json` as a user would, with these planners and seconds.
fn schedule(sandbox: &Sandbox, turns: &[(&str, f64)]) {
    let slices =
        turns.iter().map(|(planner, seconds)| json!({"planner": planner, "seconds": seconds}));
    let limit: f64 = turns.iter().map(|(_, seconds)| seconds).sum();
    let file = json!({"version": 1, "method": "by hand", "time_limit": limit, "schedule": slices.collect_vec()});
    sandbox.write("p.json", file.to_string());
}

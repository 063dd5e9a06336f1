//! What heuristics say of the initial state, and how far a short search gets.

use std::time::Instant;

use bdl_ground::Task;
use bdl_search::{Ending, Planner, Statistics};

use crate::sheet::Sheet;

/// The probe is bounded by steps, so that its features are the same on every machine.
const PROBE_EXPANSIONS: u64 = 500;

/// `None` if the deadline passes.
pub(crate) fn compute(task: &Task, deadline: Instant) -> Option<Sheet> {
    let run = |planner: &str, expansions| {
        let planner: Planner = planner.parse().expect("the probes are well formed");
        let go_on =
            |so_far: &Statistics| so_far.expansions < expansions && Instant::now() < deadline;
        Some(planner.solve(task, go_on)).filter(|_| Instant::now() < deadline)
    };
    let mut sheet = Sheet::default();
    for heuristic in ["hmax", "lmcut", "hadd", "ff"] {
        let estimate = run(&format!("astar(heuristic={heuristic})"), 0)?.1.initial_estimate;
        let cost = estimate.map(|cost| f64::from(cost) / f64::from(task.cost_scale));
        sheet.put(format!("probe_initial_{heuristic}"), cost);
    }

    let (ending, probe) = run("lazy-ff", PROBE_EXPANSIONS)?;
    let (first, best) = (probe.initial_estimate.unwrap_or(0), probe.best_estimate.unwrap_or(0));
    let is_solved = matches!(ending, Ending::Solved(_));
    let progress = if is_solved { first } else { first - best };
    sheet.put("probe_relaxed_plan_length", probe.initial_estimate.map(f64::from));
    sheet.flag("probe_solved", is_solved);
    sheet.count("probe_expansions", probe.expansions as usize);
    sheet.ratio("probe_progress", progress as usize, first as usize);
    sheet.ratio("probe_branching", probe.generated as usize, probe.expansions as usize);
    sheet.ratio("probe_dead_end_share", probe.dead_ends as usize, probe.evaluations as usize);
    Some(sheet)
}

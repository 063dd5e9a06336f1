//! Searches for numeric tasks, and the planner `numeric`.

mod astar;
mod changes;
mod distance;
mod dynamics;
mod eager;
mod lazy;
mod novelty;
mod relaxation;
mod signs;
mod states;
mod subgoaling;

use bdl_ground::NumericTask;

use self::{astar::AStar, dynamics::Dynamics, eager::Eager, lazy::Lazy, subgoaling::Subgoaling};
use super::{
    explorer::HELPFUL,
    lama::{LAMA, LOOKAHEAD, NOVELTY},
    team::Team,
};
use crate::{
    heuristics::{COSTS, HEURISTIC},
    options::{Options, Parameter, Values},
    search::{Ending, Monitor, SearchComponent},
};

pub(super) const SUBGOALING: SearchComponent = SearchComponent {
    name: "subgoaling",
    description: "Greedy search for numeric tasks, with helpful actions and novelty; like `lama` on others",
    options: &[(&NOVELTY, "true"), (&LOOKAHEAD, "true"), (&DISTANCE, "true"), (&COSTS, "unit")],
    prunes: false,
    is_optimal: |_| false,
    run: LAMA.run,
};

const DISTANCE: Parameter = Parameter {
    name: "distance",
    values: Values::Switch,
    description: "Give half of the effort to a search that only measures how far the goals are from holding",
};

/// Runs the numeric form of a search, if it has one.
pub(crate) fn run(
    search: &SearchComponent,
    task: &NumericTask,
    options: &Options,
    monitor: &mut Monitor<'_>,
) -> Ending {
    let dynamics = &Dynamics::new(task);
    match (search.name, options.choice(&HEURISTIC)) {
        ("gbfs" | "subgoaling", _) if options.choice(&COSTS) == Some("real") => {
            Ending::Unsupported("numeric fluents with `costs=real`")
        }
        ("gbfs", _) if options.is_on(&HELPFUL) => Ending::Unsupported(
            "numeric fluents in `gbfs` with `helpful`; `numeric` has helpful actions",
        ),
        ("astar", Some("blind")) => AStar::run(dynamics, None, monitor),
        ("astar", Some("hmax")) => AStar::run(dynamics, Some(Subgoaling::new(dynamics)), monitor),
        ("gbfs", Some(name @ ("hadd" | "ff"))) => {
            let mut heuristic = Subgoaling::new(dynamics);
            let estimate = |state: &[u64]| {
                let estimates = heuristic.relaxed_plan(state)?;
                Some(if name == "ff" { estimates.length } else { estimates.additive })
            };
            monitor.run(Eager::new(dynamics, estimate, 0, false))
        }
        ("subgoaling", _) => {
            let has_novelty = options.is_on(&NOVELTY);
            let lazy = Lazy::new(dynamics, has_novelty, options.is_on(&LOOKAHEAD));
            if !options.is_on(&DISTANCE) {
                return monitor.run(lazy);
            }
            let estimate = |state: &[u64]| Some(distance::of_all(dynamics, state, &task.goal));
            monitor.run(Team(
                lazy,
                Eager::new(dynamics, estimate, distance::effort(task, &task.goal), has_novelty),
            ))
        }
        _ => Ending::Unsupported(
            "numeric fluents in this search; `numeric`, `gbfs-ff`, `hmax` and `blind` take them",
        ),
    }
}

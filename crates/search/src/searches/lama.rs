//! The planner `lama`: a search on FF and landmarks, and a second one that looks ahead.

use bdl_ground::Task;

use super::{alternation::Alternation, explorer::Explorer, lookahead::Lookahead, team::Team};
use crate::{
    heuristics::{COSTS, Estimate, Inputs, RelaxedPlan},
    landmarks::LandmarkCount,
    options::{Options, Parameter, Values},
    search::{Ending, Monitor, SearchComponent},
    space::Transitions,
};

pub(super) const LAMA: SearchComponent = SearchComponent {
    name: "lama",
    description: "Lazy greedy search that takes turns between FF, landmarks and novelty",
    options: &[(&NOVELTY, "true"), (&LOOKAHEAD, "true"), (&REASONABLE, "true"), (&COSTS, "unit")],
    prunes: true,
    is_optimal: |_| false,
    run,
};

pub(super) const NOVELTY: Parameter = Parameter {
    name: "novelty",
    values: Values::Switch,
    description: "Give turns to states that have a new fact, or a new pair of facts",
};

pub(super) const LOOKAHEAD: Parameter = Parameter {
    name: "lookahead",
    values: Values::Switch,
    description: "Give half of the effort to a search that follows relaxed plans, and restarts",
};

const REASONABLE: Parameter = Parameter {
    name: "reasonable",
    values: Values::Switch,
    description: "Count a landmark again while one that will destroy it is still to come",
};

fn run(task: &Task, options: &Options, monitor: &mut Monitor<'_>) -> Ending {
    let (inputs, transitions) = (Inputs::new(task, options), Transitions::new(task));
    let landmarks = LandmarkCount::new(task, inputs.relaxation(), options.is_on(&REASONABLE));
    let search = || {
        let ff = Box::new(RelaxedPlan::new(inputs.relaxation(), Estimate::Ff));
        let explorer = Explorer::new(&transitions, options, ff);
        Alternation::new(explorer, landmarks.clone(), options.is_on(&NOVELTY))
    };
    match options.is_on(&LOOKAHEAD) {
        true => monitor.run(Team(Lookahead::new(search()), search())),
        false => monitor.run(search()),
    }
}

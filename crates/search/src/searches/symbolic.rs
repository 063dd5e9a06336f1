//! Uniform-cost search on BDDs, which [`bdl_symbolic`] does.

use bdl_ground::Task;
use bdl_symbolic::{Direction, TooLarge};

use crate::{
    options::{Options, Parameter, Values},
    search::{Ending, Monitor, Search, SearchComponent, Statistics, Step},
};

pub(super) const BDD: SearchComponent = SearchComponent {
    name: "bdd",
    description: "Uniform-cost search on sets of states, held as binary decision diagrams",
    options: &[(&DIRECTION, "both")],
    prunes: false,
    is_optimal: |_| true,
    run,
};

const DIRECTION: Parameter = Parameter {
    name: "direction",
    values: Values::Choice(|| vec!["both", "forward", "backward"]),
    description: "Where the search starts: at `both` ends, or only `forward` or `backward`",
};

fn run(task: &Task, options: &Options, monitor: &mut Monitor<'_>) -> Ending {
    let only = match options.choice(&DIRECTION) {
        Some("forward") => Some(Direction::Forward),
        Some("backward") => Some(Direction::Backward),
        _ => None,
    };
    let regrouped = bdl_symbolic::regrouped(task);
    match bdl_symbolic::Search::new(regrouped.as_ref().unwrap_or(task), only) {
        Ok(search) => monitor.run(search),
        Err(TooLarge) => Ending::Unsupported("states of more than 32,000 bits in symbolic search"),
    }
}

impl Search for bdl_symbolic::Search<'_> {
    fn step(&mut self) -> Step {
        self.advance().map_break(|plan| plan.map_or(Ending::Unsolvable, Ending::Solved))
    }

    /// It handles no single states, and so has none to count.
    fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}

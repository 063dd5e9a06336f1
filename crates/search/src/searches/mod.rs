//! The searches.

mod astar;
mod climbing;
mod explorer;
mod greedy;
mod novelty;
mod open_list;
mod symbolic;
mod width;

use crate::search::SearchComponent;

pub(crate) const SEARCHES: &[&SearchComponent] = &[
    &astar::ASTAR,
    &greedy::EAGER,
    &greedy::LAZY,
    &climbing::PLAIN,
    &climbing::ENFORCED,
    &width::WIDTH,
    &symbolic::BDD,
];

//! The searches.

mod alternation;
mod astar;
mod climbing;
mod decoupled;
mod edges;
mod explorer;
mod greedy;
mod lama;
mod lookahead;
mod novelty;
pub(crate) mod numeric;
mod open_list;
mod symbolic;
mod team;
mod width;

use crate::search::SearchComponent;

pub(crate) const SEARCHES: &[&SearchComponent] = &[
    &astar::ASTAR,
    &greedy::EAGER,
    &greedy::LAZY,
    &climbing::PLAIN,
    &climbing::ENFORCED,
    &width::WIDTH,
    &lama::LAMA,
    &symbolic::BDD,
    &decoupled::FORK,
    &numeric::SUBGOALING,
];

//! Estimates of the cost from a state to the goal.

mod blind;
mod costs;
mod factoring;
mod heuristic;
mod landmark_cut;
mod network;
mod queue;
mod relaxation;
mod relaxed_plan;
mod scp;

pub(crate) use costs::COSTS;
pub(crate) use heuristic::{Heuristic, HeuristicComponent, Inputs};
pub(crate) use landmark_cut::LandmarkCut;
pub(crate) use network::Network;
pub(crate) use relaxation::Relaxation;
pub(crate) use relaxed_plan::{Estimate, RelaxedPlan};

use crate::options::{Options, Parameter, Values};

pub(crate) const HEURISTICS: &[&HeuristicComponent] = &[
    &blind::BLIND,
    &relaxed_plan::H_MAX,
    &landmark_cut::LM_CUT,
    &scp::SCP,
    &relaxed_plan::H_ADD,
    &relaxed_plan::FF,
];

pub(crate) const HEURISTIC: Parameter = Parameter {
    name: "heuristic",
    values: Values::Choice(|| HEURISTICS.iter().map(|heuristic| heuristic.name).collect()),
    description: "The estimate that guides the search",
};

/// The heuristic that the options name, if the search has that option.
pub(crate) fn chosen(options: &Options) -> Option<&'static HeuristicComponent> {
    let name = options.choice(&HEURISTIC)?;
    HEURISTICS.iter().copied().find(|heuristic| heuristic.name == name)
}

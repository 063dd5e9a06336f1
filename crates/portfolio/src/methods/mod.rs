//! The ways to learn a portfolio. Each is one file, and one entry in [`METHODS`].

mod asap;
mod bus;
mod forest;
mod greedy;
mod ibacop;
mod ibacop2;
mod lasso;
mod method;
mod mlp;
mod neighbours;
mod optimal;
mod pbp;
mod recipe;
mod selector;
mod settings;
mod single_best;
mod stone_soup;
mod tree;
mod uniform;

pub(crate) use self::{
    method::Fitted,
    optimal::{best_allotment, best_schedule},
};
use self::{method::Learner, settings::Settings};
pub use self::{method::Method, recipe::Recipe, settings::Setting};

/// All methods.
pub static METHODS: &[&Method] = &[
    &single_best::METHOD,
    &uniform::METHOD,
    &stone_soup::METHOD,
    &greedy::METHOD,
    &ibacop::METHOD,
    &optimal::METHOD,
    &pbp::METHOD,
    &asap::METHOD,
    &bus::METHOD,
    &ibacop2::METHOD,
    &lasso::METHOD,
    &tree::METHOD,
    &forest::METHOD,
    &mlp::METHOD,
    &neighbours::METHOD,
];

//! Planners: from what the user typed to a command line with an identity.
//!
//! A [`Catalog`] finds the [`Planner`] behind a name: an embedded planner, a preset, a table of
//! `bdl.toml`, a command, a portfolio or an encoding. The planner says how it is called and how to
//! read what it prints. This crate builds those that come from git, and runs none of them.

mod assignment;
mod call;
mod catalog;
mod checkout;
mod config;
mod declared;
mod downward;
mod error;
mod factors;
mod git;
mod identity;
mod installation;
mod notation;
mod planner;
mod preset_readings;
mod presets;
mod programs;
mod python;
mod reading;
mod recipe;
mod scripts;
mod validator;
mod words;
mod worker;

pub use assignment::Assignment;
pub use call::Call;
pub use catalog::{Availability, Catalog};
pub use checkout::{Building, Revision};
pub use config::Config;
pub use downward::downward_arguments;
pub use error::{Error, Result};
pub use factors::{Combination, Factors, Space};
pub use planner::Planner;
pub use validator::Validator;
pub use words::{DOMAIN_FILE, PROBLEM_FILE};
pub use worker::{Embedded, Encoding, PortfolioFile, Worker};

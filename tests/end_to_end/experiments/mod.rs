//! Experiments: limits, outcomes, the store, planners, sweeps and Slurm.

pub(crate) mod bench;
mod budget;
mod cleaning;
mod drivers;
mod layouts;
mod limits;
mod obstacles;
mod outcomes;
mod planners;
mod presets;
mod resuming;
mod reusing;
pub(crate) mod revisions;
mod rewriting;
mod slurm;
mod slurm_sites;
mod spoiled;
mod sweep;
mod watching;

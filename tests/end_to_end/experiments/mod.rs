//! Experiments: limits, outcomes, the store, planners, sweeps and Slurm.

pub(crate) mod bench;
mod cleaning;
mod limits;
mod outcomes;
mod planners;
mod presets;
mod resuming;
mod slurm;
mod sweep;

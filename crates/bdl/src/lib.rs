//! Build planning benchmarks, run planners on them, and compare the results.
//!
//! This is the library's face: a module per workflow, each joining the small crates below it. The
//! `bdl` command adds only flags, progress and exit codes.

pub mod analysis;
pub mod build;
pub mod dataset;
pub mod domain;
mod error;
pub mod experiment;
pub mod files;
pub mod hunt;
pub mod planning;
pub mod portfolio;
pub mod reformulation;

pub use bdl_design as design;
pub use bdl_exec as exec;
pub use bdl_features as features;
pub use bdl_forecast as forecast;
pub use bdl_formats as formats;
pub use bdl_generate as generate;
pub use bdl_ground as ground;
pub use bdl_observe as observe;
pub use bdl_optimize as optimize;
pub use bdl_pddl as pddl;
pub use bdl_planners as planners;
pub use bdl_reformulate as reformulate;
pub use bdl_report as report;
pub use bdl_runs as runs;
pub use bdl_scaling as scaling;
pub use bdl_search as search;
pub use bdl_select as select;
pub use bdl_slurm as slurm;
pub use bdl_source as source;
pub use bdl_spec as spec;
pub use bdl_stats as stats;
pub use error::{Error, Result};

//! What an experiment consists of.

use std::{path::PathBuf, sync::Arc};

use bdl_exec::Planner;

use super::NamedTask;

/// Every planner on every task, some number of times.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// How `bdl status` shows it, ideally the command to repeat.
    pub title: String,
    /// Their names must differ.
    pub planners: Vec<Arc<Planner>>,
    /// Their names must differ.
    pub tasks: Vec<NamedTask>,
    /// How often each planner runs on each task.
    pub repetitions: u32,
    /// The folder for `properties`, plans and logs.
    pub out: PathBuf,
}

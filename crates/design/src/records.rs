//! What earlier work has found out about a domain.

use bdl_forecast::Ending;
use bdl_spec::{Configuration, Parameters};

/// What a designer may learn without paying for it.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// Tasks of the domain that were run.
    pub tasks: Vec<RecordedTask>,
    /// Sequences that an earlier search tried.
    pub sequences: Vec<Configuration>,
}

/// One task, and how some of the brief's planners did on it.
#[derive(Clone, Debug)]
pub struct RecordedTask {
    /// Its parameters.
    pub parameters: Parameters,
    /// Each planner's position, with its result.
    pub endings: Vec<(usize, Ending)>,
}

impl Records {
    /// All results of one planner.
    pub fn of(&self, planner: usize) -> impl Iterator<Item = Ending> {
        let all = self.tasks.iter().flat_map(|task| &task.endings);
        all.filter(move |(own, _)| *own == planner).map(|&(_, ending)| ending)
    }
}

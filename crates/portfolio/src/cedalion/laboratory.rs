//! How a search asks for runs.

use crate::Error;

/// Knows the options of a planner, and runs it.
pub trait Laboratory {
    /// Why it cannot go on.
    type Error: From<Error>;

    /// The number of values of each option.
    fn sizes(&self) -> Vec<usize>;

    /// The choices to try before any others.
    fn defaults(&self) -> Vec<Vec<usize>>;

    /// The configuration with the value of this index for each option, unless it is illegal.
    fn configuration(&mut self, choices: &[usize]) -> Option<Variant>;

    /// How many runs are worth making at a time.
    fn capacity(&self) -> usize;

    /// Makes the runs, and returns their results in the same order.
    fn run(&mut self, probes: &[Probe<'_>]) -> Result<Vec<Measurement>, Self::Error>;
}

/// A configuration of the planner.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name in a schedule. Choices that differ only in options without a say share it.
    pub name: String,
    /// For each option, whether it has a say.
    pub in_use: Vec<bool>,
}

/// A run that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    /// The name of a [`Variant`].
    pub planner: &'a str,
    /// The index of a training task.
    pub task: usize,
    /// When to cut it off.
    pub seconds: f64,
}

/// What came of a [`Probe`].
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    /// The seconds and the cost of each valid plan, in order of time.
    pub plans: Vec<(f64, f64)>,
    /// What the run cost.
    pub seconds: f64,
    /// Whether it was cut off, so that more time might bring more.
    pub was_cut_off: bool,
}

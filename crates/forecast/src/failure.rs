//! Where runs fail for other reasons than hardness.

use crate::{axes::distance, ending::Ending, record::TaskRuns};

/// The chance that a run fails: the share of failures among the nearest runs, or among those with
/// one of its choices if that is higher. Tasks far from all runs take after the nearest, so a
/// generator that gives up at some size is expected to give up at all larger ones.
pub(crate) struct Failures {
    /// A run's say falls by a factor of e over this distance.
    range: f64,
    /// Empty if nothing failed.
    tasks: Vec<(Vec<f64>, Count)>,
    /// By axis and coordinate.
    choices: Vec<((usize, f64), Count)>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    failed: f64,
    all: f64,
}

impl Count {
    fn add(&mut self, other: Self, weight: f64) {
        self.failed += weight * other.failed;
        self.all += weight * other.all;
    }

    /// One run that did not fail is imagined everywhere, so one failure decides nothing.
    fn chance(self) -> f64 {
        self.failed / (self.all + 1.0)
    }
}

impl Failures {
    /// `sizes` says for each axis whether it is a size, and not a choice.
    pub(crate) fn new(tasks: Vec<TaskRuns>, sizes: &[bool], range: f64) -> Self {
        let mut failures = Self { range, tasks: Vec::new(), choices: Vec::new() };
        if !tasks.iter().any(|task| task.endings.contains(&Ending::Failed)) {
            return failures;
        }
        for TaskRuns { coordinates, endings } in tasks {
            let failed = endings.iter().filter(|&&ending| ending == Ending::Failed).count();
            let count = Count { failed: failed as f64, all: endings.len() as f64 };
            for choice in coordinates.iter().copied().enumerate().filter(|&(axis, _)| !sizes[axis])
            {
                match failures.choices.iter_mut().find(|(known, _)| *known == choice) {
                    Some((_, total)) => total.add(count, 1.0),
                    None => failures.choices.push((choice, count)),
                }
            }
            failures.tasks.push((coordinates, count));
        }
        failures
    }

    pub(crate) fn chance(&self, coordinates: &[f64]) -> f64 {
        let away = |(task, _): &(Vec<f64>, _)| distance(task, coordinates);
        let distances: Vec<f64> = self.tasks.iter().map(away).collect();
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let mut nearby = Count::default();
        for (&(_, count), distance) in self.tasks.iter().zip(distances) {
            nearby.add(count, ((nearest - distance) / self.range).exp());
        }
        let made = self.choices.iter().filter(|&&((axis, value), _)| coordinates[axis] == value);
        made.map(|(_, count)| count.chance()).fold(nearby.chance(), f64::max)
    }
}

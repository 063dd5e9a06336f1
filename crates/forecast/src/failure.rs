//! Where runs fail for other reasons than hardness.

use crate::{
    axes::{Axes, distance},
    ending::Ending,
    priors::Priors,
    record::TaskRuns,
};

/// The chance that a run fails. It is the highest of three shares of failures: among the nearest
/// runs, among those with one of its choices, and among those on smaller tasks beyond which nothing
/// has worked. So a generator that gives up at some size is expected to give up at all larger ones.
pub(crate) struct Failures {
    /// A run's say falls by a factor of e over this distance.
    range: f64,
    /// Empty if nothing failed.
    tasks: Vec<(Vec<f64>, Count)>,
    /// The tasks that failed, where no task that is at least as large has worked.
    barriers: Vec<(Vec<f64>, Count)>,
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
    pub(crate) fn new(tasks: Vec<TaskRuns>, axes: &Axes, priors: &Priors) -> Self {
        let range = 0.5 * priors.region;
        let mut failures =
            Self { range, tasks: Vec::new(), barriers: Vec::new(), choices: Vec::new() };
        if !tasks.iter().any(|task| task.endings.contains(&Ending::Failed)) {
            return failures;
        }
        for TaskRuns { coordinates, endings } in tasks {
            let failed = endings.iter().filter(|&&ending| ending == Ending::Failed).count();
            let count = Count { failed: failed as f64, all: endings.len() as f64 };
            let all = coordinates.iter().copied().enumerate();
            for choice in all.filter(|&(axis, value)| axes.names_a_value(axis, value)) {
                match failures.choices.iter_mut().find(|(known, _)| *known == choice) {
                    Some((_, total)) => total.add(count, 1.0),
                    None => failures.choices.push((choice, count)),
                }
            }
            failures.tasks.push((coordinates, count));
        }
        let is_passed = |task: &[f64]| {
            failures
                .tasks
                .iter()
                .any(|(other, count)| count.failed < count.all && axes.dominates(other, task))
        };
        let barriers =
            failures.tasks.iter().filter(|(task, count)| count.failed > 0.0 && !is_passed(task));
        Self { barriers: barriers.cloned().collect(), ..failures }
    }

    pub(crate) fn chance(&self, axes: &Axes, coordinates: &[f64]) -> f64 {
        let away = |(task, _): &(Vec<f64>, _)| distance(task, coordinates);
        let distances: Vec<f64> = self.tasks.iter().map(away).collect();
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let mut nearby = Count::default();
        for (&(_, count), distance) in self.tasks.iter().zip(distances) {
            nearby.add(count, ((nearest - distance) / self.range).exp());
        }
        // These count half, as a single unlucky seed must not stop all larger runs.
        let mut below = Count::default();
        for &(_, count) in
            self.barriers.iter().filter(|(task, _)| axes.dominates(coordinates, task))
        {
            below.add(count, 0.5);
        }
        let made = self.choices.iter().filter(|&&((axis, value), _)| coordinates[axis] == value);
        made.map(|(_, count)| count.chance()).fold(nearby.chance().max(below.chance()), f64::max)
    }
}

#[cfg(test)]
mod tests {
    use bdl_spec::{Parameters, Value};

    use super::*;

    #[test]
    fn the_failures_of_two_values_of_a_choice_are_not_blamed_on_the_third() {
        let task = |name: &str| Parameters::from_iter([Value::Text(name.into())]);
        let tasks = ["a", "b", "c"].map(task);
        let axes = Axes::new(&[false], &tasks);
        let points = tasks.map(|task| axes.coordinates(&task));
        let failed = |at: usize| TaskRuns {
            coordinates: points[at].clone(),
            endings: vec![Ending::Failed; 9],
        };
        let worked = TaskRuns {
            coordinates: points[0].clone(),
            endings: vec![Ending::Solved { seconds: 1.0, memory: None }; 9],
        };
        let failures = Failures::new(vec![worked, failed(1), failed(2)], &axes, &Priors::default());
        let [a, b, c] = points.map(|point| failures.chance(&axes, &point));
        // The runs that are not with `c` fail half of the time.
        assert!(a < 0.4 && b > 0.8 && c > 0.8, "{a} {b} {c}");
    }
}

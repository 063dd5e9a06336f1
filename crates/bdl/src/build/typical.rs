//! Preferring typical tasks, so that a planner's time depends less on the luck of the seed.
//!
//! No planner has a say in this. `docs/benchmarks/generators.md` gives what it gains.

use itertools::Itertools;

use crate::domain::TaskText;

/// The most seeds that a task is chosen from.
const MOST_SEEDS: usize = 15;
/// The text that may be generated for one choice, which takes a few milliseconds.
const MOST_BYTES: usize = 512 << 10;
/// These generators search for their tasks, which takes up to 0.1 s for a few kilobytes. No clock
/// may tell us so, since the choice must be the same on every machine.
const SEARCHING: [&str; 2] = ["ricochet-robots", "sokoban"];

/// How many seeds to choose from, where the domain's first has given this task.
pub(super) fn seeds_to_compare(domain: &str, first: &TaskText) -> usize {
    if SEARCHING.contains(&domain) {
        return 1;
    }
    (MOST_BYTES / first.bytes().max(1)).clamp(1, MOST_SEEDS)
}

/// The tasks with their seeds, in order of how far the length of the witness and the size of the
/// problem are from their means, in standard deviations.
pub(super) fn most_typical_first(tasks: Vec<(u64, TaskText)>) -> Vec<(u64, TaskText)> {
    let steps = |task: &TaskText| task.witness.as_ref().map_or(0, |plan| plan.lines().count());
    let lengths = squared_deviations(tasks.iter().map(|(_, task)| steps(task)));
    let sizes = squared_deviations(tasks.iter().map(|(_, task)| task.problem.len()));
    let distances = lengths.into_iter().zip(sizes).map(|(length, size)| length + size);
    distances.zip(tasks).sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, task)| task).collect()
}

/// Each value's share of the variance, or zeros if all are equal.
fn squared_deviations(values: impl Iterator<Item = usize>) -> Vec<f64> {
    let values = values.map(|value| value as f64).collect_vec();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares = values.iter().map(|value| (value - mean) * (value - mean)).collect_vec();
    let total = squares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    squares.into_iter().map(|square| square / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(steps: usize, bytes: usize) -> TaskText {
        let (problem, witness) = (" ".repeat(bytes), Some("(step)\n".repeat(steps)));
        TaskText { domain: String::new(), problem, witness }
    }

    fn order(tasks: &[(usize, usize)]) -> Vec<u64> {
        let tasks = (0..).zip(tasks.iter().map(|&(steps, bytes)| task(steps, bytes)));
        most_typical_first(tasks.collect()).into_iter().map(|(seed, _)| seed).collect()
    }

    #[test]
    fn both_measures_count_alike_whatever_their_units() {
        assert_eq!(order(&[(1, 500), (9, 500), (5, 500), (6, 500)]), [2, 3, 1, 0]);
        assert_eq!(order(&[(5, 9000), (1, 5000), (6, 5100), (8, 1000)])[0], 2);
        assert_eq!(order(&[(3, 100); 3]), [0, 1, 2]);
    }

    #[test]
    fn large_and_costly_tasks_get_fewer_seeds() {
        let seeds =
            [1_000, 100_000, 20 << 20].map(|bytes| seeds_to_compare("tpp", &task(1, bytes)));
        assert_eq!(seeds, [MOST_SEEDS, 5, 1]);
        assert_eq!(seeds_to_compare("sokoban", &task(1, 1_000)), 1);
    }
}
